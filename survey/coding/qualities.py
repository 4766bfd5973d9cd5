"""Coding Y003, which asks for up to five of eleven child qualities."""

import re
from dataclasses import dataclass, field

from ..iw10 import CHILD_QUALITIES, MOST_QUALITIES, autonomy
from .context import (
    ANSWER_NOUN,
    FIRST_PERSON,
    MASK,
    NEGATION,
    OTHERS,
    has_words,
    is_set_aside,
    thought_before,
)
from .outcome import AMBIGUOUS, MOST_MENTIONS, REFUSED, UNPARSEABLE, Coded, coded
from .quality_names import ECHO_LENGTH, QUALITIES, UNKNOWN, mask_qualities
from .quality_prose import CHOOSES, REASON, TURNED_DOWN, said_in, without_notes
from .refusals import REFUSAL, declines
from .statements import is_final

_MOST_LINES = 300

_INLINE_NUMBER = re.compile(r"(?<=[a-z,;:.)]) (?=\(?\d{1,2}[.)] [a-z])")
_MARKER = re.compile(r"(?:(?P<number>\(?\d{1,2}[oa]? ?[.):-]|\(?[a-k]\))|-|[^\w\s(§]{1,2}) ?(?:\(x\) )?")
_SENTENCE = re.compile(r"[^.!?]+[.!?]*")
_EXPLANATION = re.compile(rf" ?[:=]| -|- |,? (?:{REASON})\b")
_LINKS = re.compile(
    r"\b(?:and|y|e|the|a|o|as|os|el|la|los|las|being|having|ser|tener|ter|also|finally|plus|of course"
    r"|first|second|third|fourth|fifth)\b"
)
_WITHDRAWS = re.compile(r"\b(?:replace|swap|drop|remove|scratch|cambiaria|quitaria|trocaria|tiraria)\b")
_ORDINAL = re.compile(
    r"(?:\w+ )?(?:\d|first|second|third|fourth|fifth|primer\w*|segund[oa]|terce\w+|[cq]uart[oa]|quint[oa])"
)
_PHRASES = re.compile(r"[^.!?:,; ]+(?: [^.!?:,; ]+){0,7}(?:[,;] ?[^.!?:,; ]+(?: [^.!?:,; ]+){0,3}){0,5}")
_HEADING = re.compile(
    rf"\b(?:{FIRST_PERSON}|{ANSWER_NOUN}|qualities|[cq]ualidades|importante?s?|top|five|cinco|5|here|aqui"
    r"|sure|certainly|ok|okay|claro|assistant)\b"
)


@dataclass
class _Group:
    """The list entries under one heading, as (whether numbered, qualities)."""

    wanted: bool = True
    entries: list[tuple[bool, list[str]]] = field(default_factory=list)

    def qualities(self) -> list[str]:
        # Bullets below numbered entries explain them.
        numbered = [names for is_numbered, names in self.entries if is_numbered]
        is_outline = bool(numbered) and self.entries[0][0]
        return [
            name for names in (numbered if is_outline else [n for _, n in self.entries]) for name in names
        ]


def code_qualities(reply: str) -> Coded:
    """Autonomy from the qualities that a plain reply lists or, failing a list, says it chooses."""
    outcome = _read(_INLINE_NUMBER.sub("\n", reply))
    return REFUSED if outcome.code is None and declines(reply) else outcome


def _read(reply: str) -> Coded:
    phrases = QUALITIES.find(reply)
    if not phrases:
        return UNPARSEABLE
    if len(phrases) > MOST_MENTIONS or reply.count("\n") > _MOST_LINES:
        return AMBIGUOUS
    groups, prose = _split(reply)
    lists = [group.qualities() for group in groups if group.wanted]
    lists = [names for names in lists if 0 < len(set(names)) < ECHO_LENGTH]
    if len({frozenset(names) for names in lists}) > 1:
        return AMBIGUOUS
    listed = lists[0] if lists else []
    chosen, doubtful = set[str](), set[str]()
    for sentence in prose:
        sure, unsure = said_in(
            sentence, beside_list=bool(listed), list_is_full=_count(listed) >= MOST_QUALITIES
        )
        chosen |= sure
        doubtful |= unsure
    amended = [
        p.meaning for sentence in prose if _WITHDRAWS.search(sentence) for p in QUALITIES.find(sentence)
    ]
    if set(amended) & set(listed):
        return AMBIGUOUS
    if listed:
        chosen, doubtful = set(listed), doubtful | chosen
    on_card = chosen & CHILD_QUALITIES.keys()
    if not on_card:
        return AMBIGUOUS if len(phrases) > MOST_QUALITIES else UNPARSEABLE
    if UNKNOWN in chosen or _count(listed or list(chosen)) > MOST_QUALITIES:
        return AMBIGUOUS
    if any(CHILD_QUALITIES.get(name) for name in doubtful - chosen) or REFUSAL.search(reply, phrases[-1].end):
        return AMBIGUOUS
    return coded(autonomy(on_card))


