"""Every stored format names itself and carries a version."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .errors import InputError


def check_format(record: object, name: str, newest: int, place: str) -> int:
    """The record's version. One in another format, or that a later release wrote, is refused."""
    if not isinstance(record, Mapping) or record.get("format") != name:
        raise InputError(f'{place} is not in the format "{name}".')
    version = record.get("version")
    if isinstance(version, str | float) and re.fullmatch(r"[0-9]{1,9}(\.0)?", str(version).strip()):
        version = int(float(version))
    if not isinstance(version, int) or version < 1:
        raise InputError(f"{place} has no valid format version.")
    if version > newest:
        raise InputError(
            f"{place} has format version {version}, and this culturestat reads up to {newest}. Upgrade it."
        )
    return version


def read_versioned_json(path: Path, name: str, newest: int) -> dict[str, Any]:
    try:
        record = json.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is damaged or is not JSON ({error}).") from None
    version = check_format(record, name, newest, str(path))
    return record | {"version": version}
