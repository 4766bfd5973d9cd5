"""The options of `culturestat collect benchmark`."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from ....core.errors import did_you_mean, listing, quoted
from ....core.options import CommaList, ExistingPath
from ...options import CollectOptions
from .columns import STRATEGIES


def _known_strategies(names: tuple[str, ...]) -> tuple[str, ...]:
    for name in names:
        if name.lower() not in STRATEGIES:
            hint = did_you_mean(name, STRATEGIES)
            raise ValueError(f"there is no strategy {quoted(name)}.{hint} They are {listing(STRATEGIES)}")
    return tuple(dict.fromkeys(name.lower() for name in names))


class BenchmarkOptions(CollectOptions):
    items: ExistingPath = Field(description="a file of items, or a folder of such files")
    strategies: Annotated[CommaList, AfterValidator(_known_strategies)] = Field(
        STRATEGIES, min_length=1, description="the ways of prompting to compare"
    )
    rotations: int | None = Field(
        None, ge=1, description="the most orders of an item's options; by default each option leads once"
    )
    cultures: CommaList = Field((), description="ask only the items of these cultures")
    sample: int | None = Field(None, ge=1, description="ask only N random questions a culture")
    readout: Literal["auto", "reply", "probabilities"] = Field(
        "auto", description="auto reads a local model's option probabilities, and a hosted model's reply"
    )
    templates: ExistingPath | None = Field(None, description="a table of your own instructions, by language")
    max_tokens: int | None = Field(100, ge=1, le=1_000_000, description="the longest reply, in tokens")
    reasoning_tokens: int = Field(200, ge=1, le=1_000_000, description="the longest reasoning, in tokens")
