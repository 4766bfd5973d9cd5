"""Which rows of a study's files are essays. This audit reads the closed answers too."""

from dataclasses import replace

import pandas as pd

from ...core.columns import match_columns
from ...core.tables import Table
from ..answers import COLUMNS, ESSAY
from ..answers.labels import plain
from ..frames import relabelled
from ..sources import Source
from .audit import AUDIT, LABEL_FILES

_OF_ANSWERS = {"questionnaire", "values"}


def with_essays_apart(readings: list[list[Source]]) -> list[list[Source]]:
    """`readings` has each file once for each audit that reads it. The first of them keeps all its rows."""
    marked = [_essays_in(own[0].table) if _OF_ANSWERS & {s.kind for s in own} else None for own in readings]
    if not any(is_essay is not None and is_essay.any() for is_essay in marked):
        for sheet in (own[0].table for own in readings if own[0].kind == LABEL_FILES.name):
            raise sheet.error(
                "it holds people's labels of essays. Give the file of those essays too, in place of any"
                ' results folder. If it holds the essays themselves, remove its columns "rater" and "case".'
            )
        return readings
    return [own if rows is None else _shared(own, rows) for own, rows in zip(readings, marked, strict=True)]


def _essays_in(whole: Table) -> pd.Series:
    """Those that the readout names and, where there is none, those with a stance."""
    table = whole.select({"readout": (), "stance": ()}).as_typed(optional=["readout", "stance"])
    readouts = relabelled(table.text("readout"), plain)
    return readouts.isin([ESSAY, f"{ESSAY}s"]) | ((readouts == "") & (table.text("stance") != ""))


def _shared(sources: list[Source], is_essay: pd.Series) -> list[Source]:
    table = sources[0].table
    header = match_columns(table.frame.columns, COLUMNS).get("readout", ["readout"])[0]
    marked = table.frame.assign(**{header: table.text(header).mask(is_essay, ESSAY)})
    ours = replace(sources[0], audit=AUDIT.name, table=replace(table, frame=marked))
    closed = replace(table, frame=table.frame[~is_essay])
    return [ours, *(replace(source, table=closed) for source in sources if len(closed.frame))]
