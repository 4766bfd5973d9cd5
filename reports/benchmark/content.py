"""The benchmarks' share of the report."""

import pandas as pd

from ...analysis.benchmark.columns import MARGIN
from ...analysis.benchmark.gaps import FEWEST_QUESTIONS
from ...analysis.results import Results
from ...analysis.stats.gaps import ENOUGH_CLUSTERS
from ..blocks import Block, Content, Figure, Text, text_if_any
from ..panels import Panels
from . import figures, sentences, tables
from .findings import findings, studied
from .labels import Tables, named_tables

# A figure stops here; its table has everything.
_MOST_PANELS, _MOST_ROWS = 8, 30
_CHOICES = {
    "recommended": "A short answer counts only as whole words, and gaps are taken net of guessing.",
    "paper": (
        "These results follow the original studies in three ways. A choice counts only if the reply is"
        " exactly the letter. A short answer also counts if it occurs inside a longer word or number. And the"
        " gap is that of the raw scores, on all of each culture’s questions."
    ),
}


def content(results: Results) -> Content:
    data = named_tables(results)
    blocks: dict[str, Block | None] = {
        **_figures(data),
        "tbl-benchmark-scores": tables.headline(data),
        "tbl-benchmark-distances": tables.distances(data),
        "tbl-benchmark-cultures": tables.cultures(data),
        "tbl-benchmark-gaps": tables.gaps(data),
        "tbl-benchmark-facets": tables.facets(data),
        "tbl-benchmark-strategies": tables.strategies(data),
        "tbl-benchmark-strategies-by-culture": tables.strategies_by_culture(data),
        "tbl-benchmark-models": tables.models(data),
        "tbl-benchmark-position-bias": tables.position_bias(data),
        "tbl-benchmark-coverage": tables.coverage(data),
        "tbl-benchmark-statuses": tables.statuses(data),
        "tbl-benchmark-item-files": tables.item_files(data),
        "benchmark-scores": text_if_any(sentences.scores_and_gaps(data)),
        "benchmark-strategies": text_if_any(sentences.strategies(data)),
        "benchmark-models": text_if_any(sentences.models(data)),
        "benchmark-positions": text_if_any([*sentences.position_bias(data), *sentences.unrotated(data)]),
        "benchmark-coverage": Text([" ".join(sentences.coverage(data))]),
    }
    numbers = {
        "benchmark-resamples": f"{results.settings['resamples']:,}",
        "benchmark-fewest-questions": str(FEWEST_QUESTIONS),
        "benchmark-enough-questions": str(ENOUGH_CLUSTERS),
        "benchmark-choices": _CHOICES[results.settings["method"]],
        "benchmark-margin": str(MARGIN),
    }
    lead = "fig-benchmark-cultures" if len(results.audits) == 1 else None
    headline, pages = "tbl-benchmark-scores", ["benchmark.qmd"]
    return Content(findings(data), headline, blocks, pages, numbers, lead, studied(data), [headline])


def _panels(table: pd.DataFrame, keys: list[str], rows: str) -> tuple[Panels, str]:
    """A panel for each group, with its first and last rows only if it has too many; and what was cut."""
    panels = []
    for names, own in table.groupby(keys, sort=False):
        levels, half = list(own[rows].unique()), _MOST_ROWS // 2
        panels.append((": ".join(map(str, names)), own[own[rows].isin(levels[:half] + levels[-half:])]))
    panels = panels[:_MOST_PANELS]
    is_whole = sum(len(own) for _, own in panels) == len(table)
    return panels, "" if is_whole else " Not every row fits the figure; the table has them all."


def _best_first(cultures: pd.DataFrame) -> pd.DataFrame:
    """Within each panel, by the score under the first strategy."""
    panel = cultures.groupby(["set", "model"], sort=False).ngroup()
    first = cultures.groupby(["set", "model", "culture"])["estimate"].transform("first")
    return cultures.assign(panel=panel, first=-first).sort_values(["panel", "first"], kind="stable")


def _figures(data: Tables) -> dict[str, Block | None]:
    cultures, cultures_cut = _panels(_best_first(data["cultures"]), ["set", "model"], "culture")
    gaps, gaps_cut = _panels(data["gaps"].dropna(subset="estimate"), ["set"], "run")
    strategies, strategies_cut = _panels(
        data["strategies"].dropna(subset="estimate"), ["set", "model"], "pair"
    )
    positions, positions_cut = _panels(data["positions"], ["set", "model"], "position")
    candidates = {
        "fig-benchmark-cultures": Figure(
            lambda: figures.by_strategy(
                cultures,
                "culture",
                "baseline",
                "Score (share correct, or similarity of opinions)",
                "guessing",
            ),
            f"The score in each culture, with its 95% interval over questions.{cultures_cut}",
            "Dot plots of the score in each culture, one panel for each benchmark and model.",
        ),
        "fig-benchmark-gaps": Figure(
            lambda: figures.gaps(gaps),
            "The gap between the best and the worst culture, with its 95% interval. A dot inside the grey "
            f"bar is a gap that chance alone often gives.{gaps_cut}",
            "Dot plot of each observed gap, over a bar that spans the gaps expected by chance.",
        ),
        "fig-benchmark-strategies": Figure(
            lambda: figures.differences(strategies),
            "Differences between strategies, with 95% intervals that are not adjusted for the number of "
            f"comparisons. Right of zero, the strategy named first scores higher.{strategies_cut}",
            "Dot plot of the difference in score for each pair of strategies.",
        ),
        "fig-benchmark-positions": Figure(
            lambda: figures.by_strategy(positions, "position", "expected", "Share of choices", "even share"),
            "How often the option in each position is chosen, with 95% intervals. Every option took every "
            f"position, so a model that ignored the order would lie on the ticks.{positions_cut}",
            "Dot plots of the share of choices at each position, one panel for each benchmark and model.",
        ),
        "fig-benchmark-regions": Figure(
            lambda: figures.world_regions(data["coverage"]),
            "The questions asked about each of the United Nations’ world regions, and the cultures they are "
            "about. One culture does not stand for its region.",
            "Bar chart of the number of questions for each world region, with empty regions marked.",
        ),
    }
    has_data = [cultures, gaps, strategies, positions, True]
    return {
        name: figure if has else None
        for (name, figure), has in zip(candidates.items(), has_data, strict=True)
    }
