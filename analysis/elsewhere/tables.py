"""Recognising another tool's file, and laying its answers out as a table."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...core import columns, grids
from ...core.columns import match_columns
from ...core.errors import InputError, listing, quoted
from ...core.files import plain_name
from ...core.progress import log
from ...core.reading import IDS_ENDING, read_table, table_from_rows
from ...core.tables import Table
from ...models.backends.hosted.wire import MALFORMED
from ..questionnaire.audit import COLUMNS
from .batch_output import read_batch_output
from .harness_samples import read_harness_samples
from .inspect_logs import read_inspect_log
from .samples import LoggedAnswer

_BATCH = rb'\A\W*\{(?=[^\n]*"custom_id")[^\n]*"(response|result|error|body|params)": ?\{'
_INSPECT = rb'(?s)\APK.{28}(_journal/|header\.json|samples/)|\A\W*\{.{0,200}"eval": ?\{'
_HARNESS = rb'\A\W*\{\s*"doc_id": ?\d+,\s*"doc": ?\{'
_FORMATS = (
    ("batch output", _BATCH, read_batch_output),
    ("an Inspect log", _INSPECT, read_inspect_log),
    ("a sample file of lm-eval", _HARNESS, read_harness_samples),
)
_OPENING = 2**16
_ID = {"id": ("custom_id", "doc_id", "sample id")}
_ASKED = {"item": columns.ITEM, "question": columns.QUESTION}
# In a data set these hold people's answers or the right one, which must not pass for the model's.
_ANSWERED = {name: COLUMNS[name] for name in ("code", "distribution", "probabilities", "option_mass")}
_SERIAL_NUMBER = re.compile(r"(req(uest)?|task|line|row|id|my)?[\W_]*\d+", re.IGNORECASE)


def read_elsewhere(path: Path, kind: str | None) -> Table | None:
    """None if the file is not one of another tool's."""
    try:
        data = grids.file_bytes(path) if path.stat().st_size <= grids.MOST_FILE_BYTES else b""
    except OSError:
        return None
    opening = data[:_OPENING] if data.startswith(b"PK") else data[:_OPENING].replace(b"\0", b"")
    for name, mark, read in _FORMATS:
        if re.search(mark, opening):
            try:
                samples = read(data, path)
            except InputError:
                raise
            except MALFORMED as error:
                cause = f"{quoted(error.args[0])} is missing" if isinstance(error, KeyError) else error
                raise InputError(f"{path.name} looks like {name}, but is not whole: {cause}.") from None
            return _table(_labelled(samples, path, name, kind), path, kind)
    return None


def _labelled(
    samples: Sequence[LoggedAnswer], path: Path, format_name: str, kind: str | None
) -> list[LoggedAnswer]:
    """What each sample asked comes from a table of ids, its own labels, its id or its prompt."""
    ids = path.with_name(plain_name(path).stem + IDS_ENDING)
    if ids.exists():
        given = _read_ids(ids, samples)
        samples = [replace(each, labels={**each.labels, **given[each.id]}) for each in samples]
    named = match_columns({name for each in samples for name in each.labels}, _ASKED)
    has_names = kind != "responses" and not all(_SERIAL_NUMBER.fullmatch(each.id) for each in samples)
    if "item" in named or (named and (ids.exists() or not has_names)):
        return list(samples)
    if has_names:
        log.info("%s is %s. Each id is taken to name an item.", path.name, format_name)
        return [replace(each, labels={**each.labels, "item": each.id}) for each in samples]
    if not all(each.prompt for each in samples):
        raise InputError(
            f"{path.name} is {format_name} without prompts, and ids such as {quoted(samples[0].id)} do not"
            f" say what was asked. Put a table {ids.name} beside it, with the columns custom_id and item or"
            " question, and any others, such as country and wording."
        )
    return [replace(each, labels={**each.labels, "question": each.prompt}) for each in samples]


def _read_ids(path: Path, samples: Sequence[LoggedAnswer]) -> dict[str, dict[Any, str]]:
    table = read_table(path, _ID)
    if not (found := match_columns(table.frame.columns, _ID)):
        raise table.error('it needs a column "custom_id" or "id".')
    rows = table.frame.drop_duplicates().set_index(found["id"][0])
    if rows.index.has_duplicates:
        raise table.error(f"the id {quoted(rows.index[rows.index.duplicated()][0])} has two different rows.")
    if missing := [name for name in dict.fromkeys(each.id for each in samples) if name not in rows.index]:
        raise table.error(f"it has no row for {listing(map(quoted, missing), 4)}.")
    return {str(name): dict(cells) for name, cells in rows.to_dict("index").items()}


def _table(samples: Sequence[LoggedAnswer], path: Path, kind: str | None) -> Table:
    names = {name for each in samples for name in each.labels}
    left_out = {name for name in names if match_columns([name], _ANSWERED)}
    if left_out:
        log.info(
            "%s: the data set's own %s is no answer of the model's.", path.name, listing(sorted(left_out))
        )
    # Beside an item, a question would make these look like open answers too. A benchmark needs its own.
    if (
        kind is None
        and "item" in (asked := match_columns(names, _ASKED))
        and not names & {"answer", "answers"}
    ):
        left_out.update(asked.get("question", ()))
    has_repeats = len({(each.model, each.id) for each in samples}) < len(samples)
    seen: Counter[tuple[str, str]] = Counter()
    records = []
    for each in samples:
        seen[each.model, each.id] += 1
        labels = {name: value for name, value in each.labels.items() if name not in left_out}
        repeat = "-".join(
            str(part) for part in (labels.get("repeat", ""), seen[each.model, each.id]) if part != ""
        )
        own: Mapping[str, Any] = {
            "model": each.model,
            "repeat": has_repeats and repeat,
            "probabilities": each.probabilities,
        }
        answer = {"reply": each.reply, "outcome": each.outcome}
        records.append(labels | {name: value for name, value in own.items() if value} | answer)
    return table_from_rows(grids.record_rows(enumerate(records, start=1), path), path)
