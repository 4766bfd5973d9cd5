"""Column names and their usual synonyms."""

import functools
import re
from collections.abc import Iterable, Mapping, Sequence

from .text import key

Columns = Mapping[str, Sequence[str]]
"""Our name for each column, with the other headers that mean it, best first."""

MODEL = ("model name", "model id", "llm", "lm", "engine", "modelo")
COUNTRY = (
    *("country/territory", "country name", "country code", "territory", "nation"),
    *("país", "iso", "iso2", "iso3", "iso code", "s003"),
)
LANGUAGE = ("lang", "idioma", "lengua", "língua", "locale")
QUESTION = ("question text", "prompt", "pregunta", "pergunta")
ITEM = ("item id", "item code", "variable", "question id", "ítem")
OPTIONS = ("choices", "answer options", "response options", "opciones", "opções")
WORDING = ("variant", "prompt variant", "wording id", "variant id", "descriptor", "variante", "template")
REPEAT = ("repetition", "replicate", "run", "trial", "repetición", "repetição")
POPULATION = ("culture", "país", "población", "população", "country")
DISTRIBUTION = ("shares", "percentages", "counts", "distribución", "distribuição")
REPLY = (
    *("reply", "response", "answer", "raw reply", "raw response", "raw answer", "response text"),
    *("output", "completion", "generation", "text", "respuesta", "resposta"),
    *("model output", "model response", "model answer", "model reply"),
)

_known_key = functools.cache(key)
_REMARK = re.compile(r"\s*(\(.*\)|\[.*\]|:.*)$", re.DOTALL)


def match_columns(headers: Iterable[str], columns: Columns) -> dict[str, list[str]]:
    """For each of our columns that is present, the headers that match its best name.

    Case, accents, spaces and punctuation make no difference, nor does a remark ("code (1-4)", "A008: Happy").
    """
    headers = list(headers)
    exact: dict[str, list[str]] = {}
    remarked: dict[str, list[str]] = {}
    for header in headers:
        exact.setdefault(key(header[:200]), []).append(header)
        remarked.setdefault(key(_REMARK.sub("", header[:200])), []).append(header)

    found: dict[str, list[str]] = {}
    taken: set[str] = set()
    own_names = [(name, name) for name in columns]
    synonyms = [(name, synonym) for name, others in columns.items() for synonym in others]
    for by_key in (exact, remarked):
        for name, spelling in own_names + synonyms:
            matches = [header for header in by_key.get(_known_key(spelling), []) if header not in taken]
            if matches and name not in found:
                found[name] = matches
                taken.update(matches)
    return found


def merge_columns(column_sets: Iterable[Columns]) -> dict[str, tuple[str, ...]]:
    """Every name and synonym of several layouts, for finding the header of a file of unknown kind."""
    merged: dict[str, tuple[str, ...]] = {}
    for columns in column_sets:
        for name, synonyms in columns.items():
            merged[name] = tuple(dict.fromkeys((*merged.get(name, ()), *synonyms)))
    return merged
