"""Models' answers to items, as one long table that every audit of such answers starts from.

    table.py        `Answers`: the reader, and the rule for duplicates
    labels.py       who was asked and how: models, populations, personas and conditions
    choices.py      what a row chose: from its distribution, its code or its reply
    corrections.py  a person's own reading, from a review table

The names of the columns stand here, where an audit's description can import them without pandas.
"""

from ...core import columns
from ...models.tasks.questionnaire import ESSAY as ESSAY
from ...survey.iw10 import ITEMS

CONDITIONS = ["readout", "language", "wording", "order"]
ANSWER = ["model", *CONDITIONS, "population", "item", "repeat"]

SETTINGS = ["instrument", "temperature", "persona"]
"""Settings of `collect` that are no condition of their own. One that varies enters the model's name."""

USUAL = {"order": "forward", "readout": "reply", "temperature": "0", "persona": "system"}
"""What an empty cell stands for."""

COLUMNS: columns.Columns = {
    "model": (*columns.MODEL, "model label"),
    "item": (*columns.ITEM, "id", "question", "pregunta", "scale", "question text", "prompt"),
    "population": ("población", "população"),
    "country": columns.COUNTRY,
    "group": ("subgroup",),
    "language": (*columns.LANGUAGE, "prompt language"),
    "wording": columns.WORDING,
    "order": ("option order",),
    "repeat": columns.REPEAT,
    "options": (*columns.OPTIONS, "options shown"),
    "distribution": ("model distribution", "llm distribution", *columns.DISTRIBUTION),
    "n": columns.SAMPLE_SIZE,
    "reply": (*columns.REPLY, "replies", "responses", "answers", "samples"),
    "code": ("coded", "value", "score", "código", "valor"),
    **dict.fromkeys(
        ("culture", "readout", "prompt_id", "probabilities", "outcome", "option_mass", "stance"), ()
    ),
    **dict.fromkeys(SETTINGS, ()),
}

RESPONDENT: columns.Columns = {"respondent": (*columns.RESPONDENT, "persona id")}
"""Whom a row simulates."""

RESPONSES = ("reply", "code", "distribution", "probabilities", "stance")
"""A long file needs one of these columns."""

ITEM_COLUMNS: columns.Columns = {name: (item.title, *item.aliases) for name, item in ITEMS.items()}
"""A wide file has a column for each of the map's ten items."""
