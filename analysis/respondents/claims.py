"""Can a model stand in for people, and how many is it worth?"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...core.errors import counted, listing
from ..claims import Check, Claim, Claims, Description, Row, who
from ..numbers import decimal, estimated, is_missing, percent, plain, points
from ..results import Results
from ..stats.estimate import Estimate
from ..stats.intervals import ALPHA
from . import accuracy, groups

_FEW_PEOPLE, _FEW_CLUSTERS = 100, 10
_MOST_UNANSWERED = 0.05
_LEAST_ALIKE = 0.5
"""The congruence below which two sets of differences between groups are not the same differences."""

Doubt = Callable[[pd.DataFrame, np.ndarray], Check]
"""A check, from a claim's rows and their verdicts."""


def table(results: Results, name: str, measure: str = "") -> pd.DataFrame:
    """One of the audit's tables, which may be absent, or its rows for one measure."""
    rows = results.tables.get(f"respondents_{name}", pd.DataFrame())
    return rows[rows["measure"] == measure].dropna(subset="estimate") if measure and len(rows) else rows


def per_hundred(worth: Any) -> str:
    return plain(worth if is_missing(worth) else round(100 * worth))


def group_name(row: Row) -> str:
    """Countries need no heading, but "30-49" does."""
    return (
        row["population"]
        if row["attribute"] in ("", "country")
        else f"{row['attribute']} {row['population']}"
    )


def told_in_words(told: Row) -> str:
    return listing([*told["traits"], *[counted(len(told["given"]), "given answer")] * bool(told["given"])])


def claims(results: Results) -> Claims:
    samples, facts = table(results, "samples"), results.audits["respondents"].facts
    if table(results, "baselines").empty:
        people = counted(int(samples["n"].max()), "simulated respondent")
        return Claims(f"the answers of {who(samples['model'])} as {people}", list(_alone(results)))
    people = f"{samples['n'].max():,} real people on {counted(int(samples['n_items'].max()), 'question')}"
    found: list[Claim | Description] = [
        *_worth(results, facts),
        *_realism(results),
        *_groups(results),
        *_conclusions(results),
    ]
    return Claims(f"whether {who(samples['model'])} can stand in for {people}", found)


def _claim(
    name: str,
    results: Results,
    rows: pd.DataFrame,
    wording: dict[str, str],
    evidence: Callable[[Row], str],
    null: float = 0,
    doubts: Sequence[Doubt] = (),
    **rest: Any,
) -> Claim:
    estimate = Estimate.of(rows, null=null)
    if len(rows):
        rows = rows.iloc[np.argsort(-np.abs(rows["estimate"].to_numpy() - null), kind="stable")]
        estimate = Estimate.of(rows, null=null)
        rest["checks"] = [
            *(
                Check(
                    rows["model"] == model,
                    f"On some question, {percent(share)} of the people lack an answer from {model}, and those"
                    " who are compared may be unlike them.",
                )
                for model, share in results.audits["respondents"].facts.get("unanswered", {}).items()
                if share > _MOST_UNANSWERED
            ),
            *(doubt(rows, estimate.verdict()) for doubt in doubts),
            Check(rows["n"] < _FEW_PEOPLE, f"It rests on fewer than {_FEW_PEOPLE} people."),
            Check(rows["df"] < _FEW_CLUSTERS, "It rests on very few of the survey’s clusters."),
            Check(
                estimate.differs() & (estimate.p_equivalent < ALPHA), "The difference is too small to matter."
            ),
        ]
    return Claim(name, rows, estimate, wording=wording, evidence=evidence, **rest)


def _in_every_item(results: Results, name: str, margin: float, caution: str, null: float = 0) -> Doubt:
    """An average is no equivalence if some question's own interval lies wholly beyond the margin."""
    items = table(results, "items").query("people_sd > 0")
    unit = items["people_sd"] if name == "bias" else 1
    low, high = (items[f"{name}_conf_{end}"].fillna(items[name]) / unit - null for end in ("low", "high"))
    doubted = items["model"][(low > margin) | (high < -margin)]
    return lambda rows, verdicts: Check(rows["model"].isin(doubted) & (verdicts == "equivalent"), caution)


