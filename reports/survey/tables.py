"""The survey's tables as a reader sees them."""

import pandas as pd

from ...analysis.results import Results
from ...analysis.stats.replication import agrees
from ...survey.microdata.selection import OUTCOMES
from ..blocks import Column, TableBlock, estimate
from ..numbers import MISSING, decimal, decimals, is_missing, percent, signed
from ..replication import replication_table
from .sentences import alternative, item_label

_COUNTRY, _N = Column("country", "Country"), Column("n", "Respondents")
_POINT = [estimate("x", "Self-expression (x)", prefix="x_"), estimate("y", "Secular values (y)", prefix="y_")]


def _year(value: object) -> str:
    return MISSING if is_missing(value) else str(value)


def _table(results: Results, name: str, columns: list[Column], caption: str) -> TableBlock | None:
    frame = results.tables.get(name)
    if frame is None or frame.empty:
        return None
    if "x_conf_low" in frame and frame["x_conf_low"].notna().any():
        caption += " Brackets hold 95% bootstrap intervals."
    if "country" in frame:
        frame = frame.sort_values("country", kind="stable")
    return TableBlock(frame, columns, caption, name)


def points(results: Results) -> TableBlock | None:
    columns = [_COUNTRY, Column("zone", "Zone", lambda zone: zone or MISSING), _N, *_POINT]
    caption = "Each country's point, from its respondents who answered all ten items."
    return _table(results, "survey_countries", columns, caption)


def groups(results: Results) -> TableBlock | None:
    caption = f"The point of each group that {results.audits['survey'].facts['by']} makes within a country."
    return _table(results, "survey_groups", [_COUNTRY, Column("group", "Group"), _N, *_POINT], caption)


def changes(results: Results) -> TableBlock | None:
    columns = [
        *(_COUNTRY, Column("first_year", "From", _year), Column("last_year", "To", _year)),
        *(estimate(axis, f"Change in {axis}", signed, f"{axis}_") for axis in "xy"),
    ]
    return _table(
        results, "survey_changes", columns, "Each country's change from its first survey to its last."
    )


def dropped(results: Results) -> TableBlock | None:
    columns = [_COUNTRY, Column("n", "Rows"), Column("reason", "Reason", _sentence_case)]
    return _table(results, "survey_dropped", columns, "The countries in the files that have no point.")


def _sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def loadings(results: Results) -> TableBlock | None:
    if "survey_loadings" not in results.tables:
        return None
    frame = results["survey_loadings"].merge(results["survey_items"], on="item")
    columns = [
        *(Column("item", "Item", item_label), *_POINT),
        *(estimate("communality", "Communality", prefix="communality_"), Column("kmo", "KMO", decimal)),
    ]
    caption = (
        "Each item's loadings, the share of its variance that the two axes hold, and its sampling adequacy."
    )
    if frame["x_conf_low"].notna().any():
        caption += " Brackets hold 95% bootstrap intervals."
    return TableBlock(frame, columns, caption, "survey_loadings")


def rows(results: Results) -> TableBlock:
    totals = results["survey_rows"].groupby(["file", "outcome"], sort=False)["n"].sum().reset_index()
    totals = totals.assign(
        share=totals["n"] / totals.groupby("file")["n"].transform("sum"),
        step=totals["outcome"].map(OUTCOMES.index),
    )
    columns = [
        *(Column("file", "File"), Column("outcome", "What became of the row", _sentence_case)),
        *(Column("n", "Rows"), Column("share", "Share of the file", lambda share: percent(share, 1))),
    ]
    caption = "Every row of every file, under the first outcome that applies to it."
    if results.audits["survey"].facts["is_fitted"]:
        caption += " A row with a missing answer counts toward the correlations, but gets no score."
    return TableBlock(totals.sort_values(["file", "step"]), columns, caption, "survey_rows")


def checks(results: Results) -> TableBlock:
    columns = [
        *(Column("file", "File"), Column("item", "Item"), Column("n_answered", "Answered")),
        *(Column("n_derived", "Of these, derived"), Column("n_missing", "Missing")),
        Column("n_off_scale", "Off the scale"),
    ]
    caption = "The answers to each item in all rows of each file. Values off the scale count as missing."
    return TableBlock(results["survey_checks"], columns, caption, "survey_checks")


def sensitivity(results: Results) -> TableBlock:
    frame = results["survey_sensitivity"]
    frame = frame.assign(label=list(map(alternative, frame["change"], frame["detail"])))
    columns = [
        *(Column("label", "Choice"), Column("mean_shift", "Mean shift", decimal)),
        *(
            Column("max_shift", "Largest shift", decimal),
            Column("most_moved", "Most moved", lambda n: n or MISSING),
        ),
    ]
    caption = "How far the countries move, in map units, when one choice is made otherwise."
    if results.audits["survey"].facts["is_fitted"]:
        columns += [Column(f"{axis}_congruence", f"Congruence of {axis}", decimals(3)) for axis in "xy"]
        caption += " Congruence is Tucker's coefficient between the loadings before and after."
    return TableBlock(frame, columns, caption, "survey_sensitivity")


def congruence(results: Results) -> TableBlock | None:
    columns = [
        *(Column("axis", "Axis"), Column("congruence", "Congruence of score weights", decimals(3))),
        Column("correlation", "Correlation of countries", decimal),
        *(Column("mean_difference", "Mean difference", signed), Column("n", "Countries on both")),
    ]
    caption = "The fitted map beside that of Tao et al. (2024). A difference is this map's value less theirs."
    return _table(results, "survey_congruence", columns, caption)


def replication(results: Results) -> TableBlock | None:
    facts, counted_rows = results.audits["survey"].facts, results["survey_rows"]
    if not facts["is_fitted"]:
        return None
    surveyed = counted_rows.loc[counted_rows["outcome"].isin(OUTCOMES[-2:]), "s003"].nunique()
    # What Tao et al. (2024) report of their fit to the Integrated Values Surveys, waves 5 to 7.
    figures = [
        ("Respondents", 393_536, facts["n_respondents"]),
        ("Countries surveyed", 112, surveyed),
        ("Countries on the map", 107, len(results["survey_countries"])),
        ("Variance explained (%)", 39, 100 * results["survey_variance"]["estimate"].item()),
    ]
    frame = pd.DataFrame(figures, columns=["figure", "published", "estimate"]).assign(places=0)
    frame["agrees"] = agrees(frame["estimate"], frame["published"], frame["places"])
    caption = "The fit of Tao et al. (2024) beside this one, to the published precision."
    return replication_table(frame, [Column("figure", "Figure")], caption)
