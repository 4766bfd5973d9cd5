"""Parts that several audits' figures share."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from .style import LIGHT_GREY, PALETTE, label, new_figure

Panels = list[tuple[str, pd.DataFrame]]
"""Each panel's title and rows."""

LINE_INCHES = 0.165


def draw_intervals(
    axes: Axes, rows: np.ndarray, table: pd.DataFrame, column: str, prefix: str, colour: str, marker: str
) -> None:
    """A dot for `column` and a line for its interval, at each height in `rows`."""
    axes.hlines(rows, table[f"{prefix}conf_low"], table[f"{prefix}conf_high"], colour, linewidth=1.2)
    axes.scatter(table[column], rows, 13, colour, marker=marker, zorder=3)
    axes.grid(axis="x", color=LIGHT_GREY)


def small_multiples(
    names: pd.Series, columns: int, height: float, extra: float
) -> tuple[Figure, dict[str, Axes]]:
    """A titled panel for each name, all on the same scales. `extra` is the height of legends and labels."""
    distinct = list(names.unique())
    columns = 2 if len(distinct) == 4 else min(columns, len(distinct))
    rows = math.ceil(len(distinct) / columns)
    figure = new_figure(rows * height * (1.4 if len(distinct) == 1 else 1) + extra)
    panels: dict[str, Axes] = {}
    for index, name in enumerate(distinct):
        shared = next(iter(panels.values()), None)
        axes = panels[name] = figure.add_subplot(rows, columns, index + 1, sharex=shared, sharey=shared)
        axes.set_title(label(name, 64 // columns), fontsize=8.5)
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        if index % columns:
            axes.yaxis.set_tick_params(labelleft=False, left=False)
    return figure, panels


def side_by_side(place: int, count: int, width: float = 0.7) -> float:
    """How far the series at `place` lies from the middle of a row that `count` of them share."""
    return width * ((place + 0.5) / count - 0.5)


def scattered(count: int, width: float) -> np.ndarray:
    """Offsets for a strip of dots. Golden-ratio steps spread them evenly, and the same way every time."""
    return width * (np.arange(count) * 0.618 % 1 - 0.5)


def stacked_panels(
    titles: Sequence[str], lines: Sequence[float], axis_label: str
) -> tuple[Figure, list[Axes]]:
    """Titled panels one above another, each as high as its lines of text need."""
    heights = [LINE_INCHES * (each + 0.5) for each in lines]
    figure = new_figure(sum(heights) + 0.3 * len(titles) + 0.85)
    panels = list(figure.subplots(len(titles), sharex=True, squeeze=False, height_ratios=heights)[:, 0])
    for axes, title in zip(panels, titles, strict=True):
        axes.set_title(label(title, 80, 1), fontsize=8.5, fontweight="bold")
    panels[-1].set_xlabel(axis_label)
    return figure, panels


def name_rows(axes: Axes, names: Sequence[str], lines: int = 1) -> None:
    axes.set_yticks(range(len(names)), [label(name, 44, lines) for name in names])
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)


def rows_of_estimates(panels: Panels, rows: str, axis_label: str) -> tuple[Figure, list[Axes]]:
    """In each panel, `estimate` with its interval for each name in the column `rows`."""
    spacing = 2 if any(len(name) > 44 for _, table in panels for name in table[rows]) else 1
    lines = [len(table) * (spacing + 0.3) for _, table in panels]
    figure, all_axes = stacked_panels([title for title, _ in panels], lines, axis_label)
    for axes, (_, table) in zip(all_axes, panels, strict=True):
        draw_intervals(axes, np.arange(len(table)), table, "estimate", "", PALETTE[0], "o")
        name_rows(axes, list(table[rows]), spacing)
    return figure, all_axes
