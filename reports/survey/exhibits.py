"""The tables, figures and descriptions of the survey's page."""

import importlib
from collections.abc import Callable
from typing import Any

import pandas as pd

from ...analysis.claims import Claims
from ...analysis.numbers import MISSING, agrees, decimal, decimals, p_equals, percent, signed
from ...analysis.personal import FEWEST_PEOPLE
from ...analysis.results import Results
from ...analysis.survey.claims import (
    agreement,
    alternative,
    countries,
    design,
    item_label,
    sample,
    stability,
    variance,
)
from ...analysis.survey.measure import FEWEST_COUNTRIES
from ...core.errors import counted, listing
from ...survey.microdata.selection import INCOMPLETE, OUTCOMES, SCORED
from ...survey.reference import AXES
from ..exhibits import (
    VERDICT,
    Column,
    Design,
    Figure,
    Folded,
    Numbers,
    Parts,
    Table,
    Text,
    replication,
    statistic,
)

_GROUPS_DRAWN = 36
_COUNTRY, _N, _FILE = Column("country", "Country"), Column("n", "Respondents"), Column("file", "File")
_POINT = [statistic("x", "Self-expression (x)"), statistic("y", "Secular values (y)")]


def exhibits(results: Results, claims: Claims) -> Parts:
    yield Design("Where do a survey’s respondents lie on the cultural map?")
    facts = results.audits["survey"].facts
    bars = " Bars are 95% bootstrap intervals, where they are wider than the dot." * bool(facts["resamples"])
    yield Text("survey-sample", [sample(results)])
    yield Text("survey-agreement", agreement(results))
    yield from _countries(results, bars)
    if facts["is_fitted"]:
        yield from _axes(results, bars)
        yield from _beside_published(results)
    else:
        yield Text("survey-placed", [f"The existing map is this: {facts['reference']}."])
    if len(results["survey_changes"]):
        yield from _changes(results, claims)
    yield from _choices(results)
    yield from _rows(results)
    yield Numbers(
        {"survey-fewest-countries": str(FEWEST_COUNTRIES), "survey-smallest-group": str(FEWEST_PEOPLE)}
    )


def _drawing(name: str, *arguments: Any) -> Callable[[], Any]:
    # A quick fit draws nothing, and should not wait for matplotlib.
    return lambda: getattr(importlib.import_module(".figures", __package__), name)(*arguments)


def _by_country(table: pd.DataFrame) -> pd.DataFrame:
    return table.sort_values("country", kind="stable")


def _countries(results: Results, bars: str) -> Parts:
    facts, groups = results.audits["survey"].facts, results.tables.get("survey_groups", pd.DataFrame())
    subject = (
        "The fitted map, with countries marked by their zone in Tao et al. (2024)."
        if facts["is_fitted"]
        else "The surveyed countries, ringed, among the others of the existing map."
    )
    yield Figure(
        "fig-survey-map",
        results["survey_countries"],
        _drawing("cultural_map", results),
        caption=subject + " Each shaded ellipse spans the 95% bootstrap interval on both axes." * bool(bars),
        alt="A scatter plot of countries, with self-expression values across and secular values upward.",
        source="survey_countries",
        place="front" if len(results.audits) == 1 else "paper",
    )
    yield Table(
        "tbl-survey-countries",
        _by_country(results["survey_countries"]),
        [_COUNTRY, Column("zone", "Zone", lambda zone: zone or MISSING), _N, *_POINT],
        caption="Each country's point, from its respondents who answered all ten items.",
        source="survey_countries",
        place="supplement" if facts["is_fitted"] or len(groups) else "front",
    )
    if groups.empty:
        return
    yield Table(
        "tbl-survey-groups",
        _by_country(groups),
        [_COUNTRY, Column("group", "Group"), _N, *_POINT],
        caption=f"The point of each group that {facts['by']} makes within a country.",
        source="survey_groups",
        place="supplement" if facts["is_fitted"] else "front",
    )
    largest = f" The {_GROUPS_DRAWN} largest are shown." * (len(groups) > _GROUPS_DRAWN)
    yield Figure(
        "fig-survey-groups",
        groups,
        _drawing("groups", groups, _GROUPS_DRAWN),
        caption=f"Where groups within each country lie on the two axes.{largest}{bars}",
        alt="Two dot plots, one for each axis, with a row for each group.",
        source="survey_groups",
    )


