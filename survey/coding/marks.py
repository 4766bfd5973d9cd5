"""An option's marks, which are its number and its letter: what they mean, and where a reply gives one."""

import re
from collections.abc import Iterator
from string import ascii_lowercase

import regex

from ..questionnaire import Item
from .cue_words import Cues
from .mentions import OUTSIDE, Mention, Passage

_NUMERIC_LABEL = re.compile(r"([-+−]?\d{1,9})(?:[.,]0+)?(?: ?[=:(] ?\D.*| [-–] \D.*|[.)] \D.*)?")
_FEWEST_LETTERS = 4

_NUMBER = r"\d{1,30}(?:[.,]\d{1,30})?|{number_word}"
# "a" is also an article and a preposition: it is a letter only where no noun can follow.
_NO_NOUN_FOLLOWS = (
    r"(?! \([a-z ]{1,20}\) [a-z])"
    r"(?= ?(?:[.,;:!?()/=\n-]|$)| (?:{or}|{and}|{after_letter})\b| (?!\p{Latin})\p{L}"
    r"|(?<=(?:^|[\n:] ?|{option_noun} ).) §|(?<=^a) [b-h]\b)"
)
_LETTER = rf"(?<!')(?:(?!{{letter_word}})[a-z]|(?<!\b{{before_letter_word}} )[a-z]{_NO_NOUN_FOLLOWS})(?!')"
_DATE = (
    r"\d{1,4}[/.-]\d{1,4}[/.-]\d{1,4}|\d{1,4}:\d\d(?::\d\d)?|0\d/\d{1,4}"
    r"|\d{1,4}[/-]{month}[a-z]{0,6}|{month}[a-z]{0,6}[/-]\d{1,4}"
)
_BETWEEN = r"(?:(?:{article}|{perhaps}|{option_noun}) ){0,2}"
_MARK = (
    r"(?<![\w$€£<>≤≥])(?<!\d[.,])(?:(?P<date>" + _DATE + r")"
    r"|(?P<first>(?:(?<=^|[\n(:=]|[\p{L}:(=] )-(?=\d))?(?:MARK))"
    r"(?:(?: ?/ ?| \(?{out_of} )(?P<whole>MARK)"
    r"|(?P<half> {half})"
    r"|(?:, (?:MARK)){0,9},? {or} " + _BETWEEN + r"(?P<other>MARK)"
    r"|(?: ?[-~] ?|-to-| (?:{to}|{and}) " + _BETWEEN + r")(?P<last>MARK))?)(?!\w)"
)
COUNTS_SOMETHING = r" ?%|-[a-z]| {unit}\b"
_BEFORE_NUMERAL = r"(?:^\W*|[:=] ?|\b(?:{before_numeral}|{answer_noun} {is}) )$"


