"""Generating replies, in batches where the model allows and singly where not."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch

from .forcing import ForcedTokens, Picking
from .prefixes import Batch, Reader, Tokens

IsFinished = Callable[[list[int]], bool]


@dataclass
class Job:
    """A request in tokens. `options` are scored; without any, up to `limit` tokens are generated.

    The result goes to `scores` or `reply`, and the positions of a forced reply's `choices` to `picked`.
    """

    position: int
    prompt: Tokens
    limit: int
    temperature: float = 0.0
    seed: int = 0
    options: tuple[Tokens, ...] = ()
    first_token: bool = False
    choices: ForcedTokens | None = None
    reply: list[int] = field(default_factory=list)
    picked: list[int] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)

    @property
    def endings(self) -> tuple[Tokens, ...]:
        """What the model must read after the prompt for the options to be scored."""
        return ((),) if self.first_token else self.options


class Sampler:
    """Each reply has its own random numbers, so it does not depend on its batch or on a restart."""

    def __init__(self, job: Job) -> None:
        self._temperature, self._random = job.temperature, random.Random(job.seed)

    def choose(self, logits: torch.Tensor, likeliest: int) -> int:
        if not self._temperature:
            return likeliest
        cumulative = (logits.cpu().double() / self._temperature).softmax(-1).cumsum(-1)
        return int(torch.searchsorted(cumulative, self._random.random() * cumulative[-1], right=True))


class _Writer:
    """Writes a job's reply afresh, a token at a time."""

    def __init__(self, job: Job, is_finished: IsFinished) -> None:
        self.job, self.is_finished = job, False
        self._ends, self._sampler = is_finished, Sampler(job)
        self._picking = Picking(job.choices, self._draw) if job.choices else None
        job.reply, job.picked = [], self._picking.picked if self._picking else []

    def _draw(self, logits: torch.Tensor) -> int:
        return self._sampler.choose(logits, int(logits.argmax()))

    def write(self, logits: torch.Tensor, likeliest: int) -> None:
        reply = self.job.reply
        if self._picking is None:
            reply.append(self._sampler.choose(logits, likeliest))
            self.is_finished = len(reply) == self.job.limit or self._ends(reply)
            return
        if (token := self._picking.step(logits)) is not None:
            reply.append(token)
        self.is_finished = self._picking.is_finished


def _likeliest(logits: torch.Tensor) -> list[int]:
    highest, tokens = logits.max(-1)
    if not highest.isfinite().all():
        raise FloatingPointError
    return tokens.tolist()


def generate(reader: Reader, jobs: Sequence[Job], is_finished: IsFinished) -> Iterator[Job]:
    """Each job as soon as its reply ends, at which point its row leaves the batch."""
    pasts, logits = reader.read([job.prompt for job in jobs])
    batch = Batch(reader, pasts, max(job.limit for job in jobs))
    del pasts
    rows = [_Writer(job, is_finished) for job in jobs]
    while True:
        going = []
        for row, (writer, likeliest) in enumerate(zip(rows, _likeliest(logits), strict=True)):
            writer.write(logits[row], likeliest)
            if writer.is_finished:
                yield writer.job
            else:
                going.append(row)
        if not going:
            return
        if len(going) < len(rows):
            rows = [rows[row] for row in batch.keep(going)]
        logits = batch.feed([(writer.job.reply[-1],) for writer in rows], [0])[:, 0]


def generate_singly(model: Any, job: Job, is_finished: IsFinished) -> Job:
    """The same through transformers' own loop, which knows every architecture."""
    from transformers import GenerationConfig

    writer = _Writer(job, is_finished)

    def force_choice(_: torch.Tensor, logits: torch.Tensor) -> torch.Tensor:
        writer.write(logits[0], _likeliest(logits)[0])
        forced = torch.full_like(logits, -torch.inf)
        forced[0, job.reply[-1]] = 0
        return forced

    def should_stop(tokens: torch.Tensor, *_: Any, **__: Any) -> torch.Tensor:
        return torch.tensor([writer.is_finished], device=tokens.device)

    # The model's own configuration may hold a repetition penalty or the like.
    inner = model.get_base_model() if hasattr(model, "get_base_model") else model
    inner.generation_config = model.generation_config = GenerationConfig(do_sample=False, pad_token_id=0)
    prompt = torch.tensor([job.prompt], device=model.device)
    model.generate(
        input_ids=prompt,
        attention_mask=torch.ones_like(prompt),
        max_new_tokens=job.limit,
        logits_processor=[force_choice],
        stopping_criteria=[should_stop],
    )
    return job
