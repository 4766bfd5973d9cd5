"""A user's own names for the columns of a survey."""

from collections.abc import Collection, Mapping, Sequence

from ...core.column_names import name_pairs
from ...core.errors import InputError, did_you_mean, listing, quoted
from ...core.text import key
from .releases import MAPPABLE, TREND

_OUR_NAMES = {key(name): name for name in MAPPABLE} | {key(TREND.headers[name]): name for name in MAPPABLE}


def read_mapping(
    given: str | Mapping[str, str | Sequence[str]] | None, others: Collection[str] = ()
) -> dict[str, str]:
    """The header for each name, from "a008=happy,…", a dictionary, or a YAML or JSON file of one.

    The names are ours and the `others`. An item's several columns are joined by a plus sign.
    """
    mapping: dict[str, str] = {}
    own, known = {name.casefold(): name for name in others}, [*others, *MAPPABLE]
    for name, header in name_pairs(given):
        if not (meant := own.get(name.casefold()) or _OUR_NAMES.get(key(name))):
            names = listing([*MAPPABLE, *(["the items"] if others else [])], 40)
            raise InputError(
                f"--columns: {quoted(name)} is not a name that can be mapped.{did_you_mean(name, known)} "
                f"Write NAME=YOUR_COLUMN, where the names are {names}."
            )
        if meant in mapping or header in mapping.values():
            raise InputError(f"--columns: {quoted(name)} or {quoted(header)} is given twice. Remove one.")
        mapping[meant] = header
    return mapping


def headers_in(given: str, headers: Collection[str]) -> list[str]:
    """The one header that a mapping gives, or the several."""
    return [given] if given in headers else [part.strip() for part in given.split("+")]
