"""A user's own names for the columns of a survey."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from ...core.errors import InputError, did_you_mean, listing, quoted
from ...core.text import key
from ...core.yaml_files import read_yaml
from .releases import MAPPABLE, TREND

_OUR_NAMES = {key(name): name for name in MAPPABLE} | {key(TREND.headers[name]): name for name in MAPPABLE}


def read_mapping(
    given: str | Mapping[str, str | Sequence[str]] | None, others: Collection[str] = ()
) -> dict[str, str]:
    """The header for each name, from "a008=happy,…", a dictionary, or a YAML or JSON file of one.

    The names are ours and the `others`. An item's several columns are joined by a plus sign.
    """
    if given is None:
        return {}
    if not isinstance(given, str):
        pairs = _pairs(given)
    elif "=" in given and not given.lower().endswith((".yml", ".yaml", ".json")):
        pairs = [part.partition("=")[::2] for part in given.split(",") if part.strip()]
    else:
        pairs = _pairs_in_file(Path(given).expanduser())

    mapping: dict[str, str] = {}
    own, known = {name.casefold(): name for name in others}, [*others, *MAPPABLE]
    for name, header in pairs:
        if not (meant := own.get(name.strip().casefold()) or _OUR_NAMES.get(key(name))):
            names = listing([*MAPPABLE, *(["the items"] if others else [])], 40)
            raise InputError(
                f"--columns: {quoted(name)} is not a name that can be mapped.{did_you_mean(name, known)} "
                f"Write NAME=YOUR_COLUMN, where the names are {names}."
            )
        if not header.strip():
            raise InputError(f"--columns: {quoted(name)} has no column. Write {name.strip()}=YOUR_COLUMN.")
        if meant in mapping or header.strip() in mapping.values():
            raise InputError(f"--columns: {quoted(name)} or {quoted(header)} is given twice. Remove one.")
        mapping[meant] = header.strip()
    return mapping


def headers_in(given: str, headers: Collection[str]) -> list[str]:
    """The one header that a mapping gives, or the several."""
    return [given] if given in headers else [part.strip() for part in given.split("+")]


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