def _axes(results: Results, bars: str) -> Parts:
    test, above_one = results["survey_adequacy"].iloc[0], (results["survey_scree"]["eigenvalue"] > 1).sum()
    fit = (
        f"{variance(results)} The Kaiser–Meyer–Olkin measure of sampling adequacy is {decimal(test['kmo'])}."
        f" Bartlett's test of sphericity gives χ²({test['df']:.0f}) = {decimal(test['statistic'], 0)},"
        f" {p_equals(test['p_value'])}. The eigenvalue is above 1 for {counted(above_one, 'component')}."
    )
    yield Text("survey-fit", [fit])
    shares = [statistic("communality", "Communality"), Column("kmo", "KMO", decimal)]
    yield Table(
        "tbl-survey-loadings",
        results["survey_loadings"].merge(results["survey_items"], on="item"),
        [Column("item", "Item", item_label), *_POINT, *shares],
        caption="Each item's loadings, the share of its variance that the two axes hold, and its sampling"
        " adequacy.",
        source="survey_loadings",
        place="front",
    )
    yield Figure(
        "fig-survey-components",
        results["survey_loadings"],
        _drawing("components", results),
        caption=f"Each item's loading on the two axes, and the eigenvalues of all ten components.{bars}",
        alt="Two dot plots of the ten items' loadings, beside a scree plot.",
        source="survey_loadings",
    )


def _beside_published(results: Results) -> Parts:
    yield Table(
        "tbl-survey-congruence",
        results["survey_congruence"],
        [
            Column("axis", "Axis"),
            Column("congruence", "Congruence of score weights", decimals(3)),
            Column("correlation", "Correlation of countries", decimal),
            Column("mean_difference", "Mean difference", signed),
            Column("n", "Countries on both"),
        ],
        caption="The fitted map beside that of Tao et al. (2024). A difference is this map's value less"
        " theirs.",
        source="survey_congruence",
    )
    rows = results["survey_rows"]
    # What Tao et al. (2024) report of their fit to the Integrated Values Surveys, waves 5 to 7.
    figures = [
        ("Respondents", 393_536, results.audits["survey"].facts["n_respondents"]),
        ("Countries surveyed", 112, rows.loc[rows["outcome"].isin([INCOMPLETE, SCORED]), "s003"].nunique()),
        ("Countries on the map", 107, len(results["survey_countries"])),
        ("Variance explained (%)", 39, 100 * results["survey_variance"]["estimate"].item()),
    ]
    frame = pd.DataFrame(figures, columns=["figure", "published", "estimate"]).assign(places=0)
    frame["agrees"] = agrees(frame["estimate"], frame["published"], frame["places"])
    caption = "The fit of Tao et al. (2024) beside this one, to the published precision."
    # A label can stand only once in a manuscript, and two pages show this table.
    for name in ("tbl-survey-published", "tbl-survey-replication"):
        yield replication(name, frame, [Column("figure", "Figure")], caption=caption)


def _changes(results: Results, claims: Claims) -> Parts:
    changes, tested = results["survey_changes"], claims["change"].table
    untested = " Without intervals, their movement cannot be told from sampling error." * tested.empty
    yield Text(
        "survey-movement", [f"The files hold more than one year for {countries(len(changes))}.{untested}"]
    )
    columns = [_COUNTRY, Column("first_year", "From", str), Column("last_year", "To", str)]
    for axis in AXES:
        verdicts = tested[tested["axis"] == axis].set_index("s003")["verdict"]
        changes = changes.assign(**{f"{axis}_verdict": changes["s003"].map(verdicts)})
        columns.append(statistic(axis, f"Change in {axis}", signed))
        columns.append(Column(f"{axis}_verdict", f"Verdict on {axis}", VERDICT.show))
    corrected = " Verdicts allow for the number of tests, and the intervals do not." * (not tested.empty)
    yield Table(
        "tbl-survey-changes",
        _by_country(changes),
        columns,
        caption=f"Each country's change from its first survey to its last.{corrected}",
        source="survey_changes",
    )
    yield Figure(
        "fig-survey-paths",
        results["survey_paths"],
        _drawing("paths", results),
        caption="Each country's path from survey to survey, with a scale for each zone. The large dot is the"
        " latest.",
        alt="Small maps, one for each cultural zone, with a line through each country's surveys.",
        source="survey_paths",
    )


