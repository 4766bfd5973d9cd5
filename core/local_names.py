"""Names in further languages, which are data: one file a language in `core/names`."""

import functools
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from .text import fold

_FOLDER = Path(__file__).parent / "names"
_Code = TypeVar("_Code")


def named_languages() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.yml"))


@functools.cache
def names_in(language: str) -> Mapping[str, Any]:
    """The sections of a language's file, which `names/en.yml` describes; none if it has no file."""
    from .yaml_files import read_yaml

    return (language in named_languages() and read_yaml(_FOLDER / f"{language}.yml")) or {}


def local_key(name: str) -> str:
    """As `key`, but with the vowel signs of Indian scripts, without which "Mali" is also "garland"."""
    # Turkish capitals do not tell its two i's apart once they are folded.
    return "".join(c for c in fold(name).replace("ı", "i") if unicodedata.category(c)[0] in "LMN")


def unambiguous(names: Iterable[tuple[str, _Code]]) -> dict[str, _Code]:
    """Codes by `local_key`, without any name that two codes share."""
    codes = defaultdict(set)
    for name, code in names:
        codes[local_key(name)].add(code)
    return {name: found.pop() for name, found in codes.items() if len(found) == 1}
