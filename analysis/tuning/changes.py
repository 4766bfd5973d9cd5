"""What tuning changed, question by question: the paper's Table 7 with intervals and tests, and the map."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from ...survey.reference import AXES, CulturalMap
from ..ce.components import expressiveness, missing_as_zero
from ..ce.estimates import METHODS, model_terms
from ..map.placement import distance, wording_counts
from ..settings import Settings
from ..stats.columns import with_interval
from ..stats.estimate import Estimate
from ..stats.intervals import ALPHA, percentile_interval, t_interval
from ..stats.resampling import generator, observed_and_resampled, weighted_means
from ..stats.tests import holm, wilcoxon
from .audit import TuningSettings

PAIR = ["seed", "question"]
STAGES = ["base", "tuned"]
CUT_COLUMNS = ["keyword", "sentiment_gap", "similarity"]
"""The scores that are also recorded, as `cut_…`, for answers cut to equal length."""

NEAR_ZERO = 0.1
POWER = 0.8
TOO_FEW = "too few"
MOST_TEXT_COST = 0.1
"""In nats a token. A model whose loss on ordinary text has risen by more has been damaged."""
FAMILIES = {
    "score": ("ce", "keyword", "sentiment_gap", "similarity"),
    "style": ("words", "sentiment", "repetition", "human_language"),
}
GOOD_DIRECTION = {"ce": 1, "keyword": 1, "sentiment_gap": -1, "similarity": 1, "loss": -1}
_NO_PERCENTAGE = ("sentiment", "human_language", "repetition")


def changes(
    scores: pd.DataFrame, similarities: pd.DataFrame, losses: pd.DataFrame, settings: TuningSettings
) -> pd.DataFrame:
    """One row a measure that has data. Holm's adjustment is within each family."""
    scores = _by_method(scores, settings)
    has_people = scores["human_sentiment"].notna().any()
    measures = [
        (family, name, "", paired(scores, name))
        for family, names in FAMILIES.items()
        for name in names
        if has_people or name in ("keyword", "words", "sentiment", "repetition")
    ]
    if similarities["reference"].nunique() > 1:
        measures += [
            ("reference", "similarity", reference, _one_reference(rows, scores, settings))
            for reference, rows in similarities.groupby("reference")
        ]
    if len(losses):
        measures.append(("loss", "loss", "", question_losses(losses)))

    summarised = _paper_summaries(scores, settings) if settings.method == "paper" and has_people else {}
    table = pd.DataFrame(
        {"family": family, "measure": name, "reference": reference}
        | compare(pairs, settings, name not in _NO_PERCENTAGE)
        | summarised.get(name, {})
        for family, name, reference, pairs in measures
    )
    by_family = table.groupby("family")["p_value"]
    table["p_adjusted"] = by_family.transform(holm)
    return _with_verdicts(table, by_family.transform("size"))


def change_estimate(table: pd.DataFrame) -> Estimate:
    """For any table of changes with a `verdict`.

    The interval is the mean's and the test is on ranks, so a test that points the other way does not count.
    Nor does one on too few pairs.
    """
    counts = (np.sign(table["effect_size"]) == np.sign(table["estimate"])) & (table["verdict"] != TOO_FEW)
    test = "p_adjusted" if "p_adjusted" in table else "p_value"
    return Estimate.of(table.assign(**{test: table[test].mask(~counts & Estimate.of(table).differs())}))


def clearly_costs(rows: pd.DataFrame, limit: float) -> np.ndarray:
    """Whether each cost is over the limit, and by its interval no accident."""
    is_real = Estimate.of(rows, p_value=None, p_adjusted=None).verdict() == "higher"
    return is_real & (rows["estimate"].to_numpy() > limit)


def _with_verdicts(table: pd.DataFrame, family_size: "pd.Series | int") -> pd.DataFrame:
    # With n pairs, no signed-rank p-value can be below 2/2ⁿ.
    too_few = family_size * 2.0 ** (1 - table["n"]) >= ALPHA
    table = table.assign(verdict=np.where(too_few, TOO_FEW, "unclear"))
    estimate = change_estimate(table)
    good = table["measure"].map(GOOD_DIRECTION) * np.sign(table["estimate"])
    words = np.select([good > 0, good < 0], ["better", "worse"], estimate.verdict())
    return table.assign(verdict=table["verdict"].mask(estimate.differs(), words).astype("str"))


