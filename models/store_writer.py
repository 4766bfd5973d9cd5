"""Adding to an answer store, so that a crash, a full disk or a second run costs no stored answer."""

import contextlib
import json
import math
import os
import threading
import time
from collections.abc import Iterator, Mapping
from io import FileIO
from pathlib import Path
from typing import Any

from ..core.errors import InputError, quoted
from .store import FORMAT, VERSION, Contents, Record, is_limit, read_store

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
            for name, value in json.loads(json.dumps(settings)).items():
                stored = known.setdefault(name, value)
                if stored != value and not (is_limit(name) and (value or 0) > (stored or 0)):
                    raise InputError(
                        f"{self.path.name} holds answers of {answered_by} with {name} {_shown(stored)}, "
                        f"and this run has {_shown(value)}. Answers with different settings are never "
                        "mixed: use the same settings, or another output file."
                    )
                known[name] = value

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
def open_store(path: Path, task: str, kind: str) -> Iterator[Store]:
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
        raise InputError(f"{path}: another run is writing here. Wait, or choose another file.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror}).") from None
    try:
        with contextlib.closing(Store(path, task, kind)) as store:
            yield store
    finally:
        lock.release()
