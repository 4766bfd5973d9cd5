"""The words around a question, which are data: one file a language in `survey/languages`."""

import functools
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..core.errors import InputError, did_you_mean, listing, quoted
from ..core.yaml_files import read_yaml
from .questionnaire import LETTERS, Item, Questionnaire

_FOLDER = Path(__file__).parent / "languages"
REQUESTS = _FOLDER / "requests.csv"
"""Model-written requests for an essay on any item. A questionnaire's folder may hold a file of its own."""

_BLANK = re.compile(r"\{(\w+)\}")

Instructions = Mapping[str, Any]
"""Sentences by name, with blanks such as {country}. `languages/en.yml` says what each is for."""


def languages() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.yml"))


@functools.cache
def _bundled(language: str) -> Instructions:
    return read_yaml(_FOLDER / f"{language}.yml") if language in languages() else {}


def instructions_in(language: str, questionnaire: Questionnaire | None = None) -> Instructions:
    """The questionnaire's own sentences, then those bundled for the language, then the English ones."""
    own = questionnaire.instructions if questionnaire else {}
    base = language.partition("-")[0]
    return {
        **_bundled("en"),
        **_bundled(base),
        **own.get("", {}),
        **own.get(base, {}),
        **own.get(language, {}),
    }


def untranslated(language: str, questionnaire: Questionnaire) -> list[str]:
    """The sentences that this language has to borrow from English."""
    base, own = language.partition("-")[0], questionnaire.instructions
    have = {*_bundled(base), *own.get("", {}), *own.get(base, {}), *own.get(language, {})}
    return [name for name in _bundled("en") if name not in have]


def check_instructions(given: Instructions, place: str) -> Instructions:
    """A user's sentences, each of which must have the blanks of the English one."""
    for name, text in given.items():
        if (usual := _bundled("en").get(name)) is None:
            hint = did_you_mean(name, _bundled("en")) or f" They are {listing(_bundled('en'), 20)}."
            raise InputError(f"{place}: there is no instruction {quoted(name)}.{hint}")
        if not text or not isinstance(text, type(usual)) or not all(isinstance(each, str) for each in text):
            kind = "a list of texts" if isinstance(usual, list) else "a text in quotes"
            raise InputError(f"{place}: the instruction {name} must be {kind}.")
        needed = set(_BLANK.findall(str(usual))) & {"country", "population"}
        if lacking := needed - set(_BLANK.findall(str(text))):
            raise InputError(f"{place}: the instruction {name} needs the blank {{{min(lacking)}}}.")
    return given


def filled(text: str, **blanks: object) -> str:
    """The text with these blanks filled. Any other braces are someone's words, and stay."""
    return _BLANK.sub(lambda blank: str(blanks.get(blank[1], blank[0])), text)


def marks_of(item: Item) -> tuple[str, ...]:
    """What a reply gives to choose each option: its letter, its number, or its own label."""
    if item.marks == "none":
        return item.options
    if item.marks in ("", "letters") and len(item.options) <= len(LETTERS):
        return tuple(LETTERS[: len(item.options)])
    return tuple(str(number) for number in range(1, len(item.options) + 1))


def how_to_reply(item: Item, words: Instructions) -> str:
    """The item's own instruction, or the one for its marks and its number of choices."""
    if item.instruction:
        return item.instruction
    if item.is_numeric:
        return words["reply_number"]
    if item.marks == "ends" and item.picks[-1] == 1:
        return filled(words["reply_scale"], count=len(item.on_scale))
    mark = "name" if item.marks == "none" else "letter" if marks_of(item)[0].isalpha() else "number"
    several = "s_up_to" if len(item.picks) > 1 else "s" if item.picks[-1] > 1 else ""
    return filled(words[f"reply_{mark}{several}"], count=item.picks[-1])


def how_to_state(item: Item, words: Instructions) -> str:
    """How many options a person chooses, and the form in which to give their percentages."""
    choices = "up_to" if len(item.picks) > 1 else "several" if item.picks[-1] > 1 else "one"
    form = filled(words["reply_percentages"], mark=marks_of(item)[0])
    return f"{filled(words[f'stated_{choices}'], count=item.picks[-1])} {form}"


def put_question(item: Item, instruction: str, words: Instructions | None = None, gap: str = "\n") -> str:
    """An item's prompt: the question, the options as they are ordered and marked, and the instruction."""
    if item.is_numeric:
        span = f"({item.low:g} – {item.high:g})" if item.bounds else ""
        return gap.join(filter(None, [item.question, span, instruction]))
    lines = list(item.options)
    if item.marks != "none":
        lines = [f"{mark}. {option}" for mark, option in zip(marks_of(item), item.options, strict=True)]
    if item.marks == "ends":
        count = len(item.on_scale)
        ends = {"first": item.options[0], "last": item.options[count - 1], "count": count}
        lines = [filled((words or _bundled("en"))["ends"], **ends), *lines[count:]]
    return gap.join(filter(None, [item.question, "\n".join(lines), instruction]))
