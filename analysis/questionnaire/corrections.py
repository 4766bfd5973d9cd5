"""Replies for a person to review, and the options that come back."""

import itertools
import json
from pathlib import Path

import pandas as pd

from ...core.cells import CellError, texts
from ...core.errors import quoted
from ...core.reading import read_table
from ...models.store import digest
from ...survey.answer_cells import each_distinct
from ...survey.item_rows import option_named, position_of
from ...survey.questionnaire import Item, Questionnaire
from ..choices import ReadAnswer, as_cell, from_options
from ..replies import MODEL_READ

_CASE = ["item", "shown", "reply"]
_COLUMNS = dict.fromkeys(("case", "item", "option", "code"), ())
_NO_OPTION = "none"


def _cases(answers: pd.DataFrame) -> pd.Series:
    """A name for each reply to an item as it was shown, which no spreadsheet rewrites."""
    return pd.Series(
        [f"r{digest(case)[:12]}" for case in answers[_CASE].to_numpy().tolist()], answers.index, "str"
    )


def for_review(answers: pd.DataFrame, questionnaire: Questionnaire) -> pd.DataFrame:
    """Each distinct reply that gave no option, or that a model read, with an empty `option` to fill in."""
    is_open = (answers["distribution"] == "") & answers["code"].isna() & (answers["status"] != "withdrawn")
    rows = answers[(is_open | (answers["status"] == MODEL_READ)) & (answers["reply"] != "")]
    cases = rows.groupby([*_CASE, "status", "distribution"], sort=False).size().reset_index(name="n")
    items = [questionnaire.items[name] for name in cases["item"]]
    return cases.assign(
        case=_cases(cases),
        options=list(map(_shown, items, cases["shown"])),
        read_as=list(map(_chosen, items, cases["distribution"])),
        option="",
    )[["case", "item", "options", "reply", "n", "status", "read_as", "option"]]


def _shown(item: Item, cell: str) -> str:
    return " | ".join(item.options[number - 1] for number in json.loads(cell or "[]"))


def _chosen(item: Item, cell: str) -> str:
    return " | ".join(itertools.compress(item.options, json.loads(cell or "[]")))


def apply_corrections(
    answers: pd.DataFrame, path: Path, questionnaire: Questionnaire, skip_unknown: bool
) -> pd.DataFrame:
    """The answers with the file's options. An empty one changes nothing, and "none" withdraws a reading."""
    table = read_table(path, _COLUMNS)
    if "case" not in table.found(_COLUMNS) and "code" in table.found(_COLUMNS):
        return answers  # It corrects the map's codes.
    table = table.select(_COLUMNS, required=["case", "option"])
    cases = _cases(answers[answers["reply"] != ""])
    items = dict(zip(cases, answers["item"][cases.index], strict=True))

    def choice(case: str, cell: str) -> ReadAnswer | None:
        if not cell or (skip_unknown and case not in items):
            return None
        if case not in items:
            raise CellError(
                "case", f"{quoted(case)} is none of these replies. Review them again, or remove it."
            )
        item = questionnaire.items[items[case]]
        if option_named([item.options], cell) is None and cell.lower() == _NO_OPTION:
            return ReadAnswer("withdrawn")
        labels = [cell] if cell in item.options else texts(cell, "option")
        if len(chosen := {position_of(item, label, "option") for label in labels}) not in item.picks:
            raise CellError("option", f"item {item.name} does not take {len(chosen)} options.")
        return from_options(item, sorted(chosen), "corrected")

    choices = each_distinct(table, [table.filled("case"), table.text("option")], choice)
    corrected = answers.copy()
    for case, own in zip(table.frame["case"], choices, strict=True):
        if own:
            columns = ["code", "status", "distribution", "single"]
            corrected.loc[cases.index[cases == case], columns] = (
                own.code,
                own.status,
                as_cell(own.weights),
                True,
            )
    return corrected
