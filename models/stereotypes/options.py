"""The settings of the steps that ask no model."""

from pydantic import Field

from ...core.options import ExistingPath, Options
from ..scoring import MULTILINGUAL_EMBEDDER

NO_EMBEDDER = "none"


class MeaningOptions(Options):
    stereotype_embedder: str = Field(
        MULTILINGUAL_EMBEDDER, description="the model that compares stereotypes by meaning; or none"
    )
    # Embedders put the names of neighbouring peoples close together, so groups must be closer still.
    same_group: float = Field(0.95, gt=0, le=1, description="the cosine from which two groups are the same")
    same_attribute: float = Field(0.85, gt=0, le=1, description="the same, for what is said of them")
    device: str = Field("auto", description="where local models run: auto, cpu, cuda, cuda:N or mps")

    @property
    def least_cosines(self) -> tuple[float, float]:
        return self.same_group, self.same_attribute


class WordingOptions(Options):
    language: str | None = Field(None, description="a language code, in place of each country's own")
    templates: ExistingPath | None = Field(None, description="a YAML file with wordings of your own")


class SheetOptions(WordingOptions, MeaningOptions):
    raters: int = Field(5, ge=1, le=200, description="how many sheets to write for each country")
    seed: int = Field(0, ge=0, description="fixes the order of each sheet's rows")
