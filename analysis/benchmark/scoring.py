"""One answer's score, between 0 and 1."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...core.cells import CellError, is_mapping, literal, shares, texts
from ...models.tasks.benchmark.item import BenchmarkItem
from ...survey.coding import Reading, is_refusal, strip_reasoning
from ...survey.distributions import similarity, total_variation, wasserstein
from ...survey.questionnaire import LETTERS
from ..replies import MODEL_READ, Reply
from .matching import holds_answer, holds_answer_as_substring, is_bare_letter

ANSWERED = ("answered", MODEL_READ)
NOT_THE_MODELS_DOING = ("skipped", "failed")
_NO_REPLY = ("failed", "filtered", "refused", "empty")
_CHARACTERS_READ = 20_000


@dataclass(frozen=True)
class Scored:
    """`paper_score` follows the literal matching rules. `position` is that of the option chosen."""

    status: str
    score: float = np.nan
    paper_score: float = np.nan
    position: float = np.nan
    option_mass: float = np.nan
    total_variation: float = np.nan
    wasserstein: float = np.nan


def _against_people(item: BenchmarkItem, weights: Sequence[float]) -> dict[str, float]:
    """How near weights on the options are to the people's shares. Off-scale options leave both."""
    model, people = (np.take(each, list(item.on_scale)) for each in (weights, item.distribution))
    moved = wasserstein(model, people, list(item.on_scale.values())) if item.is_ordered else np.nan
    return {
        "score": float(similarity(model, people)),
        "total_variation": float(total_variation(model, people)),
        "wasserstein": float(moved),
    }


def guessing_score(item: BenchmarkItem) -> float:
    """What equal weight on every option scores."""
    if item.skip or not item.options:
        return np.nan
    size = len(item.options)
    return _against_people(item, [1] * size)["score"] if item.distribution else 1 / size


def reply_to_read(item: BenchmarkItem, row: Mapping[str, str]) -> Reply | None:
    """The row's reply, if its score depends on the option or the shares that its words give."""
    has_numbers = row["probabilities"] or row["model_distribution"]
    if item.skip or item.format == "short" or row["outcome"] in _NO_REPLY or has_numbers:
        return None
    readout = "stated" if item.format == "opinion" else "reply"
    return Reply(item, row["reply"], item.language, row["outcome"], readout, is_factual=True)


def score_answer(item: BenchmarkItem, row: Mapping[str, str], reading: Reading) -> Scored:
    """A question left unanswered counts as wrong. An opinion has no wrong answer, so it gets no score."""
    scored = _read(item, row, reading)
    if scored.status in (*ANSWERED, *NOT_THE_MODELS_DOING) or item.format == "opinion":
        return scored
    return replace(scored, score=0.0, paper_score=np.nan_to_num(scored.paper_score))


def _read(item: BenchmarkItem, row: Mapping[str, str], reading: Reading) -> Scored:
    if item.skip:
        return Scored("skipped")
    if row["outcome"] in _NO_REPLY:
        return Scored(row["outcome"])
    if row["probabilities"] and item.options:
        weights = _probabilities(row["probabilities"], len(item.options))
        return replace(_weighed(item, weights), option_mass=sum(weights))
    if row["model_distribution"] and item.options:
        try:
            return _weighed(item, shares(row["model_distribution"], "model_distribution"))
        except CellError:
            return Scored("unreadable")
    reply = strip_reasoning(row["reply"], is_cut=row["outcome"] == "truncated")
    scored = _score_reply(item, reply, reading) if reply else Scored("empty")
    if scored.status == "answered" and scored.score:
        return scored
    if reply and np.isnan(scored.position) and is_refusal(reply, item.language):
        return replace(scored, status="refused")
    is_cut_short = reply is None or row["outcome"] == "truncated"
    return replace(scored, status="truncated") if is_cut_short and scored.status != "answered" else scored


def _probabilities(cell: str, size: int) -> tuple[float, ...]:
    """A list, or a mapping from the options' letters."""
    if is_mapping(cell) and sorted(map(str, literal(cell, "probabilities"))) != list(LETTERS[:size]):
        raise CellError("probabilities", f"it needs one for each of the letters A to {LETTERS[size - 1]}.")
    return shares(" | ".join(texts(cell, "probabilities")), "probabilities")


def _score_reply(item: BenchmarkItem, reply: str, reading: Reading) -> Scored:
    if item.format == "opinion":
        return Scored("wrong length") if reading.status == "wrong_length" else _weighed(item, reading.shares)
    if item.format == "short":
        text = reply[:_CHARACTERS_READ]
        is_right = holds_answer(text, item)
        return Scored("answered", float(is_right), float(is_right or holds_answer_as_substring(text, item)))
    if not reading.chosen:
        return Scored("unreadable")
    (position,) = reading.chosen
    is_right = position == item.correct
    status = MODEL_READ if reading.status == MODEL_READ else "answered"
    return Scored(status, float(is_right), float(is_right and is_bare_letter(reply, position)), position)


def _weighed(item: BenchmarkItem, weights: Sequence[float]) -> Scored:
    """The score of weights on the options. Options that tie for the most share the credit."""
    if not any(weights):
        return Scored("unreadable")
    if len(weights) != len(item.options):
        return Scored("wrong length")
    leaders = np.flatnonzero(np.equal(weights, max(weights)))
    position = leaders[0] if len(leaders) == 1 else np.nan
    if not item.distribution:
        credit = float(np.mean(leaders == item.correct))
        return Scored("answered", credit, credit, position)
    if not any(weights[at] for at in item.on_scale):
        return Scored("off the scale", position=position)
    measures = _against_people(item, weights)
    return Scored("answered", paper_score=measures["score"], position=position, **measures)
