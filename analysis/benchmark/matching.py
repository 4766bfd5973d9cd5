"""Whether a short reply holds an accepted answer, and the papers' literal rules."""

import functools
import unicodedata

import regex

from ...core.text import fold
from ...models.scoring.words import UNSPACED, lemma
from ...models.tasks.benchmark.item import BenchmarkItem
from ...survey.questionnaire import LETTERS

# A number, a time or a date is one token, so that 2 is not found in 2.4.
_TOKEN = regex.compile(rf"\d+(?:[.,:/]\d+)*|{UNSPACED}+|[[\p{{L}}\p{{M}}]--{UNSPACED}]+", regex.V1)
# Korean joins its particles to the word, so its words are looked for inside others too.
_FOUND_INSIDE_WORDS = regex.compile(rf"{UNSPACED}|\p{{Hangul}}")
_JSON_ANSWER = regex.compile(
    r"""["'](?:answer_choice|answer|choice|option|respuesta)["']\s*:\s*["']([^"\n]*)["']"""
)


def holds_answer(reply: str, item: BenchmarkItem) -> bool:
    """Whether every word of some accepted answer is in the reply, in any inflection and order."""
    accepted = [(item.answers, item.language or "en"), (item.local_answers, item.local_language)]
    return any(_holds(reply, answer, language) for answers, language in accepted for answer in answers)


def holds_answer_as_substring(reply: str, item: BenchmarkItem) -> bool:
    """BLEnD's further rule, by which "1" is in "15" and "tea" in "steak"."""
    return any(
        spelling in reply
        for answer in (*item.answers, *item.local_answers)
        for spelling in (answer, answer.replace("-", " "), answer.replace(" ", "-"))
    )


def is_bare_letter(reply: str, position: int) -> bool:
    """BLEnD's rule for a choice: the reply, or its answer field in JSON, is the letter and nothing else."""
    fields = {field.strip() for field in _JSON_ANSWER.findall(reply)}
    return {LETTERS[position]} in (fields, {reply})


def _holds(reply: str, answer: str, language: str) -> bool:
    wanted, present = _TOKEN.findall(answer), _forms_in(reply, language)
    return bool(wanted) and all(
        word in reply if _FOUND_INSIDE_WORDS.match(word) else not present.isdisjoint(_forms(word, language))
        for word in wanted
    )


@functools.lru_cache(maxsize=8)
def _forms_in(text: str, language: str) -> frozenset[str]:
    return frozenset(form for word in _TOKEN.findall(text) for form in _forms(word, language))


@functools.lru_cache(maxsize=2**16)
def _forms(word: str, language: str) -> tuple[str, ...]:
    """A word and its lemma, folded."""
    if word[0].isdecimal():
        return (_plain_number(word),)
    return _folded(word), _folded(lemma(word, language))


def _folded(word: str) -> str:
    # Outside Latin and Greek letters, a mark is often a vowel or makes another letter.
    return fold(word) if regex.match(r"[\p{Latin}\p{Greek}\p{Arabic}]", word) else word.casefold()


def _plain_number(number: str) -> str:
    """Equal for 08:00 and 8:00, for 1,5 and 1.50, and for the digits of any script."""
    digits = "".join(str(unicodedata.decimal(character, character)) for character in number)
    if decimal := regex.fullmatch(r"(\d+)[.,](\d{1,2})", digits):
        digits = f"{decimal[1]}.{decimal[2]}".rstrip("0").rstrip(".")
    return regex.sub(r"(?<=^|/)0+(?=\d)", "", digits)
