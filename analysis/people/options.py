"""The options of `culturestat survey --questionnaire`."""

import math
from collections.abc import Mapping
from typing import Annotated, Any

import pydantic
from pydantic import Field

from ...core.options import CommaList
from ..survey.options import RespondentOptions, TextOrPath


def _one_or_several_groupings(value: Any) -> Any:
    """A list of plain names is one grouping, as their text with commas is. A list of lists is several."""
    if not isinstance(value, list | tuple) or all(
        isinstance(each, str) and "," not in each for each in value
    ):
        return [value]
    return value


def _by_column(value: Any, example: str) -> dict[str, Any]:
    if isinstance(value, Mapping):
        return {str(name).strip().casefold(): own for name, own in value.items()}
    pairs = [str(each).partition("=") for each in (value if isinstance(value, list | tuple) else [value])]
    if not all(name.strip() and own.strip() for name, _, own in pairs):
        raise ValueError(f"write them as {example}")
    return {name.strip().casefold(): own for name, _, own in pairs}


def _bands(value: Any) -> dict[str, list[float]]:
    example, bands = "age=18,30,50, with numbers that rise, or as age=none", {}
    for name, own in _by_column(value, example).items():
        try:
            parts = (
                [] if str(own).strip().lower() == "none" else own.split(",") if isinstance(own, str) else own
            )
            bands[name] = starts = [float(part) for part in parts]
        except (ValueError, TypeError):
            raise ValueError(f"write them as {example}") from None
        if starts != sorted(set(starts)) or not all(map(math.isfinite, starts)):
            raise ValueError(f"write them as {example}")
    return bands


def _labels(value: Any) -> dict[str, dict[str, str]]:
    example, labels = "sex=1:man,2:woman", {}
    for name, own in _by_column(value, example).items():
        pairs = (
            own.items() if isinstance(own, Mapping) else [p.partition(":")[::2] for p in str(own).split(",")]
        )
        labels[name] = {str(code).strip(): str(label).strip() for code, label in pairs}
        if not all(labels[name].values()):
            raise ValueError(f"write them as {example}")
    return labels


class PeopleOptions(RespondentOptions):
    questionnaire: TextOrPath | None = Field(
        None,
        description="count the answers to these items: a table, a built-in name such as iw10, or a labelled "
        ".sav or .dta file",
    )
    items: CommaList | None = Field(
        None,
        description='only these, as Q1,Q5-Q9,"Q2*"; without --questionnaire, from the labels of FILE',
    )
    by: Annotated[tuple[CommaList, ...], pydantic.BeforeValidator(_one_or_several_groupings)] = ()
    bands: Annotated[dict[str, list[float]], pydantic.BeforeValidator(_bands)] | None = Field(
        None, description="where each band of a --by column starts (default: age=18,30,50)"
    )
    labels: Annotated[dict[str, dict[str, str]], pydantic.BeforeValidator(_labels)] | None = Field(
        None, description="names for the codes of a --by column, as sex=1:man,2:woman"
    )
    small_below: int = Field(50, ge=0, description="flag cells whose effective n is below this")
