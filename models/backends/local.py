"""A model run in this process, with transformers."""

import functools
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from datetime import date, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...core.errors import InputError, listing
from ...core.migrations import stored_limit
from ...core.progress import log
from ...survey.coding.reasoning import with_opening_tag
from .. import loading
from ..answers import SEPARATOR, Answer, Deliver, Outcome, Request
from ..forks import along_paths, spell
from ..options import CollectOptions
from ..prompts import (
    Prompt,
    PromptFormat,
    answer_frame,
    bears_date,
    encode,
    format_prompt,
    tells_date,
    thinks,
)
from ..store import HUB_ID, Contents, Record, read_store

if TYPE_CHECKING:
    from .batching import Batcher
    from .decoding import Job
    from .vocabulary import Vocabulary

# Settings that are stored only for a model that has the habit.
_DATE, _PREFIX, _END, _STRETCH = "date in prompts", "answer prefix", "end of turn", "asked alone beyond"


class LocalBackend:
    counts_exactly = True
    batches: Any = None

    def __init__(
        self, model: str, options: CollectOptions, stored: Contents | None = None, name: str = ""
    ) -> None:
        self._stored, self._name = stored, name
        owners = stored.settings.items() if stored else ()
        self._pinned = {key: value for (_, by), own in owners if by == name for key, value in own.items()}
        files = loading.locate_model(model, options, weights=not options.dry_run)
        self.files = files.known_as(self._pinned.get("revision"))
        self._options, self._has_warned = options, False

    @property
    def identity(self) -> dict[str, Any]:
        chosen = self._options.model_dump(include={"dtype", "four_bit", "prompt_format"})
        if self._options.thinking is not None:
            chosen["prompt_format"] += ", thinking " + ("on" if self._options.thinking else "off")
        if not Path(self.files.name).expanduser().is_dir():
            # The id is in the setting's name, since one model may resume under another of its ids.
            chosen[f"{HUB_ID}{self.files.name}"] = True
        return {"back end": "transformers", "revision": self.files.revision, **chosen}

    @functools.cached_property
    def loaded(self) -> loading.LoadedModel:
        return loading.load_model(self.files, self._options)

    @functools.cached_property
    def tokenizer(self) -> Any:
        return loading.load_tokenizer(self.files)

    @functools.cached_property
    def prompt_format(self) -> PromptFormat:
        chosen = loading.choose_prompt_format(self.files, self.tokenizer, self._options.prompt_format)
        if self._options.thinking is not None:
            chosen = replace(chosen, thinking=self._options.thinking)
        if self._pinned and tells_date(self.tokenizer, chosen):
            return replace(chosen, day=self._pinned.get(_DATE) or self._earlier_day(chosen))
        return chosen

    @functools.cached_property
    def _words_format(self) -> PromptFormat:
        trained = self.files.trained_format
        if trained and trained.readout and self._options.prompt_format in ("auto", trained.style):
            return trained
        # No reasoning can come between the prompt and an option's words.
        return replace(self.prompt_format, thinking=False) if self.thinks else self.prompt_format

    @functools.cached_property
    def context_tokens(self) -> int | None:
        return self.files.context_tokens

    @functools.cached_property
    def thinks(self) -> bool:
        return thinks(self.tokenizer, self.prompt_format)

    @property
    def needs_preflight(self) -> bool:
        return self.thinks

    def count_tokens(self, text: str) -> int:
        return len(encode(self.tokenizer, text))

    def show(self, request: Request) -> str:
        return self._prompt(request).text

    def start(self) -> Mapping[str, Any]:
        if self._options.thinking and not self.thinks:
            log.warning("%s has no switch for thinking, so --thinking changes nothing.", self.files.name)
        return {"precision": self.loaded.dtype, "format used": str(self.prompt_format), **self._habits}

    @functools.cached_property
    def _habits(self) -> dict[str, Any]:
        chosen = self.prompt_format
        found = {
            _DATE: tells_date(self.tokenizer, chosen) and chosen.day,
            _PREFIX: chosen.style == "chat" and answer_frame(self.tokenizer, chosen).prefix,
            _END: self._vocabulary.unlisted_end,
            _STRETCH: loading.stretches_after(self.loaded.model.config),
        }
        habits = {name: value for name, value in found.items() if value}
        if self._pinned and (new := {n: habits[n] for n in habits.keys() - self._pinned.keys() - {_DATE}}):
            self._check_earlier(new)
        return habits

    def _earlier_answers(self) -> list[Record]:
        records: list[Record] = []
        if self._stored:
            read_store(self._stored.path, lambda _, record: records.append(record))
        own = (each for each in records if each["answered_by"] == self._name and "sent" in each)
        return [each for each in own if each["outcome"] != "failed"]

    def _check_earlier(self, habits: Mapping[str, Any]) -> None:
        """Answers that were stored without these settings were taken without regard to these habits."""
        answers = self._earlier_answers()
        held = f"An earlier release stored answers of {self._name}"
        if _PREFIX in habits and any("probabilities" in each or "forced" in each["sent"] for each in answers):
            raise InputError(
                f"{held} that were scored or forced without the {habits[_PREFIX]!r} with which it begins an"
                " answer, so they do not show its choices. Right answers are never mixed with those: use"
                " another output file."
            )
        if _END in habits and any("max_tokens" in each["sent"] for each in answers):
            log.warning(
                "%s that may run on past its %s. Use a new file to be rid of them.", held, habits[_END]
            )
        if _STRETCH in habits and any(
            each.get("prompt_tokens", 0) + stored_limit(each) > habits[_STRETCH] for each in answers
        ):
            log.warning("%s that a long prompt in their batch may have changed. Use a new file.", held)

    def _earlier_day(self, chosen: PromptFormat) -> str:
        """The date in prompts that were stored without that setting, for new prompts to carry too."""
        days: set[str] = set()
        for record in self._earlier_answers():
            # Answers are timed in UTC, and the template went by the local clock.
            near = [date.fromisoformat(record["time"][:10]) + timedelta(step) for step in (0, -1, 1)]
            told = (day for day in near if bears_date(self.tokenizer, record["sent"]["prompt"], day))
            days.update(day.isoformat() for day in itertools.islice(told, 1))
        if len(days) > 1:
            log.warning(
                "The stored prompts of %s carry several dates: %s.", self._name, listing(sorted(days))
            )
        return max(days, default=chosen.day)

    def answer(self, requests: Sequence[Request], deliver: Deliver) -> None:
        import torch

        is_scored = any((each.options and not each.by_forks) or each.forced for each in requests)
        if not self._has_warned and is_scored and self.thinks:
            self._has_warned = True
            log.warning(
                "%s is about to think at the place where its options are scored or forced, so they do not"
                " show its answer. Give --no-thinking and a new file.",
                self.files.name,
            )
        prompts = [self._prompt(request) for request in requests]
        jobs = [
            self._job(position, *each) for position, each in enumerate(zip(requests, prompts, strict=True))
        ]
        unfit = (job for job in jobs if job.limit < 1)
        with torch.inference_mode():
            for job in itertools.chain(
                unfit, self._batcher.work_through(job for job in jobs if job.limit > 0)
            ):
                request = requests[job.position]
                sent = self._as_sent(job, request, prompts[job.position])
                known: dict[str, Any] = {"prompt_tokens": len(job.prompt), "revision": self.files.revision}
                if (answer := self._answer(job, request)).outcome == "truncated":
                    known["reply"] = with_opening_tag(answer.reply, prompts[job.position].text)
                deliver(job.position, replace(answer, **known, sent=sent))

    @functools.cached_property
    def _vocabulary(self) -> "Vocabulary":
        from .vocabulary import Vocabulary

        return Vocabulary(self.loaded, self.prompt_format)

    @functools.cached_property
    def _batcher(self) -> "Batcher":
        from .batching import Batcher

        return Batcher(self.loaded, self._vocabulary, self._options.batch_size)

    def _prompt(self, request: Request) -> Prompt:
        chosen = self._words_format if request.by_forks else self.prompt_format
        return format_prompt(self.tokenizer, chosen, request.messages())

    def _job(self, position: int, request: Request, prompt: Prompt) -> "Job":
        """The request in tokens. Its limit is below 1 if it does not fit the model's context."""
        from .decoding import Job

        if request.by_forks:
            options = spell(self.tokenizer, self._words_format, prompt, request.options)
        else:
            options = self._vocabulary.answers(prompt, request.options)
        first_token = request.first_token and len({o[0] for o in options if o}) == len(options) > 0
        choices = self._vocabulary.choices(prompt, request.forced) if request.forced else None
        wanted = 1 if first_token else max(map(len, options), default=request.max_tokens or 0)
        wanted = choices.longest if choices else wanted
        room = wanted if self.context_tokens is None else self.context_tokens - len(prompt.tokens)
        limit = 0 if (options or choices) and room < wanted else min(wanted, room)
        sampling = request.temperature or 0.0, request.seed
        return Job(position, prompt.tokens, limit, *sampling, options, first_token, choices, request.by_forks)

    def _as_sent(self, job: "Job", request: Request, prompt: Prompt) -> dict[str, Any]:
        sent: dict[str, Any] = {"prompt": prompt.text, "device": self.loaded.device}
        if prompt.system_folded:
            sent["system_folded"] = True
        if request.options:
            scored = "at forks" if job.by_forks else "first token" if job.first_token else None
            return sent | ({"scored": scored} if scored else {})
        limit = {"forced": asdict(request.forced)} if request.forced else {"max_tokens": request.max_tokens}
        sampling = {"seed": request.seed} if request.temperature else {}
        return sent | {**limit, "temperature": request.temperature, **sampling}

    def _answer(self, job: "Job", request: Request) -> Answer:
        if job.limit < 1:
            return Answer(
                "failed", detail=f"the prompt is too long for the model's {self.context_tokens:,} tokens"
            )
        if request.options:
            scores = along_paths(job.options, job.scores) if job.by_forks else job.scores
            probabilities = dict(zip(request.options, scores, strict=True))
            return Answer("answered", reply_tokens=0, probabilities=probabilities)
        if request.forced:
            picked = SEPARATOR.join(request.forced.choices[choice] for choice in job.picked)
            return Answer("answered", picked, reply_tokens=len(job.reply))
        text = self._vocabulary.text(job.reply)
        outcome: Outcome = "answered" if text.strip() else "empty"
        if not self._vocabulary.is_finished(job.reply):
            outcome = "truncated"
        return Answer(outcome, text, reply_tokens=len(job.reply))
