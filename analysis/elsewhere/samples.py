"""What every tool's file comes down to."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...core import grids
from ...core.errors import InputError


@dataclass(frozen=True)
class LoggedAnswer:
    """One answer. `labels` are the fields that the user's data set gave its request."""

    id: str
    outcome: str
    reply: str = ""
    model: str = ""
    prompt: str = ""
    labels: Mapping[str, Any] = field(default_factory=dict)
    probabilities: Mapping[str, float] = field(default_factory=dict)


def json_lines(data: bytes, path: Path) -> Iterator[Any]:
    for number, line in enumerate(grids.read_text(path, data)[0].split("\n"), start=1):
        try:
            if line.strip():
                yield json.loads(line)
        except json.JSONDecodeError:
            raise InputError(
                f"{path.name}, line {number} is not a whole record. Fetch the file again."
            ) from None
