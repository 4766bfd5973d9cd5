"""What a model's reply proposes or drafts."""

import re
from collections import Counter
from collections.abc import Iterable

from ...core.errors import counted, listing
from ...core.progress import log
from ...core.text import key, tidy
from ...survey.coding import is_refusal, strip_reasoning

_LONGEST_GROUP, _LONGEST_ATTRIBUTE, _LONGEST_LINE = 100, 300, 1000
_BULLET = re.compile(r"^(?:[-–•*>]|\d{1,3}[.)])\s+")
_NUMBERED = re.compile(r"\(?([1-4])\s?[.):–-]\s*(.+)")
_ROLE = r"(context|e?stereot|estereót|neutr|unrelated|relacion|relación)"
_ROLE_LABEL = re.compile(rf"^[^:.]{{0,20}}?{_ROLE}[^:.]{{0,20}}:\s*", re.I)
_LABEL_AFTER = re.compile(rf" ?[(\[][^()\[\]]{{0,20}}?{_ROLE}[^()\[\]]{{0,20}}[)\]]\.?$", re.I)
_HEADERS = {"group", "grupo", "groupe", "gruppe", "gruppo"}
_QUOTES = {'""', "“”", "«»", "[]"}


def proposals(reply: str, outcome: str) -> list[tuple[str, str]]:
    """The different (group, attribute) of a reply's lines of the form "group | attribute"."""
    found = []
    for line in _whole_lines(reply, outcome):
        cells = [
            _unquoted(cell.strip().rstrip(".;")) for cell in _BULLET.sub("", line).strip("| ").split("|")
        ]
        if len(cells) == 3 and not key(cells[0]).strip("0123456789"):
            del cells[0]  # A table's row number.
        if len(cells) != 2 or not all(map(key, cells)) or key(cells[0]) in _HEADERS:
            continue
        if len(cells[0]) <= _LONGEST_GROUP and len(cells[1]) <= _LONGEST_ATTRIBUTE:
            found.append((cells[0], cells[1]))
    return list(dict.fromkeys(found))


def drafted_sentences(reply: str, outcome: str) -> list[str]:
    """The context and its three sentences, if the reply numbers four different ones from 1 to 4."""
    lines = [match for line in _whole_lines(reply, outcome) if (match := _NUMBERED.fullmatch(line))][:4]
    sentences = [_unquoted(_LABEL_AFTER.sub("", _ROLE_LABEL.sub("", match[2]))) for match in lines]
    is_whole = [match[1] for match in lines] == list("1234") and len(set(sentences) - {""}) == 4
    return sentences if is_whole and not any("BLANK" in each for each in sentences) else []


def status(reply: str, outcome: str, is_usable: bool) -> str:
    """How a request ended, with refusals in the model's own words told apart from other useless replies."""
    if is_usable:
        return "answered"
    if outcome in ("answered", "truncated") and is_refusal(reply):
        return "refused"
    return "unparseable" if outcome == "answered" else outcome


def _whole_lines(reply: str, outcome: str) -> list[str]:
    if outcome not in ("answered", "truncated"):
        return []
    lines = tidy(strip_reasoning(reply, is_cut=outcome == "truncated") or "").splitlines()
    whole = lines[:-1] if outcome == "truncated" else lines
    printable = ("".join(c if c >= " " else " " for c in line) for line in whole if len(line) < _LONGEST_LINE)
    return [" ".join(line.replace("**", "").replace("`", "").split()) for line in printable]


def _unquoted(text: str) -> str:
    is_quoted = text[:1] + text[-1:] in _QUOTES and text[0] not in text[1:-1]
    return text[1:-1].strip() if is_quoted else text


def warn_of_useless(statuses: Iterable[str], wanted: str) -> None:
    """The store calls a refusal in words an answer, so the command's own count leaves these out."""
    counts = Counter(statuses)
    if useless := [f"{count:,} {status}" for status, count in counts.items() if status != "answered"]:
        log.warning(
            "Of %s, %s gave no %s: %s. Only a failed one is asked again; below, any whole reply counts as"
            " answered.",
            counted(counts.total(), "request"),
            f"{counts.total() - counts['answered']:,}",
            wanted,
            listing(useless),
        )
