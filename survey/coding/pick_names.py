"""Where a reply with several picks names an option, be it by label, by mark or by both."""

import re
from dataclasses import dataclass, replace
from typing import Self

from .cleaning import has_words
from .echoes import find_pairs, is_legend
from .labels import Labels
from .marks import COUNTS_SOMETHING, Marks
from .mentions import MOST_MENTIONS, Mention, Passage
from .statements import is_rounded_off

_ANY_INLINE_NUMBER = r"(?<=[\p{L}§,;:.)]) (?=\(?\d{1,2}[.)] [\p{L}§])"
_INLINE_NUMBER = (
    r"(?m)(?<=[§,;:.)])(?<!\d,|^\d{1,2}[.)]) (?=\(?\d{1,2}[.)] §)"
    r"|(?<=[,;])(?<!\d,) (?=\d{1,2}(?::| -) §)|(?<=\p{L}) (?=\d{1,2}\) §)"
)
_RANK = (
    r"(?m)(?:^|(?<=[,;:§] |{rank_noun} ))\(?(\d{1,2}|[a-z](?=[.)] §))"
    r"(?:(?:[.)]| ?:| -) ?(?=\(?[\p{L}§])|[.):] (?=\(?\d)|[.)]\Z)"
)
_MARK = r"(?<![\w/])(?<!\d\.)(?:MARK)(?![\w/]|\.\d)"
_WHOLE_NUMBER = r"\d{1,3}|{number_word}"
_JOINS_NEXT = (
    r",\d| \d| [b-z]\b|-\d| (?:{and}|{or}|{then}|{ordinal}|{after_pick})\b"
    r"| (?:{auxiliary} )?{is} (?:{article} |{first_person} )?(?:{ordinal}|{ranking}|most)"
)
_BARE_MARKS = r"(?:[^\d\n]{0,60}:\s?)?\W*\d+(?:(?:\W|{and})+\d+)+\W*"
_LEADING_MARKS = r"[a-z :(]{0,40}\d+(?:(?:, ?| {and} )\d+)+"


@dataclass(frozen=True)
class Excerpt(Passage):
    """Part of a reply, in which every name of an option is masked."""

    names: tuple[Mention, ...] = ()

    def part(self, start: int, end: int | None = None) -> Self:
        """The text between two positions, without its padding."""
        text = self.text[start:end]
        start += len(text) - len(text.lstrip())
        end = start + len(text := text.strip())
        inside = [name for name in self.names if start <= name.start < end]
        names = tuple(replace(name, start=name.start - start, end=name.end - start) for name in inside)
        return replace(self, text=text, names=names)

    def without_notes(self) -> Self:
        """With the brackets that follow a name blanked, since they only explain it."""
        first = self.names[0].start if self.names else len(self.text)
        text = re.sub(
            r"\([^()]{0,300}\)", lambda n: " " * len(n[0]) if n.start() > first else n[0], self.text
        )
        return replace(self, text=text, names=tuple(name for name in self.names if text[name.start] != " "))


def find_names(marks: Marks, labels: Labels, reply: Passage) -> Excerpt | None:
    """None if there are too many names to read, or a mark contradicts its label."""
    if marks.item.picks[-1] == 2 and re.fullmatch(r"\W{0,3}[1-9]\.[1-9]\W{0,2}", reply.text):
        # A spreadsheet with a decimal comma reads "2,1" as a number, and saves it as 2.1.
        reply = replace(reply, text=reply.text.replace(".", ",", 1))
    found = labels.find(reply)
    if len(found) > MOST_MENTIONS:
        return None
    passage = reply.masking(found)
    is_unmarked = marks.item.marks == "none"
    one_a_line = passage.cues(_ANY_INLINE_NUMBER if is_unmarked else _INLINE_NUMBER).sub("\n", passage.text)
    passage = replace(passage, text=one_a_line)
    # Where no numbers were shown, only a bare list of them can be meant as positions.
    has_marks = not is_unmarked or (not found and passage.cues(_BARE_MARKS).fullmatch(passage.text))
    mentions = sorted([*found, *(_marks_in(passage, marks) if has_marks else ())], key=lambda m: m.start)
    names = _joined(passage, mentions) if len(mentions) <= MOST_MENTIONS else None
    if names is None:
        return None
    # In "3) some words" the words only explain the mark.
    text = re.sub(r"(?m)(?<=^§)[.)](?= \w)|(?<=^§§)[.)](?= \w)", ":", passage.masking(names).text)
    return Excerpt(text, passage.cues, tuple(names))


