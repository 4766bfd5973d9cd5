"""Reading the answer store: JSON Lines with a header, then settings and answers in order of arrival."""

import contextlib
import dataclasses
import hashlib
import json
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

from ..core.errors import InputError
from ..core.formats import check_format
from ..core.text import tidy
from .answers import OUTCOMES, Answer, Key

if TYPE_CHECKING:
    from ..core.tables import Table

FORMAT, VERSION = "culturestat-answers", 1
HEADER_START = json.dumps({"format": FORMAT}).encode()[:-1]
_BOM = b"\xef\xbb\xbf"
_ANSWER_FIELDS = [each.name for each in dataclasses.fields(Answer)]
_ANSWER_COLUMNS = ("reply", "outcome", "prompt_tokens", "reply_tokens", "answered_by", "revision", "detail")
RESERVED_COLUMNS = frozenset({*_ANSWER_COLUMNS, "probabilities"})

Record = dict[str, Any]


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:20]


def slot_of(model: str, answered_by: str, key: Key) -> bytes:
    """The place of one request in a store, which holds one final answer."""
    return hashlib.sha256(json.dumps([model, answered_by, dict(key)], sort_keys=True).encode()).digest()[:15]


def answer_of(record: Record) -> Answer:
    return Answer(**{name: record[name] for name in _ANSWER_FIELDS if name in record})


class Entry(NamedTuple):
    """Where an answer lies, how it ended, and the hash of its request. The rest stays in the file."""

    offset: int
    line: int
    outcome: str
    request: str | None


@dataclass
class Contents:
    """What a store holds.

    Attributes:
        settings: By audited model and by the model that answered, which differ for a judge.
        answers: An index of each slot's final answer.
        whole_bytes: The length of the file without a torn last line.
    """

    path: Path
    header: Record = field(default_factory=dict)
    settings: dict[tuple[str, str], Record] = field(default_factory=dict)
    answers: dict[bytes, Entry] = field(default_factory=dict)
    whole_bytes: int = 0

    def add(self, record: Record, offset: int, line: int = 0) -> None:
        """Take in a record. Raises ValueError if it contradicts an earlier one, as in two joined files."""
        if record["type"] == "settings":
            known = self.settings.setdefault((record["model"], record["answered_by"]), {})
            for name, value in record["settings"].items():
                if known.setdefault(name, value) != value:
                    raise ValueError(f"its {name} differs from that of earlier answers")
            return
        if record["outcome"] not in OUTCOMES or not isinstance(record.get("reply", ""), str):
            raise ValueError("its outcome or reply is not valid")
        slot = slot_of(record["model"], record["answered_by"], record["key"])
        if self.outcome(slot) == "failed":
            self.answers[slot] = Entry(offset, line, sys.intern(record["outcome"]), record.get("request"))
        elif record["outcome"] != "failed" and self.read([slot]) != [answer_of(record)]:
            raise ValueError(f"it gives another answer to the request of line {self.answers[slot].line}")

    def outcome(self, slot: bytes) -> str:
        """What was never asked counts as "failed", since both are still to be asked."""
        return self.answers[slot].outcome if slot in self.answers else "failed"

    def read(self, slots: Sequence[bytes]) -> list[Answer]:
        """The answers in these slots, from the file."""
        answers = [Answer("failed")] * len(slots)
        if held := [(index, self.answers[slot]) for index, slot in enumerate(slots) if slot in self.answers]:
            with _opened(self.path) as file:
                for index, entry in held:
                    file.seek(entry.offset)
                    answers[index] = answer_of(json.loads(file.readline().removeprefix(_BOM)))
        return answers


def is_store(path: str | Path) -> bool:
    """Whether this file is an answer store, to judge by its first line."""
    try:
        with Path(path).open("rb") as file:
            first = next((line for line in iter(lambda: file.readline(4096), b"") if line.strip()), b"")
        return json.loads(first.removeprefix(_BOM)).get("format") == FORMAT
    except (OSError, ValueError, AttributeError, RecursionError):
        return False


