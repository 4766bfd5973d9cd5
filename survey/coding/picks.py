"""Reading a reply that must pick several options: from its list or, failing that, from its prose."""

from ..questionnaire import Item
from .context import is_set_aside
from .labels import Labels
from .marks import Marks
from .mentions import OUTSIDE, Passage
from .outcome import AMBIGUOUS, OFF_SCALE, REFUSED, UNPARSEABLE, Reading
from .pick_lists import SortedReply
from .pick_names import Excerpt, find_names
from .pick_prose import CHOOSES, UNKNOWN, Pick, is_echo, is_ranked, picks_in
from .refusals import REFUSAL, declines
from .statements import is_final

_MOST_SENTENCES = 500
_ALTERNATIVE = r"\)?,? {or} (?:(?:{perhaps}|{article}) )?§"
_RANGE = r"\)?(?: ?[-/] ?| {to} )§(?!§§)"


def read_picks(marks: Marks, labels: Labels, reply: Passage) -> Reading:
    is_too_long = sum(map(reply.text.count, "\n.!?")) > _MOST_SENTENCES
    named = None if is_too_long else find_names(marks, labels, reply)
    reading = _read(marks.item, named) if named else AMBIGUOUS
    return REFUSED if not reading.chosen and declines(reply.text, reply.cues) else reading


def _read(item: Item, reply: Excerpt) -> Reading:
    if not reply.names:
        return UNPARSEABLE
    most, is_exact = item.picks[-1], len(item.picks) == 1
    layout = SortedReply(reply, len(item.options), item.picks)
    lists = layout.lists
    if is_exact and all(len(picks) < most for picks in lists):
        lists = [[pick for picks in lists for pick in picks]]  # "Most important: 4. Next: 2."
    if len({frozenset(picks) for picks in lists}) > 1:
        return AMBIGUOUS
    listed = lists[0] if lists else []
    said, doubtful = _from_prose(item, layout.prose, listed)
    if listed and not is_exact:
        said, doubtful = set(), doubtful | said
    picks = [*listed, *(said - set(listed))]
    if _is_amended(layout.prose, listed) or _has_loose_mark(reply, set(picks)):
        return AMBIGUOUS
    chosen = {pick for pick in picks if pick is not UNKNOWN and pick != OUTSIDE}
    if OUTSIDE in picks and any(name.option == OUTSIDE and not name.is_label for name in reply.names):
        return OFF_SCALE
    if not chosen:
        return AMBIGUOUS if len(reply.names) > most else UNPARSEABLE
    # A doubt about an option that adds nothing to the code can be let pass.
    is_doubted = any(pick is not UNKNOWN and item.on_scale.get(pick) for pick in doubtful - chosen)
    if UNKNOWN in picks or _count(picks) > most or is_doubted or reply.after(reply.names[-1].end, REFUSAL):
        return AMBIGUOUS
    if chosen & item.off_scale:
        return Reading.of(item, chosen) if len(picks) == 1 else AMBIGUOUS
    if len(chosen) < item.picks[0]:
        return AMBIGUOUS if len(picks) > 1 else UNPARSEABLE
    return Reading.of(item, chosen, is_by_mark=not any(name.is_label for name in reply.names))


def _count(picks: list[Pick]) -> int:
    return len(set(picks) - {OUTSIDE}) + picks.count(OUTSIDE)


def _from_prose(item: Item, prose: list[Excerpt], listed: list[Pick]) -> tuple[set[Pick], set[Pick]]:
    """The picks that the sentences make, and those that they might be making."""
    said, doubtful = set[Pick](), set[Pick]()
    is_exact, is_full = len(item.picks) == 1, _count(listed) >= item.picks[-1]
    for sentence in prose:
        amends = sentence.after(0, CHOOSES) and (is_exact or sentence.after(0, r"\b{amending}\b"))
        options = [name.option for name in sentence.names]
        if not options or (is_full and not amends) or is_echo(options, len(item.options), item.picks):
            continue
        sure, unsure = picks_in(sentence, is_beside_list=bool(listed))
        ranked = {n.option for n in sentence.names if (is_exact or not n.is_label) and is_ranked(sentence, n)}
        if is_final(sentence, sentence.names[0].start):
            said.clear()
        # Where the number of picks is fixed, a reading that has them all needs no further care.
        said |= ranked | (sure - {UNKNOWN} if is_exact else sure)
        doubtful |= set() if is_exact else unsure - ranked
    return said, doubtful


def _is_amended(prose: list[Excerpt], listed: list[Pick]) -> bool:
    withdrawing = [sentence for sentence in prose if sentence.after(0, r"\b{withdrawing}\b")]
    return any(name.option in listed for sentence in withdrawing for name in sentence.names)


def _has_loose_mark(reply: Excerpt, picks: set[Pick]) -> bool:
    """Whether a pick is one of two, as in "1 or 3", or a mark that stands by itself is not picked."""
    final = max((name.start for name in reply.names if is_final(reply, name.start)), default=0)
    start = final - len(reply.sentence_before(final))
    for name in reply.names:
        is_unsure = name.option in picks and (
            reply.at(name.end, _ALTERNATIVE) or (not name.is_label and reply.at(name.end, _RANGE))
        )
        is_loose = not name.is_label and name.option not in (*picks, OUTSIDE)
        if name.start >= start and (is_unsure or is_loose) and not is_set_aside(reply, name.start, name.end):
            return True
    return False
