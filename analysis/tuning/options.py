"""The options of `culturestat tune`."""

from pydantic import Field

from ...core.options import Repeated
from ...models.tuning.options import TrainingOptions
from ..ce.audit import ScoringOptions


class TuneOptions(TrainingOptions, ScoringOptions):
    human: Repeated | None = Field(None, description="a column or source of answers to learn; repeatable")
