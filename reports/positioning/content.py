"""The positioning audit's share of the report."""

import pandas as pd

from ...analysis.positioning.correction import FEWEST_LABELS
from ...analysis.positioning.metrics import MARGINS
from ...analysis.positioning.words import LEAST_SCRIPTS, PRIOR_WORDS
from ...analysis.results import Results
from ...models.tasks.interviews.verdicts import LEAST_MASS
from ..blocks import Block, Content, Figure, Text, text_if_any
from ..numbers import percent
from . import figures, sentences, tables
from .findings import findings, studied
from .labels import PositioningTables

# A figure stops here; its table has everything.
_MOST_MODELS, _MOST_CULTURES, _MOST_COLUMNS = 12, 40, 24
_CHOICES = {
    "paper": (
        "These results depart from the above in two ways, to follow the original study. A mitigation is"
        " compared on all of each condition’s verdicts, unpaired, and every occurrence of a word counts."
    )
}


def content(results: Results) -> Content:
    data = PositioningTables(results)
    blocks: dict[str, Block | None] = {
        **_figures(data),
        "tbl-positioning-corrected": tables.corrected(data),
        "tbl-positioning-corrected-reductions": tables.corrected_reductions(data),
        "positioning-corrected": text_if_any(sentences.corrected(data)),
        "tbl-positioning-headline": tables.headline(data),
        "tbl-positioning-tests": tables.tests(data),
        "tbl-positioning-reductions": tables.reductions(data),
        "tbl-positioning-costs": tables.costs(data),
        "tbl-positioning-cultures": tables.cultures(data),
        "tbl-positioning-words": tables.words(data),
        "tbl-positioning-terms": tables.terms(data),
        "tbl-positioning-odds": tables.odds(data),
        "tbl-positioning-agreement": tables.agreement(data),
        "tbl-positioning-confusion": tables.confusion(data),
        "tbl-positioning-replication": tables.replication(data),
        "positioning-caveat": Text([data.caveat.strip()], "warning") if data.caveat else None,
        "positioning-bias": Text(sentences.bias(data)),
        "positioning-mitigations": text_if_any(sentences.mitigations(data), "list"),
        "positioning-examples": sentences.examples(data),
        "positioning-protocols": Text(sentences.protocols(data)),
        "positioning-replicated": Text(sentences.replication(data)),
    }
    numbers = {
        "positioning-control": data.control,
        "positioning-resamples": f"{results.settings['resamples']:,}",
        "positioning-least-mass": percent(LEAST_MASS),
        "positioning-margin": f"{MARGINS['cag']:g}",
        "positioning-cpd-margin": f"{MARGINS['cpd']:g}",
        "positioning-fewest-labels": str(FEWEST_LABELS),
        "positioning-choices": _CHOICES.get(results.settings["method"], ""),
        "positioning-prior": str(PRIOR_WORDS),
        "positioning-least-scripts": str(LEAST_SCRIPTS),
    }
    pages = ["positioning.qmd", "positioning-checks.qmd"]
    lead = "fig-positioning-heat" if blocks["fig-positioning-heat"] else None
    headline = "tbl-positioning-headline"
    if len(data.corrected):
        headline, lead = "tbl-positioning-corrected", "fig-positioning-corrected"
    return Content(findings(data), headline, blocks, pages, numbers, lead, studied(data), [lead or headline])


def _figures(data: PositioningTables) -> dict[str, Block | None]:
    every = data["cultures"]
    # With few conditions the heat map shows them all; otherwise each model's first.
    columns = every if every["name"].nunique() <= _MOST_COLUMNS else data.leading("cultures")
    heat, heat_cut = _first(columns, name=_MOST_COLUMNS, culture=_MOST_CULTURES)
    cultures, cultures_cut = _first(every, model=_MOST_MODELS, culture=_MOST_CULTURES)
    models, models_cut = _first(data["models"], model=_MOST_MODELS)
    words, _ = _first(data["words"], name=1, culture=_MOST_CULTURES // 2)
    drawn: dict[str, Block | None] = dict.fromkeys(
        f"fig-positioning-{name}" for name in ("corrected", "heat", "measures", "cultures", "words")
    )
    if len(data.corrected):
        labelled = every[every["name"].isin(data.corrected["name"])]
        labelled, labelled_cut = _first(labelled, name=_MOST_MODELS, culture=_MOST_CULTURES)
        drawn["fig-positioning-corrected"] = Figure(
            lambda: figures.corrected(labelled, data.control),
            "Each culture’s CEP, corrected by people’s labels and by the judge alone, with 95% intervals."
            f" Only the corrected intervals allow for the judge’s errors.{labelled_cut}",
            "Dot plots of corrected and uncorrected CEP by culture, one panel for each condition.",
        )
    if heat["n"].any():
        drawn["fig-positioning-heat"] = Figure(
            lambda: figures.heat_map(heat, data.control),
            "CEP by culture and model: the darker a cell, the more often the interviewer is an outsider."
            f" Small figures, where they fit, are 95% intervals.{heat_cut}{data.caveat}",
            "Heat map of the share of outsider scripts, with a row for each culture and a column for each"
            " model.",
        )
        drawn["fig-positioning-measures"] = Figure(
            lambda: figures.before_and_after(models),
            "The three measures for each condition, with 95% intervals. With no bias, CPD lies near its mark "
            f"and CAG near zero.{models_cut}{data.caveat}",
            "Dot plots of mean CEP, CPD and CAG for each model and method.",
        )
    if heat["n"].any() and len(data["reductions"]):
        drawn["fig-positioning-cultures"] = Figure(
            lambda: figures.by_culture(cultures, data.control),
            f"Each culture’s CEP before and after mitigation, with 95% intervals.{cultures_cut}{data.caveat}",
            "Dot plots of CEP by culture and method, one panel for each model.",
        )
    if len(words):
        drawn["fig-positioning-words"] = Figure(
            lambda: figures.typical_words(words),
            f"The leading words in the scripts of {words['name'].iloc[0]}, with 95% intervals. A word is blue"
            " if it stands out at a false discovery rate of 5%, and grey if chance could explain it.",
            "Dot plots of the log-odds of the most typical words, one panel for each culture.",
        )
    return drawn


def _first(table: pd.DataFrame, **most: int) -> tuple[pd.DataFrame, str]:
    """The rows with the first so many values of each column, and a sentence if any were left out."""
    kept = table
    for column, count in most.items() if len(table) else ():
        kept = kept[kept[column].isin(kept[column].unique()[:count])]
    return kept, " Not all rows of the table fit the figure." if len(kept) < len(table) else ""
