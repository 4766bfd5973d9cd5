"""Each audit's share of a report: its findings, and the exhibits that show them."""

import importlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..analysis.about import About, about
from ..analysis.audit_data import AuditData
from ..analysis.audits import Audit, all_audits
from ..analysis.combining import models_in
from ..analysis.findings import AuditFindings
from ..analysis.names import with_readers_names
from ..analysis.results import SUMMARY_TABLES, Results
from .exhibits import Block, Design, Exhibit, Figure, Numbers, Pages, Table, Text


@dataclass(frozen=True, eq=False)
class Chapter(AuditFindings):
    """`blocks` holds None for a part without data. `folder` has the audit's own pages, if it has any."""

    blocks: dict[str, Block | None]
    pages: list[str]
    numbers: dict[str, str]
    folder: Path
    design: Design
    about: About
    models: list[str]

    @property
    def design_table(self) -> str:
        return f"tbl-{self.audit.name}-design".replace("_", "-")

    @property
    def in_paper(self) -> list[Exhibit]:
        return [
            each for each in self.blocks.values() if isinstance(each, Exhibit) and each.place != "supplement"
        ]

    @property
    def headline(self) -> Table | None:
        return next(
            (each for each in self.in_paper if isinstance(each, Table) and each.place == "front"), None
        )

    @property
    def lead_figure(self) -> Figure | None:
        return next(
            (each for each in self.in_paper if isinstance(each, Figure) and each.place == "front"), None
        )


def chapters(results: Results) -> list[Chapter]:
    results = with_readers_names(results)
    parts = [_chapter(audit, results) for name, audit in all_audits().items() if name in results.audits]
    return sorted(parts, key=lambda part: part.is_demonstration)


def _chapter(audit: Audit, results: Results) -> Chapter:
    module = importlib.import_module(f".{audit.name}.exhibits", __package__)
    claims = audit.claims(results)
    parts = list(module.exhibits(results, claims))
    summary = results.audits[audit.name]
    blocks = {part.name: part for part in parts if isinstance(part, Block)}
    passages: dict[str, Any] = {}
    for claim in claims.tests:
        name = claim.passage or f"{audit.name}-{claim.name.replace('_', '-')}"
        earlier = passages.get(name, blocks.pop(name, Text(name, [])))
        passages[name] = replace(earlier, sentences=[*earlier.sentences, *claim.paragraphs()])
    notes = Text(f"{audit.name}-notes", [note.text for note in summary.notes], "list")
    return Chapter(
        audit,
        summary,
        claims,
        by_name([*passages.values(), *blocks.values(), notes]),
        [page for part in parts if isinstance(part, Pages) for page in part.names] or [f"{audit.name}.qmd"],
        {name: value for part in parts if isinstance(part, Numbers) for name, value in part.values.items()},
        Path(str(module.__file__)).parent / "pages",
        next((part for part in parts if isinstance(part, Design)), Design("")),
        about(results.publication, summary.facts),
        _models(audit, results),
    )


def _models(audit: Audit, results: Results) -> list[str]:
    """From the audit's analysis data or, where it has none, from the tables that bear its name."""
    names = results.audits[audit.name].facts.get(SUMMARY_TABLES) or audit.data_tables
    names = names or [name for name in results.tables if name.startswith(f"{audit.name}_")]
    return models_in(AuditData({name: results.tables[name] for name in names if name in results.tables}))


def by_name(blocks: Iterable[Block]) -> dict[str, Block | None]:
    return {block.name: block or None for block in blocks}


def all_blocks(parts: Iterable[Chapter]) -> dict[str, Block | None]:
    return {name: block for chapter in parts for name, block in chapter.blocks.items()}
