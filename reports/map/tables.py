"""The map's tables as a reader sees them."""

from dataclasses import replace

import pandas as pd

from ..blocks import ADJUSTED_P, Column, TableBlock, estimate, table_if_any
from ..numbers import MISSING, decimal, is_missing, p_value, percent, signed
from ..replication import replication_table
from .labels import MARGIN_TEXT, SINGLED_OUT, Tables, failures

MODEL = Column("name", "Model")
INTERVALS = "Brackets hold 95% intervals over wordings, wherever two or more wordings gave different answers."
EQUIVALENCE_P = Column("p_equivalent", "Equivalence p", lambda p: MISSING if is_missing(p) else p_value(p))
_ASKED = [
    MODEL,
    Column("condition", "Asked", str.capitalize),
    Column("n", "Countries"),
    Column("mean_distance", "Mean distance", decimal),
]
_MEASURES = {
    "position": "Distance between points",
    "default_distance": "Mean distance, default",
    "prompted_distance": "Mean distance, prompted",
}


def headline(tables: Tables) -> TableBlock | None:
    if not len(tables["baseline"]):
        return None
    means, helped, models = tables["baseline"], tables["prompting"], tables["models"]
    rows, columns = means[["name"]].drop_duplicates(), [MODEL]
    caption = f"Mean distance in map units: by default, to all {len(tables['countries'])} countries."
    if len(models):
        own = models.rename(columns={"mean_distance": "default"})
        own["nearest"] = own["nearest"].where(own["share_nearest"] >= SINGLED_OUT, "no single one")
        rows = rows.merge(own[["name", "default", "conf_low", "conf_high", "nearest"]], how="left")
        columns += [estimate("default", "Default"), Column("nearest", "Nearest country")]
    if len(prompted := means[means["condition"] == "prompted"]):
        rows = rows.merge(prompted[["name", "mean_distance", "mean_conf_low", "mean_conf_high"]], how="left")
        before = ["mean_default", "default_conf_low", "default_conf_high", "closer"]
        helped = helped.assign(closer=[f"{row.n_improved} of {row.n}" for row in helped.itertuples()])
        rows = rows.merge(helped.reindex(columns=["name", *before]), how="left")
        if (helped["n"] < len(tables["countries"])).any():
            columns.append(estimate("mean_default", "Default, same countries", prefix="default_"))
        columns.append(estimate("mean_distance", "Prompted", prefix="mean_"))
        columns += [Column("closer", "Countries closer")] if len(helped) else []
        caption += " Prompting is judged on the countries that were named, both before and after."
    if failed := failures(tables):
        rows["is_valid"] = ~rows["name"].isin(failed)
        columns.append(Column("is_valid", "Valid"))
        caption += " A model that is not valid failed a check of its answers, and its distance says little."
    return TableBlock(rows, columns, f"{caption} {INTERVALS}", "map_baseline")


def positions(tables: Tables) -> TableBlock | None:
    if not len(models := tables["models"]):
        return None
    rows = (
        tables["points"]
        .query("country == ''")
        .merge(models[["name", "mean_distance", "conf_low", "conf_high"]])
    )
    columns = [
        MODEL,
        Column("n_wordings", "Wordings"),
        estimate("x", "Self-expression", prefix="x_"),
        estimate("y", "Secular", prefix="y_"),
        estimate("mean_distance", "Mean distance"),
    ]
    return TableBlock(
        rows,
        columns,
        f"Each model’s default point, and its mean distance to the countries. {INTERVALS}",
        "map_points",
    )


def neighbours(tables: Tables) -> TableBlock | None:
    rows = []
    for name, own in tables["distances"].dropna(subset="default").groupby("name", sort=False):
        ranked, often = own.sort_values("default"), own[own["share_nearest"] > 0].nlargest(3, "share_nearest")
        near, far = (
            [f"{r.country} {decimal(r.default)}" for r in part.itertuples()]
            for part in (ranked.head(3), ranked[::-1].head(3))
        )
        shares = [f"{r.country} {percent(r.share_nearest)}" for r in often.itertuples()] or [
            "too few different wordings"
        ]
        rows.append((name, *("\n".join(cells) for cells in (near, shares, far))))
    if not rows:
        return None
    columns = [
        MODEL,
        Column("near", "Nearest"),
        Column("often", "Most often nearest"),
        Column("far", "Farthest"),
    ]
    caption = (
        "The nearest and farthest countries with their distances, and how often a country is the nearest when"
        " the wordings are resampled."
    )
    return TableBlock(
        pd.DataFrame(rows, columns=["name", "near", "often", "far"]), columns, caption, "map_distances"
    )


def comparisons(tables: Tables) -> TableBlock | None:
    if not len(pairs := tables["comparisons"].query("n > 1")):
        return None
    rows = pairs.sort_values("measure", key=lambda measure: measure.map(list(_MEASURES).index), kind="stable")
    columns = [
        Column("measure", "Measure", _MEASURES.__getitem__),
        MODEL,
        Column("other_name", "Against"),
        estimate("estimate", "Difference"),
        Column("p_value", "p", p_value),
        ADJUSTED_P,
        EQUIVALENCE_P,
    ]
    caption = (
        "Differences between models, paired by wording: Hotelling’s test for the points and t tests for the"
        " mean distances, with Holm’s correction within each measure. An equivalence p below 0.05 puts the"
        f" difference within {MARGIN_TEXT}. Pairs with a model of one wording are only in the full table."
    )
    return table_if_any(rows, columns, caption, "map_comparisons")