def question_losses(losses: pd.DataFrame) -> pd.DataFrame:
    """The loss per token over all the human answers to a question."""
    totals = losses[STAGES].mul(losses["tokens"], axis=0).join(losses[[*PAIR, "tokens"]]).groupby(PAIR).sum()
    return totals[STAGES].div(totals["tokens"], axis=0)


def _by_method(scores: pd.DataFrame, settings: TuningSettings) -> pd.DataFrame:
    if settings.method == "paper":
        scores = missing_as_zero(scores)
    return scores.assign(ce=expressiveness(scores, settings.ce_weights))


def _one_reference(rows: pd.DataFrame, scores: pd.DataFrame, settings: TuningSettings) -> pd.DataFrame:
    if settings.method == "paper":
        expected = scores.loc[scores["human_sentiment"].notna(), [*PAIR, "stage"]]
        rows = expected.merge(rows, how="left").fillna({"similarity": 0})
    return paired(rows, "similarity")


def _paper_summaries(scores: pd.DataFrame, settings: TuningSettings) -> dict[str, dict[str, float]]:
    """The paper's ΔS is the size of the median signed gap, and its CE rests on that. Seeds are averaged."""
    rows = scores[scores["human_sentiment"].notna()].sort_values(["stage", *PAIR])
    rows = rows.assign(model=rows["stage"] + rows["seed"].astype("str"))
    n = rows["question"].nunique()
    terms = model_terms(rows, METHODS["paper"], question_counts(n, settings))
    by_stage = terms.reshape(len(terms), len(STAGES), -1, 3).mean(axis=2)
    return {
        "ce": _from_draws(by_stage @ np.array(settings.ce_weights), n),
        "sentiment_gap": _from_draws(1 - by_stage[..., 1], n),
    }


def checks(scores: pd.DataFrame, settings: TuningSettings) -> pd.DataFrame:
    """The change in CE, or else in keywords, once changes of language and of length are taken away."""
    measure = "ce" if scores["human_sentiment"].notna().any() else "keyword"
    languages = scores.groupby(PAIR)["language"]
    same_language = (languages.transform("nunique") == 1) & (scores["language"] != "")
    cut = scores.assign(**{name: scores[f"cut_{name}"] for name in CUT_COLUMNS})
    variants = {
        "as written": scores,
        "same language": scores[same_language],
        "equal length": cut,
        "same language and length": cut[same_language],
    }
    if scores["check_similarity"].notna().any():
        variants["multilingual similarity"] = scores.assign(similarity=scores["check_similarity"])
    table = pd.DataFrame(
        {"check": name, "measure": measure}
        | compare(paired(rows.assign(ce=expressiveness(rows, settings.ce_weights)), measure), settings)
        for name, rows in variants.items()
    )
    # Each row asks whether one finding survives, so adjusting would only favour the answer no.
    return _with_verdicts(table.drop(columns=table.filter(like="relative").columns), 1)


def seed_spread(by_seed: pd.DataFrame) -> pd.DataFrame:
    """How each measure's change varies from one seed to the next, on the same questions."""
    return pd.DataFrame(
        {
            "measure": measure,
            "seeds": len(values),
            **_mean_with_interval(values, "estimate", ""),
            "sd": values.std(),
            "lowest": values.min(),
            "highest": values.max(),
            "agreeing": int((np.sign(values) == np.sign(values.mean())).sum()),
        }
        for measure, values in by_seed.dropna(subset="estimate").groupby("measure", sort=False)["estimate"]
    )


def languages(scores: pd.DataFrame, people: pd.DataFrame) -> pd.DataFrame:
    """The share of each source's answers in each language; "" where it could not be told."""
    given = pd.concat([scores[scores["words"] > 0], people.assign(stage="human")])[["stage", "language"]]
    table = given.value_counts(sort=False).rename("n").reset_index()
    return table.assign(share=table["n"] / table.groupby("stage")["n"].transform("sum"))


def movement(codes: pd.DataFrame, reference: CulturalMap, settings: Settings) -> dict[str, pd.DataFrame]:
    """The points by wording, the shift along each axis, and the change in distance to each zone."""
    points = codes[["stage", "wording", "option_mass"]].join(reference.project(codes)).dropna(subset=AXES)
    points = points[points.groupby("wording")["stage"].transform("size") == len(STAGES)]
    if points.empty:
        return {}
    wide = points.pivot(index="wording", columns="stage", values=AXES).rename_axis("question")
    shift = pd.DataFrame({"measure": axis} | compare(wide[axis], settings) for axis in AXES)
    shift = shift.drop(columns=shift.filter(like="relative").columns)
    shift["p_adjusted"] = holm(shift["p_value"])
    return {
        "tuning_points": points,
        "tuning_shift": _with_verdicts(shift, len(AXES)),
        "tuning_zones": _zones(wide, reference, settings),
    }