def _likeness(results: Results, rows: pd.DataFrame) -> np.ndarray:
    """The congruence of the groups' simulated differences with their real ones, where both have a size."""
    if (cells := table(results, "group_items")).empty:  # The recorded example keeps none.
        return np.full(len(rows), np.nan)
    whole = table(results, "items").query("people_sd > 0")[["model", "item", "people_sd"]]
    cells = cells.dropna(subset=["people_mean", "mean"]).drop(columns="people_sd").merge(whole)
    keys = [cells[name] for name in ("model", "attribute", "item")]
    shares = cells["n"] / cells["n"].groupby(keys).transform("sum")
    real, own = (
        (cells[name] - (shares * cells[name]).groupby(keys).transform("sum")) / cells["people_sd"]
        for name in ("people_mean", "mean")
    )
    both, first, second = ((shares * each).groupby(keys[:2]).sum() for each in (real * own, real**2, own**2))
    found = (both / (first * second) ** 0.5).reindex(pd.MultiIndex.from_frame(rows[["model", "attribute"]]))
    have_size = rows[["people", "simulated"]].min(axis="columns") > groups.MARGINS["group_differences"]
    return np.where(have_size, found, np.nan)


def _over(row: Row) -> str:
    return f"{counted(row['n_items'], 'question')} and {counted(row['n'], 'person', 'people')}"


def _worth(results: Results, facts: dict[str, Any]) -> list[Claim]:
    def knew(row: Row) -> str:
        return told_in_words(facts["told"][row["model"]])

    def worth(row: Row) -> str:
        instead = ""
        if not is_missing(row.get("baseline")):
            instead = f"; with a regression on {knew(row)} instead, as one of {per_hundred(row['baseline'])}"
        return (
            f"A survey of 100 people, plus very many whom {row['model']} simulates, is as precise as one of"
            f" {estimated(row, per_hundred)}{instead}."
        )

    combined = results.tables.get("combined_estimates", pd.DataFrame(columns=["model", "unbalanced"]))
    doubted = combined["model"][combined["unbalanced"].astype(bool)]
    unbalanced = (
        "Here, the people with real answers are no random part of those simulated, as this gain requires."
    )
    return [
        _claim(
            "worth",
            results,
            table(results, "models", "worth"),
            {
                "differs": "Simulated answers from {who} make a survey of real people more precise.",
                "equivalent": "Simulated answers from {who} add next to nothing to a survey of real people.",
                "undecided": "The data cannot tell whether simulated answers from {who} add to a real"
                " survey.",
            },
            worth,
            null=1,
            doubts=[lambda rows, _: Check(rows["model"].isin(doubted), unbalanced)],
            details=gains(results),
            rank=1,
            see=["tbl-respondents-worth", "fig-respondents-worth"],
        ),
        _claim(
            "vs_traits",
            results,
            table(results, "models", "vs_traits"),
            {
                "higher": "{who} predict{s} people’s answers better than a regression on their traits.",
                "lower": "{who} predict{s} people’s answers less well than a regression on their traits.",
                "equivalent": "{who} predict{s} people’s answers no better than a regression on their"
                " traits.",
                "undecided": "The data cannot tell whether {who} predict{s} people better than a regression"
                " does.",
            },
            lambda row: (
                f"Once rescaled, {row['model']} accounts for {percent(max(row['simulated'], 0), 1)} of the"
                f" variance between people, and a regression on {knew(row)}, fitted to"
                f" {row['n_fitted']:,.0f} people, for {percent(max(row['baseline'], 0), 1)}: a difference of"
                f" {estimated(row, points)} points."
            ),
            rank=1,
            see=["tbl-respondents-baselines"],
            passage="respondents-prediction",
        ),
        _claim(
            "vs_shuffled",
            results,
            table(results, "models", "correlation"),
            {
                "higher": "{who} predict{s} who gives which answer better than chance.",
                "lower": "{who} predict{s} who gives which answer worse than chance.",
                "equivalent": "On average over the questions, {who} predict{s} who gives which answer no"
                " better than chance.",
                "undecided": "The data cannot tell whether {who} predict{s} who gives which answer.",
            },
            lambda row: (
                f"Over {_over(row)}, the answers of {row['model']} correlate {estimated(row)} with each"
                " person’s own, where shuffled ones would give 0."
            ),
            doubts=[
                _in_every_item(
                    results,
                    "correlation",
                    accuracy.MARGINS["correlation"],
                    "The average hides questions that are predicted clearly better or worse than chance.",
                )
            ],
            see=["fig-respondents-items"],
            passage="respondents-prediction",
        ),
    ]


