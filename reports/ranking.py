"""The few findings that the abstract, the front page and the terminal all lead with."""

from collections.abc import Sequence
from typing import get_args

from ..core.errors import listing
from .blocks import Finding, Strength
from .contents import Chapter

MAIN_FINDINGS = 3
ABSTRACT_WORDS = 250
_HEDGE = "This evidence is only suggestive."


def main_findings(parts: Sequence[Chapter]) -> list[tuple[Chapter, Finding]]:
    """Real studies before demonstrations, then strong evidence before weak, then main questions first.

    An aside leads only where there is nothing else, however clear it is.
    """

    def place(pair: tuple[Chapter, Finding]) -> tuple[bool, bool, int, int]:
        chapter, finding = pair
        strength = get_args(Strength).index(finding.strength)
        return chapter.is_demonstration, finding.rank > 2, strength, finding.rank

    pairs = [(chapter, finding) for chapter in parts for finding in chapter.content.findings]
    return sorted(pairs, key=place)[:MAIN_FINDINGS]


def what_was_studied(parts: Sequence[Chapter]) -> str:
    """A sentence on the audits that the main findings come from."""
    leading = {
        chapter.audit.name: chapter.content.studied
        for chapter, _ in sorted(main_findings(parts), key=lambda pair: parts.index(pair[0]))
    }
    subjects = list(filter(None, dict.fromkeys(leading.values())))
    return (
        f"We studied {listing(subjects) if len(subjects) < 2 else ', and '.join(subjects)}."
        if subjects
        else ""
    )


def qualifications(findings: Sequence[Finding]) -> list[tuple[str, str]]:
    """For prose, each finding's hedge and its caution. A caution is given only the first time."""
    cautions = [finding.caution for finding in findings]
    return [
        (
            _HEDGE if finding.strength == "suggestive" else "",
            "" if finding.caution in cautions[:at] else finding.caution,
        )
        for at, finding in enumerate(findings)
    ]


def abstract(parts: Sequence[Chapter]) -> list[str]:
    """Its sentences. If they are too long, the cautions go first, from the last, and then the numbers."""
    findings = [finding for _, finding in main_findings(parts)]
    is_hedged_once = len(findings) > 1 and all(finding.strength == "suggestive" for finding in findings)
    sentences = [(0, what_was_studied(parts))]
    for at, (finding, (hedge, caution)) in enumerate(zip(findings, qualifications(findings), strict=True), 1):
        sentences += [(0, finding.claim), (at, finding.evidence), (at + len(findings), caution)]
        sentences.append((0, "" if is_hedged_once else hedge))
    sentences.append((0, "All of this evidence is only suggestive." if is_hedged_once else ""))
    while sum(len(text.split()) for _, text in sentences) > ABSTRACT_WORDS:
        sentences.remove(max(reversed(sentences), key=lambda pair: pair[0]))
    return [text for _, text in sentences if text]
