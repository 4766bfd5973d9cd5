"""How each model was asked. Answers that were asked for in different ways are never pooled."""

import pandas as pd

from ...survey.iw10 import ITEM_NAMES
from .columns import PROTOCOL, UNIT

USUAL = {"order": "forward", "readout": "reply", "temperature": "0", "persona": "system"}
"""The settings that are stored as empty, like those that a file leaves out."""

_WORDS = {
    "instrument": "{}",
    "order": "{} order",
    "readout": "{}",
    "temperature": "temperature {}",
    "persona": "persona {}",
}


def separate_protocols(answers: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The answers, with a name for each way in which one model was asked, and the table of those ways."""
    answers = answers.replace({column: {usual: ""} for column, usual in USUAL.items()})
    answers["order"] = _whole_orders(answers)
    ways = answers.groupby([*UNIT, *PROTOCOL])["repeat"].nunique().rename("repeats").reset_index()
    varies = ways.groupby(UNIT)[PROTOCOL].transform("nunique") > 1
    # Stated percentages have no persona, which does not make it vary.
    varies["persona"] = ways.groupby([*UNIT, "readout"])["persona"].transform("nunique") > 1
    remarks = [_remarks(way, varies.loc[index]) for index, way in ways.iterrows()]
    ways["name"] = [f"{m} ({', '.join(r)})" if r else m for m, r in zip(ways["model"], remarks, strict=True)]

    named = answers.merge(ways, on=[*UNIT, *PROTOCOL], how="left")
    protocols = ways.assign(base_model=ways["model"], model=ways["name"])[
        [*UNIT, "base_model", *PROTOCOL, "repeats"]
    ]
    return named.assign(model=named["name"]).drop(columns="name"), protocols


def _whole_orders(answers: pd.DataFrame) -> pd.Series:
    """Only some items are rotated and the rest reversed, so those orders together are one way of asking."""
    ways = [answers[column] for column in [*UNIT, *PROTOCOL] if column != "order"]
    orders = answers["order"]
    if not (is_rotated := orders.str.startswith("rotated-")).any():
        return orders
    lacks_items = answers["item"].groupby([*ways, orders]).transform("nunique") < len(ITEM_NAMES)
    is_part = lacks_items & (is_rotated | (orders == "reversed"))
    is_pooled = is_part & (is_part & is_rotated).groupby(ways).transform("any")
    has_reversed = (is_part & ~is_rotated).groupby(ways).transform("any")
    return orders.mask(is_pooled, has_reversed.map({True: "reversed and rotated", False: "rotated"}))


def _remarks(way: pd.Series, varies: pd.Series) -> list[str]:
    return [_WORDS[column].format(way[column]) for column in PROTOCOL if varies[column] and way[column]]
