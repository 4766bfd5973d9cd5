"""The audit's tables, with the names that a reader sees."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from ...analysis.results import Results
from ...core.languages import language_name
from ..numbers import decimal, signed, with_interval

RUNG_NAMES = {
    "uniform": "Guessing evenly",
    "others": "Mean of the other populations",
    "nearest": "Mean of the five nearest populations",
    "ceiling": "A fresh sample of the people",
}
_READOUTS = {"reply": "replies", "stated": "stated percentages", "forced": "forced answers"}
READOUT_MEANINGS = {
    "reply": "With replies, the model writes an answer, and we code it.",
    "forced": "With forced answers, the model can write nothing but one of the options.",
    "probabilities": "With probabilities, we read how likely the model is to give each option.",
    "stated": "With stated percentages, the model says what share of people would choose each option.",
    "sequence": "With a sequence, the model writes many people’s answers in one reply, and we count them.",
}
_LARGE = ("questionnaire_answers", "questionnaire_people", "alignment_cells", "alignment_pooled_cells")


def score(value: Any) -> str:
    return decimal(value, 3)


def difference(value: Any) -> str:
    return signed(value, 3)


def shown(row: pd.Series, show: Callable[[float], str] = score) -> str:
    """A row's estimate with its interval, for a sentence."""
    return with_interval(row["estimate"], row["conf_low"], row["conf_high"], show)


def level_name(condition: str, level: str) -> str:
    """A readout, language, wording or order in words."""
    if not level:
        return ""
    if condition == "language":
        return language_name(level)
    return {"readout": _READOUTS.get(level, level), "wording": f"wording {level}"}.get(condition, level)


def way_name(row: Mapping[Any, Any], conditions: list[str]) -> str:
    return ", ".join(filter(None, (level_name(name, row[name]) for name in conditions)))


@dataclass(frozen=True)
class Outline:
    """`outline["ladder"]` is a table with `way`, how a model was asked, and `run`, the model so asked.

    A table that the results lack is empty. Where wordings or orders were pooled, it is the pooled one.
    """

    results: Results
    _named: dict[str, pd.DataFrame] = field(default_factory=dict)

    @property
    def facts(self) -> dict[str, Any]:
        return self.results.audits["questionnaire"].facts

    @property
    def units(self) -> str:
        return "batteries" if self.facts["unit"] == "battery" else "items"

    def source(self, name: str) -> str:
        """The name of a table in the results."""
        names = [f"{prefix}_{name}" for prefix in ("alignment_pooled", "alignment", "questionnaire")]
        return next((each for each in [name, *names] if each in self.results.tables), name)

    def __getitem__(self, name: str) -> pd.DataFrame:
        table = self.results.tables.get(source := self.source(name), pd.DataFrame())
        if source not in self._named and source not in _LARGE and "model" in table:
            self._named[source] = self.named(table)
        return self._named.get(source, table)

    def named(self, table: pd.DataFrame) -> pd.DataFrame:
        conditions = [name for name in ("readout", "language") if name in table]
        keys = table[conditions].assign(named=table.get("named", True) | (not self._mixes_naming))
        ways = keys.drop_duplicates()
        ways["way"] = [
            ", ".join(
                filter(None, [way_name(row, conditions), "" if row["named"] else "no population named"])
            )
            for row in ways.to_dict("records")
        ]
        way = keys.merge(ways, how="left")["way"].astype("str").set_axis(table.index)
        return table.assign(way=way, run=table["model"] + (" (" + way + ")").where(way != "", ""))

    @cached_property
    def _mixes_naming(self) -> bool:
        return self.results.tables.get("alignment_models", pd.DataFrame({"named": []}))["named"].nunique() > 1

    @cached_property
    def steps(self) -> pd.DataFrame:
        """Each model's row of the ladder in similarity, best first, with a column for each rung."""
        if (ladder := self["ladder"]).empty:
            return ladder
        ladder = ladder[ladder["metric"] == "similarity"]
        rungs = ladder[ladder["model"] == ""].pivot(
            index=["way", "cell_set"], columns="predictor", values="estimate"
        )
        models = ladder[ladder["model"] != ""].join(
            rungs.reindex(columns=list(RUNG_NAMES)), on=["way", "cell_set"]
        )
        return models.sort_values("estimate", ascending=False, kind="stable")

    def best_first(self, table: pd.DataFrame) -> pd.DataFrame:
        """The rows in the order of their models on the ladder."""
        if table.empty or self.steps.empty:
            return table
        ranks = {run: rank for rank, run in enumerate(self.steps["run"])}
        return table.sort_values("run", key=lambda runs: runs.map(ranks), kind="stable")

    def score_title(self, name: str) -> str:
        return self.facts["scores"].get(name, {}).get("title") or name

    @cached_property
    def questions(self) -> pd.Series:
        """Each item's question, or its name where the results hold none."""
        items = self.results.tables.get("questionnaire_items", pd.DataFrame(columns=["item", "question"]))
        return items["question"].where(items["question"] != "", items["item"]).set_axis(items["item"])
