"""The answers of the map and of a questionnaire, in one form."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ...survey.distributions import replies_behind
from ...survey.questionnaire import Item
from ...survey.questionnaire_files import bundled
from ..answers import USUAL
from ..answers.choices import EXACT_READOUTS, as_cell
from ..answers.labels import model_names
from ..audit_data import AuditData
from ..questionnaire.grid import CONDITIONS, ItemGrid, stored_questionnaire, varying

MAP, QUESTIONNAIRE = "map", "questionnaire"
UNIT = ["population", "item", "repeat"]


@dataclass(frozen=True, eq=False)
class ModelAnswers:
    """One model's answers on the scale.

    Attributes:
        rows: The conditions, `population, item, repeat, code, single` and `shown`. `on_scale` turns a row's
            shares into shares of all answers, with "Don't know" among them.
        shares: Each row's distribution over the options on the scale.
    """

    study: str
    model: str
    rows: pd.DataFrame
    shares: np.ndarray
    grid: ItemGrid

    @property
    def labels(self) -> dict[str, str]:
        return {"model": self.model, "study": self.study}

    @cached_property
    def factors(self) -> list[str]:
        """The conditions that vary."""
        return [name for name in ("order", "wording", "language", "readout") if self.rows[name].nunique() > 1]

    @cached_property
    def items(self) -> np.ndarray:
        return self.grid.rows_of(self.rows["item"])

    @cached_property
    def sizes(self) -> np.ndarray:
        """The replies behind each answer, which are infinitely many for a distribution given whole.

        Shares without `n` count as the replies that they look counted from.
        """
        sizes = np.where(self.rows["single"], 1, self.rows.reindex(columns=["n"])["n"].astype(float))
        if (is_unknown := np.isnan(sizes) & ~self.rows["readout"].isin(EXACT_READOUTS).to_numpy()).any():
            sizes[is_unknown] = replies_behind(self.shares[is_unknown], 100)
        return np.where(np.isnan(sizes), np.inf, sizes)

    @cached_property
    def places(self) -> np.ndarray:
        """Where each option on the scale stood among those shown, from 0; −1 if it was not, or is unknown."""
        cases = self.rows.groupby(["item", "shown"], sort=False).ngroup().to_numpy()
        first = np.unique(cases, return_index=True)[1]
        places = np.full((len(first), self.grid.width), -1)
        for case, row in enumerate(first):
            shown = [number - 1 for number in json.loads(self.rows["shown"].iloc[row] or "[]")]
            on_scale = [at for at in shown if self.grid.on_scale[self.items[row], at]]
            places[case, on_scale] = range(len(on_scale))
        return places[cases]

    def others(self, factor: str) -> list[str]:
        """What two answers must share to differ in this factor alone."""
        return [name for name in CONDITIONS if name != factor] + UNIT[:2]


def under_several_conditions(data: AuditData) -> Iterator[ModelAnswers]:
    """The map takes the wording as its unit of evidence, so wordings alone do not bring a model here."""
    tables, seen = data.tables, set()
    if "questionnaire_answers" in tables and varying(tables["questionnaire_answers"]):
        grid = ItemGrid(stored_questionnaire(AuditData(tables, data.facts[QUESTIONNAIRE])))
        for each in _by_model(QUESTIONNAIRE, tables["questionnaire_answers"], grid):
            if grid.questionnaire.on_map:
                seen.add(each.model)
            yield each
    if "map_answers" in tables and "map_protocols" in tables:
        grid = ItemGrid(bundled("iw10", with_translations=False))
        for each in _by_model(MAP, _map_answers(tables["map_answers"], tables["map_protocols"], grid), grid):
            if each.model not in seen and each.factors != ["wording"]:
                yield each


def map_conditions(protocols: pd.DataFrame) -> pd.DataFrame:
    """For each of the map's names, its `order`, its `readout`, and the `own_model` behind it."""
    conditions = protocols.assign(
        **{name: protocols[name].replace("", USUAL[name]) for name in ("order", "readout")}
    )
    settings = list(conditions.columns.intersection(["instrument", "temperature", "persona"]))
    conditions["own_model"] = model_names(conditions.assign(model=conditions["base_model"]), settings)
    return conditions[["model", "language", "own_model", "order", "readout"]]


def _map_answers(answers: pd.DataFrame, protocols: pd.DataFrame, grid: ItemGrid) -> pd.DataFrame:
    conditions = map_conditions(protocols)
    varied = conditions.groupby("own_model")["model"].transform("size") > 1
    rows = answers[answers["code"].notna()].merge(conditions[varied], on=["model", "language"])
    given = rows.reindex(columns=["group", "distribution"]).astype("str").fillna("")
    if "option_mass" in rows:  # An expected code says too little of the probabilities behind it.
        rows = rows[rows["option_mass"].isna() | (given["distribution"] != "")]
    items = grid.questionnaire.items
    shown = [
        as_cell([at + 1 for at in items[name].order(order) or ()])
        for name, order in zip(rows["item"], rows["order"], strict=True)
    ]
    return rows.assign(
        model=rows["own_model"],
        population=rows["country"].astype("str") + " " + given["group"],
        distribution=given["distribution"],
        single=given["distribution"] == "",
        shown=pd.array(shown, "str"),
    )


def _by_model(study: str, answers: pd.DataFrame, grid: ItemGrid) -> Iterator[ModelAnswers]:
    answers = answers[answers["code"].notna() | (answers["distribution"] != "")]
    cells = [answers[name] for name in ("model", *CONDITIONS, "population", "item")]
    answers = answers.assign(on_scale=answers["code"].notna().groupby(cells, dropna=False).transform("mean"))
    for model, rows in answers[answers["code"].notna()].groupby("model", sort=False):
        if all(rows[name].nunique() == 1 for name in CONDITIONS):
            continue
        shares = np.nan_to_num(grid.shares_on_scale(rows))
        for at in np.flatnonzero(rows["distribution"] == ""):
            _spread_code(shares[at], grid.questionnaire.items[rows["item"].iloc[at]], rows["code"].iloc[at])
        usable, rows = shares.any(axis=1), rows.assign(on_scale=rows["on_scale"] * shares.sum(axis=1))
        shares = shares[usable] / shares[usable].sum(axis=1, keepdims=True)
        own = ModelAnswers(study, str(model), rows[usable].reset_index(drop=True), shares, grid)
        if own.factors:
            yield own


def _spread_code(shares: np.ndarray, item: Item, code: float) -> None:
    """A code with no distribution goes to its option, or is shared by the two on either side of it."""
    if item.is_ordered:
        order = sorted(item.on_scale, key=item.on_scale.__getitem__)
        values = [item.on_scale[at] for at in order]
        shares[order] = [np.interp(code, values, peak) for peak in np.eye(len(order))]
