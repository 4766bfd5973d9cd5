"""The figures of the tuning audit."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from ...models.tuning.splits import ALL_DATA
from ..panels import draw_intervals, small_multiples
from ..plane import draw_countries
from ..style import GREY, INK, PALETTE, label, new_figure

BASE_COLOUR, TUNED_COLOUR = PALETTE[1], PALETTE[0]
_SMOOTHING_SHARE = 8


def changes(rows: pd.DataFrame, by_seed: pd.DataFrame | None) -> Figure:
    """A panel for each measure, since their scales differ, and a row for each experiment."""
    models, measures = list(rows["model"].unique()), list(rows["label"].unique())
    columns = min(3, len(measures))
    lines = -(-len(measures) // columns)
    figure = new_figure(lines * (0.85 + 0.3 * len(models)) + 0.3)
    for index, name in enumerate(measures):
        axes, own = figure.add_subplot(lines, columns, index + 1), rows[rows["label"] == name]
        axes.axvline(0, color=GREY, linewidth=0.8)
        draw_intervals(
            axes, own["model"].map(models.index).to_numpy(), own, "estimate", "", TUNED_COLOUR, "o"
        )
        if by_seed is not None:
            seeds = by_seed[by_seed["measure"] == own["measure"].iloc[0]]
            axes.scatter(seeds["estimate"], seeds["model"].map(models.index) + 0.25, 16, GREY, marker="|")
        names = [label(model, 18) if len(models) > 1 and not index % columns else "" for model in models]
        axes.set_yticks(range(len(models)), names)
        axes.tick_params(axis="y", length=0)
        axes.set_ylim(len(models) - 0.4, -0.6)
        axes.set_title(name, fontsize=8.5)
        axes.xaxis.set_major_locator(MaxNLocator(4))
    figure.set_layout_engine("constrained", wspace=0.08, hspace=0.08)
    figure.supxlabel("Tuned minus base", fontsize=8.5)
    return figure


def loss_curves(curve: pd.DataFrame, changes: pd.DataFrame) -> Figure:
    figure, panels = small_multiples(curve["model"], 2, 2.0, 0.7)
    for (model, _, fold), updates in curve.groupby(["model", "seed", "fold"]):
        window = max(1, len(updates) // _SMOOTHING_SHARE)
        # An epoch's last update can hold one short answer, whose loss would swamp a mean.
        smooth = updates["loss"].rolling(window, center=True, min_periods=1).median()
        colour = INK if fold == ALL_DATA else GREY
        panels[model].plot(
            updates["epoch"],
            smooth,
            color=colour,
            lw=1.2 if fold == ALL_DATA else 0.8,
            marker="." * (len(updates) < 3),
        )
    handles = [Line2D([], [], color=GREY, lw=0.8, label="Training loss")]
    if (curve["fold"] == ALL_DATA).any():
        handles.append(Line2D([], [], color=INK, lw=1.2, label="Training loss, all questions"))
    held_out = changes[changes["measure"] == "loss"]
    for stage, colour, marker in (
        (("base", BASE_COLOUR, "s"), ("tuned", TUNED_COLOUR, "o")) if len(held_out) else ()
    ):
        for row in held_out.to_dict("records"):
            epoch = 0 if stage == "base" else curve.loc[curve["model"] == row["model"], "epoch"].max()
            panels[row["model"]].vlines(
                epoch, row[f"{stage}_conf_low"], row[f"{stage}_conf_high"], colour, zorder=3
            )
            panels[row["model"]].scatter(epoch, row[stage], 22, colour, marker=marker, zorder=4)
        handles.append(Line2D([], [], color=colour, marker=marker, label=f"Held-out loss, {stage}"))
    for axes in panels.values():
        axes.set_xlabel("Epoch")
    figure.supylabel("Loss (nats per answer token)", fontsize=8.5)
    figure.legend(handles=handles, loc="outside lower center", ncols=4, fontsize=7.5)
    return figure


def movement(points: pd.DataFrame, countries: pd.DataFrame) -> Figure:
    """The whole map, beside a close view of each wording's move."""
    figure = new_figure(4.3)
    whole, close = figure.subplots(1, 2, width_ratios=[3, 2])
    # Zones would take the colours that mark the base and the tuned model.
    draw_countries(whole, countries.assign(zone=""))
    handles = whole.get_legend_handles_labels()[0]
    handles[0].set_label("Countries")
    for model, own in points.groupby("model", sort=False):
        base, tuned = (
            own[own["stage"] == s].sort_values("wording")[["x", "y"]].to_numpy() for s in ("base", "tuned")
        )
        close.plot(*np.stack([base, tuned]).transpose(2, 0, 1), color=GREY, linewidth=0.5)
        close.scatter(*base.T, 7, BASE_COLOUR, marker="s", zorder=3)
        close.scatter(*tuned.T, 7, TUNED_COLOUR, zorder=3)
        for axes in (whole, close):
            _draw_move(axes, base.mean(axis=0), tuned.mean(axis=0))
        if points["model"].nunique() > 1:
            close.annotate(
                label(str(model), 20), base.mean(axis=0), (6, 6), textcoords="offset points", size=7
            )
    whole.set(title="On the map")
    close.set(title="Close up, by wording", xlabel="Map units")
    close.set_aspect("equal", adjustable="datalim")
    close.locator_params(nbins=4)
    stars: dict[str, Any] = {
        "linestyle": "",
        "marker": "*",
        "markersize": 10,
        "markeredgecolor": INK,
        "markeredgewidth": 0.5,
    }
    handles += [
        Line2D([], [], color=c, label=n, **stars) for n, c in (("Base", BASE_COLOUR), ("Tuned", TUNED_COLOUR))
    ]
    figure.legend(handles=handles, loc="outside lower center", ncols=5, fontsize=7.5, handletextpad=0.3)
    return figure


def _draw_move(axes: Axes, start: np.ndarray, end: np.ndarray) -> None:
    x, y = np.stack([start, end]).T
    axes.plot(x, y, color=INK, linewidth=1.2, zorder=4)
    axes.scatter(x, y, 130, [BASE_COLOUR, TUNED_COLOUR], marker="*", edgecolors=INK, linewidths=0.5, zorder=5)
