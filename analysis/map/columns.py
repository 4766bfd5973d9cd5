"""The columns of a file of answers to the ten items."""

from ...core import columns
from ...survey.iw10 import ITEMS

UNIT = ["model", "language"]
"""What gets a point of its own. Languages are never pooled."""

WORDING = [*UNIT, "country", "wording"]
ANSWER = [*WORDING, "repeat", "item"]
PROTOCOL = ["instrument", "order", "readout", "temperature"]
"""How a model was asked, as `collect` records it."""

ITEM_COLUMNS = {name: (item.title, *item.aliases) for name, item in ITEMS.items()}

COLUMNS: columns.Columns = {
    "model": columns.MODEL,
    "country": (*columns.COUNTRY, "culture"),
    "language": columns.LANGUAGE,
    "wording": columns.WORDING,
    "repeat": columns.REPEAT,
    "item": ("item id", "item code", "scale", "variable", "question id", "ítem", "question", "pregunta"),
    "reply": columns.REPLY,
    "code": ("score", "value", "coded", "código", "valor"),
    "outcome": (),
    "option_mass": (),
    **dict.fromkeys(PROTOCOL, ()),
    **ITEM_COLUMNS,
}
