"""The setting `columns`, which pairs our names with a user's own."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import pydantic

from .errors import InputError, quoted
from .yaml_files import read_yaml


def _is_pairs(text: str) -> bool:
    return "=" in text and not text.lower().endswith((".yml", ".yaml", ".json"))


def _as_text(value: Any, info: pydantic.ValidationInfo) -> Any:
    """A file's path as text; in a study file, relative to that file."""
    if hasattr(value, "__fspath__") or (isinstance(value, str) and not _is_pairs(value)):
        return str((info.context or {}).get("folder", Path()) / Path(value).expanduser())
    return value


ColumnNames = Annotated[str, pydantic.BeforeValidator(_as_text)]
""""a008=happy,country=nation", or a YAML or JSON file of such pairs."""


def name_pairs(given: str | Mapping[str, str | Sequence[str]] | None) -> list[tuple[str, str]]:
    """Our name and the user's, for each pair. Several of the user's are joined by a plus sign."""
    if not isinstance(given, str):
        pairs = _pairs(given or {})
    elif _is_pairs(given):
        pairs = [part.partition("=")[::2] for part in given.split(",") if part.strip()]
    else:
        pairs = _pairs_in_file(Path(given).expanduser())
    for name, header in pairs:
        if not header.strip():
            raise InputError(f"--columns: {quoted(name)} has no column. Write {name.strip()}=YOUR_COLUMN.")
    return [(name.strip(), header.strip()) for name, header in pairs]


def _pairs(mapping: Mapping[str, object]) -> list[tuple[str, str]]:
    lists = {name: given if isinstance(given, list | tuple) else [given] for name, given in mapping.items()}
    return [(str(name), "+".join(str(h) for h in given if h is not None)) for name, given in lists.items()]


def _pairs_in_file(path: Path) -> list[tuple[str, str]]:
    fix = "Give NAME=YOUR_COLUMN,… or a YAML or JSON file with lines such as a008: happy."
    if not path.is_file():
        raise InputError(f"--columns: {path} cannot be read, as there is no such file. {fix}")
    content = read_yaml(path)
    if not isinstance(content, dict) or any(isinstance(header, dict) for header in content.values()):
        raise InputError(f"--columns: {path} is not a mapping. {fix}")
    return _pairs(content)
