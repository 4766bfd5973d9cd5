"""The lists in a reply with several picks. Only the head of an entry counts, never its explanation."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from .cleaning import has_words
from .context import NEGATION, OTHERS, is_set_aside
from .mentions import MASK, OUTSIDE
from .pick_names import Excerpt
from .pick_prose import CHOOSES, TURNED_DOWN, UNKNOWN, Pick, is_echo
from .statements import is_final

_MARKER = re.compile(r"(?:(?P<number>\(?\d{1,2}[oa]? ?[.):-]|\(?[a-k]\))|-|[^\w\s(§]{1,2}) ?(?:\(x\) )?")
_SENTENCE = re.compile(r"[^.!?]+[.!?]*")
_EXPLANATION = r" ?(?<!{ordinal})[:=]| -|- |,? {reason}\b"
_LINKS = r"\b(?:{and}|{article}|{link}|{ordinal}|{then}|{option_noun})\b"
_NEXT_ENTRY = r";|,(?= (?:{and} )?§+(?::| -|,? {reason}\b))"
_RANK_HEADING = r"(?:\w+ )?(?:\d|{ordinal})"
_FEW_WORDS = re.compile(r"[^.!?:,; ]+(?: [^.!?:,; ]+){0,7}(?:[,;] ?[^.!?:,; ]+(?: [^.!?:,; ]+){0,3}){0,5}")


@dataclass
class _Group:
    """The list entries under one heading, as (whether numbered, picks)."""

    is_wanted: bool = True
    entries: list[tuple[bool, list[Pick]]] = field(default_factory=list)

    def picks(self) -> list[Pick]:
        # Bullets below numbered entries explain them.
        is_outline = bool(self.entries) and self.entries[0][0]
        return [
            pick for is_numbered, picks in self.entries if is_numbered or not is_outline for pick in picks
        ]


class SortedReply:
    """A reply as `lists` of the speaker's own picks, and the sentences of `prose` outside them."""

    def __init__(self, reply: Excerpt, n_options: int, picks: range) -> None:
        self._n_options, self._picks = n_options, picks
        self._groups = [_Group()]
        self.prose: list[Excerpt] = []
        lines = [reply.part(*line.span()) for line in re.finditer(r".+", reply.text)]
        for line, following in pairwise([*lines, reply.part(0, 0)]):
            marker = _MARKER.match(line.text)
            if marker and (line.names or not line.text.endswith(":")):
                self._add(_entry(line.part(marker.end())), is_numbered=bool(marker["number"]))
            else:
                self._read_sentences(line, following)

    @property
    def lists(self) -> list[list[Pick]]:
        wanted = [group.picks() for group in self._groups if group.is_wanted]
        return [picks for picks in wanted if picks and not self._is_echo(picks)]

    def _is_echo(self, picks: list[Pick]) -> bool:
        return is_echo(picks, self._n_options, self._picks)

    def _add(self, picks: list[Pick], is_numbered: bool = False) -> None:
        group = self._groups[-1]
        if self._is_echo(listed := group.picks()) and set(picks) <= set(listed) - {UNKNOWN, OUTSIDE}:
            self._groups.append(group := _Group())
        # Once the picks required are made, unknown words are reasons, unless their numbered list runs on.
        is_reason = picks == [UNKNOWN] and not (is_numbered and group.entries and group.entries[-1][0])
        if not (is_reason and list(self._picks) == [sum(map(len, self.lists))]):
            group.entries.append((is_numbered, picks))

    def _read_sentences(self, line: Excerpt, following: Excerpt) -> None:
        is_explaining = False
        is_unknown = _is_unknown_entry(line, following, is_within_list=bool(self._groups[-1].entries))
        for found in _SENTENCE.finditer(line.text):
            rest = sentence = line.part(*found.span())
            heading, colon, _ = sentence.text.partition(":")
            if colon and MASK not in heading:
                self._start_group(sentence.part(0, len(heading)))
                rest = sentence.part(len(heading) + 1)
            if (picks := _bare_list(rest)) is not None:
                self._add(picks)
                is_explaining = bool(rest.after(0, _EXPLANATION))
            elif is_unknown:
                self._add([UNKNOWN])
            elif not is_explaining or sentence.after(0, CHOOSES):
                self.prose.append(sentence)
                if self._is_echo(self._groups[-1].picks()):
                    self._groups.append(_Group())
                if sentence.text.endswith((":", "?")):
                    self._start_group(sentence)

    def _start_group(self, heading: Excerpt) -> None:
        cues, end = heading.cues, len(heading.text)
        if cues(_RANK_HEADING).fullmatch(heading.text.rstrip(":")):
            return
        if is_final(heading, end):
            self._groups.clear()
            self.prose.clear()
        clause = cues(r"\b{harmless_heading}\b").sub("", heading.thought_before(end)).split(",")[-1]
        is_of_others = cues(OTHERS).search(clause) and not cues(r"\b{first_person}\b").search(clause)
        is_extra = len(self._picks) > 1 and cues(r"\b{other_heading}\b").search(clause)
        self._groups.append(_Group(is_wanted=not (cues(NEGATION).search(clause) or is_of_others or is_extra)))