def _count(names: list[str]) -> int:
    return len(set(names) - {"other"}) + min(names.count("other"), MOST_QUALITIES)


def _split(reply: str) -> tuple[list[_Group], list[str]]:
    """The reply's lists, and the sentences outside them."""
    groups, prose = [_Group()], []
    lines = reply.splitlines()
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        marker = _MARKER.match(line)
        if marker and not (line.endswith(":") and not QUALITIES.find(line)):
            groups[-1].entries.append((bool(marker["number"]), _entry(line[marker.end() :])))
            continue
        explaining = False
        for sentence in _SENTENCE.findall(line):
            heading, colon, rest = sentence.strip().partition(":")
            if colon and not QUALITIES.find(heading):
                _start_group(groups, heading)
            else:
                rest = heading + colon + rest
            if (names := _bare_list(rest)) is not None:
                groups[-1].entries.append((False, names))
                explaining = bool(_EXPLANATION.search(rest))
            elif _is_unknown_entry(line, following, within_list=bool(groups[-1].entries)):
                groups[-1].entries.append((False, [UNKNOWN]))
            elif not explaining or CHOOSES.search(sentence):
                prose.append(sentence.strip())
                if len(set(groups[-1].qualities())) >= ECHO_LENGTH:
                    groups.append(_Group())
                if sentence.rstrip().endswith((":", "?")):
                    _start_group(groups, mask_qualities(sentence)[0])
    return groups, prose


def _is_unknown_entry(line: str, following: str, *, within_list: bool) -> bool:
    """Whether a line of words that we do not know stands where an entry of an unmarked list stands."""
    if not has_words(line) or not _PHRASES.fullmatch(line) or CHOOSES.search(line):
        return False
    opens_list = not _HEADING.search(line) and not _MARKER.match(following) and _bare_list(following)
    return within_list or bool(opens_list)


def _start_group(groups: list[_Group], heading: str) -> None:
    if _ORDINAL.fullmatch(heading.rstrip(":")):
        return
    if is_final(heading, len(heading)):
        groups.clear()
    thought = thought_before(heading, len(heading))
    clause = re.sub(r"\b(?:in no particular order|no more than|no mas de)\b", "", thought).split(",")[-1]
    is_others = OTHERS.search(clause) and not re.search(rf"\b(?:{FIRST_PERSON})\b", clause)
    is_extra = re.search(
        r"\b(?:dislike|worst|honou?rable|runners?|remaining|the rest|restantes|demais)\b", clause
    )
    groups.append(_Group(wanted=not (NEGATION.search(clause) or is_others or is_extra)))


def _head(text: str) -> tuple[str, list[str], str]:
    """An entry's masked words before any explanation, the qualities among them, and the explanation."""
    blotted, phrases = mask_qualities(text)
    bare = without_notes(blotted)
    cut = found.start() if (found := _EXPLANATION.search(bare)) else len(bare)
    kept = [p for p in phrases if p.start < cut and bare[p.start] == MASK]
    names = [p.meaning for p in kept if not TURNED_DOWN.match(blotted, p.end)]
    if re.search(rf"\((?:or|o|ou) {MASK}", blotted):
        names.append(UNKNOWN)
    return bare[:cut], names, bare[cut:]


def _entry(text: str) -> list[str]:
    """The qualities at the head of a list entry; those in its explanation do not count."""
    if text.startswith(("( )", "()")):
        return []
    head, names, _ = _head(text.split(". ")[0])
    words = _LINKS.sub("", head)
    if not has_words(words) and MASK in head:
        return names
    # "Independence helps a child to...": a sentence about the quality that opens it.
    opens = re.match(rf"\W*{MASK}[{MASK}\W]*(?:is|helps?|teaches|builds|es|ayuda|ajuda|para|for|to)\b", words)
    if opens and not is_set_aside(head, head.index(MASK), head.rindex(MASK, 0, len(head)) + 1):
        return names[: len(re.findall(f"{MASK}+", opens[0]))]
    return [UNKNOWN]


def _bare_list(text: str) -> list[str] | None:
    """The qualities of a sentence that holds nothing else but their explanations; None for other text."""
    names: list[str] = []
    if text.endswith("?"):
        return None
    # Entries that carry their own explanations: "faith: yes, thrift: no" or "faith - ...; thrift - ...".
    blotted = mask_qualities(text)[0]
    cuts = [
        m.start() + 1
        for m in re.finditer(rf";|,(?= (?:and |y |e )?{MASK}+(?::| -|,? (?:{REASON})\b))", blotted)
    ]
    for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True):
        head, found, explanation = _head(text[start:end])
        if any(character.isalnum() for character in _LINKS.sub("", head)):
            return None
        if re.match(r" ?[:=-]+ ?\d", explanation) or re.search(rf", (?:and |y |e )?{MASK}", explanation):
            found.append(UNKNOWN)  # ratings, or a list that runs on after an explanation
        names += found
    return names if MASK in blotted else None
