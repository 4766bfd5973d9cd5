"""The audit's figures."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ...analysis.numbers import score
from ...analysis.questionnaire.claims import BASELINE_NAMES
from ..exhibits import estimate
from ..panels import (
    LINE_INCHES,
    Panels,
    dot_panels,
    dot_plot,
    key,
    mark_rows,
    name_rows,
    separate_panels,
    side_by_side,
    with_legend,
)
from ..style import GREY, INK, PALETTE, colours, markers


def baselines(panels: Panels) -> Figure:
    """Models and baselines in one order, with a line down from the two that are tested."""

    def named(rows: pd.DataFrame) -> pd.DataFrame:
        is_baseline = rows["model"] == ""
        names = rows["model"].mask(is_baseline, rows["predictor"].map(BASELINE_NAMES))
        return rows.assign(name=names, kind=np.where(is_baseline, "Baseline", "Model"))

    palette = {"Model": PALETTE[0], "Baseline": INK}
    value = estimate("estimate", "Similarity to people’s answers (1 is a perfect match)")
    panels = [(title, named(rows)) for title, rows in panels]
    figure, drawn = dot_plot(panels, "name", [value], series="kind", palette=palette)
    for axes, rows in drawn:
        for row, text in zip(rows.to_dict("records"), axes.get_yticklabels(), strict=True):
            text.set_color(palette[row["kind"]])
            if row["kind"] == "Baseline":
                text.set_fontstyle("italic")
                axes.axhspan(row["middle"] - 0.5, row["middle"] + 0.5, color="#F1F1F1", zorder=0, linewidth=0)
                if row["predictor"] in ("uniform", "others"):
                    axes.axvline(row["estimate"], color=GREY, linewidth=0.7, linestyle=(0, (3, 2)))
        values = axes.secondary_yaxis("right")
        values.set_yticks(rows["middle"], list(map(score, rows["estimate"])))
        values.tick_params(length=0)
        values.spines["right"].set_visible(False)
    drawn[0].axes.set_xlim(right=1)
    return figure


def items(panels: Sequence[tuple[str, pd.DataFrame, list[str], list[float]]]) -> Figure:
    """For each question, people's shares of the options as bars, and each `label`'s `shares` as marks."""
    colour = colours(model for _, rows, *_ in panels for model in rows["label"])
    marker = markers(colour)
    heights = [1.6 * LINE_INCHES * len(options) for _, _, options, _ in panels]
    figure, all_axes = separate_panels([question for question, *_ in panels], heights, 1)
    for axes, (_, rows, options, people) in zip(all_axes, panels, strict=True):
        places = np.arange(len(options))
        axes.barh(places, people, 0.8, color="#C8C8C8", label="People")
        for turn, (model, shares) in enumerate(zip(rows["label"], rows["shares"], strict=True)):
            at = places + side_by_side(turn, len(rows), 0.6)
            axes.scatter(shares, at, 12, colour[model], marker=marker[model], clip_on=False, label=key(model))
        name_rows(axes, options, 36, linespacing=0.9)
        axes.set_xlim(0, 1)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    return with_legend(figure)


def in_columns(panels: Panels, rows: str, names: list[str], axis_label: str, reference: float) -> Figure:
    """A column of estimates for each panel, against a reference line. Differences share one scale."""

    def closed(table: pd.DataFrame) -> pd.DataFrame:
        edge = 1.1 * table[["estimate", "conf_high"]].replace(np.inf, np.nan).max(axis=None)
        return table.replace(np.inf, edge).assign(arrow=np.where(np.isinf(table["conf_high"]), edge, np.nan))

    value, panels = estimate("estimate", axis_label), [(title, closed(table)) for title, table in panels]
    figure, drawn = dot_panels(
        panels, rows, names, value, reference=reference, across=len(panels), same_scale=reference == 0
    )
    for axes, table in drawn:
        axes.plot(table["arrow"], table["height"], ">", color=PALETTE[0], markersize=3)
    return figure


def scores(panels: Panels) -> Figure:
    """For each score, the models' estimates and the people's in each population."""
    panels = [(title, rows.replace({"population": {"": "None named"}})) for title, rows in panels]
    names = list(dict.fromkeys(name for _, rows in panels for name in rows["population"]))
    value = estimate("estimate", "Score")
    figure, drawn = dot_panels(panels, "population", names, value, series="label", same_scale=False)
    for panel in drawn:
        mark_rows(panel, "people", "People")
        # An interval from two wordings can be ten times the scores' range, so it may run off the edge.
        points, (left, right) = panel.table[["estimate", "people"]], panel.axes.get_xlim()
        if (high := np.nanmax(points)) > (low := np.nanmin(points)):
            panel.axes.set_xlim(max(left, 2 * low - high), min(right, 2 * high - low))
    return with_legend(figure)
