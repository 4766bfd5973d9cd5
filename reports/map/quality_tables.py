"""The tables of the map's data quality page."""

import pandas as pd

from ...analysis.map.protocols import USUAL
from ...core.errors import listing
from ...core.text import shortened
from ...survey.iw10 import ITEMS
from ..blocks import ADJUSTED_P, Column, TableBlock, estimate, table_if_any
from ..numbers import MISSING, decimal, is_missing, p_value, percent
from .labels import STATUS_LABELS, Tables, failures
from .tables import INTERVALS, MODEL

_MOST_REVIEW_ROWS, _LONGEST_REPLY = 200, 300
_SHOWN_USUAL = ("order", "readout", "temperature")


def statuses(tables: Tables) -> TableBlock:
    counts = (
        tables["statuses"]
        .query("by == 'item'")
        .groupby(["name", "status"], sort=False)["n"]
        .sum()
        .reset_index()
    )
    rows = tables["refusals"].query("by == 'item'").groupby("name", sort=False)[["n", "n_uncoded"]].sum()
    wordings = (
        tables["wordings"].query("n_items == 10") if "n_items" in tables["wordings"] else tables["wordings"]
    )
    rows["complete"] = wordings.groupby("name").size().reindex(rows.index, fill_value=0)
    others = counts[counts["status"] != "coded"]
    details = {
        name: listing((f"{r.n:,} {STATUS_LABELS[r.status].lower()}" for r in own.itertuples()), 20)
        for name, own in others.groupby("name")
    }
    rows["details"] = [details.get(name, "") for name in rows.index]
    columns = [
        MODEL,
        Column("n", "Answers"),
        Column("n_uncoded", "Without a code"),
        Column("complete", "Complete sets of ten"),
    ]
    columns += [Column("details", "Details")] if details else []
    return TableBlock(rows.reset_index(), columns, "What became of each model’s answers.", "map_statuses")


def validity(tables: Tables) -> TableBlock | None:
    if not len(rows := tables["validity"]):
        return None
    failed = failures(tables)
    columns = [
        MODEL,
        Column("share_coded", "Coded", percent),
        Column("option_mass", "On the options", percent),
        Column("p_uniform", "p against random", lambda p: MISSING if is_missing(p) else p_value(p)),
        Column("order_shift", "Moved by order", decimal),
        Column("reason", "Fails because"),
    ]
    checks = {
        "share_coded": "the share of a model’s default answers with a code",
        "option_mass": "the share of its probability on the options",
        "p_uniform": "the test that it answers at random",
        "order_shift": "how far another order of the options moves its point",
    }
    caption = (
        f"The validity checks: {listing(text for name, text in checks.items() if rows[name].notna().any())}."
    )
    rows = rows.assign(reason=[failed.get(name, "") for name in rows["name"]])
    return table_if_any(rows, columns, caption, "map_validity")


def bounds(tables: Tables) -> TableBlock | None:
    if not len(rows := tables["bounds"]):
        return None
    columns = [
        MODEL,
        Column("country", "Country", lambda country: country or "None (default)"),
        Column("n", "Answers"),
        Column("n_uncoded", "Without a code"),
        Column("distance_low", "At least", decimal),
        Column("distance_high", "At most", decimal),
    ]
    caption = (
        "The least and most that a distance could be, had the answers without a code been any others on their"
        " scales. It is the distance to the country named, or by default the mean over all countries."
    )
    return table_if_any(rows, columns, caption, "map_bounds")


def refusals(tables: Tables, by: str) -> TableBlock | None:
    rows = tables["refusals"].query("by == @by and n_uncoded > 0")
    if not len(rows):
        return None
    show = (lambda item: ITEMS[item].title) if by == "item" else (lambda country: country or "None (default)")
    columns = [
        MODEL,
        Column(by, by.capitalize(), show),
        Column("n", "Answers"),
        Column("n_uncoded", "Without a code"),
        Column("n_refused", "Refused"),
    ]
    caption = f"Refusals and other answers without a code, by {by}, where there are any."
    if rows["n_refused"].any():
        columns.append(estimate("share_refused", "Share refused", percent))
        caption += " Brackets hold 95% Wilson intervals."
    return TableBlock(
        rows.sort_values("n_uncoded", ascending=False, kind="stable"),
        columns,
        caption,
        "map_refusals",
    )


def review(tables: Tables) -> TableBlock | None:
    if not len(uncoded := tables.get("review", pd.DataFrame())):
        return None
    rows = uncoded.groupby(["name", "item", "reply", "status"], sort=False).size().rename("n").reset_index()
    rows = rows.sort_values("n", ascending=False, kind="stable")
    columns = [
        MODEL,
        Column("item", "Item", lambda item: ITEMS[item].title),
        Column("reply", "Reply", lambda text: shortened(text, _LONGEST_REPLY)),
        Column("status", "Status", STATUS_LABELS.__getitem__),
        Column("n", "Times"),
    ]
    cut = (
        f" The {_MOST_REVIEW_ROWS} commonest of {len(rows):,} are shown."
        if len(rows) > _MOST_REVIEW_ROWS
        else ""
    )
    return TableBlock(
        rows.head(_MOST_REVIEW_ROWS),
        columns,
        f"Replies that got no code.{cut}",
        "map_review",
    )


def protocols(tables: Tables) -> TableBlock | None:
    rows = tables.get("protocols", pd.DataFrame())
    if not len(rows) or not (rows[["instrument", "order", "readout", "temperature"]] != "").any(axis=None):
        return None
    # `collect` always names its instrument, and leaves only its usual settings empty.
    collected = rows["instrument"] != ""
    rows = rows.assign(
        **{name: rows[name].mask(collected & (rows[name] == ""), USUAL[name]) for name in _SHOWN_USUAL}
    )
    labels = {
        "instrument": "Instrument",
        "order": "Option order",
        "readout": "Read from",
        "temperature": "Temperature",
    }
    settings = [Column(name, label, lambda value: value or MISSING) for name, label in labels.items()]
    caption = (
        "How each model was asked. A dash marks a setting that its file leaves out, or gives as the usual one"
        " (forward order, replies, temperature 0)."
    )
    return TableBlock(rows, [MODEL, *settings, Column("repeats", "Repeats")], caption, "map_protocols")


def checks(tables: Tables) -> TableBlock | None:
    """Pairs that are one model asked in two ways."""
    ways = tables.get("protocols", pd.DataFrame())
    if not len(ways):
        return None
    base = dict(zip(ways["model"], ways["base_model"], strict=True))
    pairs = tables["comparisons"].query("measure == 'position'")
    if not len(rows := pairs[pairs["model"].map(base) == pairs["other_model"].map(base)]):
        return None
    columns = [
        MODEL,
        Column("other_name", "Against"),
        estimate("estimate", "Distance"),
        ADJUSTED_P,
    ]
    caption = "How far a model’s default point moves when it is asked in another way or another language."
    return TableBlock(rows, columns, f"{caption} {INTERVALS}", "map_comparisons")
