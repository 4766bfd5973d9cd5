"""Parts that several audits' figures share."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from .style import LIGHT_GREY, label, new_figure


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
