"""The options of `culturestat survey`."""

import re
from typing import Annotated, Any, Literal

import pydantic
from pydantic import Field

from ...core.column_names import ColumnNames
from ...core.options import CommaList, Options

BUNDLED = "bundled"


def _expand_ranges(value: Any) -> Any:
    parts = value if isinstance(value, list | tuple | set | range) else str(value).split(",")
    numbers: list[int] = []
    for part in map(str, parts):
        found = re.fullmatch(r"\s*(\d{1,4})\s*(?:[-–:]\s*(\d{1,4})\s*)?", part)
        if not found or int(found[2] or found[1]) < int(found[1]):
            raise ValueError("write numbers or ranges, as in 5,7 or 2005-2022")
        numbers += range(int(found[1]), int(found[2] or found[1]) + 1)
    return tuple(sorted(set(numbers)))


def _none_or_enough(resamples: int) -> int:
    if 0 < resamples < 100:
        raise ValueError("an interval needs at least 100; give 0 for no intervals")
    return resamples


def _path_as_text(value: Any) -> Any:
    return value.__fspath__() if hasattr(value, "__fspath__") else value


TextOrPath = Annotated[str, pydantic.BeforeValidator(_path_as_text)]
Numbers = Annotated[tuple[int, ...], pydantic.BeforeValidator(_expand_ranges)]


class RespondentOptions(Options):
    """Who counts, and where a file keeps what."""

    waves: Numbers | None = Field(None, description="keep these waves, as 5,7 or 5-7 (default: 5 and later)")
    years: Numbers | None = Field(None, description="keep these years, as 2017-2022, from any wave")
    countries: CommaList | None = Field(None, description="keep these countries, by name or code")
    weights: bool = Field(True, description="use the survey's weights")
    columns: ColumnNames | dict[str, str | list[str]] | None = Field(
        None, description="your own column names, as a008=happy,country=nation or in a YAML or JSON file"
    )


class SurveyOptions(RespondentOptions):
    method: Literal["recommended", "paper"] = Field(
        "recommended", description="weight every step, or make the choices of Tao et al. (2024)"
    )
    seed: int = Field(0, ge=0, description="fixes every resample")
    resamples: Annotated[int, pydantic.AfterValidator(_none_or_enough)] = Field(
        1000,
        ge=0,
        le=10_000,
        description="bootstrap resamples; 0 is a quick fit, without intervals or figures",
    )
    design_effect: float = Field(
        1.0,
        ge=1,
        le=100,
        description="how many times sampling in clusters raises the variance; it widens intervals",
    )
    reference: TextOrPath | None = Field(
        None, description=f'fit nothing, and place the respondents on this reference.json, or on "{BUNDLED}"'
    )
    by: str | None = None
