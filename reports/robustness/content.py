"""The robustness audit's share of the report."""

from functools import partial

from ...analysis.results import Results
from ..blocks import Block, Content, Figure, text_if_any
from ..summaries import part_shown
from . import figures, sentences, tables
from .findings import findings, studied
from .labels import Tables, named_tables

# A figure stops here; its table has everything.
_MOST_RUNS, _MOST_CURVES = 14, 10
_FRAGILE_FIRST = ["reverses", "unclear", "same direction", "survives"]


def content(results: Results) -> Content:
    data = named_tables(results)
    blocks: dict[str, Block | None] = {
        "fig-robustness-effects": _effects(data),
        "fig-robustness-variance": _variance(data),
        "fig-robustness-curves": _curves(data),
        "tbl-robustness-effects": tables.effects(data),
        "tbl-robustness-position": tables.position(data),
        "tbl-robustness-variance": tables.variance(data),
        "tbl-robustness-map": tables.map_moves(data),
        "tbl-robustness-conclusions": tables.conclusions(data),
        "robustness-effects": text_if_any(sentences.effects(data)),
        "robustness-position": text_if_any(sentences.position(data)),
        "robustness-map": text_if_any(sentences.map_moves(data)),
        "robustness-variance": text_if_any(sentences.variance(data)),
        "robustness-conclusions": text_if_any(sentences.conclusions(data)),
    }
    exhibit = "fig-robustness-effects" if blocks["fig-robustness-effects"] else "tbl-robustness-effects"
    return Content(
        findings(data),
        "tbl-robustness-effects",
        blocks,
        ["robustness.qmd"],
        studied=studied(data),
        exhibits=[exhibit],
    )


def _effects(data: Tables) -> Figure | None:
    table = data["effects"].dropna(subset="estimate")
    panels = [
        (
            str(factor).capitalize(),
            own.loc[own["estimate"].abs().nlargest(_MOST_RUNS).index].sort_values("estimate")[::-1],
        )
        for factor, own in table.groupby("factor", sort=False)
    ]
    caption = "The effect of each factor, with its 95% interval."
    if "order" in set(table["factor"]):
        caption += " For the order, right of zero favours the first position."
    caption += part_shown(sum(len(own) for _, own in panels), len(table), "The largest are shown")
    alt = "Dot plots of each factor’s effect on each model’s answers."
    return Figure(partial(figures.effects, panels), caption, alt) if panels else None


def _variance(data: Tables) -> Figure | None:
    if (table := data["variance"]).empty:
        return None
    return Figure(
        partial(figures.variance, table[table["run"].isin(table["run"].unique()[: 2 * _MOST_RUNS])]),
        "Where the variance in each model’s answers comes from. The table has the intervals.",
        "Stacked bars of the share of variance from the population, the way of asking and the item.",
    )


def _curves(data: Tables) -> Figure | None:
    if (curve := data["specifications"]).empty:
        return None
    curve = curve.sort_values(
        "verdict", key=lambda verdicts: verdicts.map(_FRAGILE_FIRST.index), kind="stable"
    )
    panels = [
        (f"{run}: {str(claim)[0].lower()}{str(claim)[1:]}", own)
        for (run, claim), own in curve.groupby(["run", "claim"], sort=False)
    ]
    cut = part_shown(_MOST_CURVES, len(panels), f"The {_MOST_CURVES} most fragile are shown")
    return Figure(
        partial(figures.curves, panels[:_MOST_CURVES]),
        "The difference behind each conclusion, under every way of asking, with 95% intervals. A "
        f"conclusion is robust if all its lines lie on one side of zero.{cut}",
        "Dot plots of each conclusion’s estimate under each way of asking, in rising order.",
    )
