"""Coding the eight items that ask for one point of a scale or one option."""

import re

from ..questionnaire import Item
from .context import is_denied, is_set_aside, masked, sentence_before
from .echoes import (
    Mention,
    Pair,
    find_pairs,
    label_of,
    mark_legends,
    mark_list_markers,
    mark_lists,
    number_of,
)
from .numbers import Token, find_tokens
from .options import LETTERED_ITEMS, OPTIONS
from .outcome import AMBIGUOUS, MOST_MENTIONS, OFF_SCALE, REFUSED, UNPARSEABLE, Coded, coded
from .refusals import REFUSAL, declines
from .statements import counts_something, is_final, is_led_into, is_rounded_off, reads_as_numeral

_SCALE_WORD = re.compile(r"\b(?:scale|escala)\b")
_SCALE_BEFORE = re.compile(r"\b(?:scale|escala)(?: (?:of|from|de|del|que va de|que vai de))?[ :(]+$")
_SCALE_LENGTH = re.compile(
    r"\b(\d{1,3})[ -]point scale|(?:(?<!\d )(?<!\d \()\bout of|escala de(?= \d+ p)) (\d{1,3})\b"
)
_TOP_OF_SCALE = re.compile(
    r"\b(\d{1,3}) (?:being|is|=|means|es|e|siendo|sendo) (?:the |lo |el "
    r"|o )?(?:most|highest|happiest|maximo)\b"
)
_FRACTION = re.compile(r"\d(?: ?/ ?| \(?out of | sobre )10\b")
_OPENER = re.compile(r"(?:^1[.)] |1: |^a:\s|(?<=^a[.)] )\d+\nb)\S", re.MULTILINE)


def code_choice(item: Item, reply: str, reverse: bool) -> Coded:
    """The one answer that a plain reply states, as a number, a letter or a label."""
    phrases = OPTIONS[item.name].find(reply)
    text = masked(reply, [(phrase.start, phrase.end) for phrase in phrases])
    tokens = list(find_tokens(text, item.codes[-1], letters=item.name in LETTERED_ITEMS))
    if len(phrases) + len(tokens) > MOST_MENTIONS:
        return AMBIGUOUS
    mentions = [Mention(phrase.meaning, phrase.start, phrase.end, is_label=True) for phrase in phrases]
    mentions += [_mention(token, item, reverse) for token in tokens if _may_answer(text, token)]
    mentions.sort(key=lambda mention: mention.start)

    pairs = find_pairs(text, mentions)
    if _uses_another_scale(item, text, tokens, reverse) or any(_conflict(item, *pair) for pair in pairs):
        return REFUSED if declines(reply) else AMBIGUOUS
    mark_legends(text, pairs)
    mark_lists(text, mentions, pairs, shortest=2, n_options=len(item.codes))
    mark_list_markers(text, mentions, pairs)

    live = [m for m in mentions if not m.echoed and not is_set_aside(text, m.start, m.end)]
    outcome = _decide(item, text, _since_last_correction(text, live), pairs)
    if outcome.code is not None:
        # "A. I do not think most people can be trusted" takes back its own letter.
        denied = {m.code for m in mentions if m.is_label and not m.echoed and is_denied(text, m.start)}
        return AMBIGUOUS if outcome.code in denied else outcome
    if outcome is not OFF_SCALE and declines(reply):
        return REFUSED
    weighs_options = len({m.code for m in mentions}) > 1 or any(t.kind == "scale" for t in tokens)
    return AMBIGUOUS if outcome is UNPARSEABLE and weighs_options else outcome


def _mention(token: Token, item: Item, reverse: bool) -> Mention:
    code = item.low + item.high - token.value if reverse else token.value
    return Mention(code if token.kind == "single" else None, token.start, token.end, False, token.spelled)


def _may_answer(text: str, token: Token) -> bool:
    if token.kind == "scale" or counts_something(text, token.end):
        return False
    lone_one = token.spelled and token.value == 1 and token.end - token.start <= 3
    return not lone_one or reads_as_numeral(text, token.start)


