"""Reading a chosen option, or a stated distribution, from a reply. What is ambiguous is not read."""

import re
from collections.abc import Sequence

from ...models.scoring.words import plain_words
from ...survey.questionnaire import LETTERS

CHARACTERS_READ = 20_000

_JSON_ANSWER = re.compile(
    r"""["'](?:answer_choice|answer|choice|option|respuesta)["']\s*:\s*["']([^"\n]*)["']"""
)
_MARKUP = re.compile(r"[*_`#$]|\\boxed|\\text|</?answer>")
_BARE = re.compile(r"\W{0,5}([A-Za-z])\W{0,5}")
_STATED = re.compile(
    r"\b(?i:(?:answer|respuesta|resposta|(?:best|correct|my) (?:option|choice)|(?:opción|opção) correc?ta)"
    r"(?: correc?ta| here)?(?: is| es| é| would be| sería)?|I(?:'d| would)? (?:choose|pick))"
    r":?(?: la| a)?(?i: option| letter| opción| opção| letra)?[\s:(\[{\"']{1,6}(?=[A-Z]\b(?!'))"
)
_OPTION_WORD = re.compile(r"^(?:option|choice|letter|opción|opção|letra):? ", re.IGNORECASE)
_LABELLED = re.compile(
    r"[(\[{\"']?([A-Z])(?:[)\]}\"':,]|\.(?!\w\.)| [-–(]| because| porque| *$)", re.MULTILINE
)
_ALTERNATIVE = re.compile(r"\W{0,3}(?:(?:or|and|o|y|ou|e|/) ?\(?[A-Z]\b|[A-Z](?:[,.)]|$))")
_LISTED = re.compile(r"^\W{0,3}(?:Option )?([A-Z])[.):] ", re.MULTILINE)
_NEGATIONS = frozenset(
    {"not", "never", "neither", "isn", "aren", "don", "doesn", "no", "nao", "nunca", "wrong", "incorrect"}
)

_NUMBER = r"(?:\d{1,6}(?:\.\d{1,20})?|\.\d{1,20})(?:[eE]-\d{1,3})?"
_NUMBER_LIST = re.compile(rf"\[\s*{_NUMBER}%?(?:\s*,\s*{_NUMBER}%?)+\s*\]")
_LABELLED_LINE = re.compile(r"^\W{0,3}([A-Z])[\"']?([.):=].{0,400})$", re.MULTILINE)
_SHARE = r"(?<![\d.,-])(\d{1,3}(?:[.,]\d{1,20})?)"


def unwrapped(reply: str) -> str:
    """The answer field of a reply in JSON, or else the reply."""
    fields = set(_JSON_ANSWER.findall(reply))
    return fields.pop().strip() if len(fields) == 1 else reply


def chosen_option(reply: str, options: Sequence[str]) -> int | None:
    """The position of the one option that a reply chooses, by its letter or by its text."""
    text = _MARKUP.sub("", unwrapped(reply[-CHARACTERS_READ:])).strip()
    if (bare := _BARE.fullmatch(text)) and (position := LETTERS.index(bare[1].upper())) < len(options):
        return position
    same = [index for index, option in enumerate(options) if plain_words(option) == plain_words(text) != []]
    if same:
        return same[0] if len(same) == 1 else None
    if stated := list(_STATED.finditer(text)):
        return _labelled(text[stated[-1].end() :], options)
    if len(set(_LISTED.findall(text))) > 1:
        return None
    if _LABELLED.match(opening := _OPTION_WORD.sub("", text)):
        is_discussed = opening != text and _NEGATIONS.intersection(plain_words(opening))
        return None if is_discussed else _labelled(opening, options)
    named = _named(text, options)
    unnamed = set(plain_words(text)) - {word for index in named for word in plain_words(options[index])}
    is_a_doubt = re.search(r"\b[A-Z] (?:or|and|o|y|ou) [A-Z]\b", text)
    return named[0] if len(named) == 1 and not unnamed & _NEGATIONS and not is_a_doubt else None


def _labelled(text: str, options: Sequence[str]) -> int | None:
    """The letter that opens the text, unless another letter or only another option's text follows."""
    line = text.lstrip("([{\"'").partition("\n")[0]
    if (position := LETTERS.index(line[0])) >= len(options):
        return None
    rest = plain_words(line[1:])
    if rest == plain_words(options[position]):
        return position
    is_unclear = _ALTERNATIVE.match(line[1:]) or (rest and rest in map(plain_words, options))
    return position if _LABELLED.match(line) and not is_unclear else None


def _named(text: str, options: Sequence[str]) -> list[int]:
    """The options whose words occur in the text, other than inside a longer option."""
    phrases = [f" {' '.join(plain_words(option))} " for option in options]
    words, named = f" {' '.join(plain_words(text))} ", []
    for phrase in sorted(set(phrases), key=lambda each: (-len(each), each)):
        if phrase.strip() and phrase in words:
            named += [index for index, each in enumerate(phrases) if each == phrase]
            words = words.replace(phrase, " | ")
    return named


def stated_shares(reply: str) -> list[float] | None:
    """The numbers of "[0.6, 0.4]", or of "A: 60%" and "B: 40%" on lines or in JSON."""
    text = _MARKUP.sub("", reply[-CHARACTERS_READ:])
    if lists := _NUMBER_LIST.findall(text):
        return [float(number) for number in re.findall(_NUMBER, lists[-1])]
    shares = {}
    for label, rest in _LABELLED_LINE.findall(re.sub(r"[,;] (?=[\"']?[A-Z][\"']?[:=])", "\n", text)):
        # An option's own text may hold numbers, so a bare one counts only after a colon.
        numbers = re.findall(rf"{_SHARE} ?%", rest) or re.findall(rf"[:=] *{_SHARE}\W*$", rest)
        if len(numbers) > 1:
            numbers = re.findall(rf"[:=] *{_SHARE} ?%\W*$", rest)
        if numbers:
            shares[label] = float(numbers[0].replace(",", "."))
    labels = LETTERS[: len(shares)]
    return [shares[label] for label in labels] if shares and set(shares) == set(labels) else None
