"""The ranked findings on tuning toward populations: the verdict of each test of each experiment."""

from collections.abc import Mapping, Sequence

from ...analysis.results import Results
from ..blocks import Finding
from . import sentences
from .labels import described, rows_of

_TABLES = ("tuning_verdicts", "tuning_ladder", "tuning_specific", "tuning_gains")
_CAUTION = "Matching a population’s answer shares is not understanding its people."


def findings(results: Results, side_effects: Mapping[str, Sequence[str]]) -> list[Finding]:
    """`side_effects` are further sentences on each experiment, which follow its first finding."""
    found = []
    for model in described(results):
        own = [rows[rows["model"] == model] for rows in (rows_of(results, name) for name in _TABLES)]
        said = zip(own[0]["verdict"], sentences.verdict_parts(model, *own), strict=True)
        for at, (verdict, (claim, *evidence)) in enumerate(said):
            found.append(
                Finding(
                    claim,
                    " ".join(evidence[:2]),
                    "cannot tell" if verdict == "unclear" else "supported",
                    _CAUTION,
                    rank=2 if at else 1,
                    see=["fig-tuning-ladder"],
                    details=[*evidence[2:], *(() if at else side_effects[model])],
                )
            )
    return found
