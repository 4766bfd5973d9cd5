"""The tables of people's answers as a reader sees them."""

import pandas as pd

from ...analysis.results import Results
from ..blocks import Column, TableBlock, estimate, table_if_any
from ..numbers import decimals

_POPULATION = [Column("population", "Population")]
_SIZES = [
    Column("respondents", "Respondents"),
    Column("n", "Effective n", decimals(0)),
    Column("small", "Small"),
]
_SMALLEST_SHOWN, _MOST_SCORES = 10, 300


def _named(table: pd.DataFrame) -> list[Column]:
    return [Column("attribute", "Grouping")] * ("attribute" in table) + _POPULATION


def _small(results: Results) -> str:
    return f"Small means an effective n below {results.audits['people'].facts['small_below']}."


def smallest(results: Results) -> TableBlock:
    table = results["people_populations"]
    shown = table.nsmallest(_SMALLEST_SHOWN, "n")
    which = f"The {len(shown)} smallest of the {len(table):,}" if len(shown) < len(table) else "The"
    caption = f"{which} populations. {_small(results)}"
    return TableBlock(shown, [*_named(table), *_SIZES], caption, "people_populations")


def scores(results: Results) -> TableBlock | None:
    if (table := results.tables.get("people_scores")) is None:
        return None
    columns = [Column("score", "Score"), *_named(table), estimate("estimate", "Mean"), *_SIZES]
    cut = f" The first {_MOST_SCORES} rows are shown." * (len(table) > _MOST_SCORES)
    caption = f"Each population's mean score. {_small(results)}{cut}"
    return table_if_any(table.head(_MOST_SCORES), columns, caption, "people_scores")


def checks(results: Results) -> TableBlock:
    columns = [
        *(Column("file", "File"), Column("item", "Item"), Column("column", "Column")),
        *(Column("n_answered", "Answered"), Column("n_only_code", "Index only")),
        *(Column("n_missing", "Missing"), Column("n_stray", "Fits no option")),
    ]
    caption = "The answers to each item, among the rows that were counted."
    return TableBlock(results["people_checks"], columns, caption, "people_checks")


def rows(results: Results) -> TableBlock:
    totals = results["people_rows"].groupby(["file", "outcome"], sort=False)["n"].sum().reset_index()
    columns = [
        Column("file", "File"),
        Column("outcome", "What became of the row", str.capitalize),
        Column("n", "Rows"),
    ]
    return TableBlock(
        totals, columns, "Every row of every file, under the first outcome that applies.", "people_rows"
    )
