"""The control culture, and whose labels to read."""

from pydantic import Field

from ...core.options import Repeated
from ..settings import Settings


class PositioningSettings(Settings):
    control: str | None = Field(
        None,
        min_length=1,
        description="the culture that the others are compared with (default: United States)",
    )
    judge: str | None = Field(
        None, min_length=1, description="whose verdicts to analyse: one of several judges, or a column"
    )
    rater: Repeated | None = Field(None, description="a column of one person's labels; repeatable")
