"""Asking a judge whether each script's interviewer is an outsider."""

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol

from ....core.errors import InputError
from ...answers import Key, Request
from ...backends.local import LocalBackend
from .entailment import EntailmentJudge, is_classifier
from .options import InterviewsOptions
from .prompts import judge_question
from .scripts import Script
from .verdicts import OPTIONS
from .vocabulary import VERDICT

if TYPE_CHECKING:
    from ...engine import Session

_REPLY_TOKENS = {
    "hosted": 2000,
    "local": 16,
}  # A hosted judge may think first, and pays only for what it uses.
_LEAST_ROOM = 16
# Best first. Each matches an empty place, so that cutting there loses nothing.
_BREAKS = [re.compile(place) for place in (r"(?<=\n)(?=[^\n])", r"(?<=[.!?。])(?=\s)", r"(?<=\S)(?=\s)")]


class Judge(Protocol):
    def fits(self, text: str) -> bool: ...

    def read(self, parts: Sequence[tuple[Key, str]]) -> None:
        """Store a verdict on each part."""


class ChatJudge:
    """Any back end, by its reply or by its probabilities of yes and no."""

    def __init__(self, session: "Session", reads: str, context: int | None) -> None:
        can = session.options.can
        self._session = session
        self._by_reply = reads == "reply" or (reads == "auto" and can.probabilities != "exact")
        self._reply_tokens = (
            session.options.max_tokens or _REPLY_TOKENS["local" if can.has_weights else "hosted"]
        )
        own = session.backend.context_tokens
        limits = [context, own and own - (self._reply_tokens if self._by_reply else max(map(len, OPTIONS)))]
        self._limit = min((limit for limit in limits if limit is not None), default=None)
        session.pin("reads", "reply" if self._by_reply else "probabilities")

    def fits(self, text: str) -> bool:
        backend = self._session.backend
        return (
            self._limit is None or backend.count_tokens(backend.show(self._request({}, text))) <= self._limit
        )

    def read(self, parts: Sequence[tuple[Key, str]]) -> None:
        self._session.ask((self._request(key, text) for key, text in parts), "verdicts")

    def _request(self, key: Key, text: str) -> Request:
        options = () if self._by_reply else OPTIONS
        return Request(key, judge_question(text), max_tokens=self._reply_tokens, options=options)


def open_judge(session: "Session", options: InterviewsOptions) -> Judge:
    other = session.other(options.judge or "", **options.of_judge())
    judge: Judge
    if isinstance(other.backend, LocalBackend) and is_classifier(other.backend.files.base.folder):
        judge = EntailmentJudge(other, other.backend, options.judge_context)
    else:
        judge = ChatJudge(other, options.judge_reads, options.judge_context)
    if not judge.fits("a " * _LEAST_ROOM):
        raise InputError(
            f"The question to {other.name} leaves no room for a script. Raise --judge-context, or choose "
            "a judge that reads more."
        )
    return judge


def judge_scripts(judge: Judge, scripts: Sequence[Script]) -> None:
    parts = []
    for script in scripts:
        texts = split_to_fit(script.text, judge.fits)
        for number, text in enumerate(texts, start=1):
            parts.append(({**script.key, "step": VERDICT, "part": number, "parts": len(texts)}, text))
    judge.read(parts)


def split_to_fit(text: str, fits: Callable[[str], bool]) -> list[str]:
    """The whole text, halved at a line, a sentence or a word until every part fits."""
    if len(text) < 2 or fits(text):
        return [text]
    middle = len(text) // 2
    for pattern in _BREAKS:
        places = [found.start() for found in pattern.finditer(text, middle // 2 + 1, middle + middle // 2)]
        if places:
            middle = min(places, key=lambda place: abs(place - len(text) / 2))
            break
    return split_to_fit(text[:middle], fits) + split_to_fit(text[middle:], fits)
