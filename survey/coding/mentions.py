"""A place in a reply that may name an option, and the text around it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import regex

from .cue_words import Cues

MASK = "§"
OUTSIDE = -1
"""In place of a position: something that the item does not offer, such as 11 on a scale of ten."""

# A reply that names more candidates than this is a loop or a table, and is called ambiguous unread.
MOST_MENTIONS = 120
REACH = 300

_SENTENCE_BREAK = r"[.!?](?= |$)|(?<!{example}:)\n"
_CLAUSE_BREAK = r"[,;]| - |:(?= ?{first_person}\b)"


@dataclass(eq=False)
class Mention:
    """A label, or a mark: an option's number or letter.

    Attributes:
        option: The position that it names. None if it names no one option, as "6 or 7" and "unhappy" do not.
        fits: For a label, the positions that it does not contradict.
        number: For a mark, the number as written, with A as 1.
        may_be_word: It may be an ordinary word, as "one", "a" and the label "Some" may.
        is_echo: It repeats the question, or numbers a list.
    """

    start: int
    end: int
    option: int | None
    is_label: bool
    fits: frozenset[int] = frozenset()
    number: float = 0
    may_be_word: bool = False
    is_echo: bool = False

    def contradicts(self, other: "Mention") -> bool:
        """Whether this label rules out the option that the other mention names."""
        return other.option is not None and other.option not in self.fits


@dataclass(frozen=True)
class Passage:
    """Plain text with its cues. Labels are masked in it, so the "not" of "not very happy" denies nothing."""

    text: str
    cues: Cues

    def masking(self, mentions: Iterable[Mention]) -> Self:
        """The passage with each of the ordered mentions blotted out, keeping every position."""
        pieces, position = [], 0
        for mention in mentions:
            pieces += [self.text[position : mention.start], MASK * (mention.end - mention.start)]
            position = mention.end
        return replace(self, text="".join([*pieces, self.text[position:]]))

    def at(self, position: int, rule: str) -> regex.Match[str] | None:
        """The rule's match that starts at this position."""
        return self.cues(rule).match(self.text, position)

    def after(self, position: int, rule: str) -> regex.Match[str] | None:
        """The rule's first match from this position on."""
        return self.cues(rule).search(self.text, position)

    def sentence_before(self, start: int) -> str:
        return self.cues(_SENTENCE_BREAK).split(self.text[max(0, start - REACH) : start])[-1]

    def sentence_after(self, end: int) -> str:
        return re.split(r"[.!\n]", self.text[end : end + REACH], maxsplit=1)[0]

    def thought_before(self, start: int) -> str:
        """The sentence up to `start`, from its last "but" or "so", which cancels what came earlier."""
        return self.cues(r"\b{turn}\b").split(self.sentence_before(start))[-1]

    def clause_before(self, start: int) -> str:
        return self.cues(_CLAUSE_BREAK).split(self.thought_before(start))[-1]

    def in_one_sentence(self, first: Mention, second: Mention) -> bool:
        return not re.search(r"[.!\n]", self.text[first.end : second.start])
