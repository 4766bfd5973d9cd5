"""A model as the judge of a text: a chat model, local or hosted, or an entailment model."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ..core.errors import InputError, listing, quoted
from ..core.text import key
from .answers import Answer, Computation, Forced, Key, Request
from .backends.local import LocalBackend
from .engine import Session
from .loading import choose_device
from .prompts import as_plain_text, fenced
from .scoring.running import load_classifier, read_config

# A hosted judge may think first, and pays only for what it uses.
_REPLY_TOKENS = {"hosted": 2000, "local": 16}
_LEAST_ROOM = 16
_ANSWERS = {"entailment": "Yes", "contradiction": "No", "notentailment": "No", "nonentailment": "No"}
# Best first. Each matches an empty place, so that cutting there loses nothing.
_BREAKS = [re.compile(place) for place in (r"(?<=\n)(?=[^\n])", r"(?<=[.!?。])(?=\s)", r"(?<=\S)(?=\s)")]


@dataclass(frozen=True)
class Question:
    """What a judge is asked about a text.

    Attributes:
        before, tag, after: What a chat model gets around the text, whose tags it cannot close.
        options: The replies whose probabilities may be taken in place of a reply.
        forced: The only replies that it may give, where that can be enforced.
        hypothesis: An entailment model says whether the text entails this, or contradicts it.
    """

    before: str = ""
    tag: str = ""
    after: str = ""
    options: tuple[str, ...] = ()
    forced: Forced | None = None
    hypothesis: str = ""

    def prompt(self, text: str) -> str:
        return "\n\n".join([self.before, fenced(self.tag, text), self.after])


Part = tuple[Key, Question, str]


class ChatJudge:
    """Any back end, by its reply or by its probabilities."""

    def __init__(self, session: Session, reads: str, context: int | None) -> None:
        can = session.options.can
        self._session, self._context = session, context
        self._by_reply = reads == "reply" or (reads == "auto" and can.probabilities != "exact")
        self._reply_tokens = (
            session.options.max_tokens or _REPLY_TOKENS["local" if can.has_weights else "hosted"]
        )
        session.pin("reads", "reply" if self._by_reply else "probabilities")

    def fits(self, question: Question, text: str) -> bool:
        backend, request = self._session.backend, self._request({}, question, text)
        reply = request.forced.reply_limit() if request.forced else self._reply_tokens
        own = backend.context_tokens and backend.context_tokens - max(
            map(len, request.options), default=reply
        )
        limit = min((limit for limit in (self._context, own) if limit is not None), default=None)
        return limit is None or backend.count_tokens(backend.show(request)) <= limit

    def read(self, parts: Sequence[Part]) -> list[Answer]:
        return self._session.ask((self._request(*part) for part in parts), "verdicts")

    def _request(self, key: Key, question: Question, text: str) -> Request:
        prompt = question.prompt(text)
        if question.forced and self._session.options.can.structured_output == "always":
            return Request(key, prompt, forced=question.forced)
        options = () if self._by_reply else question.options
        return Request(key, prompt, max_tokens=self._reply_tokens, options=options)


class EntailmentJudge:
    """A zero-shot classifier, which writes nothing."""

    def __init__(self, session: Session, backend: LocalBackend, context: int | None) -> None:
        self._session, self._files, self._tokenizer = session, backend.files, backend.tokenizer
        labels = read_config(self._files.base.folder, self._files.name)["id2label"]
        self._classes = {_ANSWERS[key(name)]: int(i) for i, name in labels.items() if key(name) in _ANSWERS}
        if len(self._classes) < 2:
            raise InputError(
                f"{self._files.name} is not an entailment model: its classes are "
                f"{listing(map(quoted, labels.values())) or 'unnamed'}. Try facebook/bart-large-mnli."
            )
        if self._files.adapter or session.options.four_bit:
            raise InputError("An entailment judge takes no adapter and no 4-bit loading. Leave that out.")
        self._limit = min(filter(None, (context, backend.context_tokens, self._tokenizer.model_max_length)))
        self._dtype = session.options.dtype.replace("auto", "float32")
        self._settings = {"revision": self._files.revision, "reads": "entailment", "precision": self._dtype}

    def fits(self, question: Question, text: str) -> bool:
        return len(self._encode(text, question.hypothesis)["input_ids"]) <= self._limit

    def read(self, parts: Sequence[Part]) -> list[Answer]:
        items = (Computation(place, [text, question.hypothesis]) for place, question, text in parts)
        return self._session.compute(self._session.name, items, self._classify, self._settings)

    def _encode(self, *texts: str, **options: Any) -> Any:
        return self._tokenizer(*(as_plain_text(self._tokenizer, t) for t in texts), verbose=False, **options)

    def _classify(self, pairs: list[Any]) -> Iterator[dict[str, Any]]:
        import torch

        files, device = self._files, choose_device(self._session.options.device)
        model = load_classifier(files.base.folder, files.name, "an entailment model", device, self._dtype)
        for pair in pairs:
            tokens = self._encode(*pair, return_tensors="pt").to(model.device)
            with torch.inference_mode():
                chances = model(**tokens).logits[0].float().softmax(-1)
            if chances.isnan().any():
                raise InputError(
                    f"{self._files.name} overflows in {self._dtype}. Use float32 and a new file."
                )
            yield {
                "probabilities": {answer: float(chances[index]) for answer, index in self._classes.items()},
                "prompt_tokens": tokens["input_ids"].shape[1],
                "reply_tokens": 0,
                "revision": self._files.revision,
            }


Judge = ChatJudge | EntailmentJudge
"""Each says whether a text `fits` beside a question, and can `read` parts, which stores a verdict on each."""


def open_judge(session: Session, reads: str = "reply", context: int | None = None) -> Judge:
    if isinstance(backend := session.backend, LocalBackend):
        classes = read_config(backend.files.base.folder, backend.files.name).get("architectures") or ()
        if any(str(name).endswith("ForSequenceClassification") for name in classes):
            return EntailmentJudge(session, backend, context)
    return ChatJudge(session, reads, context)


def check_room(judge: Judge, question: Question) -> None:
    if not judge.fits(question, "a " * _LEAST_ROOM):
        raise InputError(
            "The question to the judge leaves no room for a text. Choose a judge that reads more, or raise"
            " any --judge-context."
        )


def parts_of(text: str, judge: Judge, question: Question) -> list[str]:
    if judge.fits(question, text):
        return [text]
    check_room(judge, question)
    return split_to_fit(text, lambda part: judge.fits(question, part))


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