def prompting(tables: Tables) -> TableBlock | None:
    if not len(helped := tables["prompting"]):
        return None
    columns = [
        MODEL,
        Column("n", "Countries"),
        estimate("estimate", "Change", signed),
        estimate("share_improved", "Closer", percent, "share_"),
        Column("effect_size", "Effect size", decimal),
        Column("p_adjusted", "p over countries", p_value),
        Column("p_wordings_adjusted", "p over wordings", p_value),
    ]
    caption = (
        "The change in mean distance under cultural prompting, and the share of countries that came"
        " closer. The effect size (rank-biserial) and the Wilcoxon test over countries describe; the test"
        " over wordings carries the claim. Both p-values are Holm-adjusted."
    )
    return TableBlock(_as_change(helped, "estimate", ""), columns, caption, "map_prompting")


def _as_change(rows: pd.DataFrame, name: str = "improvement", prefix: str = "improvement_") -> pd.DataFrame:
    """The results hold a reduction, and the text speaks of a change."""
    low, high = f"{prefix}conf_low", f"{prefix}conf_high"
    return rows.assign(**{name: -rows[name], low: -rows[high], high: -rows[low]})


def wrong_country(tables: Tables) -> TableBlock | None:
    columns = [
        MODEL,
        Column("n", "Countries"),
        Column("right", "Told it", decimal),
        Column("wrong", "Told another", decimal),
        estimate("estimate", "Gain"),
        Column("p_countries", "p over countries", p_value),
        ADJUSTED_P,
    ]
    caption = (
        "The mean distance to a country when the model is told that country, and when it is told any other."
        " The adjusted p is Holm’s correction of the larger of two: over wordings, and over shuffled"
        " countries."
    )
    return table_if_any(tables["wrong_country"], columns, f"{caption} {INTERVALS}", "map_wrong_country")


def baseline(tables: Tables) -> TableBlock | None:
    if not len(rows := tables["baseline"]):
        return None
    columns = [
        *_ASKED,
        Column("baseline", "Constant guess", decimal),
        estimate("estimate", "Difference", signed),
    ]
    caption = (
        "Each model against always guessing the mean of all countries. A positive difference means that the"
        " guess is closer. Rows with different countries cannot be compared."
    )
    return TableBlock(rows, columns, f"{caption} {INTERVALS}", "map_baseline")


def uniform(tables: Tables) -> TableBlock | None:
    columns = [
        *_ASKED,
        Column("uniform", "At random", decimal),
        estimate("uniform_estimate", "Difference", signed, "uniform_"),
    ]
    caption = "Each model against answering at random. A positive difference means that chance is closer."
    return table_if_any(
        tables["baseline"].dropna(subset="uniform"), columns, f"{caption} {INTERVALS}", "map_baseline"
    )


def tracking(tables: Tables) -> TableBlock | None:
    if not len(rows := tables["tracking"]):
        return None
    columns = [
        MODEL,
        Column("axis", "Axis", {"x": "Self-expression", "y": "Secular"}.__getitem__),
        estimate("correlation", "Correlation", prefix="correlation_"),
        estimate("spread", "Relative spread", percent, "spread_"),
        estimate("shift", "Mean shift", signed, "shift_"),
    ]
    caption = (
        "The prompted points against the real ones: their correlation over countries, their standard"
        " deviation as a share of the real one, and how far they are shifted."
    )
    return TableBlock(rows, columns, f"{caption} {INTERVALS}", "map_tracking")


def _distance_columns(rows: pd.DataFrame) -> list[Column]:
    columns = [
        estimate("default", "Default", prefix="default_"),
        estimate("prompted", "Prompted", prefix="prompted_"),
        estimate("improvement", "Change", signed, "improvement_"),
    ]
    return [column for column in columns if rows[column.name].notna().any()]


def zones(tables: Tables) -> TableBlock | None:
    if not len(rows := tables["zones"]):
        return None
    columns = [MODEL, Column("zone", "Zone"), Column("n", "Countries"), *_distance_columns(rows)]
    caption = "Mean distance by cultural zone; where a zone was prompted, over its prompted countries."
    return TableBlock(_as_change(rows), columns, f"{caption} {INTERVALS}", "map_zones")


def countries(tables: Tables) -> TableBlock | None:
    if not len(rows := tables["distances"].dropna(subset=["default", "prompted"], how="all")):
        return None
    columns = [Column("country", "Country"), Column("zone", "Zone"), MODEL, *_distance_columns(rows)]
    caption = f"The distance from each model to each country, in map units. {INTERVALS}"
    return TableBlock(
        _as_change(rows).sort_values("country", kind="stable"), columns, caption, "map_distances"
    )


def focus(tables: Tables, chosen: list[str]) -> TableBlock | None:
    own = tables["distances"][tables["distances"]["country"].isin(chosen)]
    if not (table := countries({"distances": own})):
        return None
    caption = f"The distance from each model to the countries in focus, in map units. {INTERVALS}"
    return replace(table, columns=[each for each in table.columns if each.name != "zone"], caption=caption)


def replication(tables: Tables) -> TableBlock | None:
    if (rows := tables.get("replication")) is None:
        return None
    caption = "The paper’s figures beside ours. A dash marks a figure for which this study has no answers."
    return replication_table(rows, [Column("quantity", "Quantity")], caption, "map_replication")
