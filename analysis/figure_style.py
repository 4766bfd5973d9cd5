"""What a study may choose about its figures, as a journal asks."""

import re
from typing import Annotated, Any

import pydantic
from pydantic import Field

from ..core.errors import quoted
from ..core.options import CommaList, Options, check_options
from .results import Results

_PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4, "pt": 72}
_NARROWEST, _WIDEST = 3, 20


def _inches(given: Any) -> float:
    found = re.fullmatch(rf"(\d+(?:[.,]\d+)?) *({'|'.join(_PER_INCH)})?", str(given).strip().lower())
    inches = float(found[1].replace(",", ".")) / _PER_INCH[found[2] or "in"] if found else 0
    if not _NARROWEST <= inches <= _WIDEST:
        raise ValueError(
            f'{quoted(given)} is not a width from {_NARROWEST} to {_WIDEST} inches, such as "170 mm" or'
            ' "6.5 in"'
        )
    return inches


def _as_hex(colours: tuple[str, ...]) -> tuple[str, ...]:
    from matplotlib.colors import is_color_like, to_hex

    for colour in colours:
        if colour.lower() == "none" or not is_color_like(colour):
            raise ValueError(
                f'{quoted(colour)} is not a colour. Give a name such as navy, or a code in quotes: "#1b9e77"'
            )
    codes = tuple(to_hex(colour) for colour in colours)
    if len(set(codes)) < len(codes):
        raise ValueError("one is given twice, so two groups would look alike")
    return codes


class FigureStyle(Options):
    font: str | None = Field(None, description="the name of an installed font")
    width: Annotated[float | str, pydantic.AfterValidator(_inches)] | None = Field(
        None, description='inches, or with a unit: "170 mm", "17 cm", "480 pt"'
    )
    colours: Annotated[CommaList, pydantic.AfterValidator(_as_hex)] = Field(
        (), description="up to eight, in place of blue, orange, green, pink and the rest", max_length=8
    )


def style_of(results: Results, **given: Any) -> FigureStyle:
    """The study's style, with any choice that is given here in place of its own."""
    chosen = {name: value for name, value in given.items() if value is not None}
    return check_options(FigureStyle, results.publication.get("figures", {}) | chosen)
