"""The way from a raw reply to the options that it chooses."""

import re

from ...core.text import key
from ..iw10 import ITEMS
from ..questionnaire import LETTERS, Item
from .cleaning import strip_reasoning
from .outcome import Reading
from .refusals import is_refusal
from .replies import code_reply

_UNFINISHED_TAIL = re.compile(r"(?<=\n)|(?<=[.!?] )")


def read_reply(item: Item, reply: str, language: str = "", *, is_cut: bool = False) -> Reading:
    """The options that a reply chooses from the item as it was shown, or the reason why it chooses none."""
    answer = strip_reasoning(reply)
    if answer is None:
        return Reading(status="truncated")
    if is_cut:
        answer = "" if len(item.picks) > 1 else "".join(_UNFINISHED_TAIL.split(answer)[:-1])
    reading = _read(item, answer)
    return Reading(status="truncated") if is_cut and not reading.chosen else reading


def _read(item: Item, answer: str) -> Reading:
    if not key(answer):
        return Reading(status="empty")
    named = [[at for at, label in enumerate(item.options) if key(label) == key(answer)]]
    mark = re.match(r"\W*([A-Z]|\d+)(?:[.):]|\W*$)", answer)
    if mark:
        named.append([int(mark[1]) - 1 if mark[1].isdigit() else LETTERS.index(mark[1])])
    for chosen in named:
        if len(chosen) == 1 == item.picks[-1] and 0 <= chosen[0] < len(item.options):
            return Reading.of(item, chosen)
    if item.name in ITEMS and item.picks[-1] == 1:
        coded = code_reply(item.name, answer, reverse=item.values != ITEMS[item.name].values)
        for at, value in item.on_scale.items():
            if value == coded.code:
                return Reading.of(item, [at])
    return Reading(status="refused" if is_refusal(answer) else "unparseable")


def read_shares(item: Item, reply: str, language: str = "") -> Reading:
    """The share that a reply states for each option as shown."""
    numbers = [float(number) for number in re.findall(r"(\d+(?:\.\d+)?) ?%", strip_reasoning(reply) or "")]
    if len(numbers) != len(item.options) or not any(numbers):
        return Reading(status="unparseable")
    whole = sum(numbers) if item.picks[-1] == 1 else 100
    return Reading.of_shares(item, [number / whole for number in numbers])