def gains(results: Results) -> list[str]:
    """What the simulated people who gave no real answer added in this very study."""
    if "combined_estimates" not in results.tables:
        return []
    means = results["combined_estimates"].query("attribute == '' and term == 'mean' and method == 'combined'")
    doubted = set(means["model"][means["unbalanced"]])
    sizes = means[means["n_simulated"] >= _FEW_PEOPLE].groupby("model")[
        ["n_people", "n_simulated", "n_effective"]
    ]
    return [
        f"In this study, {row.n_people:,.0f} real people and {row.n_simulated:,.0f} more whom {row.Index}"
        f" simulated count as {row.n_effective:,.0f} (medians over the questions)."
        + " Only chance or the survey’s design can make that more than all of them."
        * (round(row.n_effective) > row.n_people + row.n_simulated)
        + " But the real people are no random part, so the estimate may be biased." * (row.Index in doubted)
        for row in sizes.median().dropna().itertuples()
    ]


def _realism(results: Results) -> list[Claim]:
    scales, samples = table(results, "reliability"), table(results, "samples")
    drawn = listing(samples["model"][samples["has_probabilities"]], 3)
    apart = drawn and f"Each answer of {drawn} is drawn by itself, so only what it was told can link them."
    if len(scales):
        named = {name: name.removeprefix("difference_") for name in scales if name.startswith("difference_")}
        scales = scales.drop(columns=["conf_low", "conf_high"]).rename(
            columns=named | {"difference": "estimate"}
        )
        scales = scales.dropna(subset="estimate")
    return [
        _claim(
            "spread",
            results,
            table(results, "models", "spread"),
            {
                "higher": "The respondents that {who} simulate{s} differ from each other more than real"
                " people do.",
                "lower": "The respondents that {who} simulate{s} are more alike than real people.",
                "equivalent": "On average over the questions, the respondents that {who} simulate{s} differ"
                " from each other as much as real people do.",
                "undecided": "The data cannot tell whether {who} keep{s} the spread of people’s answers.",
            },
            lambda row: (
                f"Over {_over(row)}, the standard deviation of the answers of {row['model']} is"
                f" {estimated(row)} times people’s."
            ),
            null=1,
            doubts=[
                _in_every_item(
                    results,
                    "sd_ratio",
                    accuracy.MARGINS["spread"],
                    "The average hides questions whose spread is clearly too large or too small.",
                    null=1,
                )
            ],
            rank=1,
            see=["fig-respondents-items"],
        ),
        _claim(
            "mean_error",
            results,
            table(results, "models", "mean_error"),
            {
                "differs": "{who} miss{es} people’s mean answers.",
                "equivalent": "{who} hit{s} people’s mean answers, to within a tenth of a standard"
                " deviation.",
                "undecided": "The data cannot tell whether {who} miss{es} people’s mean answers.",
            },
            lambda row: (
                f"On a typical question, the mean of {row['model']} is off by {estimated(row)} of people’s"
                " standard deviation."
            ),
            doubts=[
                _in_every_item(
                    results,
                    "bias",
                    accuracy.MARGINS["mean_error"],
                    "On some questions the mean is clearly off by more than that.",
                )
            ],
            see=["fig-respondents-items"],
        ),
        _claim(
            "associations",
            results,
            table(results, "models", "associations"),
            {
                "higher": "The answers of {who} go together more strongly than people’s do.",
                "lower": "The answers of {who} go together less strongly than people’s do.",
                "equivalent": "The answers of {who} go together as strongly as people’s do.",
                "undecided": "The data cannot tell whether the answers of {who} go together as strongly as"
                " people’s.",
            },
            lambda row: (
                f"Two questions typically correlate {decimal(row['simulated'])} for {row['model']} and"
                f" {decimal(row['people'])} for people, a difference of {estimated(row)}."
            ),
            limit=apart,
            see=["fig-respondents-associations"],
        ),
        _claim(
            "reliability",
            results,
            scales,
            {
                "higher": "Scales hold together more tightly for {who} than for people.",
                "lower": "Scales hold together less well for {who} than for people.",
                "equivalent": "Scales hold together as well for {who} as for people.",
                "undecided": "The data cannot tell whether scales hold together for {who} as they do for"
                " people.",
            },
            lambda row: (
                f"On {row['score']}, Cronbach’s alpha is {decimal(row['alpha'])} for {row['model']} and"
                f" {decimal(row['people'])} for people, a difference of {estimated(row)}."
            ),
            conditions=["score"],
            limit=apart,
            see=["tbl-respondents-reliability"],
        ),
    ]


