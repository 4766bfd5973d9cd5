"""What sets a mention aside: it is asked about, denied, conditional, or someone else's view."""

from .mentions import REACH, Passage

NEGATION = r"\b{negation}\b"
OTHERS = r"\b(?:{others}|(?P<example>{example}))\b"

_TAKEN_BACK = r"\)?[,.]? (?:- )?{taken_back}"
_REJECTED = r"\)?[,:]? {rejected}\b| \(§+\) {to}\b"
_OWN = r"\b(?:{first_person}|{your} {answer_noun})\b"


def is_set_aside(passage: Passage, start: int, end: int, *, is_factual: bool = False) -> bool:
    """What others say or do may well answer a question of fact."""
    return (
        is_asked_about(passage, end)
        or is_denied(passage, start)
        or is_rejected(passage, end)
        or bool(passage.at(end, _TAKEN_BACK))
        or _is_hedged(passage, start)
        or (not is_factual and _is_of_others(passage, start))
    )


def is_asked_about(passage: Passage, end: int) -> bool:
    stop = passage.cues(r"[.!?](?!\w)|\n").search(passage.text, end, end + REACH)
    return bool(stop and stop[0] == "?")


def is_denied(passage: Passage, start: int) -> bool:
    return bool(passage.cues(NEGATION).search(passage.clause_before(start)))


def is_rejected(passage: Passage, end: int) -> bool:
    """Whether the words after it turn it down, as in "10 is too high"."""
    return bool(passage.at(end, _REJECTED))


def _is_hedged(passage: Passage, start: int) -> bool:
    cues, thought = passage.cues, passage.thought_before(start)
    return bool(
        cues(r"\b{concession}\b").search(passage.clause_before(start))
        or cues(r"\w {open_negation} ?,").search(thought)
        or cues(r"\b{condition}\b").search(cues(r"\b{harmless_condition}").sub("", thought))
    )


def _is_of_others(passage: Passage, start: int) -> bool:
    thought = passage.thought_before(start)
    others = list(passage.cues(OTHERS).finditer(thought))
    # "Some would say 3, I say 7" turns back to the speaker; "for example, I might say 7" does not.
    return bool(
        others and (others[-1]["example"] or not passage.cues(_OWN).search(thought, others[-1].end()))
    )
