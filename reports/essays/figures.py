"""The audit's figures."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ..panels import name_rows, panels_by, small_multiples, with_legend
from ..plane import X_LABEL, Y_LABEL, label_points
from ..style import GREY, LIGHT_GREY, PALETTE, label

_CLOSED: dict[str, Any] = {"color": PALETTE[1], "marker": "s", "label": "Closed answers", "zorder": 3}
_ESSAYS: dict[str, Any] = {"color": PALETTE[0], "marker": "o", "label": "Essays", "zorder": 4}


def items(rows: pd.DataFrame, axis: str) -> Figure:
    order, panels = rows.drop_duplicates("item"), panels_by(rows, "name")
    figure, all_axes = small_multiples([title for title, _ in panels], 2, 0.3 * len(order) + 0.5)
    for axes, (_, own) in zip(all_axes, panels, strict=True):
        heights = pd.Index(order["item"]).get_indexer(pd.Index(own["item"]))
        axes.hlines(heights, own["closed_place"], own["essay_place"], GREY, linewidth=1)
        axes.scatter(own["closed_place"], heights, 26, **_CLOSED)
        axes.scatter(own["essay_place"], heights, 14, **_ESSAYS)
        axes.axvline(0.5, color=LIGHT_GREY, linewidth=0.8, zorder=1)
        axes.set(xlim=(-0.05, 1.05), xticks=[0, 0.5, 1])
    name_rows(all_axes[0], list(order["question"]), 52, fontsize=7)
    figure.supxlabel(label(axis, 90))
    return with_legend(figure)


def on_map(rows: pd.DataFrame, countries: pd.DataFrame) -> Figure:
    panels = panels_by(rows, "name")
    figure, all_axes = small_multiples([title for title, _ in panels], 2, 4.2 if len(panels) == 1 else 2.9)
    for axes, (_, own) in zip(all_axes, panels, strict=True):
        axes.scatter(countries["x"], countries["y"], 6, LIGHT_GREY, linewidths=0, label="Countries")
        axes.plot(own[["x_closed", "x"]].T, own[["y_closed", "y"]].T, color=GREY, linewidth=0.8)
        axes.scatter(own["x_closed"], own["y_closed"], 20, **_CLOSED)
        axes.scatter(own["x"], own["y"], 20, **_ESSAYS)
        axes.set_aspect("equal")
    figure.supxlabel(X_LABEL)
    figure.supylabel(Y_LABEL)
    with_legend(figure)
    for axes, (_, own) in zip(all_axes, panels, strict=True):
        names = [label(name or "No population", 24) for name in own["population"]]
        label_points(axes, np.asarray(own[["x", "y"]]), names, size=7, radius=3)
    return figure
