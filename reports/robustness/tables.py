"""The audit's tables. Each function gives None where there is nothing to show."""

from ..blocks import ADJUSTED_P, Column, TableBlock, estimate, table_if_any
from ..numbers import percent
from ..questionnaire.labels import difference, level_name
from ..summaries import by_run
from .labels import Tables
from .sentences import points

_RUN, _FACTOR = Column("run", "Model"), Column("factor", "Factor", str.capitalize)


def effects(data: Tables) -> TableBlock | None:
    factors, caption = set(data["effects"]["factor"]), "The effect of each factor, in percentage points."
    if "order" in factors:
        caption += (
            " That of the order is the first option’s share when shown first, less its share when last."
        )
    if factors - {"order"}:
        caption += (
            f" That of the {' or '.join(sorted(factors - {'order'}))} is the share of answers that move to "
            "another option, beyond chance. The column beside it counts chance differences too."
        )
    columns = [
        _RUN,
        _FACTOR,
        estimate("estimate", "Effect", points),
        Column("changed", "With chance", points),
    ]
    return table_if_any(data["effects"], [*columns, ADJUSTED_P], caption, "robustness_effects")


def position(data: Tables) -> TableBlock | None:
    columns = [
        _RUN,
        Column("share_position", "Same position", percent),
        Column("share_content", "Same option", percent),
    ]
    return table_if_any(
        data["position"],
        [*columns, estimate("estimate", "Difference, in points", points), ADJUSTED_P],
        "The share of answers that stay in the same position, and with the same option, when the order "
        "changes.",
        "robustness_position",
    )


def variance(data: Tables) -> TableBlock | None:
    if (table := data["variance"]).empty:
        return None
    sources = sorted(table["source"][table["share"] > 1e-9].unique(), key=lambda name: name == "residual")
    return table_if_any(
        by_run(table, "source", ["share", "conf_low", "conf_high"]),
        [_RUN, *(estimate(f"{name}_share", name.capitalize(), percent, f"{name}_") for name in sources)],
        "The share of the variance in each model’s answers that comes from each source.",
        "robustness_variance",
    )


def map_moves(data: Tables) -> TableBlock | None:
    if (moves := data["map"]).empty:
        return None
    levels = [
        " and ".join(level_name(row["factor"], row[name]) or "unstated" for name in ("level", "other_level"))
        for row in moves.to_dict("records")
    ]
    columns = [Column("model", "Model"), _FACTOR, Column("levels", "Between"), Column("held", "Otherwise")]
    return table_if_any(
        moves.assign(levels=levels),
        [*columns, estimate("estimate", "Map units")],
        "How far each model’s default point moves when one thing in the asking changes, over wordings.",
        "robustness_map",
    )


def conclusions(data: Tables) -> TableBlock | None:
    columns = [_RUN, Column("claim", "Conclusion"), Column("n_ways", "Ways"), Column("n_clear", "Clear in")]
    columns += [Column("lowest", "Lowest", difference), Column("highest", "Highest", difference)]
    return table_if_any(
        data["conclusions"],
        [*columns, Column("verdict", "Verdict", str.capitalize)],
        "Each conclusion under every way of asking, with the lowest and the highest estimate of the "
        "difference behind it. It survives if every 95% interval lies on its side of zero, and reverses if "
        "one lies on the other.",
        "robustness_conclusions",
    )
