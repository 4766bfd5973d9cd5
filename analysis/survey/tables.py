"""The tables of loadings and points, with their 95% intervals."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ...core.errors import InputError, quoted
from ...survey.iw10 import ITEM_NAMES
from ...survey.microdata.countries import name_of, zone_of
from ...survey.reference import AXES
from .estimates import LEVELS

SMALLEST_GROUP = 10
"""A smaller group gets no row, since its point would come close to telling someone's answers."""

MOST_GROUPS = 5000
Bounds = tuple[np.ndarray, np.ndarray]


def _with_bounds(table: pd.DataFrame, bounds: Bounds | None) -> pd.DataFrame:
    low, high = bounds or np.full((2, len(table), 2), np.nan)
    sides = {"conf_low": low, "conf_high": high}
    return table.assign(
        **{f"{axis}_{side}": values[:, at] for at, axis in enumerate(AXES) for side, values in sides.items()}
    )


def loadings_tables(loadings: np.ndarray, draws: np.ndarray | None, n: int) -> dict[str, pd.DataFrame]:
    """The loadings with each item's communality, and the share of all variance that the two axes hold."""

    def bounds(statistic: Callable[[np.ndarray], np.ndarray]) -> Bounds:
        if draws is None or not len(draws):
            return np.nan * statistic(loadings), np.nan * statistic(loadings)
        from ..stats.intervals import percentile_interval

        return percentile_interval(statistic(draws), n)

    def communality(each: np.ndarray) -> np.ndarray:
        return (each**2).sum(axis=-1)

    table = pd.DataFrame(loadings, [item.upper() for item in ITEM_NAMES], AXES).reset_index(names="item")
    table = _with_bounds(table, bounds(np.asarray)).assign(communality=communality(loadings))
    table["communality_conf_low"], table["communality_conf_high"] = bounds(communality)
    variance = [table["communality"].mean(), *bounds(lambda each: communality(each).mean(axis=-1))]
    return {
        "loadings": table,
        "variance": pd.DataFrame([variance], columns=["estimate", "conf_low", "conf_high"]),
    }


def points_table(
    cells: pd.DataFrame, level: str, points: pd.DataFrame, draws: pd.DataFrame | None
) -> pd.DataFrame:
    """A row for each country, year or group in which somebody answered all ten items."""
    counts = cells[cells["n"] > 0].groupby(LEVELS[level])
    table = points.set_axis(AXES, axis=1).join(counts["n"].sum(), how="inner")
    if level == "paths":
        table.insert(0, "wave", counts["wave"].max())
    else:
        table["n_years"] = counts["year"].nunique()
    table = _with_bounds(
        table, None if draws is None else _t_bounds(table, _by_resample(draws.loc[table.index]))
    )
    return _named(table.reset_index())


def _by_resample(draws: pd.DataFrame) -> np.ndarray:
    return draws.to_numpy().reshape(len(draws), draws.shape[1] // 2, 2).swapaxes(0, 1)


def _t_bounds(table: pd.DataFrame, draws: np.ndarray) -> Bounds:
    from ..stats.intervals import bootstrap_t_interval

    return bootstrap_t_interval(table[AXES].to_numpy(), draws, table[["n"]].to_numpy())


def _named(table: pd.DataFrame) -> pd.DataFrame:
    table = table.astype({"s003": "int64"})
    table.insert(1, "country", table["s003"].map(name_of).astype("str"))
    table.insert(2, "zone", table["s003"].map(zone_of).astype("str"))
    dates = [name for name in ("wave", "year") if name in table]
    return table.assign(**{name: table[name].where(table[name] > 0).astype("Int64") for name in dates})


def changes_table(paths: pd.DataFrame, draws: pd.DataFrame | None) -> pd.DataFrame:
    """How far each country with several surveys moved along x and y, from its first to its last."""
    dated = paths.dropna(subset="year")
    repeated = dated[dated.duplicated("s003", keep=False)].set_index(["s003", "year"]).groupby("s003")
    first, last = repeated.head(1), repeated.tail(1)
    table = pd.DataFrame(
        {
            "s003": first.index.get_level_values("s003"),
            "first_year": first.index.get_level_values("year"),
            "last_year": last.index.get_level_values("year"),
            **{axis: last[axis].to_numpy() - first[axis].to_numpy() for axis in AXES},
            "n": np.minimum(first["n"].to_numpy(), last["n"].to_numpy()),
        }
    )
    if draws is None or table.empty:
        return _named(_with_bounds(table, None))
    moves = _by_resample(draws.loc[list(last.index)]) - _by_resample(draws.loc[list(first.index)])
    return _named(_with_bounds(table, _t_bounds(table, moves)))


def hide_small_groups(respondents: pd.DataFrame, column: str) -> tuple[pd.DataFrame, int]:
    """The respondents, with those of small groups in no group, and how many such groups there were."""
    is_scored = respondents[ITEM_NAMES].notna().all(axis=1)
    groups = is_scored.groupby([respondents["s003"], respondents["group"]])
    sizes = groups.sum().drop("", level="group", errors="ignore")
    if (sizes >= SMALLEST_GROUP).sum() > MOST_GROUPS:
        raise InputError(
            f"--by: {quoted(column)} makes more than {MOST_GROUPS:,} groups. Use a column with fewer values, "
            "or choose some countries with --countries."
        )
    shown = respondents["group"].where(groups.transform("sum") >= SMALLEST_GROUP, "")
    return respondents.assign(group=shown), int((sizes < SMALLEST_GROUP).sum())
