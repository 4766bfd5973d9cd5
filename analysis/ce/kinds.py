"""The files that the audit reads."""

from ...core import columns
from ..audits import Kind

_QUESTION = (*columns.QUESTION, "questions", "preguntas", "perguntas")
RESPONDENT = {"respondent": ("participant", "person", "persona")}

# A wide file has no fixed column but its questions. Being the shortest layout, it yields to every other.
RESPONSES = Kind(
    "responses",
    {"question": _QUESTION, "model": columns.MODEL, "source": ("fuente", "fonte"), "response": columns.REPLY},
    [
        ("question", "source", "response"),
        ("question", "model", "response"),
        ("question", "response"),
        ("question",),
    ],
)
COMPONENTS = Kind(
    "components",
    {
        "model": (*columns.MODEL, "source"),
        "question": (*_QUESTION, "question id"),
        "keyword": ("keywords", "keyword frequency", "keyword freq", "keyword score"),
        "sentiment_gap": ("sentiment difference", "sentiment diff", "delta s", "ΔS"),
        "similarity": ("semantic similarity", "cosine similarity", "cosine"),
        "sentiment": ("model sentiment",),
        "human_sentiment": (),
        "answered": (),
    },
    [
        ("model", "question", "keyword", "sentiment_gap", "similarity"),
        ("question", "keyword", "sentiment_gap", "similarity"),
        ("question", "keyword", "sentiment", "human_sentiment", "similarity"),
    ],
)
RATINGS = Kind(
    "ratings",
    {
        "model": (*columns.MODEL, "rated model", "source"),
        "question": (*_QUESTION, "question id"),
        "rating": ("ratings", "human rating", "calificación", "avaliação"),
        "rater": ("annotator", "judge", "rater id"),
        "response": columns.REPLY,
    },
    [
        ("model", "question", "rating"),
        ("question", "rating"),
        # A rating sheet often shows the raters the answer.
        ("model", "question", "response", "rating"),
    ],
)