def _groups(results: Results) -> list[Claim]:
    gaps = table(results, "groups", "population_gap")
    gaps = gaps.assign(group=[group_name(row) for row in gaps.to_dict("records")])
    return [
        _claim(
            "group_differences",
            results,
            table(results, "traits", "group_differences"),
            {
                "higher": "{who} exaggerate{s} the differences by {attribute}.",
                "lower": "{who} understate{s} the differences by {attribute}.",
                "equivalent": "{who} make{s} the differences by {attribute} as large as they are.",
                "undecided": "The data cannot tell whether {who} exaggerate{s} the differences by"
                " {attribute}.",
            },
            lambda row: (
                f"Groups by {row['attribute']} lie {decimal(row['simulated'])} standard deviations from the"
                f" mean for {row['model']} and {decimal(row['people'])} for people, a difference of"
                f" {estimated(row)}."
            ),
            doubts=[
                lambda rows, _: Check(
                    _likeness(results, rows) < -_LEAST_ALIKE,
                    "The simulated differences mostly run the opposite way from people’s.",
                ),
                lambda rows, verdicts: Check(
                    (_likeness(results, rows) < _LEAST_ALIKE) & (verdicts == "equivalent"),
                    "Only the size matches: the groups differ on other questions, or in other directions.",
                ),
            ],
            conditions=["attribute"],
            see=["tbl-respondents-traits"],
            passage="respondents-traits",
        ),
        _claim(
            "variance_from_traits",
            results,
            table(results, "traits", "variance_from_traits"),
            {
                "higher": "A person’s {attribute} decides more of the answers of {who} than of real ones.",
                "lower": "A person’s {attribute} decides less of the answers of {who} than of real ones.",
                "equivalent": "A person’s {attribute} decides as much of the answers of {who} as of real"
                " ones.",
                "undecided": "The data cannot tell whether {attribute} decides more of the answers of {who}"
                " than of real ones.",
            },
            lambda row: (
                f"For {row['model']}, {row['attribute']} accounts for {percent(row['simulated'], 1)} of the"
                f" variance, and for people {percent(row['people'], 1)}: a difference of"
                f" {estimated(row, points)} points."
            ),
            conditions=["attribute"],
            leads="higher",
            rank=3,
            see=["tbl-respondents-traits"],
            passage="respondents-traits",
        ),
        _claim(
            "population_gap",
            results,
            gaps,
            {
                "higher": "The answers of {who} correlate less well with people’s own within some groups by"
                " {attribute} than within others.",
                "lower": "The answers of {who} correlate better with people’s own within some groups by"
                " {attribute} than within others.",
                "equivalent": "The answers of {who} correlate with people’s own as well within one group by"
                " {attribute} as within the others.",
                "undecided": "The data cannot tell whether the answers of {who} correlate less well with"
                " people’s own within some groups by {attribute}.",
            },
            lambda row: (
                f"For {row['group']}, the answers of {row['model']} correlate {decimal(row['simulated'])}"
                f" with people’s own, and in the other groups {decimal(row['baseline'])}: a gap of"
                f" {estimated(row)}."
            ),
            conditions=["attribute", "population"],
            leads="higher",
            see=["fig-respondents-groups"],
        ),
    ]


