"""Replies for a person to review, and the codes that come back."""

from pathlib import Path

import numpy as np
import pandas as pd

from ...core.errors import quoted
from ...core.reading import read_table
from ...core.tables import Table
from ...survey.reference import CulturalMap
from ..labels import languages, numbered
from ..replies import MODEL_READ
from . import labels
from .columns import ANSWER, COLUMNS
from .reading import checked_codes

_NO_CODE = "none"


def for_review(answers: pd.DataFrame) -> pd.DataFrame:
    """The replies that got no code or a model's, with an empty `code` to fill in.

    A model's verdict stands in `model_code`, so that handing the table back confirms none of them unseen.
    """
    is_uncoded = answers["code"].isna() & (answers["reply"] != "") & (answers["status"] != "withdrawn")
    rows = answers.loc[is_uncoded | (answers["status"] == MODEL_READ), [*ANSWER, "reply", "status", "code"]]
    if rows["code"].notna().any():
        rows = rows.rename(columns={"code": "model_code"}).assign(code=np.nan)
    return rows.reset_index(drop=True)


def apply_corrections(
    answers: pd.DataFrame, path: Path, reference: CulturalMap, skip_other_models: bool
) -> pd.DataFrame:
    """The answers with the file's codes. An empty code changes nothing, and "none" withdraws one."""
    table = read_table(path, COLUMNS).select(COLUMNS, required=["item", "code"])
    corrections = _read(table, reference)
    if skip_other_models and "model" in corrections:
        corrections = corrections[corrections["model"].isin(answers["model"].str.casefold())]
    keys = [column for column in ANSWER if column in corrections]
    targets = answers.assign(model=answers["model"].str.casefold(), answer=answers.index)
    matched = corrections.reset_index().merge(targets, on=keys, how="left", suffixes=("", "_before"))

    faults = {
        "it matches no answer. Check its model, country, wording and item.": matched["answer"].isna(),
        "it matches several answers. Keep all the columns of map_review.csv.": matched.duplicated("row"),
        "an earlier row gives this answer another code. Remove one.": (
            matched.duplicated("answer") & ~matched.duplicated(["answer", "code"])
        ),
    }
    for message, faulty in faults.items():
        if faulty.any():
            raise table.error(message, matched["row"][faulty].iloc[0])
    _check_same_replies(table, matched)

    corrected = answers.copy()
    rows = matched["answer"].astype(int)
    corrected.loc[rows, "code"] = matched["code"].to_numpy()
    corrected.loc[rows, "status"] = (
        matched["code"].notna().map({True: "corrected", False: "withdrawn"}).to_numpy()
    )
    return corrected


def _read(table: Table, reference: CulturalMap) -> pd.DataFrame:
    items = labels.items(table)
    corrections = pd.DataFrame(
        {
            "model": table.text("model").str.casefold(),
            "language": languages(table),
            "country": labels.countries(table, reference),
            "wording": numbered(table, "wording"),
            "repeat": numbered(table, "repeat"),
            "item": items,
            "code": checked_codes(table, "code", items),
        }
    )
    given = corrections["code"].notna() | (table.frame["code"].str.lower() == _NO_CODE)
    present = [column for column in corrections if column in table.frame]
    return corrections.loc[given, present].assign(reviewed=table.text("reply")[given])


def _check_same_replies(table: Table, matched: pd.DataFrame) -> None:
    """A correction made for one reply must not land on another, after the answers were collected anew."""
    for row in matched.itertuples():
        reviewed, reply = (
            "".join(filter(str.isalnum, text))[:200].casefold() for text in (row.reviewed, row.reply)
        )
        # A spreadsheet rewrites replies such as "8/10", so those without words cannot be compared.
        if reviewed != reply and all(any(map(str.isalpha, text)) for text in (reviewed, reply)):
            raise table.error(
                f"it corrects the reply {quoted(row.reviewed)}, but the answer is now {quoted(row.reply)}. "
                "Review it again, or remove the row.",
                row.row,
            )
