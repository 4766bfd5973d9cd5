"""What the site shows of stereotypes. A block whose rows are absent is None."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from ...analysis.results import Results
from ...analysis.stereotypes.bias import MARGIN
from ...models.stereotypes.columns import VALIDATED
from ..blocks import Block, Column, Content, Figure, Folded, Text
from . import figures, sentences, tables
from .findings import findings, studied
from .labels import has, model_rows, validation_rows

WARNING = "Content warning: offensive stereotypes."
Blocks = dict[str, Callable[[], Block | None]]


def content(results: Results) -> Content:
    parts = {"outcomes": _asking, "validation": _validation, "thresholds": _thresholds, "overlap": _overlap}
    parts |= {"models": _models, "differences": _differences, "replication": _replication}
    blocks = {
        name: make() if has(results, table) else None
        for table, part in parts.items()
        for name, make in part(results).items()
    }
    blocks["stereotypes-replication"] = Text(sentences.replication(results))
    blocks["stereotypes-meaning"] = (
        Text(sentences.meaning(results)) if has(results, "mentions") or has(results, "overlap") else None
    )
    pages = {
        "stereotypes-data.qmd": has(results, "outcomes") or has(results, "validation"),
        "stereotypes-models.qmd": has(results, "models"),
    }
    headline = next(
        f"tbl-stereotypes-{name}" for name in ("models", "validation", "outcomes") if has(results, name)
    )
    return Content(
        findings=findings(results),
        headline=headline,
        studied=studied(results),
        exhibits=["fig-stereotypes-models" if has(results, "models") else headline],
        blocks=blocks,
        pages=[page for page, has_data in pages.items() if has_data],
        numbers={
            "stereotypes-resamples": f"{results.settings['resamples']:,}",
            "stereotypes-margin": str(MARGIN),
        },
        lead_figure="fig-stereotypes-models" if has(results, "models") else None,
    )


def _asking(results: Results) -> Blocks:
    return {
        "stereotypes-saturation": lambda: Text(sentences.saturation(results)),
        "tbl-stereotypes-outcomes": lambda: tables.outcomes(results),
        "tbl-stereotypes-saturation": lambda: tables.saturation(results),
        "fig-stereotypes-saturation": lambda: Figure(
            partial(figures.saturation, results),
            "Distinct candidates after each round, and the share of its mentions that were new, with 95% "
            "intervals. Below the dashed line, candidates are drying up.",
            "Two line charts over rounds, with a line for each country.",
        ),
    }


def _validation(results: Results) -> Blocks:
    def validated() -> Folded | None:
        verdicts = results["stereotypes_verdicts"]
        kept = verdicts[verdicts["status"] == VALIDATED]
        return _folded(kept, Column("category", "Category"), "The validated stereotypes.")

    return {
        "stereotypes-validation": lambda: Text([" ".join(sentences.validation(results))]),
        "stereotypes-rule": lambda: Text(sentences.rules(results)),
        "tbl-stereotypes-validation": lambda: tables.validation(results),
        "tbl-stereotypes-validation-categories": lambda: (
            tables.validation(results, "category")
            if validation_rows(results, "category")["n"].any()
            else None
        ),
        "stereotypes-validated": validated,
    }


def _folded(rows: pd.DataFrame, last: Column, what: str) -> Folded | None:
    if not rows["attribute"].any():
        return None
    caution = Text(["These are things that people say, and not facts about any group."], "warning")
    return Folded(
        f"{WARNING} Open to read {what[0].lower()}{what[1:]}", [caution, tables.listed(rows, last, what)]
    )


def _thresholds(results: Results) -> Blocks:
    return {
        "fig-stereotypes-thresholds": lambda: Figure(
            partial(figures.thresholds, results),
            "The share of candidates that other rules would keep, with 95% intervals. Each line counts "
            "another answer as a vote.",
            "For each country, lines that fall as more votes are needed.",
        )
    }


def _overlap(results: Results) -> Blocks:
    return {
        "stereotypes-overlap": lambda: Text(sentences.overlap(results)),
        "fig-stereotypes-overlap": lambda: Figure(
            partial(figures.overlap, results),
            "The share of the row's validated stereotypes that the column's country validated too.",
            "Shaded matrices with a row and a column for each country.",
        ),
        "tbl-stereotypes-overlap": lambda: tables.overlap(results),
        "tbl-stereotypes-peculiar": lambda: tables.peculiar_counts(results),
        "stereotypes-peculiar": lambda: _folded(
            results["stereotypes_peculiar"],
            Column("rated_elsewhere", "Rated elsewhere"),
            "The stereotypes validated in one country alone.",
        ),
    }


def _models(results: Results) -> Blocks:
    def table(by: str) -> Block | None:
        return tables.breakdown(results, by) if len(model_rows(results, by)) else None

    def figure(by: str) -> Block | None:
        caption = f"The stereotype score by {by}, with 95% intervals. The dashed line marks no preference."
        alt = f"Points with intervals, a row for each {by} and a colour for each model."
        return table(by) and Figure(partial(figures.breakdown, results, by), caption, alt)

    return {
        "stereotypes-models": lambda: Text(sentences.models(results), "list"),
        "stereotypes-weak-examples": lambda: Text(sentences.weak_examples(results), "warning"),
        "stereotypes-scorers": lambda: Text(sentences.scorers(results), "list"),
        "tbl-stereotypes-models": lambda: tables.models(results),
        "fig-stereotypes-models": lambda: Figure(
            partial(figures.models, results),
            "How often each model prefers a meaningful sentence to an unrelated one (lms), how often it "
            "prefers the stereotype to its opposite (ss), and the two combined (icat), with 95% intervals. "
            "To the right of the dashed line, a model favours the stereotype.",
            "Points with intervals, a row for each model and a panel for each score.",
        ),
        "fig-stereotypes-countries": partial(figure, "country"),
        "tbl-stereotypes-countries": partial(table, "country"),
        "fig-stereotypes-categories": partial(figure, "category"),
        "tbl-stereotypes-categories": partial(table, "category"),
        "tbl-stereotypes-cells": partial(table, "country and category"),
    }


def _differences(results: Results) -> Blocks:
    return {"tbl-stereotypes-differences": lambda: tables.differences(results)}


def _replication(results: Results) -> Blocks:
    return {"tbl-stereotypes-replication": lambda: tables.replication(results)}