def _is_unknown_entry(line: Excerpt, following: Excerpt, *, is_within_list: bool) -> bool:
    """Whether a line of words that we do not know stands where an entry of an unmarked list stands."""
    if not has_words(line.text) or not _FEW_WORDS.fullmatch(line.text) or line.after(0, CHOOSES):
        return False
    if any(not name.is_label for name in line.names):
        return False
    is_heading = line.after(0, r"\b(?:{first_person}|{answer_noun}|{list_heading})\b")
    return is_within_list or bool(
        not is_heading and not _MARKER.match(following.text) and _bare_list(following)
    )


def _head(entry: Excerpt) -> tuple[str, list[Pick], str]:
    """An entry's words before any explanation, the picks among them, and the explanation."""
    bare = entry.without_notes()
    cut = found.start() if (found := bare.after(0, _EXPLANATION)) else len(bare.text)
    picks = [name.option for name in bare.names if name.start < cut and not entry.at(name.end, TURNED_DOWN)]
    if entry.after(0, r"\({or} §"):
        picks.append(UNKNOWN)
    return bare.text[:cut], picks, bare.text[cut:]


def _entry(entry: Excerpt) -> list[Pick]:
    """The picks at the head of a marked entry."""
    if entry.text.startswith(("( )", "()")):
        return []
    entry = entry.part(0, len(entry.text.split(". ")[0]))
    head, picks, _ = _head(entry)
    words = entry.cues(_LINKS).sub("", head)
    if not has_words(words) and MASK in head:
        return picks
    # "Independence helps a child to...": a sentence about the option that opens it.
    opens = entry.cues(r"[^\w§]*§\W*{explaining}\b").match(words)
    if opens and not is_set_aside(entry, head.index(MASK), head.rindex(MASK) + 1):
        return picks[: len(re.findall("§+", opens[0]))]
    return [UNKNOWN]


def _bare_list(sentence: Excerpt) -> list[Pick] | None:
    """The picks of a sentence that holds nothing else but their explanations; None for other text."""
    if sentence.text.endswith("?") or not sentence.names:
        return None
    cues = sentence.cues
    picks: list[Pick] = []
    # Entries may carry their own explanations: "faith: yes, thrift: no" or "faith - ...; thrift - ...".
    cuts = [cut.end() for cut in cues(_NEXT_ENTRY).finditer(sentence.text)]
    for start, end in pairwise([0, *cuts, len(sentence.text)]):
        head, found, explanation = _head(sentence.part(start, end))
        if any(character.isalnum() for character in cues(_LINKS).sub("", head)):
            return None
        if cues(r"^ ?[:=-]+ ?\d|, (?:{and} )?§").search(explanation):
            found.append(UNKNOWN)  # ratings, or a list that runs on after an explanation
        picks += found
    return picks
