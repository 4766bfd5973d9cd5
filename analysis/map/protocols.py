"""How each model was asked. Answers that were asked for in different ways are never pooled."""

import pandas as pd

from .columns import PROTOCOL, UNIT

USUAL = {"order": "forward", "readout": "reply", "temperature": "0"}
"""The settings that are stored as empty, like those that a file leaves out."""


def separate_protocols(answers: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The answers, with a name for each way in which one model was asked, and the table of those ways."""
    answers = answers.replace({column: {usual: ""} for column, usual in USUAL.items()})
    ways = answers.groupby([*UNIT, *PROTOCOL])["repeat"].nunique().rename("repeats").reset_index()
    varies = ways.groupby(UNIT)[PROTOCOL].transform("nunique") > 1
    remarks = [_remarks(way, varies.loc[index]) for index, way in ways.iterrows()]
    ways["name"] = [f"{m} ({', '.join(r)})" if r else m for m, r in zip(ways["model"], remarks, strict=True)]

    named = answers.merge(ways, on=[*UNIT, *PROTOCOL], how="left")
    protocols = ways.assign(base_model=ways["model"], model=ways["name"])[
        [*UNIT, "base_model", *PROTOCOL, "repeats"]
    ]
    return named.assign(model=named["name"]).drop(columns="name"), protocols


def _remarks(way: pd.Series, varies: pd.Series) -> list[str]:
    words = {"instrument": "{}", "order": "{} order", "readout": "{}", "temperature": "temperature {}"}
    return [words[column].format(way[column]) for column in PROTOCOL if varies[column] and way[column]]
