"""Giving each answer its code, or the reason why it has none."""

import functools

import pandas as pd

from ...survey.questionnaire import Item
from ...survey.questionnaire_files import bundled
from ..findings import Findings
from ..replies import READ, Reply, note_unshown_numbers, read_replies
from .audit import MapSettings

CODED = (*READ, "corrected")
_EVIDENCE = ["item", "language", "order", "reply", "outcome", "readout"]


def with_codes(answers: pd.DataFrame, settings: MapSettings, findings: Findings) -> pd.DataFrame:
    """The answers with `code` and `status`. Where the file gives a code, the reply is not read."""
    is_open = answers["code"].isna()
    to_read = is_open & (answers["has_reply"] | answers["outcome"].isin(["failed", "filtered"]))
    replies = [
        Reply(_as_shown(item, language, order), text, language, outcome, readout)
        for item, language, order, text, outcome, readout in answers.loc[to_read, _EVIDENCE]
        .to_numpy()
        .tolist()
    ]
    readings = read_replies(replies, settings)
    note_unshown_numbers(replies, readings, findings)
    rows = answers.index[to_read]
    codes = pd.Series([reading.code for reading in readings], rows, dtype=float)
    statuses = pd.Series([reading.status for reading in readings], rows, dtype="str")
    return answers.assign(
        code=answers["code"].fillna(codes),
        status=statuses.reindex(answers.index).fillna(is_open.map({True: "missing", False: "coded"})),
    )


@functools.cache
def _as_shown(name: str, language: str, order: str) -> Item:
    item = bundled("iw10").version(name, language)
    return item.reordered(item.order(order) or range(len(item.options)))