def _marks_in(passage: Passage, marks: Marks) -> list[Mention]:
    cues, text = passage.cues, passage.text
    scale = rf"\b(?:1(?: ?- ?| {{to}} ){len(marks.item.options)})\b"
    skipped = _ranks(passage) | {at for span in cues(scale).finditer(text) for at in range(*span.span())}
    is_bare = not has_words(cues(r"\b(?:{number_word}|{and})\b").sub("", text))
    mentions = []
    for found in cues(marks.rule(_MARK, _WHOLE_NUMBER)).finditer(text):
        if found.start() not in skipped and (is_bare or found[0] not in cues.number_words):
            number, option = marks.read(found[0], cues)
            mention = Mention(found.start(), found.end(), option, False, number=number)
            if is_bare or _may_be_pick(passage, mention, marks):
                mentions.append(mention)
        if len(mentions) > MOST_MENTIONS:
            break
    return mentions


def _ranks(passage: Passage) -> set[int]:
    """Where the 1, 2… stand that number a list, and so are not options 1 and 2."""
    runs: list[list[int]] = []
    for rank in passage.cues(_RANK).finditer(passage.text):
        place = int(rank[1]) if rank[1].isdigit() else ord(rank[1]) - ord("a") + 1
        if place == 1:
            runs.append([rank.start(1)])
        elif runs and place == len(runs[-1]) + 1:
            runs[-1].append(rank.start(1))
    return {at for run in runs if len(run) > 1 for at in run}


def _may_be_pick(passage: Passage, mark: Mention, marks: Marks) -> bool:
    if passage.at(mark.end, COUNTS_SOMETHING) or mark.end - mark.start > 2:
        return False
    if mark.number == marks.item.picks[-1] and passage.at(mark.start, r"(?<=\b{before_count} )"):
        return bool(passage.at(mark.end, r" ?(?:[,(]|[.]?$|{and} )"))  # unlike "my top 2: ..."
    return is_rounded_off(passage, mark) or bool(passage.at(mark.end, _JOINS_NEXT))


def _joined(passage: Passage, mentions: list[Mention]) -> list[Mention] | None:
    """The mentions with each mark and its label as one, and without a scale's legend."""
    # In "3, 1 (prices, order)" the first label belongs to the 3, not to the 1 beside it.
    leading = passage.at(0, _LEADING_MARKS)
    end = leading.end() if leading else 0
    if end and (note := passage.at(end, r" ?\((?:§|[, ]|{and})+\)")):
        marked = {m.option for m in mentions if m.start < end}
        if any(m.option not in marked for m in mentions if end <= m.start < note.end()):
            return None
    names = dict.fromkeys(mentions)
    for pair in find_pairs(passage, [mention for mention in mentions if mention.start >= end]):
        if pair.label.contradicts(pair.mark):
            return None
        del names[pair.mark]
        if is_legend(passage, pair):
            del names[pair.label]
        pair.label.start, pair.label.end = pair.first.start, pair.second.end
    ordered = list(names)
    for name, limit in zip(ordered, [0, *(name.end for name in ordered)], strict=False):
        _take_in_brackets(passage.text, name, limit)
    return ordered


def _take_in_brackets(text: str, name: Mention, limit: int) -> None:
    """The brackets of "(3)" and "3 (prices)" are part of the name, and hold no note."""
    inside = text[name.start : name.end]
    if inside.count("(") > inside.count(")"):
        name.end += text.startswith(")", name.end)
    elif name.start > limit and text[name.start - 1] == "(":
        is_closed = not name.is_label and text.startswith(")", name.end)
        name.start -= is_closed or ")" in inside
        name.end += is_closed