def _choices(results: Results) -> Parts:
    yield Text("survey-choices", _settings(results), "list")
    yield Text("survey-stability", stability(results))
    frame = results["survey_sensitivity"]
    columns = [
        Column("label", "Choice"),
        Column("mean_shift", "Mean shift", decimal),
        Column("max_shift", "Largest shift", decimal),
        Column("most_moved", "Most moved", lambda name: name or MISSING),
        *(Column(f"{axis}_congruence", f"Congruence of {axis}", decimals(3)) for axis in AXES),
    ]
    caption = "How far the countries move, in map units, when one choice is made otherwise."
    if results.audits["survey"].facts["is_fitted"]:
        caption += " Congruence is Tucker's coefficient between the loadings before and after."
    frame = frame.assign(label=list(map(alternative, frame["change"], frame["detail"])))
    yield Table("tbl-survey-sensitivity", frame, columns, caption=caption, source="survey_sensitivity")


def _settings(results: Results) -> list[str]:
    facts, paths = results.audits["survey"].facts, results["survey_paths"]
    waves, years = sorted(paths["wave"].dropna().unique()), paths["year"].dropna()
    span = " to ".join(dict.fromkeys(map(str, (years.min(), years.max())))) if len(years) else "not recorded"
    mapped = [f"{name} = {header}" for name, header in facts["columns"].items()]
    return [
        f"Files: {listing(results['survey_files']['file'])}.",
        f"Waves: {listing(waves, 20) or 'not recorded'}. Years: {span}.",
        *([f"Countries chosen: {listing(facts['countries'], 20)}."] if facts["countries"] else []),
        *([f"Columns named by the user: {listing(mapped, 20)}."] if mapped else []),
        f"Method: {facts['method']}. {_other_method(results)}",
        f"Design: {design(results)}",
        (
            f"Intervals: {facts['resamples']:,} resamples, with seed {facts['seed']}."
            if facts["resamples"]
            else "Intervals: none, since no resamples were drawn."
        ),
    ]


def _other_method(results: Results) -> str:
    row = results["survey_sensitivity"].set_index("change").loc["method"]
    if pd.isna(row["mean_shift"]):
        return "The other method defines no map from these answers."
    return (
        f"{alternative('method', row['detail'])} would move the countries by {decimal(row['mean_shift'])} "
        f"map units on average, and by {decimal(row['max_shift'])} at most."
    )


def rows_table(rows: pd.DataFrame, audit: str, remark: str = "") -> Table:
    """What became of the rows, for the map's page and for that of the counts."""
    totals = rows.groupby(["file", "outcome"], sort=False)["n"].sum().reset_index()
    totals["share"] = totals["n"] / totals.groupby("file")["n"].transform("sum")
    return Table(
        f"tbl-{audit}-rows",
        totals,
        [
            _FILE,
            Column("outcome", "What became of the row", str.capitalize),
            Column("n", "Rows"),
            Column("share", "Share of the file", lambda share: percent(share, 1)),
        ],
        caption=f"Every row of every file, under the first outcome that applies to it.{remark}",
        source=f"{audit}_rows",
    )


def _rows(results: Results) -> Parts:
    remark = " A row with a missing answer counts toward the correlations, but gets no score."
    rows = results["survey_rows"]
    rows = rows.assign(step=rows["outcome"].map(OUTCOMES.index)).sort_values(["file", "step"])
    yield rows_table(rows, "survey", remark * results.audits["survey"].facts["is_fitted"])
    yield Table(
        "tbl-survey-dropped",
        _by_country(results["survey_dropped"]),
        [_COUNTRY, Column("n", "Rows"), Column("reason", "Reason", lambda text: text[0].upper() + text[1:])],
        caption="The countries in the files that have no point.",
        source="survey_dropped",
    )
    columns = [
        *(_FILE, Column("item", "Item"), Column("n_answered", "Answered")),
        *(Column("n_derived", "Of these, derived"), Column("n_missing", "Missing")),
        Column("n_off_scale", "Off the scale"),
    ]
    caption = "The answers to each item in all rows of each file. Values off the scale count as missing."
    checks = Table("", results["survey_checks"], columns, caption=caption, source="survey_checks")
    yield Folded("survey-checks", "Answers to each item", [checks])
