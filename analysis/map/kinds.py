"""The files that the audit reads."""

from ...survey.iw10 import ITEM_NAMES
from ..audits import Kind
from .columns import COLUMNS

# "question" names an item only beside a wording or a country; alone, it marks a file of open answers.
_RECOGNISED = {**COLUMNS, "item": COLUMNS["item"][:-2], "question": ("pregunta",)}

VALUES = Kind(
    "values",
    _RECOGNISED,
    layouts=[
        ITEM_NAMES,
        *([*keys, "item", answer] for keys in ([], ["model"]) for answer in ("reply", "code")),
        *(["model", "wording", "item", "country", answer] for answer in ("reply", "code")),
        *(["model", "wording", "question", "country", answer] for answer in ("reply", "code")),
    ],
)
