"""What tuning changed: the paper's Table 7 with intervals and tests, and whether each change is clear."""

import numpy as np
import pandas as pd

from ..ce.components import expressiveness, missing_as_zero
from ..ce.estimates import METHODS, model_terms
from ..stats.intervals import ALPHA
from ..stats.tests import holm
from .audit import TuningSettings
from .pairs import CUT_COLUMNS, PAIR, STAGES, compare, from_draws, mean_with_interval, paired, question_counts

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
    return table.assign(verdict=verdicts(table, by_family.transform("size")))


def verdicts(table: pd.DataFrame, family_size: "pd.Series | int") -> pd.Series:
    """A change is clear only if its interval excludes zero and its test agrees, in sign too."""
    sign = np.sign(table["estimate"])
    excludes_zero = (table["conf_low"] > 0) | (table["conf_high"] < 0)
    clear = excludes_zero & (table["p_adjusted"] < ALPHA) & (np.sign(table["effect_size"]) == sign)
    good = table["measure"].map(GOOD_DIRECTION)
    # With n pairs, no signed-rank p-value can be below 2/2ⁿ.
    too_few = family_size * 2.0 ** (1 - table["n"]) >= ALPHA
    conditions = [too_few, ~clear, sign == good, sign == -good, sign > 0]
    labels = np.select(conditions, ["too few", "unclear", "better", "worse", "higher"], "lower")
    return pd.Series(labels, table.index, dtype="str")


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
        "ce": from_draws(by_stage @ np.array(settings.ce_weights), n),
        "sentiment_gap": from_draws(1 - by_stage[..., 1], n),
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
    table["verdict"] = verdicts(table.assign(p_adjusted=table["p_value"]), 1)
    return table.drop(columns=table.filter(like="relative").columns)


def seed_spread(by_seed: pd.DataFrame) -> pd.DataFrame:
    """How each measure's change varies from one seed to the next, on the same questions."""
    return pd.DataFrame(
        {
            "measure": measure,
            "seeds": len(values),
            **mean_with_interval(values, "estimate", ""),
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
