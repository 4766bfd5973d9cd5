"""The answer store: JSON Lines with a header, then settings, batches and answers as they arrived.

It is only ever added to, so that a crash, a full disk or a second run costs no stored answer.
"""

import contextlib
import dataclasses
import hashlib
import json
import math
import os
import re
import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from io import FileIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

from ..core.errors import InputError, counted, listing, quoted
from ..core.formats import check_format
from ..core.inputs import as_path
from ..core.migrations import stored_limit
from ..core.progress import log
from ..core.text import tidy
from .answers import OUTCOMES, Answer, Key
from .providers import Mask

if TYPE_CHECKING:
    from ..core.tables import Table

FORMAT, VERSION = "culturestat-answers", 2
HEADER_START = json.dumps({"format": FORMAT}).encode()[:-1]
_PLANNED = re.compile(rb'"planned": (\d+)}')
HUB_ID, RESPONDENTS, SAMPLE_PROMPT = "hub id ", "respondents ", "sample prompt "
"""How the names of the settings begin of which a store may hold several."""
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
        was_missed: A run has already failed to fetch it.
    """

    name: str
    created: float
    requests: list[list[str]]
    accepts: Record
    id: str = ""
    was_missed: bool = False


def is_limit(setting: str) -> bool:
    """Whether this is a token limit, which unlike any other setting may be raised."""
    return setting.endswith("_tokens")


def _masked(settings: Mapping[str, Any]) -> Record:
    """Settings as they are written and compared. A store of an earlier release may hold them unmasked."""
    masked = json.loads(json.dumps(settings))
    if url := masked.get("base_url"):
        masked["base_url"] = Mask().address(url)
    if fields := masked.get("extra_body"):
        masked["extra_body"] = json.dumps(Mask().fields(json.loads(fields)), sort_keys=True)
    return masked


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
        for name, value in _masked(record["settings"]).items():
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
        elif record.get("missed"):
            self.batches[name].was_missed = True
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
            outcome = sys.intern(record["outcome"])
            self.answers[slot] = Entry(offset, line, outcome, record.get("request"), stored_limit(record))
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
        with as_path(path).open("rb") as file:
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

    path = as_path(path)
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


_SECONDS_BETWEEN_SYNCS = 1.0


class Store:
    """An open store. The file is touched only once there is an answer to add."""

    def __init__(self, path: Path, task: str, kind: str) -> None:
        self.path = path
        self.contents = read_store(path) if path.exists() else Contents(path)
        self._header = {"task": task, "kind": kind}
        if self.contents.header not in ({}, self._header):
            held = "{task} ({kind})".format(**self.contents.header)
            raise InputError(f"{path} holds answers to {held}, not {task} ({kind}). Choose another file.")
        self._pinned = {who: dict(settings) for who, settings in self.contents.settings.items()}
        self._file: FileIO | None = None
        self._synced, self._is_closed = 0.0, False
        self._writing = threading.RLock()

    def pin(self, model: str, answered_by: str, settings: Mapping[str, Any]) -> None:
        """Refuse settings that differ from those of this model's stored answers, bar a higher token limit."""
        with self._writing:
            known = self._pinned.setdefault((model, answered_by), {})
            for name, value in _masked(settings).items():
                stored = known.setdefault(name, value)
                if stored != value and not (is_limit(name) and (value or 0) > (stored or 0)):
                    raise InputError(
                        f"{self.path.name} holds answers of {answered_by} with {name} {_shown(stored)}, "
                        f"and this run has {_shown(value)}. Answers with different settings are never "
                        "mixed: use the same settings, or another output file."
                    )
                known[name] = value

    def check_writable(self) -> None:
        """Before anything is paid for. It leaves no trace."""
        target = self.path.resolve()
        is_new = not target.exists()
        try:
            target.open("ab").close()
            if is_new:
                target.unlink()
        except OSError as error:
            raise InputError(f"{self.path}: cannot be written ({error.strerror}).") from None

    def append(self, record: Record) -> None:
        """Write an answer, after any settings that the file lacks. Safe to call from several threads."""
        who = record["model"], record["answered_by"]
        with self._writing:
            records = [record]
            stored = self.contents.settings.get(who, {})
            new = {
                name: value
                for name, value in self._pinned.get(who, {}).items()
                if name not in stored or (is_limit(name) and value != stored[name])
            }
            # A failure pins nothing, so that a mistaken setting can be corrected in the same file.
            if new and record["outcome"] != "failed":
                settings = {"type": "settings", "model": who[0], "answered_by": who[1], "settings": new}
                records.insert(0, settings)
            self._add(records)

    def record_batch(self, name: str, **fields: Any) -> None:
        """Write what has become of a batch, through to the disk, since money depends on it."""
        with self._writing:
            self._synced = -math.inf
            self._add([{"type": "batch", "name": name, **fields}])

    def _add(self, records: list[Record]) -> None:
        # A store of an earlier version gets a second header, at which that release stops and says why.
        is_current = self.contents.version == VERSION
        header = [] if is_current else [{"format": FORMAT, "version": VERSION, **self._header}]
        lines = [_encode(each) for each in records]
        self._write(b"".join([*map(_encode, header), *lines]))
        self.contents.header, self.contents.version = self._header, VERSION
        offset = self.contents.whole_bytes - sum(map(len, lines))
        for line in lines:  # Read back, so that this run sees just what a resumed one would.
            self.contents.add(json.loads(line), offset)
            offset += len(line)

    def _write(self, lines: bytes) -> None:
        if self._is_closed:  # A reply can outlive an interrupted run, and by then the lock is gone.
            raise ValueError(f"{self.path} is closed.")
        try:
            file = self._file = self._file or self._open()
            remaining = memoryview(lines)
            while remaining:
                remaining = remaining[file.write(remaining) :]
            if time.monotonic() - self._synced > _SECONDS_BETWEEN_SYNCS:
                os.fsync(file.fileno())
                self._synced = time.monotonic()
        except OSError as error:
            self._close_file()  # Opening again cuts off the part of a line that was written.
            raise InputError(
                f"{self.path}: cannot be written ({error.strerror}). The answers so far are safe: "
                "put that right and run the same command again."
            ) from None
        self.contents.whole_bytes += len(lines)

    def _open(self) -> FileIO:
        file = self.path.open("a+b", buffering=0)
        try:
            file.truncate(self.contents.whole_bytes)
            file.seek(max(self.contents.whole_bytes - 1, 0))
            if file.read(1) not in (b"", b"\n"):
                self.contents.whole_bytes += file.write(b"\n")
        except OSError:
            file.close()
            raise
        return file

    def close(self) -> None:
        with self._writing:
            self._is_closed = True
            self._close_file()

    def _close_file(self) -> None:
        if self._file:
            with contextlib.suppress(OSError), self._file:
                os.fsync(self._file.fileno())
            self._file = None


def _encode(record: Record) -> bytes:
    # Half a Unicode character, which a server can send, becomes "?".
    return json.dumps(record, ensure_ascii=False).encode(errors="replace") + b"\n"


def _shown(value: Any) -> str:
    return "unset" if value is None else quoted(value)


@contextlib.contextmanager
def open_store(path: Path, task: str, kind: str, waits: bool = False) -> Iterator[Store]:
    """The store, for this run alone. The system frees the lock if the process is killed."""
    import filelock

    if path.is_dir():
        raise InputError(
            f"{path} is a folder. Give a file for the answers, such as {path / 'answers.jsonl'}."
        )
    target = path.resolve()
    lock = filelock.FileLock(target.with_name(f".{target.name}.lock"), timeout=0)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        if not waits:
            raise InputError(f"{path}: another run is writing here. Wait, or choose another file.") from None
        log.info("Waiting for another run that uses the same judge.")
        lock.acquire(timeout=-1)
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror}).") from None
    try:
        with contextlib.closing(Store(path, task, kind)) as store:
            yield store
    finally:
        lock.release()