def read_store(path: Path, on_answer: Callable[[int, Record], None] | None = None) -> Contents:
    """A store's contents. A last line that a crash cut short is left out; other damage is an error.

    `on_answer` is given the number and record of each line that holds an answer, final or not.
    """
    contents = Contents(path)
    for number, line in _lines(path):
        try:
            if line.strip():
                record = json.loads(line.removeprefix(_BOM))
                _take_line(contents, record, path, number)
                if on_answer and "outcome" in record:
                    on_answer(number, record)
        except InputError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            is_json = not isinstance(error, json.JSONDecodeError | UnicodeDecodeError)
            is_ours = contents.header or line.startswith(HEADER_START) or HEADER_START.startswith(line)
            if is_ours and not is_json and not line.endswith(b"\n"):
                break
            if not contents.header:
                raise _not_a_store(path) from None
            cause = error if type(error) is ValueError else "it is not a whole record"
            raise InputError(
                f"{path.name}, line {number} cannot be used: {cause}. "
                "Delete that line; collecting again asks for whatever is then missing."
            ) from None
        contents.whole_bytes += len(line)
    return contents


def _lines(path: Path) -> Iterator[tuple[int, bytes]]:
    with _opened(path) as file:
        yield from enumerate(file, start=1)


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from None


def _take_line(contents: Contents, record: Record, path: Path, number: int) -> None:
    if "format" not in record and contents.header:
        contents.add(record, contents.whole_bytes, number)
        return
    if record.get("format") != FORMAT:
        raise _not_a_store(path)
    check_format(record, FORMAT, VERSION, path.name)
    header = {"task": record["task"], "kind": record["kind"]}
    if contents.header not in ({}, header):
        raise InputError(f"{path.name}, line {number}: a store of another task starts here. Keep them apart.")
    contents.header = header


def _not_a_store(path: Path) -> InputError:
    return InputError(f"{path} exists and is not a store of collected answers. Choose another file.")


def stored_settings(path: Path) -> Record:
    """The settings of all the models in a store that has been read whole before."""
    lines = (line for _, line in _lines(path) if b'"settings"' in line and line.endswith(b"\n"))
    records = (json.loads(line.removeprefix(_BOM)) for line in lines)
    return {name: value for record in records for name, value in record.get("settings", {}).items()}


def store_table(path: str | Path) -> "tuple[str, Table]":
    """The kind of input that a store holds, and one row for each request's final answer.

    The columns are `model`, the task's key fields and values, `reply, outcome, prompt_tokens, reply_tokens,
    answered_by, revision, detail`, and `probabilities` (JSON) where options were scored. Rows are sorted by
    key, so the order of arrival changes no result, and are indexed by their line in the file.
    """
    import pandas as pd

    from ..core.tables import Table

    path = Path(path)
    records: dict[int, Record] = {}
    contents = read_store(path, lambda line, record: records.update({line: record | {"sent": None}}))
    if not contents.answers:
        raise InputError(f"{path.name} holds no answers yet. Run the collect command again.")
    lines = sorted((entry.line for entry in contents.answers.values()), key=lambda n: _sort_key(records[n]))
    rows = [_row(records.pop(line)) for line in lines]
    frame = pd.DataFrame(rows, index=pd.Index(lines, name="row"), dtype="str").fillna("")
    return contents.header["kind"], Table(path, frame)


def _sort_key(record: Record) -> tuple[Any, ...]:
    fields = [(name, isinstance(value, str), value) for name, value in record["key"].items()]
    return record["model"], record["answered_by"] != record["model"], record["answered_by"], fields


def _row(record: Record) -> dict[str, str]:
    cells = {"model": record["model"], **record["key"], **record.get("values", {})}
    cells |= {name: record.get(name) for name in _ANSWER_COLUMNS}
    if record.get("probabilities"):
        cells["probabilities"] = record["probabilities"]
    return {name: _cell(value) for name, value in cells.items()}


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return tidy(value)
    return "" if value is None or value != value else json.dumps(value, ensure_ascii=False)
