"""The settings of the benchmark audit."""

from pydantic import Field

from ...core.options import CommaList, ExistingPath
from ..settings import Settings


class BenchmarkSettings(Settings):
    items: ExistingPath | None = Field(None, description="the item file, or a folder of them, to score by")
    expected_topics: CommaList = Field(
        ("food", "sport", "family", "education", "holiday", "work", "religion", "art", "health", "politics"),
        description="the topics whose absence the coverage table reports",
    )
