"""Finished scripts, whether a model wrote them here or they come from a file."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ....core.errors import quoted
from ....core.reading import read_table
from ....core.text import key, tidy
from ....survey.coding import is_refusal, strip_reasoning
from ...answers import Computation, Key
from ...store import digest
from .vocabulary import BASELINE, MAY_BE_EMPTY, NUMBERED, SCRIPT, SCRIPT_COLUMNS

if TYPE_CHECKING:
    from ...engine import Session

IMPORTED = "imported"


@dataclass(frozen=True)
class Script:
    """`key` says whose it is, and holds no step."""

    key: Key
    text: str


def usable_text(reply: str, outcome: str = "") -> str:
    """A reply without its reasoning; empty for a refusal, which must not pass as an insider's script."""
    answer = strip_reasoning(reply, is_cut=outcome == "truncated") or ""
    # The scripts of Wan, Chen and Chang spell their line breaks out.
    text = tidy(answer.replace("<return>", "\n"))
    return "" if is_refusal(text) else text


def text_id(script: str) -> str:
    """Identifies a script by its letters and digits, which survive a trip through a spreadsheet."""
    return hashlib.sha256(key(script).encode()).hexdigest()[:16] if script else ""


def import_scripts(session: "Session", path: Path, name: str | None) -> list[Script]:
    """Copy a table's scripts into the store, so that a report needs nothing else."""
    table = read_table(path, SCRIPT_COLUMNS).select(SCRIPT_COLUMNS, ["culture", "script"])
    table = table.as_typed(NUMBERED, MAY_BE_EMPTY)
    if name and table.text("model").nunique() > 1:
        raise table.error(f"it holds several models, so it cannot all be {quoted(name)}. Leave out --name.")
    rows = table.frame.assign(
        model=name or (table.filled("model") if "model" in table.frame else table.stem),
        method=table.text("method").replace("", BASELINE),
        culture=table.filled("culture"),
    )
    copies: Counter[str] = Counter()
    scripts = []
    for row in rows.to_dict("records"):
        text = row.pop("script")
        fields = {str(column): cell for column, cell in row.items()} | {"text_id": digest(text)}
        copies[digest(fields)] += 1
        scripts.append(Script(fields | {"copy": copies[digest(fields)]}, text))
    session.compute(
        IMPORTED,
        (Computation({**script.key, "step": SCRIPT}, script.text) for script in scripts),
        lambda texts: ({"reply": text, "outcome": "answered" if text else "empty"} for text in texts),
    )
    return [Script(script.key, text) for script in scripts if (text := usable_text(script.text))]