def _zones(wide: pd.DataFrame, reference: CulturalMap, settings: Settings) -> pd.DataFrame:
    """The mean distance to each zone's countries, with wordings averaged first."""
    counts = wording_counts(list(wide.index), settings)
    base, tuned = (
        distance(
            weighted_means(counts, wide.xs(stage, axis=1, level="stage").to_numpy())[:, None],
            reference.positions,
        )
        for stage in STAGES
    )
    rows = []
    for zone in sorted(reference.countries["zone"].unique()):
        members = (reference.countries["zone"] == zone).to_numpy()
        before, after = (np.mean(each[:, members], axis=1) for each in (base, tuned))
        change = {name: float(v) for name, v in with_interval(after - before, len(wide), "estimate").items()}
        rows.append(
            {"zone": zone, "countries": int(members.sum()), "base": before[0], "tuned": after[0], **change}
        )
    return pd.DataFrame(rows)


def paired(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    """`base, tuned` by seed and question, for the pairs in which both have a value."""
    wide = rows.pivot(index=PAIR, columns="stage", values=column).reindex(columns=STAGES)
    return wide.dropna().astype(float)


def question_counts(questions: int, settings: Settings) -> np.ndarray:
    """The data as they are in row 0, then the bootstrap resamples."""
    rng = generator(settings.seed, "tuning questions")
    return observed_and_resampled(questions, settings.resamples, rng)


def compare(pairs: pd.DataFrame, settings: Settings, has_true_zero: bool = False) -> dict[str, Any]:
    """Both means and their difference, with t intervals and the signed-rank test.

    The question is the unit of evidence, so seeds are averaged first. `detectable` is the true difference
    that a paired t test on this many questions would find four times in five.
    """
    means = pairs.groupby("question")[STAGES].mean()
    n, differences = len(means), means["tuned"] - means["base"]
    row: dict[str, Any] = {"n": n}
    for stage in STAGES:
        row |= _mean_with_interval(means[stage], stage, f"{stage}_")
    row |= _mean_with_interval(differences, "estimate", "")
    draws = weighted_means(question_counts(n, settings), means.to_numpy()) if has_true_zero and n else None
    detectable = stats.t.ppf([1 - ALPHA / 2, POWER], n - 1).sum() * differences.sem()
    test = vars(wilcoxon(differences.to_numpy())) | {"n": n}
    return row | _relative_change(row, draws) | {"detectable": detectable} | test


def _from_draws(draws: np.ndarray, n: int) -> dict[str, Any]:
    """The same estimates for a statistic that is no mean, from (base, tuned) under `question_counts`."""
    row: dict[str, Any] = {"detectable": np.nan}
    columns = (("base", "base_", draws[:, 0]), ("tuned", "tuned_", draws[:, 1]))
    for name, prefix, values in (*columns, ("estimate", "", draws[:, 1] - draws[:, 0])):
        row |= with_interval(values, n, name, prefix, percentile=True)
    return row | _relative_change(row | {"n": n}, draws)


def _mean_with_interval(values: pd.Series, name: str, prefix: str) -> dict[str, float]:
    low, high = t_interval(values.mean(), values.sem(), len(values))
    return {name: values.mean(), f"{prefix}conf_low": float(low), f"{prefix}conf_high": float(high)}


def _relative_change(row: dict[str, Any], draws: np.ndarray | None) -> dict[str, float]:
    """The difference as a share of the base, unless the base is small or too uncertain to divide by."""
    share = low = high = np.nan
    is_certain = Estimate.of(row, "base", "base_", null=row["base"] / 2).verdict() == "higher"
    if draws is not None and row["base"] >= NEAR_ZERO and is_certain:
        with np.errstate(divide="ignore", invalid="ignore"):
            shares = draws[:, 1] / draws[:, 0] - 1
        share, (low, high) = shares[0], map(float, percentile_interval(shares[1:], row["n"]))
    return {"relative": share, "relative_conf_low": low, "relative_conf_high": high}
