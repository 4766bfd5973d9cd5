"""What a study found: every claim that was tested, and the few findings that lead."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, TypeVar

import pandas as pd

from ..core.errors import counted
from .audits import Audit, all_audits
from .claims import Claims, Finding
from .names import with_readers_names

if TYPE_CHECKING:
    from .results import AuditSummary, Results

FINDINGS = "findings"
"""The table of them. It is made afresh from the other tables, and so always agrees with the pages."""
MAIN_FINDINGS = 3
MOST_OPEN_WARNINGS = 4
_COLUMNS = {
    **dict.fromkeys(("audit", "claim", "model", "verdict", "strength"), "str"),
    **dict.fromkeys(("estimate", "conf_low", "conf_high", "p_adjusted"), "float64"),
    **dict.fromkeys(("text", "caution"), "str"),
}


@dataclass(frozen=True, eq=False)
class AuditFindings:
    audit: Audit
    summary: AuditSummary
    claims: Claims

    @property
    def findings(self) -> list[Finding]:
        return self.claims.findings

    @property
    def warnings(self) -> list[str]:
        return self.summary.warnings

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


Part = TypeVar("Part", bound=AuditFindings)


def audit_findings(results: Results) -> list[AuditFindings]:
    results = with_readers_names(results)
    audits = [audit for name, audit in all_audits().items() if name in results.audits]
    return [AuditFindings(audit, results.audits[audit.name], audit.claims(results)) for audit in audits]


def findings_table(parts: Sequence[AuditFindings]) -> pd.DataFrame:
    """A row for every claim that was tested, whatever came of it. The conditions follow the fixed columns."""
    tested = [
        claim.tidy().assign(audit=part.audit.name, claim=claim.name)
        for part in parts
        for claim in part.claims.tests
        if len(claim.rows)
    ]
    types = _COLUMNS | {name: "str" for rows in tested for name in rows if name not in _COLUMNS}
    whole = [rows.reindex(columns=list(types)).astype(types) for rows in tested or [pd.DataFrame()]]
    texts = {name: "" for name, kind in types.items() if kind == "str"}
    return pd.concat(whole, ignore_index=True).fillna(texts)


def main_findings(parts: Sequence[Part]) -> list[tuple[Part, Finding]]:
    """Real studies before demonstrations, and main questions first, whatever came of them.

    Were the clearest results picked instead, a study would be known by its luckiest tests.
    """

    def place(pair: tuple[Part, Finding]) -> tuple[bool, int, bool, bool]:
        part, finding = pair
        return (
            part.is_demonstration,
            finding.rank,
            bool(part.audit.follows),
            finding.strength == "cannot tell",
        )

    return sorted([(part, finding) for part in parts for finding in part.findings], key=place)[:MAIN_FINDINGS]


def is_tour(parts: Sequence[AuditFindings]) -> bool:
    return len({part.recorded for part in parts} - {None}) > 1


def what_was_studied(parts: Sequence[AuditFindings]) -> str:
    """A sentence on the audits that the main findings come from."""
    if is_tour(parts):
        return (
            "This example is a tour of separate recorded studies, each with models and people of its own."
            " Their findings do not add up to one result."
        )
    leading = [part for part, _ in main_findings(parts)]
    subjects = dict.fromkeys(part.claims.studied for part in parts if part in leading and part.claims.studied)
    return f"We studied {', and '.join(subjects)}." if subjects else ""


def introduction(parts: Sequence[AuditFindings]) -> list[str]:
    return list(filter(None, [what_was_studied(parts), *dict.fromkeys(part.recorded for part in parts)]))


def notebook_html(results: Results) -> str:
    """How results show themselves: the main findings and the warnings, with the tables folded away."""
    parts = audit_findings(results)
    warnings = "".join(f"<p><b>Warning:</b> {escape(text)}</p>" for text in results.warnings)
    if len(results.warnings) > MOST_OPEN_WARNINGS:
        warnings = _folded(f"<b>{counted(len(results.warnings), 'warning')} about these data</b>", warnings)
    tables = "".join(
        _folded(f"<code>{escape(name)}</code> ({counted(len(table), 'row')})", table._repr_html_() or "")
        for name, table in ({FINDINGS: findings_table(parts)} | results.tables).items()
    )
    pieces = [
        *(f"<p>{escape(sentence)}</p>" for sentence in introduction(parts)),
        f"<ol>{''.join(_finding_html(finding) for _, finding in main_findings(parts))}</ol>",
        warnings,
        "<p><code>show(results)</code> displays the other findings, with their figures and tables.</p>",
        _folded("Tables: <code>results[name]</code>", f'<div style="margin-left: 1.5em">{tables}</div>'),
    ]
    return without_mathematics("".join(pieces))


def without_mathematics(html: str) -> str:
    """These classes keep a notebook's MathJax from reading a dollar sign in a model's name."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'


def _finding_html(finding: Finding) -> str:
    lines = [f"<b>{escape(finding.claim)}</b> ({finding.strength})", escape(finding.evidence)]
    lines += [f"<i>Caution: {escape(finding.caution)}</i>"] if finding.caution else []
    lines += [f'<code>show(results, "{name}")</code>' for name in finding.see[:1]]
    return f"<li><p>{'<br>'.join(lines)}</p></li>"


def _folded(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>{body}</details>"
