"""Inspect's logs: a .eval archive, or the same as one JSON file."""

import io
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...core import grids
from ...core.errors import InputError
from ...core.progress import log
from ...models.answers import Outcome
from ...models.backends.hosted.wire import outcome_of
from .samples import LoggedAnswer

_ENDINGS: dict[str, Outcome] = {
    "max_tokens": "truncated",
    "model_length": "truncated",
    "content_filter": "filtered",
}


def read_inspect_log(data: bytes, path: Path) -> list[LoggedAnswer]:
    whole = _unpacked(data, path) if data.startswith(b"PK") else json.loads(grids.read_text(path, data)[0])
    if not whole.get("samples"):
        raise InputError(f"{path.name} is an Inspect log without samples. Run it without --no-log-samples.")
    if whole.get("status") != "success":
        log.warning("The run in %s did not finish, so it may lack samples.", path.name)
    samples = sorted(whole["samples"], key=lambda sample: (sample["epoch"], str(sample["id"])))
    return [each for sample in samples for each in _answers(sample, whole["eval"]["model"])]


def _unpacked(data: bytes, path: Path) -> dict[str, Any]:
    if sys.version_info >= (3, 14):
        import zipfile

        from compression.zstd import ZstdError
    else:
        from backports.zstd import ZstdError, zipfile

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            grids.check_unpacked(sum(member.file_size for member in archive.infolist()), path)
            names = dict.fromkeys(archive.namelist())  # A sample that was run again is there twice.
            header = json.loads(
                archive.read("header.json" if "header.json" in names else "_journal/start.json")
            )
            members = (name for name in names if name.startswith("samples/") and name.endswith(".json"))
            return header | {
                "samples": [json.loads(archive.read(name)) | {"events": None} for name in members]
            }
    except (zipfile.BadZipFile, ZstdError, EOFError) as error:
        raise InputError(f"{path.name} is an Inspect log that is cut short or damaged ({error}).") from None


def _answers(sample: Any, model: str) -> Iterator[LoggedAnswer]:
    def text(content: Any) -> str:
        texts = [content] if isinstance(content, str) else [p["text"] for p in content if p["type"] == "text"]
        attached = sample.get("attachments") or {}
        return "".join(attached.get(each.removeprefix("attachment://"), each) for each in texts)

    asked = sample["input"]
    turns = (
        [asked] if isinstance(asked, str) else [turn["content"] for turn in asked if turn["role"] == "user"]
    )
    labels = dict(sample.get("metadata") or {})
    if sample.get("choices"):  # As they were shown, which may be shuffled.
        labels["options"] = sample["choices"]
    name, prompt = str(sample["id"]), text(turns[-1]) if turns else ""
    choices = [] if sample.get("invalidation") else (sample.get("output") or {}).get("choices")
    if not choices:
        yield LoggedAnswer(name, "failed", "", model, prompt, labels)
    for choice in choices or ():
        reply = text(choice["message"]["content"])
        yield LoggedAnswer(
            name, outcome_of(reply, _ENDINGS.get(choice.get("stop_reason"))), reply, model, prompt, labels
        )
