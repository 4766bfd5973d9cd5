"""The files that the audit reads."""

from ..audits import Kind
from .columns import RECOGNISED

LABELS = Kind(
    "positioning",
    RECOGNISED,
    layouts=[
        ("model", "method", "culture", "outsider"),
        ("model", "method", "culture", "label"),
        ("model", "method", "culture"),
        *([*keys, "culture", held] for keys in (["model"], []) for held in ("outsider", "script")),
    ],
)
