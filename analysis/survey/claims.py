"""What the survey shows: the map or the places that it gives, and which countries changed."""

import pandas as pd

from ...core.errors import counted
from ...survey.iw10 import ITEMS
from ...survey.reference import MARGIN, POLES
from ..claims import Check, Claim, Claims, Description, Row
from ..numbers import decimal, estimated, percent, signed
from ..results import Results
from .analyse import SIMILAR_AXES, change_estimate
from .sampling import design_used, may_hide_clusters

_CLUSTERS = (
    "The file names no clusters, so people are taken as drawn one by one, which few national surveys do."
)


def claims(results: Results) -> Claims:
    facts = results.audits["survey"].facts
    ignores_clusters = may_hide_clusters(results["survey_files"], facts.get("design_effect"))
    return Claims(
        f"the values of {facts['n_respondents']:,} people in {countries(len(results['survey_countries']))}",
        [_map(results, ignores_clusters), _changes(results["survey_changes"], ignores_clusters)],
    )


def _map(results: Results, ignores_clusters: bool) -> Description:
    facts, details = (
        results.audits["survey"].facts,
        [design(results), *agreement(results), *stability(results)],
    )
    if facts["is_fitted"]:
        is_alike = (results["survey_congruence"]["congruence"] >= SIMILAR_AXES).all()
        verb = "resemble" if is_alike else "depart from"
        text = f"The survey gives a cultural map whose axes {verb} the published ones."
        evidence, details = variance(results), [sample(results), *details]
        limit = "The likeness of the axes is judged by a rule of thumb, and has no interval."
    else:
        text, evidence = "The survey’s respondents were placed on an existing cultural map.", sample(results)
        without = "No resamples were drawn, so there are no intervals."
        limit = _CLUSTERS * ignores_clusters if facts["resamples"] else without
    return Description(text, evidence, limit=limit, rank=1, see=["fig-survey-map"], details=details)


def _changes(changes: pd.DataFrame, ignores_clusters: bool) -> Claim:
    def evidence(row: Row) -> str:
        return (
            f"From {row['first_year']} to {row['last_year']}, {row['country']} moved "
            f"{estimated(row, signed)} map units on the axis of {row['high']} values."
        )

    tested = changes if changes["x_conf_low"].notna().any() else changes.head(0)
    rows = pd.concat(tested.assign(axis=axis, low=low, high=high) for axis, (low, high) in POLES.items())
    return Claim(
        "change",
        rows,
        change_estimate(tested),
        wording={
            "higher": "{who} moved toward {high} values between {its} first survey and {its} last.",
            "lower": "{who} moved toward {low} values between {its} first survey and {its} last.",
            "equivalent": f"{{who}} moved by less than {MARGIN} map units on the axis of {{high}} values.",
            "undecided": "For {who}, the data cannot tell whether {high} values grew or declined.",
        },
        evidence=evidence,
        conditions=["country", "axis"],
        subject="country",
        nouns="countries",
        checks=[Check(ignores_clusters, _CLUSTERS)],
        see=["tbl-survey-changes"],
        passage="survey-movement",
    )


def countries(n: int) -> str:
    return counted(n, "country", "countries")


def item_label(item: str) -> str:
    return f"{ITEMS[item.lower()].title} ({item})"


def alternative(change: str, detail: str) -> str:
    if change == "item left out":
        return f"Leaving out {item_label(detail)}"
    return {
        "method": "Following Tao et al. (2024)" if detail == "paper" else "Using the recommended method",
        "weights": "Ignoring the weights",
        "wave left out": f"Leaving out wave {detail}",
    }[change]


def sample(results: Results) -> str:
    facts, n_countries = results.audits["survey"].facts, len(results["survey_countries"])
    if facts["is_fitted"]:
        return (
            f"The map was fitted to {facts['n_respondents']:,} respondents. The {facts['n_scored']:,} who "
            f"answered all ten items place {countries(n_countries)}."
        )
    return (
        f"No map was fitted. Of {counted(facts['n_respondents'], 'respondent')}, the {facts['n_scored']:,} "
        f"who answered all ten items place {countries(n_countries)} on an existing map: {facts['reference']}."
    )


def design(results: Results) -> str:
    facts = results.audits["survey"].facts
    return design_used(results["survey_files"], facts.get("design_effect"), facts.get("median_design_effect"))


def variance(results: Results) -> str:
    share = estimated(results["survey_variance"].iloc[0].to_dict(), lambda each: percent(each, 1))
    return f"The two axes hold {share} of the variance of the ten items."


def agreement(results: Results) -> list[str]:
    both, sentences = results["survey_comparison"], []
    if "survey_congruence" in results.tables:
        x, y = results["survey_congruence"]["congruence"]
        sentences.append(
            f"The fitted map's congruence with that of Tao et al. (2024) is {decimal(x)} on x and"
            f" {decimal(y)} on y."
        )
    if len(both) == 1:
        row = both.iloc[0]
        sentences.append(
            f"{row['country']} lies {decimal(row['distance'])} map units from its place on the existing map."
        )
    elif len(both):
        farthest = both.loc[both["distance"].idxmax()]
        sentences.append(
            f"The {countries(len(both))} on both maps lie {decimal(both['distance'].mean())} map units from "
            f"their places on the existing one on average, and {farthest['country']} the farthest "
            f"({decimal(farthest['distance'])})."
        )
    return [" ".join(sentences)] if sentences else []


def stability(results: Results) -> list[str]:
    table = results["survey_sensitivity"].dropna(subset="mean_shift")
    if not (table["mean_shift"] > 1e-9).any():
        return []
    largest = table.loc[table["mean_shift"].idxmax()]
    choice = alternative(largest["change"], largest["detail"])
    return [
        f"Of the other choices that were tried, {choice[0].lower()}{choice[1:]} moves the countries most: by "
        f"{decimal(largest['mean_shift'])} map units on average."
    ]
