"""Each audit's share of a report."""

import importlib
from dataclasses import dataclass
from pathlib import Path

from ..analysis.audits import Audit, all_audits
from ..analysis.results import AuditSummary, Results
from .blocks import Block, Content, text_if_any
from .country_names import with_one_name_for_each_country


@dataclass(frozen=True, eq=False)
class Chapter:
    audit: Audit
    summary: AuditSummary
    content: Content

    @property
    def pages_folder(self) -> Path:
        return Path(__file__).parent / self.audit.name / "pages"

    @property
    def warnings(self) -> list[str]:
        return [note.text for note in self.summary.notes if note.level == "warning"]

    @property
    def recorded(self) -> str | None:
        """What the numbers are, if they come from the bundled example."""
        return self.summary.facts.get("recorded")

    @property
    def is_demonstration(self) -> bool:
        """Whether it only shows a method at work, on a model too small to learn anything from."""
        return bool(self.summary.facts.get("demonstration"))

    @property
    def title(self) -> str:
        return f"{self.audit.title} (a demonstration)" if self.is_demonstration else self.audit.title


def chapters(results: Results) -> list[Chapter]:
    results = with_one_name_for_each_country(results)
    return [
        Chapter(
            audit,
            results.audits[name],
            importlib.import_module(f".{name}.content", __package__).content(results),
        )
        for name, audit in all_audits().items()
        if name in results.audits
    ]


def all_blocks(parts: list[Chapter]) -> dict[str, Block | None]:
    """The audits' own blocks, and the `AUDIT-notes` that each gets: everything that its run had to say."""
    blocks: dict[str, Block | None] = {}
    for chapter in parts:
        blocks |= chapter.content.blocks
        blocks[f"{chapter.audit.name}-notes"] = text_if_any([n.text for n in chapter.summary.notes], "list")
    return blocks