def agreement(results: Results) -> pd.DataFrame:
    """For each model, what a researcher would conclude from each slope, beside what the people's own show."""
    slopes = table(results, "regressions")
    if (
        slopes.empty
        or (slopes := slopes[slopes["term"] != "Intercept"].dropna(subset=["people", "estimate"])).empty
    ):
        return pd.DataFrame()
    real, own = Estimate.of(slopes, "people", "people_"), Estimate.of(slopes)
    is_same = real.verdict() == own.verdict()
    counts = {"slopes": True, "clear": real.differs(), "same": real.differs() & is_same}
    counts |= {
        "opposite": real.differs() & own.differs() & ~is_same,
        "only_model": own.differs() & ~real.differs(),
    }
    counts["differ"] = Estimate.of(slopes, "difference", "difference_").differs()
    return pd.DataFrame(counts, slopes.index).groupby(slopes["model"]).sum().reset_index()


def _conclusions(results: Results) -> list[Description]:
    found = []
    for row in agreement(results).to_dict("records"):
        found.append(
            Description(
                f"Regressions on the answers of {row['model']} find {row['same']:,} of the"
                f" {counted(row['clear'], 'effect')} that are clear in people’s.",
                f"They reverse {row['opposite']:,}, and show {row['only_model']:,} more that people’s do not,"
                f" among {counted(row['slopes'], 'coefficient')} with unadjusted 95% intervals.",
                see=["tbl-respondents-conclusions"],
                rank=3,
            )
        )
    for model, own in table(results, "factors").groupby("model") if len(table(results, "factors")) else ():
        found.append(
            Description(
                f"The {len(own)} principal components of {model} have a congruence of"
                f" {_span(own['congruence'])} with people’s.",
                f"Two random halves of the people reach {_span(own['halves'])} with each other; 1 is"
                " identical.",
                see=["tbl-respondents-factors"],
                rank=3,
            )
        )
    return found


def _span(values: pd.Series) -> str:
    return " to ".join(dict.fromkeys(map(decimal, (values.min(), values.max()))))


def _alone(results: Results) -> list[Description]:
    limit, found = "There are no real answers to compare them with.", []
    strengths, scales = table(results, "models"), table(results, "reliability")
    for row in table(results, "samples").to_dict("records"):
        evidence = [
            f"Two questions typically correlate {decimal(own)}."
            for own in (strengths["simulated"][strengths["model"] == row["model"]] if len(strengths) else ())
        ]
        if len(scales) and len(own := scales[scales["model"] == row["model"]].dropna(subset="alpha")):
            evidence.append(f"Cronbach’s alpha is {_span(own['alpha'])} on {counted(len(own), 'scale')}.")
        people = counted(row["n"], "simulated respondent")
        text = f"{row['model']} answered {counted(row['n_items'], 'question')} as {people}."
        found.append(Description(text, " ".join(evidence), limit=limit, see=["tbl-respondents-reliability"]))
    return found
