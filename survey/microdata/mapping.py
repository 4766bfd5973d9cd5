"""A user's own names for the columns of a survey."""

from pathlib import Path

from ...core.errors import InputError, did_you_mean, listing, quoted
from ...core.text import key
from ...core.yaml_files import read_yaml
from .releases import MAPPABLE, TREND

_OUR_NAMES = {key(name): name for name in MAPPABLE} | {key(TREND.headers[name]): name for name in MAPPABLE}


def read_mapping(given: str | dict[str, str] | None) -> dict[str, str]:
    """The header for each of our names, from "a008=happy,…", a dictionary, or a YAML or JSON file of one."""
    if given is None:
        return {}
    if isinstance(given, dict):
        pairs = list(given.items())
    elif "=" in given and not given.lower().endswith((".yml", ".yaml", ".json")):
        pairs = [part.partition("=")[::2] for part in given.split(",") if part.strip()]
    else:
        pairs = _pairs_in_file(Path(given).expanduser())

    mapping: dict[str, str] = {}
    for name, header in pairs:
        if key(name) not in _OUR_NAMES:
            raise InputError(
                f"--columns: {quoted(name)} is not a name that can be mapped.{did_you_mean(name, MAPPABLE)} "
                f"Write NAME=YOUR_COLUMN, where the names are {listing(MAPPABLE, 30)}."
            )
        if not header.strip():
            raise InputError(f"--columns: {quoted(name)} has no column. Write {name.strip()}=YOUR_COLUMN.")
        if _OUR_NAMES[key(name)] in mapping or header.strip() in mapping.values():
            raise InputError(f"--columns: {quoted(name)} or {quoted(header)} is given twice. Remove one.")
        mapping[_OUR_NAMES[key(name)]] = header.strip()
    return mapping


def _pairs_in_file(path: Path) -> list[tuple[str, str]]:
    fix = "Give NAME=YOUR_COLUMN,… or a YAML or JSON file with lines such as a008: happy."
    if not path.is_file():
        raise InputError(f"--columns: {path} cannot be read, as there is no such file. {fix}")
    content = read_yaml(path)
    if not isinstance(content, dict) or any(isinstance(header, dict | list) for header in content.values()):
        raise InputError(f"--columns: {path} is not a mapping. {fix}")
    return [(str(name), "" if header is None else str(header)) for name, header in content.items()]
