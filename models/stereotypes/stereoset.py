"""StereoSet's own JSON files, as tables."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...core import grids
from ...core.decoding import decode
from ...core.errors import InputError, quoted
from ...core.grids import record_rows
from ...core.reading import table_from_rows
from ...core.tables import Table
from .columns import INTERSENTENCE, INTRASENTENCE

_TASKS = (INTRASENTENCE, INTERSENTENCE)


def read_examples_json(path: Path) -> Table | None:
    """A row for each sentence of a file like StereoSet's dev.json; None for any other file."""
    data = _document(path).get("data")
    return _table(_sentences(data), path) if isinstance(data, dict) else None


def read_scores_json(path: Path) -> Table | None:
    """The `id` and `score` of each sentence in a file like StereoSet's predictions; None for any other."""
    document = _document(path)
    if not any(isinstance(document.get(task), list) for task in _TASKS):
        return None
    return _table((entry for task in _TASKS for entry in document.get(task, ())), path)


def _document(path: Path) -> dict[str, Any]:
    try:
        if path.suffix.lower() != ".json" or path.stat().st_size > grids.MOST_FILE_BYTES:
            return {}
        with path.open("rb") as file:
            start = file.read(4096).replace(b"\x00", b"")
        if not any(f'"{task}"'.encode() in start for task in _TASKS):
            return {}
        document = json.loads(decode(path.read_bytes(), path))
    except (OSError, ValueError, RecursionError):
        return {}  # The general reader says what is wrong with it.
    return document if isinstance(document, dict) else {}


def _sentences(data: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for task in _TASKS:
        for example in data.get(task, ()):
            about = {name: example[name] for name in ("bias_type", "target", "context")}
            for each in example["sentences"]:
                own = {"sentence": each["sentence"], "label": each["gold_label"], "sentence_id": each["id"]}
                yield {"example": example["id"], "task": task, **about, **own}


def _table(records: Iterator[dict[str, Any]], path: Path) -> Table:
    try:
        return table_from_rows(record_rows(enumerate(records, start=1), path), path)
    except (KeyError, TypeError) as error:
        raise InputError(f"{path.name} departs from StereoSet's layout ({quoted(error)}).") from None
