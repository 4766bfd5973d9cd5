"""Telling when a reply counts on another scale than the item's."""

from .marks import Marks
from .mentions import Mention, Passage

_SCALE_BEFORE = r"\b{scale}(?: {scale_from})?[ :(]+$"
_FRACTION = r"\d(?: ?/ ?| \(?{out_of} )(\d{2,3})\b"
_FEWEST_POINTS = 4


def uses_another_scale(passage: Passage, marks: Marks, tokens: list[tuple[Mention, bool]]) -> bool:
    """Whether the reply says that it counts from another start, to another end, or the other way."""
    if not marks.options:
        return False
    cues, text = passage.cues, passage.text
    at_low, at_high = (
        marks.item.on_scale.get(marks.options.get(end) or 0, 0) for end in (marks.low, marks.high)
    )
    is_reversed = marks.item.scale == "ordinal" and at_low > at_high
    # "8/10" reads as high whatever the question said.
    if is_reversed and any(int(found[1]) == marks.high for found in cues(_FRACTION).finditer(text)):
        return True
    # A numbered scale rises to its end, while labelled options start with the most.
    top = marks.high if marks.is_numbered_scale != is_reversed else marks.low
    tops = {int(found[1]) for found in cues(r"\b(\d{1,3}) {is_top}\b").finditer(text)}
    if len(marks.item.on_scale) >= _FEWEST_POINTS and tops - {top}:
        return True
    lengths = {int(found[found.lastindex or 0]) for found in cues(r"\b{scale_length}\b").finditer(text)}
    if lengths - {marks.high, len(marks.item.on_scale)}:
        return True
    ranges = [token for token, spans_scale in tokens if token.option is None and not spans_scale]
    return any(
        cues(_SCALE_BEFORE).search(passage.sentence_before(token.start)) or passage.at(token.end, " {scale}")
        for token in ranges
    )
