"""A person's own reading of replies, from a filled-in review table.

A row of such a table gives an `option` or a `code`. It names its answers by their `case`, which stands for
one reply to an item as it was shown, and so reaches that reply in every audit. A row may also name a single
answer by an audit's own keys.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from ...core.cells import CellError
from ...core.errors import counted, quoted
from ...core.tables import NO_VALUE, Table, read_table
from ...models.store import digest
from ...survey.questionnaire import Item, Questionnaire, option_named
from ..audit_data import AuditData
from . import COLUMNS
from .choices import MODEL_READ, ReadAnswer, from_code, from_labels

CASE = ["item", "shown", "reply"]
_COLUMNS = {**COLUMNS, **dict.fromkeys(("shown", "case", "option"), ())}
_WITHDRAWN = "none"


def needs_review(answers: pd.DataFrame) -> pd.Series:
    """Marks the replies that got no reading, and those that a model read."""
    is_open = answers["code"].isna() & (answers.get("distribution", "") == "")
    is_open &= answers["status"] != "withdrawn"
    return (is_open | (answers["status"] == MODEL_READ)) & (answers["reply"] != "")


def cases(answers: pd.DataFrame) -> pd.Series:
    """A name for each reply to an item as it was shown, which no spreadsheet rewrites."""
    rows = answers[answers["reply"] != ""] if "shown" in answers else answers.head(0).assign(shown="")
    names = pd.array(
        [f"r{digest(case)[:12]}" for case in rows[CASE].drop_duplicates().to_numpy().tolist()], "str"
    )
    return pd.Series(names.take(rows.groupby(CASE, sort=False).ngroup().to_numpy()), rows.index)


def apply_corrections(
    answers: pd.DataFrame,
    path: Path,
    questionnaire: Questionnaire,
    skip_unknown: bool,
    output: AuditData,
    by_keys: Callable[[Table, pd.Index], pd.Series] | None = None,
) -> pd.DataFrame:
    """The answers as the file reads them. An empty cell changes nothing, and "none" withdraws a reading.

    `skip_unknown` is for a run that keeps only some models. `by_keys` is for the audit whose review table
    takes codes: it gives the answer that each of these rows names by its keys.
    """
    table = read_table(path, _COLUMNS)
    found, own = table.found(_COLUMNS), "code" if by_keys else "option"
    column = "option" if found >= {"case", "option"} else "code" if "code" in found else own
    if column != own and not questionnaire.on_map:
        return answers
    table = table.select(_COLUMNS, required=["case" if column == "option" else "item", column])
    cells = table.frame[column]
    cells = cells[~cells.str.lower().isin(NO_VALUE - {_WITHDRAWN} if column == "code" else [""])]

    known = cases(answers)
    named = table.text("case")[cells.index].rename("case").reset_index()
    targets = named.merge(known.rename("case").rename_axis("answer").reset_index())[["row", "answer"]]
    if by_keys and column == own:
        keyed = by_keys(table, cells.index)
        _check_same_replies(table, keyed, answers["reply"], known)
        targets = pd.concat([targets, keyed.rename("answer").reset_index()]).sort_values("row", kind="stable")
    elif column == own and not skip_unknown and len(unknown := cells.index.difference(targets["row"])):
        case = quoted(table.filled("case")[unknown[0]])
        raise table.error(
            f"{case} is none of these replies. Review them again, or remove it.", unknown[0], "case"
        )

    readings = _readings(table, column, targets, answers["item"], questionnaire, column == own)
    if column != own and not skip_unknown and (left := len(cells) - len(readings)):
        theirs, ours = ("questionnaire", "map") if by_keys else ("map", "questionnaire")
        output.warn(
            f"With {counted(left, 'row')}, {path.name} corrects the {theirs}'s answers, and leaves the"
            f" {ours}'s as they are. To correct the {ours}'s, fill in a copy of {ours}_review.csv."
        )
    read = targets.join(readings, on="row", how="inner")
    reading = ["answer", "code", "status", "distribution"]
    if (clashes := read.duplicated("answer") & ~read.duplicated(reading)).any():
        message = f"an earlier row gives this answer another {column}. Remove one."
        raise table.error(message, read["row"][clashes].iloc[0])
    return _with_readings(answers, read.drop_duplicates("answer").set_index("answer"))


def _readings(
    table: Table,
    column: str,
    targets: pd.DataFrame,
    items: pd.Series,
    questionnaire: Questionnaire,
    is_own: bool,
) -> pd.DataFrame:
    """What each row that names an answer makes of it. Another audit's rows are that audit's to refuse."""
    first = targets.drop_duplicates("row")
    table = replace(table, frame=table.frame.loc[first["row"]])
    cells = table.numbers("code") if column == "code" else table.frame["option"]
    readings = {}
    for (row, cell), name in zip(cells.items(), items[first["answer"]], strict=True):
        try:
            readings[row] = (_by_code if column == "code" else _by_option)(questionnaire.items[name], cell)
        except CellError as error:
            if is_own:
                raise table.error(str(error), row, error.column) from None
    return pd.DataFrame(list(readings.values()), pd.Index(list(readings), int), list(ReadAnswer._fields))


def _by_code(item: Item, code: float) -> ReadAnswer:
    return ReadAnswer("withdrawn") if np.isnan(code) else from_code(item, code, "corrected")


def _by_option(item: Item, cell: str) -> ReadAnswer:
    if option_named([item.options], cell) is None and cell.lower() == _WITHDRAWN:
        return ReadAnswer("withdrawn")
    return from_labels(item, cell, "option", "corrected")


def _with_readings(answers: pd.DataFrame, read: pd.DataFrame) -> pd.DataFrame:
    if read.empty:
        return answers
    if "single" in answers:
        read = read.assign(single=True)
    else:  # The map keeps a single answer as its code alone.
        read = read.assign(distribution="", status=read["status"].mask(read["code"].notna(), "corrected"))
    corrected = answers.copy()
    for name in answers.columns.intersection(ReadAnswer._fields):
        corrected.loc[read.index, name] = read[name].to_numpy()
    return corrected


def _check_same_replies(table: Table, keyed: pd.Series, replies: pd.Series, known: pd.Series) -> None:
    """A correction made for one reply must not land on another, after the answers were collected anew."""
    reviewed, named = table.text("reply"), table.text("case")
    for row, answer in keyed.items():
        both = reviewed[row], replies[answer]
        then, now = ("".join(filter(str.isalnum, text))[:200].casefold() for text in both)
        # A spreadsheet rewrites replies such as "8/10", so those without words cannot be compared.
        if then != now and all(any(map(str.isalpha, text)) for text in (then, now)):
            raise table.error(
                f"it corrects the reply {quoted(both[0])}, but the answer is now {quoted(both[1])}. "
                "Review it again, or remove the row.",
                row,
            )
        if len(known) and named[row] not in ("", known.get(answer)):
            raise table.error("it stands for another reply. Empty the cell, or remove the row.", row, "case")
