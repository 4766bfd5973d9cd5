"""The tables and the figure of the page on people's answers."""

from typing import TYPE_CHECKING

import pandas as pd

from ...analysis.claims import Claims
from ...analysis.numbers import decimals
from ...analysis.people.claims import coverage, sample
from ...analysis.results import Results
from ..exhibits import Column, Design, Figure, Folded, Parts, Table, Text, estimate, part_shown
from ..survey.exhibits import rows_table

if TYPE_CHECKING:
    import matplotlib.figure

_SIZES = [
    Column("respondents", "Respondents"),
    Column("n", "Effective n", decimals(0)),
    Column("small", "Small"),
]
_SMALLEST_SHOWN, _MOST_SCORES = 10, 300
_POPULATIONS_DRAWN, _SCORES_DRAWN = 24, 6


def exhibits(results: Results, claims: Claims) -> Parts:
    yield Design("How did people answer?")
    yield Text("people-sample", [f"{sample(results)} {coverage(results)}"])
    table = results["people_populations"]
    names = [Column("attribute", "Grouping")] * ("attribute" in table) + [Column("population", "Population")]
    small = f"Small means an effective n below {results.audits['people'].facts['small_below']}."
    which = f"The {_SMALLEST_SHOWN} smallest of the {len(table):,}" if len(table) > _SMALLEST_SHOWN else "The"
    yield Table(
        "tbl-people-populations",
        table.nsmallest(_SMALLEST_SHOWN, "n"),
        [
            *names,
            *_SIZES,
            *[Column("design_effect", "Design effect", decimals(1))] * ("design_effect" in table),
        ],
        caption=f"{which} populations. {small}",
        source="people_populations",
        place="front",
    )
    if "people_scores" in results.tables:
        yield from _scores(results["people_scores"], names, small)
    yield rows_table(results["people_rows"], "people")
    columns = [
        *(Column("file", "File"), Column("item", "Item"), Column("column", "Column")),
        *(Column("n_answered", "Answered"), Column("n_only_code", "Index only")),
        *(Column("n_missing", "Missing"), Column("n_stray", "Fits no option")),
    ]
    caption = "The answers to each item, among the rows that were counted."
    checks = Table("", results["people_checks"], columns, caption=caption, source="people_checks")
    yield Folded("people-checks", "Answers to each item", [checks])


def _scores(table: pd.DataFrame, names: list[Column], small: str) -> Parts:
    yield Table(
        "tbl-people-scores",
        table,
        [Column("score", "Score"), *names, estimate("estimate", "Mean"), *_SIZES],
        caption=f"Each population's mean score. {small}",
        most=_MOST_SCORES,
        source="people_scores",
    )
    # Two groupings may each have a population of one name, so only the first is drawn.
    first = table[table["attribute"] == table["attribute"].iloc[0]] if "attribute" in table else table
    largest = first.groupby("population")["n"].max().nlargest(_POPULATIONS_DRAWN).index
    scores = first["score"].unique()[:_SCORES_DRAWN]
    shown = first[first["population"].isin(largest) & first["score"].isin(scores)]
    cut = part_shown(len(shown), len(table), "Only the first scores and the largest populations are drawn")
    yield Figure(
        "fig-people-scores",
        shown,
        lambda: _draw_scores(shown),
        caption=f"Each population's mean score, with its 95% interval.{cut}",
        alt="Dot plots, one for each score, with a row for each population.",
        source="people_scores",
    )


def _draw_scores(table: pd.DataFrame) -> "matplotlib.figure.Figure":
    """A panel for each score, on its own scale, with a row for each population."""
    # Counting draws nothing, and should not wait for matplotlib.
    from ..panels import dot_panels, panels_by

    order, value = list(table["population"].unique()), estimate("estimate", "Mean score")
    return dot_panels(panels_by(table, "score"), "population", order, value, same_scale=False)[0]