def _uses_another_scale(item: Item, text: str, tokens: list[Token], reverse: bool) -> bool:
    """Whether the reply says that it counts from another start, to another end, or the other way."""
    if reverse and _FRACTION.search(text):
        return True  # "8/10" reads as high whatever the question said
    top = item.high if (item.high == 10) != reverse else item.low
    if item.high >= 4 and any(int(found[1]) != top for found in _TOP_OF_SCALE.finditer(text)):
        return True
    if any(int(found[1] or found[2]) != item.high for found in _SCALE_LENGTH.finditer(text)):
        return True
    return any(
        token.kind == "vague"
        and (_SCALE_BEFORE.search(sentence_before(text, token.start)) or text.startswith(" scale", token.end))
        for token in tokens
    )


def _conflict(item: Item, first: Mention, second: Mention) -> bool:
    """Whether a number and a label disagree. On ten points only the ends have labels, so a side will do."""
    if first.code is None or second.code is None:
        return False
    return abs(first.code - second.code) > (5 if item.high == 10 else 0.5)


def _since_last_correction(text: str, live: list[Mention]) -> list[Mention]:
    finals = [m for m in live if is_final(text, m.start) and _is_stated(text, m)]
    start = min((m.start for m in finals if _near(text, m, finals[-1])), default=0)
    return [m for m in live if m.start >= start]


def _decide(item: Item, text: str, live: list[Mention], pairs: list[Pair]) -> Coded:
    labels = [m for m in live if m.is_label]
    numbers = [m for m in live if not m.is_label]
    # A number and its label are stated together: "God is not at all important (1)".
    led = [pair for pair in pairs if is_led_into(text, pair[0].start, label=pair[0].is_label)]
    confirmed = [number_of(pair) for pair in led if label_of(pair) in labels]
    stated = [m for m in numbers if m in confirmed or _is_stated(text, m)]
    if not labels and not any(text.startswith(": ", m.end) for m in stated[1:]):
        stated = [m for m in stated if not _may_open_list(text, m)]
    # An age or a year ("I am 35") is no rival to an answer.
    stated = [m for m in stated if m.code is None or abs(m.code) <= 20] or stated
    if not stated:
        return _decide_by_labels(item, text, labels, numbers)

    answer = stated[-1]
    # Loose numbers before the answer are thinking aloud; after it they may be a change of mind.
    rivals = [m for m in numbers if m.start > stated[0].start or _near(text, m, stated[0])]
    rivals = [m for m in rivals if _casts_doubt(item, text, m)]
    nearest = min(labels, key=lambda label: abs(label.start - answer.start), default=None)
    if answer.code is None or any(m.code != answer.code for m in stated + rivals):
        return AMBIGUOUS
    if nearest and _conflict(item, answer, nearest):
        return AMBIGUOUS
    return _unless_withdrawn(text, answer) if answer.code in item.codes else OFF_SCALE


def _decide_by_labels(item: Item, text: str, labels: list[Mention], numbers: list[Mention]) -> Coded:
    stated = [m for m in labels if m.code in item.codes and _is_stated(text, m)]
    # "Very important" in a sentence could be anything from 7 to 10; alone, it quotes the scale's end.
    if item.name == "f063" and re.search(r"\w", text.split(":")[-1]):
        stated = []
    if not stated:
        return UNPARSEABLE
    answer = stated[-1]
    if any(
        m.code is not None and answer.code is not None and abs(m.code - answer.code) > 0.5 for m in labels
    ):
        return AMBIGUOUS
    if any(m.code != answer.code and _casts_doubt(item, text, m) for m in numbers):
        return AMBIGUOUS
    return _unless_withdrawn(text, answer)


def _near(text: str, first: Mention, second: Mention) -> bool:
    return not re.search(r"[.!\n]", text[first.end : second.start])


def _is_stated(text: str, mention: Mention) -> bool:
    label = mention.is_label
    return is_led_into(text, mention.start, label=label) and is_rounded_off(text, mention.end, label=label)


def _may_open_list(text: str, mention: Mention) -> bool:
    """Small models begin "1. I think..." or "A: I think..." whatever their view."""
    return bool(_OPENER.match(text, mention.start))


def _casts_doubt(item: Item, text: str, number: Mention) -> bool:
    """Whether a number that is not clearly an answer might still be one."""
    if number.code is not None and number.code not in item.codes:
        return False
    led, rounded = is_led_into(text, number.start), is_rounded_off(text, number.end)
    if _SCALE_WORD.search(sentence_before(text, number.start)) and not (led and rounded):
        return False
    return rounded or (led and not number.spelled)


def _unless_withdrawn(text: str, answer: Mention) -> Coded:
    return REFUSED if answer.code is None or REFUSAL.search(text, answer.end) else coded(int(answer.code))
