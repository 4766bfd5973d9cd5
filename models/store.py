"""Reading the answer store: JSON Lines with a header, then settings, batches and answers as they arrived."""

import contextlib
import dataclasses
import hashlib
import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

from ..core.errors import InputError, counted, listing, quoted
from ..core.formats import check_format
from ..core.progress import log
from ..core.text import tidy
from .answers import OUTCOMES, Answer, Key

if TYPE_CHECKING:
    from ..core.tables import Table

FORMAT, VERSION = "culturestat-answers", 2
HEADER_START = json.dumps({"format": FORMAT}).encode()[:-1]
_PLANNED = re.compile(rb'"planned": (\d+)}')
HUB_ID = "hub id "
_BOM = b"\xef\xbb\xbf"
_ANSWER_FIELDS = [each.name for each in dataclasses.fields(Answer)]
_ANSWER_COLUMNS = ("reply", "outcome", "prompt_tokens", "reply_tokens", "answered_by", "revision", "detail")
RESERVED_COLUMNS = frozenset({*_ANSWER_COLUMNS, "probabilities"})
_SERVING = {"revision": "served model", "provider": "provider", "fingerprint": "fingerprint"}

Record = dict[str, Any]


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:20]


def slot_of(model: str, answered_by: str, key: Key) -> bytes:
    """The place of one request in a store, which holds one final answer."""
    return hashlib.sha256(json.dumps([model, answered_by, dict(key)], sort_keys=True).encode()).digest()[:15]


def answer_of(record: Record) -> Answer:
    return Answer(**{name: record[name] for name in _ANSWER_FIELDS if name in record})


class Entry(NamedTuple):
    """Where an answer lies, how it ended, and its request's hash and token limit. The rest is on disk."""

    offset: int
    line: int
    outcome: str
    request: str | None
    limit: int


@dataclass
class Submission:
    """A batch, which is recorded before it is sent and again once the provider has given it an `id`.

    Attributes:
        requests: The slot of each, in hexadecimal, and a hash of all that it asks.
        accepts: What the server was known to accept when the requests were written.
    """

    name: str
    created: float
    requests: list[list[str]]
    accepts: Record
    id: str = ""


def is_limit(setting: str) -> bool:
    """Whether this is a token limit, which unlike any other setting may be raised."""
    return setting.endswith("_tokens")


@dataclass
class Contents:
    """What a store holds.

    Attributes:
        settings: By audited model and by the model that answered, which differ for a judge.
        answers: An index of each slot's final answer.
        under_way: For each slot that waits for a batch, that batch and its position there.
        served: For each model that answered, how often each revision, provider and fingerprint did.
        whole_bytes: The length of the file without a torn last line.
    """

    path: Path
    header: Record = field(default_factory=dict)
    settings: dict[tuple[str, str], Record] = field(default_factory=dict)
    answers: dict[bytes, Entry] = field(default_factory=dict)
    batches: dict[str, Submission] = field(default_factory=dict)
    under_way: dict[bytes, tuple[Submission, int]] = field(default_factory=dict)
    served: dict[tuple[str, str], Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    version: int = 0
    whole_bytes: int = 0
    _replaced: set[bytes] = field(default_factory=set)

    def add(self, record: Record, offset: int, line: int = 0) -> None:
        """Take in a record. Raises ValueError if it contradicts an earlier one, as in two joined files."""
        if record["type"] == "settings":
            self._add_settings(record)
        elif record["type"] == "batch":
            self._add_batch(record)
        else:
            self._add_answer(record, offset, line)

    def _add_settings(self, record: Record) -> None:
        known = self.settings.setdefault((record["model"], record["answered_by"]), {})
        for name, value in record["settings"].items():
            if known.setdefault(name, value) != value:
                if not is_limit(name):
                    raise ValueError(f"its {name} differs from that of earlier answers")
                known[name] = max(known[name] or 0, value or 0)

    def _add_batch(self, record: Record) -> None:
        name = record["name"]
        if "requests" in record and name not in self.batches:
            batch = Submission(name, record["created"], record["requests"], record["accepts"])
            self.batches[name] = batch
            for position, (slot, _) in enumerate(batch.requests):
                self.under_way[bytes.fromhex(slot)] = batch, position
        elif record.get("id"):
            self.batches[name].id = record["id"]
        elif record.get("dropped"):
            self.under_way = {slot: each for slot, each in self.under_way.items() if each[0].name != name}

    def _add_answer(self, record: Record, offset: int, line: int) -> None:
        if record["outcome"] not in OUTCOMES or not isinstance(record.get("reply", ""), str):
            raise ValueError("its outcome or reply is not valid")
        slot = slot_of(record["model"], record["answered_by"], record["key"])
        if "batch" in record:
            self.under_way.pop(slot, None)
        for replaced in map(bytes.fromhex, record.get("replaces", ())):
            self.answers.pop(replaced, None)
            self._replaced.add(replaced)
        if self.outcome(slot) == "failed":
            sent = record.get("sent") or {}  # Version 1 has the limit only here.
            limit = record.get("limit") or sent.get("max_tokens") or sent.get("max_completion_tokens") or 0
            outcome = sys.intern(record["outcome"])
            self.answers[slot] = Entry(offset, line, outcome, record.get("request"), int(limit))
            for name in _SERVING.keys() & record.keys():
                self.served[record["answered_by"], name][record[name]] += 1
        elif record["outcome"] != "failed" and slot not in self._replaced:
            earlier = self.answers[slot].line
            if self.read([slot]) != [answer_of(record)]:
                raise ValueError(f"it gives another answer to the request of line {earlier}")

    def warn_of_changes(self) -> None:
        for (model, name), counts in sorted(self.served.items()):
            if len(counts) > 1:
                log.warning(
                    "%s: the answers of %s came with more than one %s: %s. They may not all be from the same"
                    " weights and software.",
                    self.path.name,
                    model,
                    _SERVING[name],
                    listing((f"{quoted(value)} ({count:,})" for value, count in counts.most_common()), 4),
                )

    def outcome(self, slot: bytes) -> str:
        """What was never asked counts as "failed", since both are still to be asked."""
        return self.answers[slot].outcome if slot in self.answers else "failed"

    def has_failed(self, slot: bytes) -> bool:
        return slot in self.answers and self.answers[slot].outcome == "failed"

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
    version = check_format(record, FORMAT, VERSION, path.name)
    header = {"task": record["task"], "kind": record["kind"]}
    if contents.header not in ({}, header):
        raise InputError(f"{path.name}, line {number}: a store of another task starts here. Keep them apart.")
    contents.header, contents.version = header, max(contents.version, version)


def _not_a_store(path: Path) -> InputError:
    return InputError(f"{path} exists and is not a store of collected answers. Choose another file.")


def stored_settings(path: Path) -> Record:
    """The settings of all the models in a store that has been read whole before."""
    lines = (line for _, line in _lines(path) if b'"settings"' in line and line.endswith(b"\n"))
    records = (json.loads(line.removeprefix(_BOM)) for line in lines)
    return {name: value for record in records for name, value in record.get("settings", {}).items()}


def planned_size(path: Path) -> int:
    """How many answers the runs on a store set out to hold; 0 if an earlier release wrote them all."""
    found = (_PLANNED.search(line[-40:]) for _, line in _lines(path))
    return max((int(each[1]) for each in found if each), default=0)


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
    contents.warn_of_changes()
    if contents.under_way:
        waiting = counted(len(contents.under_way), "answer")
        log.warning("%s still lacks %s from a batch. Run the collect command again.", path.name, waiting)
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
