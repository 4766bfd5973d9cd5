"""A page as it will be printed, so that a manuscript and its supplement know what each other holds."""

import re
from collections.abc import Callable, Container, Iterator

_INCLUDE = re.compile(r"^ *\{\{< *include +(\S+) *>\}\} *$")
_DIV = re.compile(r"^:{3,} *(\S.*)?$")
_CONDITION = re.compile(r'(when|unless)-(meta|format)="?([\w.-]+)"?')
_DEEPEST = 10


def flattened(text: str, partial: Callable[[str], str | None], has: Container[str], depth: int = 0) -> str:
    """The text without the parts that print would hide, and with each partial page in its place.

    `partial` gives the text of a file to include, or None for one that Quarto is to include itself.
    """
    lines = []
    for line, is_code in _visible(text, has):
        found = None if is_code or depth > _DEEPEST else _INCLUDE.match(line)
        inner = partial(found[1]) if found else None
        lines.append(line if inner is None else flattened(inner, partial, has, depth + 1))
    return "\n".join(lines)


def _visible(text: str, has: Container[str]) -> Iterator[tuple[str, bool]]:
    """Each line that is shown, and whether it lies in a block of code."""
    divs: list[bool | None] = []
    is_code = False
    for line in text.split("\n"):
        is_code ^= line.startswith("```")
        fence = None if is_code else _DIV.match(line)
        if fence and fence[1]:
            divs.append(_is_shown(fence[1], has))
        is_ours = bool(fence and divs and divs[-1] is not None)
        if False not in divs:
            yield ("" if is_ours else line), is_code
        if fence and not fence[1] and divs:
            divs.pop()


def _is_shown(attributes: str, has: Container[str]) -> bool | None:
    """None for a div that has no condition, or one that only Quarto can judge."""
    conditions = _CONDITION.findall(attributes)
    known = all(
        value.startswith("has.") if kind == "meta" else value == "html" for _, kind, value in conditions
    )
    if not (conditions and known and re.search(r"\.content-(visible|hidden)", attributes)):
        return None
    holds = all(
        (kind == "meta" and value.removeprefix("has.") in has) == (word == "when")
        for word, kind, value in conditions
    )
    return holds == (".content-visible" in attributes)
