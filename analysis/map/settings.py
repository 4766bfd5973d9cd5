"""The settings of the map audit."""

from pydantic import Field

from ...core.options import ExistingPath
from ..settings import Settings


class MapSettings(Settings):
    reference: ExistingPath | None = Field(None, description="another map: a reference.json from `survey`")
    corrections: ExistingPath | None = Field(
        None, description="your own codes for replies: a filled-in copy of tables/map_review.csv"
    )
