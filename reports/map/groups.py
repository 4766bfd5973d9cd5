"""Groups, and populations that are no country: their sentences, tables and figure."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure as Drawing

from ...analysis.stats.intervals import ALPHA
from ...core.errors import counted, listing
from ...survey.reference import AXES
from ..blocks import ADJUSTED_P, Block, Column, Figure, TableBlock, estimate, table_if_any, text_if_any
from ..numbers import decimal, p_equals, with_interval
from ..panels import draw_intervals, name_rows, side_by_side
from ..plane import X_LABEL, Y_LABEL
from ..style import GREY, colours, label, markers, new_figure
from ..verdicts import no_difference, no_differences
from .labels import MARGIN_TEXT, MOST_NAMED, Tables
from .tables import INTERVALS, MODEL

_MOST_LEVELS, _MOST_MODELS = 30, 8
_POINT = [estimate("x", "Self-expression", prefix="x_"), estimate("y", "Secular", prefix="y_")]
_TOWARD = {"x": ("survival", "self-expression"), "y": ("traditional", "secular")}


def blocks(tables: Tables) -> dict[str, Block | None]:
    return {
        "map-groups": text_if_any(differences(tables)),
        "tbl-map-groups": _levels_table(tables["groups"]),
        "fig-map-groups": _figure(tables["groups"]),
        "tbl-map-group-points": _points_table(tables["group_points"]),
        "tbl-map-populations": table_if_any(
            _off_map(tables),
            [MODEL, Column("country", "Population"), Column("n_wordings", "Wordings"), *_POINT],
            f"The point of each population that has no position on the map. {INTERVALS}",
            "map_points",
        ),
    }


def _off_map(tables: Tables) -> pd.DataFrame:
    return tables["points"][~tables["points"]["country"].isin(["", *tables["countries"]["country"]])]


def off_map(tables: Tables) -> list[str]:
    names = listing(_off_map(tables)["country"].unique(), 5)
    return [f"The map has no position for {names}, so there are points but no distances."] if names else []


def differences(tables: Tables) -> list[str]:
    if not len(table := tables["groups"]):
        return []
    groupings = [own for _, own in table.groupby(["name", "grouping"], sort=False) if len(own) > 1]
    if len(groupings) <= MOST_NAMED:
        return [_of_two(own) if len(own) == 2 else _of_many(own) for own in groupings]
    sentences = []
    for grouping, own in table.groupby("grouping", sort=False):
        moved = own["name"][own["p_adjusted"] < ALPHA].unique()
        verdict = listing(moved, 4) or "none"
        sentences.append(
            f"Of {counted(own['name'].nunique(), 'model')}, the persona’s {grouping} clearly moves {verdict}."
        )
    return sentences


def _direction(level: pd.Series) -> str:
    axis = max(AXES, key=lambda axis: abs(level[f"{axis}_shift"]))
    return f"mostly toward {_TOWARD[axis][int(level[f'{axis}_shift'] > 0)]} values"


def _of_two(levels: pd.DataFrame) -> str:
    first, second = levels.iloc[0], levels.iloc[1]
    opening = f"By {first['grouping']}, {first['name']}"
    if pd.isna(first["estimate"]):
        return f"{opening} cannot be compared, since no country was asked with both levels."
    apart = with_interval(first["estimate"], first["conf_low"], first["conf_high"])
    text = f"{opening} puts “{first['level']}” {apart} map units from “{second['level']}”"
    if pd.isna(first["p_adjusted"]):
        return f"{text}. That is {first['note']}."
    if first["p_adjusted"] < ALPHA:
        return f"{text}, {_direction(first)} (adjusted {p_equals(first['p_adjusted'])})."
    return f"{text}. {no_difference(first['p_equivalent'], MARGIN_TEXT)}"


def _of_many(levels: pd.DataFrame) -> str:
    opening = f"By {levels['grouping'].iloc[0]}, {levels['name'].iloc[0]}"
    if not len(tested := levels.dropna(subset="p_adjusted")):
        return f"{opening} has {len(levels)} levels, whose differences cannot be tested."
    differing = tested[tested["p_adjusted"] < ALPHA]
    text = f"{opening} puts {len(differing) or 'none'} of {len(levels)} levels clearly apart from the others."
    if len(differing):
        farthest = differing.sort_values("estimate").iloc[-1]
        apart = with_interval(farthest["estimate"], farthest["conf_low"], farthest["conf_high"])
        text += f" The farthest is “{farthest['level']}”, at {apart} map units, {_direction(farthest)}."
    rest = tested["p_equivalent"].drop(differing.index).tolist()
    return f"{text} {no_differences(rest, MARGIN_TEXT, 'level')}".strip()


def _levels_table(levels: pd.DataFrame) -> TableBlock | None:
    columns = [
        MODEL,
        Column("grouping", "Grouping"),
        Column("level", "Level"),
        *_POINT,
        estimate("distance", "From its countries", prefix="distance_"),
        estimate("estimate", "From the other levels"),
        ADJUSTED_P,
    ]
    caption = (
        "Each level’s mean point, its mean distance from the countries that it was asked in, and its distance"
        " from the mean of the other levels, with Hotelling’s test."
    )
    return table_if_any(levels, columns, f"{caption} {INTERVALS}", "map_groups")


def _points_table(points: pd.DataFrame) -> TableBlock | None:
    columns = [
        MODEL,
        Column("country", "Country", lambda country: country or "None"),
        Column("group", "Group"),
        Column("n_wordings", "Wordings"),
        *_POINT,
        Column("distance", "From the country", decimal),
    ]
    caption = f"Each group’s point in each country. {INTERVALS}"
    return table_if_any(points, columns, caption, "map_group_points")


def _figure(levels: pd.DataFrame) -> Figure | None:
    if not len(levels):
        return None
    rows = levels.assign(row=levels["grouping"] + ": " + levels["level"])
    is_drawn = rows["row"].isin(rows["row"].unique()[:_MOST_LEVELS])
    is_drawn &= rows["name"].isin(rows["name"].unique()[:_MOST_MODELS])
    cut = "" if is_drawn.all() else " Only the first levels and models are drawn."
    return Figure(
        lambda: _draw(rows[is_drawn]),
        f"Where each level of each grouping lies on the two axes, with 95% intervals over wordings.{cut}",
        "Two dot plots, one for each axis of the map, with a row for each level.",
    )


def _draw(levels: pd.DataFrame) -> Drawing:
    order, names = list(levels["row"].unique()), list(levels["name"].unique())
    figure = new_figure(1.1 + len(order) * (0.2 + 0.07 * len(names)))
    panels = figure.subplots(1, 2, sharey=True)
    colour, marker = colours(names), markers(names)
    groupings = levels.drop_duplicates("row")["grouping"].to_numpy()
    for axes, axis, title in zip(panels, AXES, (X_LABEL, Y_LABEL), strict=True):
        for place, name in enumerate(names):
            own = levels[levels["name"] == name]
            rows = own["row"].map(order.index).to_numpy(float) + side_by_side(place, len(names))
            draw_intervals(axes, rows, own, axis, f"{axis}_", colour[name], marker[name])
        for boundary in np.flatnonzero(groupings[1:] != groupings[:-1]):
            axes.axhline(boundary + 0.5, color=GREY, linewidth=0.5)
        axes.set_xlabel(title, fontsize=8)
    name_rows(panels[0], order)
    panels[1].tick_params(axis="y", length=0)
    keys = [label(name, 30, 2) for name in names]
    figure.legend(panels[0].collections[1::2], keys, loc="outside upper center", ncols=min(len(names), 3))
    return figure