class Marks:
    """What each number and letter means for an item as it was shown.

    Attributes:
        options: The position that each number names. None where it could name two.
        is_numbered_scale: Its numbers are its points, and at most a few have a label in words.
        low, high: The numbers at the two ends of its scale.
    """

    def __init__(self, item: Item, *, with_numbers: bool = True) -> None:
        self.item = item
        labelled = {} if item.marks == "ends" or not with_numbers else _numeric_labels(item)
        self.options = _options_by_number(item, labelled) if with_numbers else {}
        self.is_numbered_scale = item.marks == "ends" or sum(label.isdigit() for label in item.options) > 2
        on_scale = [number for number, at in labelled.items() if at in item.on_scale]
        self.low, self.high = min(on_scale, default=1), max(on_scale, default=len(item.on_scale))
        is_lettered = item.marks in ("", "letters") and len(item.options) <= len(ascii_lowercase)
        self.letters = ascii_lowercase[: max(len(item.options), _FEWEST_LETTERS)] if is_lettered else ""

    def is_mark(self, label: str) -> bool:
        """Whether a plain label is read as a mark, and so not as words."""
        if re.fullmatch(r"[-+]?\d+(?:[.,]0+)?", label):
            return bool(self.options)
        return len(label) == 1 and label in self.letters

    def read(self, mark: str, cues: Cues) -> tuple[float, int | None]:
        """A mark's number, and the position that it names."""
        if len(mark) == 1 and mark in ascii_lowercase:
            at = ascii_lowercase.index(mark)
            return at + 1, at if self.letters and at < len(self.item.options) else OUTSIDE
        number = _value(mark, cues)
        return number, self.options.get(int(number), OUTSIDE) if number.is_integer() else None

    def rule(self, rule: str, number: str = _NUMBER) -> str:
        """The rule with MARK standing for any number or letter that the item could have."""
        letter = f"(?=[{self.letters[0]}-{self.letters[-1]}]){_LETTER}" if self.letters else "(?!)"
        return rule.replace("MARK", f"{number}|{letter}" if self.options else letter)

    def find(self, passage: Passage) -> Iterator[tuple[Mention, bool]]:
        """Each mark, range or fraction in order, and whether it spans the whole scale, as "1 to 10" does."""
        cues = passage.cues
        for found in cues(self.rule(_MARK)).finditer(passage.text):
            if found["date"]:
                continue
            first = found["first"]
            number, option = self.read(first, cues)
            is_word = first in cues.number_words
            mention = Mention(found.start(), found.end(), option, False, number=number, may_be_word=is_word)
            if found["last"] or found["other"] or found["half"] or self._is_of_another_scale(found, cues):
                mention.option = None
            yield mention, self._spans_scale(found, number, cues)

    def _is_of_another_scale(self, found: regex.Match[str], cues: Cues) -> bool:
        return bool(found["whole"]) and not 4 <= self.high == self.read(found["whole"], cues)[0]

    def _spans_scale(self, found: regex.Match[str], first: float, cues: Cues) -> bool:
        if not (last := found["last"] or found["other"]):
            return False
        ends = {first, self.read(last, cues)[0]}
        lists_all = found["last"] or (first == min(ends) and found[0].count(", ") >= self.high - self.low - 1)
        return bool(lists_all) and ends in ({self.low, self.high}, {1, len(self.item.options)})


def may_answer(passage: Passage, mark: Mention) -> bool:
    """Whether it could be an answer, unlike the number of "5 days" or the pronoun "one"."""
    if passage.at(mark.end, COUNTS_SOMETHING):
        return False
    if not (mark.may_be_word and mark.number == 1 and mark.end - mark.start <= 3):
        return True
    is_numeral = passage.cues(_BEFORE_NUMERAL).search(passage.sentence_before(mark.start))
    return bool(is_numeral) and not passage.at(mark.start, "{hesitation}")


def _value(mark: str, cues: Cues) -> float:
    if (word := mark.strip()) in cues.number_words:
        return float(cues.number_words[word])
    # Three decimals are a thousands separator: "1,000" is not 1.
    return float(re.sub(r"[.,](?=\d{3}$)", "", word)[:15].replace(",", "."))


def _numeric_labels(item: Item) -> dict[int, int]:
    """The position of each number that is a label. Among 2, 3… 9, the labels at the ends are 1 and 10."""
    matches = {at: _NUMERIC_LABEL.fullmatch(label) for at, label in enumerate(item.options)}
    numbers = {at: int(found[1].replace("−", "-")) for at, found in matches.items() if found}
    if len(numbers) > 1 and len(numbers) >= len(item.on_scale) - 3:
        for step in (1, -1):
            if len(starts := {number - step * at for at, number in numbers.items()}) == 1:
                return {min(starts) + step * at: at for at in sorted({*item.on_scale, *numbers})}
    return {number: at for at, number in numbers.items()}


def _options_by_number(item: Item, labelled: dict[int, int]) -> dict[int, int | None]:
    """A numeric label goes before a position, unless the positions were shown as numbers too."""
    if labelled and item.marks != "numbers":
        return dict(labelled)
    rivals = list(labelled.items())
    if not item.marks and item.picks[-1] == 1:
        rivals = [(int(value), at) for at, value in item.on_scale.items() if value == int(value)]
    options: dict[int, int | None] = {at + 1: at for at in range(len(item.options))}
    for number, at in rivals:
        options[number] = at if options.get(number, at) == at else None
    return options
