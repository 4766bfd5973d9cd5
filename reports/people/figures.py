"""The figure of people's scores."""

import math

import pandas as pd
from matplotlib.figure import Figure

from ..panels import draw_intervals
from ..style import PALETTE, label, new_figure

_PANELS_ACROSS = 3


def scores(table: pd.DataFrame) -> Figure:
    """A panel for each score, on its own scale, with a row for each population."""
    rows = {name: at for at, name in enumerate(table["population"].unique())}
    panels = list(table.groupby("score", sort=False))
    across = min(_PANELS_ACROSS, len(panels))
    down = math.ceil(len(panels) / across)
    figure = new_figure(down * (0.8 + 0.16 * len(rows)))
    for at, (score, own) in enumerate(panels):
        axes = figure.add_subplot(down, across, at + 1)
        draw_intervals(axes, own["population"].map(rows).to_numpy(), own, "estimate", "", PALETTE[0], "o")
        axes.set_yticks(range(len(rows)), ["" if at % across else label(name, 34, 1) for name in rows])
        axes.set(title=label(str(score), 24), xlabel="Mean score", ylim=(len(rows) - 0.5, -0.5))
        axes.grid(axis="y")
    return figure
