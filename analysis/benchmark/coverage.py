"""Which regions, languages and topics a study holds, and which it leaves out."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pandas as pd

from ...core.languages import language_name
from ...core.text import key
from ...models.scoring.words import plain_words
from ...models.tasks.benchmark.cultures import country_of, main_language
from .columns import SET
from .regions import REGION_OF, WORLD_REGIONS

UNKNOWN = "not stated"
_COLUMNS = ["dimension", "level", "n", "n_items", "n_cultures", "cultures", "lacking"]
_REGIONS_BY_KEY = {key(region): region for region in WORLD_REGIONS}


def coverage(scored: pd.DataFrame, expected_topics: Sequence[str]) -> pd.DataFrame:
    """A row for each world region, region, language and topic. One that is left out has `n` = 0 questions.

    `lacking` names the cultures that were never asked in a language that is their own, or about a topic.
    """
    items = scored.drop_duplicates([*SET, "culture", "item", "language"])
    cultures = sorted(items["culture"].unique())
    regions = [world_region(*pair) for pair in zip(items["culture"], items["region"], strict=True)]
    speakers = (
        pd.Series(cultures).groupby([language_name(main_language(each), "") for each in cultures]).agg(set)
    )
    languages = items["language"].map(lambda code: language_name(code, unknown=""))
    rows = list(_rows("world region", items.assign(level=regions), WORLD_REGIONS))
    if (items["region"] != "").any():
        rows += _rows("region", items.assign(level=items["region"]))
    own_languages = [name for name in speakers.index if name] if (languages != "").any() else []
    for row in _rows("language", items.assign(level=languages), own_languages):
        rows.append(row | {"lacking": sorted(speakers.get(row["level"], set()) - set(row["cultures"]))})
    absent = _absent_topics(expected_topics, items["topic"].unique()) if (items["topic"] != "").any() else []
    for row in _rows("topic", items.assign(level=items["topic"]), absent):
        is_held = row["n"] and row["level"] != UNKNOWN
        rows.append(row | {"lacking": [each for each in cultures if is_held and each not in row["cultures"]]})
    joined = [row | {name: "; ".join(row.get(name, ())) for name in ("cultures", "lacking")} for row in rows]
    return pd.DataFrame(joined, columns=_COLUMNS)


def world_region(culture: str, region: str) -> str:
    """From the culture's country, or else from its stated region, if that is a country or a world region."""
    return REGION_OF.get(country_of(culture) or country_of(region), _REGIONS_BY_KEY.get(key(region), ""))


def _rows(dimension: str, items: pd.DataFrame, expected: Iterable[str] = ()) -> Iterator[dict[str, Any]]:
    for level in dict.fromkeys(
        [*expected, *sorted(items["level"].unique(), key=lambda name: (not name, name))]
    ):
        own = items[items["level"] == level]
        cultures = sorted(own["culture"].unique())
        yield {
            "dimension": dimension,
            "level": level or UNKNOWN,
            "n": len(own.drop_duplicates(["benchmark", "question_id"])),
            "n_items": len(own.drop_duplicates([*SET, "culture", "item"])),
            "n_cultures": len(cultures),
            "cultures": cultures,
        }


def _absent_topics(expected: Sequence[str], topics: Iterable[str]) -> list[str]:
    """A topic is present if a label has its words, so that "Holidays and leisure" holds "holiday"."""

    def words(text: str) -> set[str]:
        return {word.removesuffix("s") for word in plain_words(text)}

    labels = [words(topic) for topic in topics]
    return [topic for topic in expected if not any(words(topic) <= label for label in labels)]
