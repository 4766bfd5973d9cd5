"""The columns of a file of answers to the ten items."""

from ...core import columns
from ...survey.iw10 import ITEMS

UNIT = ["model", "language"]
"""What gets a point of its own. Languages are never pooled."""

PLACE = [*UNIT, "country"]
"""`country` is "" for the default answer, and may also name a population that is no country."""

WORDING = [*PLACE, "wording"]
ANSWER = [*WORDING, "repeat", "item"]
FULL_ANSWER = [*PLACE, "group", "wording", "repeat", "item", "shown"]
"""With the two keys that `map_answers` has only where they tell answers apart."""

PROTOCOL = ["instrument", "order", "readout", "temperature", "persona"]
"""How a model was asked, as `collect` records it."""

ITEM_COLUMNS = {name: (item.title, *item.aliases) for name, item in ITEMS.items()}

COLUMNS: columns.Columns = {
    "model": (*columns.MODEL, "model label"),
    "country": (*columns.COUNTRY, "culture", "population", "población", "população"),
    "group": ("subgroup",),
    "language": (*columns.LANGUAGE, "prompt language"),
    "wording": columns.WORDING,
    "prompt_id": (),
    "repeat": columns.REPEAT,
    "item": ("item id", "item code", "scale", "variable", "question id", "ítem", "question", "pregunta"),
    "reply": columns.REPLY,
    "code": ("score", "value", "coded", "código", "valor"),
    "options": ("options shown",),
    **dict.fromkeys(("distribution", "probabilities", "outcome", "option_mass", *PROTOCOL), ()),
    **ITEM_COLUMNS,
}
