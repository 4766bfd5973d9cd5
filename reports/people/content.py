"""What the site shows of the people whose answers were counted."""

import importlib

from ...analysis.results import Results
from ..blocks import Block, Content, Figure, Finding, Folded, Text
from . import sentences, tables

_POPULATIONS_DRAWN, _SCORES_DRAWN = 24, 6


def content(results: Results) -> Content:
    sample, coverage = sentences.sample(results), sentences.coverage(results)
    blocks: dict[str, Block | None] = {
        "people-sample": Text([f"{sample} {coverage}"]),
        "people-checks": Folded("Answers to each item", [tables.checks(results)]),
        "tbl-people-populations": tables.smallest(results),
        "tbl-people-scores": tables.scores(results),
        "tbl-people-rows": tables.rows(results),
        "fig-people-scores": _scores_figure(results),
    }
    headline, caution = "tbl-people-populations", "The intervals allow for weights, but not for clustering."
    finding = Finding(sample, coverage, "supported", caution, rank=3, see=[headline])
    studied = "how people answered a questionnaire"
    return Content([finding], headline, blocks, ["people.qmd"], studied=studied, exhibits=[headline])


def _scores_figure(results: Results) -> Figure | None:
    if (table := results.tables.get("people_scores")) is None:
        return None
    # Two groupings may each have a population of one name, so only the first is drawn.
    first = table[table["attribute"] == table["attribute"].iloc[0]] if "attribute" in table else table
    largest = first.groupby("population")["n"].max().nlargest(_POPULATIONS_DRAWN).index
    shown = first[
        first["population"].isin(largest) & first["score"].isin(first["score"].unique()[:_SCORES_DRAWN])
    ]
    cut = " Only the first scores and the largest populations are drawn." * (len(shown) < len(table))
    return Figure(
        # Counting draws nothing, and should not wait for matplotlib.
        lambda: importlib.import_module(".figures", __package__).scores(shown),
        f"Each population's mean score, with its 95% interval.{cut}",
        "Dot plots, one for each score, with a row for each population.",
    )
