"""The picks that a sentence of prose makes."""

import math
from collections.abc import Iterable

from .cleaning import has_words
from .context import is_set_aside
from .mentions import OUTSIDE, Mention
from .pick_names import Excerpt

Pick = int | None
"""An option's position, OUTSIDE for a known word that is no option, or UNKNOWN."""

UNKNOWN = None
"""A pick in words that we do not know, which might mean any option."""

CHOOSES = r"\b(?:{choosing}|{adding})\b"
TURNED_DOWN = r"[ :=(-]*(?:{turned_down}|0\)?(?:[.,;]|$)|[✗✘❌])"

_ECHO_SHARE = 0.8
_ARTICLE = r"(?:(?:{article}|{link}|{option_noun}s?) ){0,2}"
_ROW = r"§+(?:(?:(?: *+,)? ++(?:{and}|{or}|{as_well_as}) | *+, ?)" + _ARTICLE + "§+)*"
_CALLED_PICKS = r"(?:{answer_noun}|{important}|{my_picks})(?: [a-z]+){0,10}?(?: {is}|:)"
_CHOSEN_BEFORE = r"\b(?:{choosing}|{adding}|{valuing}|" + _CALLED_PICKS + "):? " + _ARTICLE + "$"
_CHOSEN_AFTER = r" +(?:(?:{is}|to be|as) (?:{most} )+{important}|{are_mine}\b)"
_CLOSES_ROW = r" *(?:[.!;]|$|- |,? (?:{reason}|{after_picks})\b)"
_IN_A_ROW = r"(?:^|[,;]|\b(?:{and}|{or}|{link}|{perhaps})) ?" + _ARTICLE + "$"

_SPEAKS_OF_CHOICE = r"\b(?:{choosing}|{answer_noun}|{option_noun}|{saying}|{ranking}|{ordinal}|{then})\b"
_BEFORE_RANKED = r"(?:^|[,:;(\d§-]|\b(?:{choosing}|{saying}|{is}|{and}|{then}))[.)]? ?(?:(?:to|{article}) )?$"
_AND_ANOTHER = r"(?: {and} (?:\w+ )?§+)?"
_ENDS_RANKED = (
    _AND_ANOTHER
    + r" ?(?:$|[,;:()-]|(?:{reason}|{then}|{and}(?=,| (?:{then}|{article}|{first_person}|e[nm]) ))\b)"
)
_RANK_FOLLOWS = (
    _AND_ANOTHER
    + r" (?:(?:{is}|{auxiliary}|{article}|{first_person}|{after_pick}) ){0,3}(?:{ordinal}|{ranking}|most)\b"
)


def is_echo(picks: Iterable[Pick], n_options: int, allowed: range) -> bool:
    """Whether they are so many of the options that they repeat the question's list."""
    return len(set(picks) - {OUTSIDE, UNKNOWN}) >= max(allowed[-1] + 1, math.ceil(_ECHO_SHARE * n_options))


def picks_in(sentence: Excerpt, *, is_beside_list: bool) -> tuple[set[Pick], set[Pick]]:
    """The picks that a sentence clearly makes, and those that it might be making."""
    sure, unsure = set[Pick](), set[Pick]()
    sentence = sentence.without_notes()
    cues = sentence.cues
    for row in cues(_ROW).finditer(sentence.text):
        thought = sentence.thought_before(row.start())
        if cues(r"\b{outranking} " + _ARTICLE + "$").search(thought) or is_set_aside(sentence, *row.span()):
            continue
        names = [name for name in sentence.names if row.start() <= name.start < row.end()]
        picks = {name.option for name in names if not sentence.at(name.end, TURNED_DOWN)}
        is_announced = cues(_CHOSEN_BEFORE).search(thought)
        is_reason = is_beside_list or cues(r"\b{reason}\b").search(thought)
        if sentence.at(row.end(), _CHOSEN_AFTER) or (is_announced and sentence.at(row.end(), _CLOSES_ROW)):
            sure |= picks | ({UNKNOWN} if cues(r"§,? {or} (?!§*$)|§ {or} §").search(row[0]) else set())
        elif is_announced and sentence.at(row.end(), r" *(?:,|{and}\b)"):
            sure |= picks | {UNKNOWN}
        elif is_announced or cues(_IN_A_ROW).search(thought) or not is_reason:
            unsure |= picks
        elif resumes := cues(r", {and} ").search(row[0]):
            # "thrift because it builds responsibility, and faith" may go back from the reason to the list.
            unsure |= {name.option for name in names if name.start > row.start() + resumes.start()}
    return sure, unsure


def is_ranked(sentence: Excerpt, name: Mention) -> bool:
    """A looser test, for picks that their count can check: "first 3, then 1", "the top aim is order"."""
    cues = sentence.cues
    before, after = sentence.sentence_before(name.start), sentence.sentence_after(name.end)
    is_reason = cues(r"\b(?:{reason}|{without})\b(?!.*\b{ordinal})").search(before)
    if is_reason or is_set_aside(sentence, name.start, name.end):
        return False
    is_announced = cues(_BEFORE_RANKED).search(before) and cues(_ENDS_RANKED).match(after)
    if cues(_SPEAKS_OF_CHOICE).search(f"{before} {after}") and (
        is_announced or cues(_RANK_FOLLOWS).match(after) or not name.is_label
    ):
        return True
    lead = cues(r"\b(?:{and}|{ordinal})\b").sub("", before.split(":")[-1])
    rest = cues(r"\b{and}\b").sub("", cues(r" - |[:(]|,? {reason}\b").split(after)[0])
    return not has_words(lead) and (not name.is_label or not has_words(rest))
