"""The map's plane: its axes, its countries by zone, and labels that do not collide."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MultipleLocator

from .label_layout import place_labels
from .style import GREY, INK, MARKERS, PALETTE

X_LABEL = "Survival to self-expression values (map units)"
Y_LABEL = "Traditional to secular values (map units)"
COUNTRY_RADIUS = 2.1
_NO_ZONE = "No zone"
_ZONES = (
    *("Protestant Europe", "African-Islamic", "Catholic Europe", "Confucian"),
    *("Latin America", "English-Speaking", "Orthodox Europe", "West & South Asia"),
)
_LEADER_FROM = 3.0


def zone_style(zone: str) -> dict[str, Any]:
    """A zone's colour and marker. The shapes keep zones apart in greyscale."""
    if zone not in _ZONES:
        return {"color": "#AAAAAA", "marker": "o"}
    return {"color": PALETTE[_ZONES.index(zone)], "marker": MARKERS[_ZONES.index(zone)]}


def draw_countries(axes: Axes, countries: pd.DataFrame) -> None:
    """Mark each row's `x, y` by its `zone`, with legend labels, on axes of equal scale."""
    for zone, members in countries.groupby("zone"):
        size = (1.8 * COUNTRY_RADIUS) ** 2
        axes.scatter(
            members["x"],
            members["y"],
            size,
            linewidths=0,
            label=zone or _NO_ZONE,
            zorder=3,
            **zone_style(zone),
        )
    axes.set(xlabel=X_LABEL, ylabel=Y_LABEL)
    axes.set_aspect("equal", adjustable="datalim")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MultipleLocator(1))


def label_points(
    axes: Axes,
    points: np.ndarray,
    names: Sequence[str],
    size: float | Sequence[float] = 5.8,
    radius: float | Sequence[float] = COUNTRY_RADIUS,
    bold: bool | Sequence[bool] = False,
) -> None:
    """Label the points. Call it last: it fixes the figure's layout and the axes' limits."""
    figure: Any = axes.get_figure()
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        figure.set_layout_engine(None)
    axes.apply_aspect()
    axes.autoscale(False)

    sizes, radii, weights = (np.broadcast_to(value, len(names)) for value in (size, radius, bold))
    fonts = [
        FontProperties(size=s, weight="bold" if b else "normal") for s, b in zip(sizes, weights, strict=True)
    ]
    extents = np.array([_extent(name, font) for name, font in zip(names, fonts, strict=True)])
    scale = 72 / figure.dpi
    anchors = axes.transData.transform(np.asarray(points, float)) * scale
    centres = place_labels(anchors, radii, extents, axes.bbox.extents * scale)

    def to_data(places: np.ndarray) -> np.ndarray:
        return axes.transData.inverted().transform(places / scale)

    for name, font, (x, y) in zip(names, fonts, to_data(centres), strict=True):
        axes.text(x, y, name, fontproperties=font, color=INK, ha="center", va="center_baseline", zorder=6)
    ends = np.clip(anchors, centres - extents / 2, centres + extents / 2)
    is_far = np.linalg.norm(ends - anchors, axis=1) > radii + _LEADER_FROM
    leaders = np.stack([to_data(anchors), to_data(ends)], axis=1)[is_far]
    axes.add_collection(LineCollection(list(leaders), colors=GREY, linewidths=0.35, zorder=2), autolim=False)


def _extent(name: str, font: FontProperties) -> tuple[float, float]:
    lines = name.splitlines() or [""]
    width = max(text_to_path.get_text_width_height_descent(line, font, ismath=False)[0] for line in lines)
    return width + 1.6, font.get_size_in_points() * (1.2 * len(lines) - 0.12)
