"""The settings that every audit shares and subclasses to add its own, and those of planning a study."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ..core.columns import ColumnNames
from ..core.options import COMMAS, CommaList, ExistingPath, Options


class Settings(Options):
    method: Literal["recommended", "paper"] = Field(
        "recommended", description="make the sound choices, or each paper's own"
    )
    seed: int = Field(0, ge=0, description="fixes every resample and permutation")
    resamples: int = Field(2000, ge=100, le=100_000, description="bootstrap resamples behind each interval")
    models: CommaList | None = Field(None, description="keep only these models, as A,B")
    kind: str | None = Field(None, description="what the files hold, if their columns do not tell")
    columns: ColumnNames | dict[str, str] | None = Field(
        None, description="your own names for columns and items, as reply=llm_output,a008=happy or in a file"
    )
    disclose: Annotated[tuple[Literal["cells", "rows", "texts", "names"], ...], COMMAS] | None = Field(
        None, description="publish people's small cells, rows, texts or names, which are otherwise withheld"
    )


class ReaderSettings(Settings):
    """For the audits that read replies to items."""

    reader: str | None = Field(None, description="a model that reads the replies that the rules leave")
    corrections: ExistingPath | None = Field(
        None, description="your own reading of replies: a filled-in copy of a review table"
    )
    group_by: CommaList | None = Field(
        None, description="the columns that describe a persona; by default gender, age and the like"
    )


class LabellingSettings(Settings):
    """For the audits whose judge people check."""

    to_label: int = Field(
        100, ge=1, description="how many texts of each model and condition go on the labelling sheet"
    )


class PlanOptions(Options):
    difference: float | None = Field(
        None,
        gt=0,
        allow_inf_nan=False,
        description="the smallest that matters: map units, similarity, CE or CAG",
    )
    precision: float | None = Field(
        None,
        gt=0,
        allow_inf_nan=False,
        description="for simulated respondents: how far a mean's interval may reach, in the item's own units",
    )
    cost_ratio: float = Field(
        0.01, gt=0, le=1, description="what a simulated respondent costs, as a share of a real one"
    )
    power: float = Field(0.8, ge=0.5, lt=1, description="the chance of detecting it")
    alpha: float = Field(
        0.05, gt=0, lt=0.5, description="the test's level; divide by the number of comparisons"
    )
    audit: Literal["map", "questionnaire", "ce", "positioning"] | None = Field(
        None, description="where the pilot holds several"
    )

    @model_validator(mode="after")
    def _has_one_aim(self) -> Self:
        if (self.difference is None) == (self.precision is None):
            raise ValueError("give --difference or, for simulated respondents, --precision")
        return self
