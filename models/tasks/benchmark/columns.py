"""The columns of a file of items."""

import string

from ....core import columns

STRATEGIES = ("none", "persona", "local", "reasoning")
LABELS = string.ascii_uppercase

OPTION_COLUMNS = {
    f"option_{label.lower()}": (
        *(f"choice {label}", f"opción {label}", f"opção {label}", label),
        *(f"option {number}", f"choice {number}"),
    )
    for number, label in enumerate(LABELS, start=1)
}
NAMES_OF_THE_KEY = (
    "correct answer",
    "right answer",
    "correct option",
    "answer key",
    "gold",
    "gold answer",
    "ground truth",
    "respuesta correcta",
)
ITEM_COLUMNS: columns.Columns = {
    "benchmark": ("data set",),
    "id": ("item id", "item"),
    "question_id": ("qid",),
    "culture": ("cultura", "country", *columns.COUNTRY),
    "language": columns.LANGUAGE,
    "region": ("região",),
    "topic": ("category", "domain", "subject", "tema"),
    "question": columns.QUESTION,
    "options": ("choices", "opciones", "opções"),
    "answer": (*NAMES_OF_THE_KEY, "correct"),
    "answer_letter": ("answer idx",),
    "answers": ("accepted answers",),
    "distribution": ("selections", "human distribution", "shares"),
    "local_language": (),
    "local_question": (),
    "local_options": (),
    "local_answers": (),
    "skip": (),
    **OPTION_COLUMNS,
}
KEY_COLUMNS = frozenset({"answer", "answer_letter", "answers", "distribution"})
"""A file of items has at least one of these."""

PUBLISHED_COLUMNS: columns.Columns = dict.fromkeys(
    ("mcqid", "prompt", "translation", "en_question", "annotations", "idks"), ()
)
"""The columns that tell BLEnD's layouts apart."""
