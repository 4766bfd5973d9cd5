"""A model run in this process, with transformers."""

import dataclasses
import functools
import itertools
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ...core.errors import InputError
from ...core.progress import log
from .. import loading
from ..answers import SEPARATOR, Answer, Forced, Outcome, Request
from ..options import CollectOptions
from ..prompts import Prompt, PromptFormat, answer_tokens, encode, following_tokens, format_prompt
from . import Deliver

if TYPE_CHECKING:
    from .decoding import Job
    from .forcing import Choices
    from .prefixes import Reader

_CACHE_BYTES_WITHOUT_CUDA = 2 * 2**30


class LocalBackend:
    counts_exactly = True

    def __init__(self, name: str, options: CollectOptions) -> None:
        self.files = loading.locate_model(name, options, weights=not options.dry_run)
        self._options = options
        self._most_rows = options.batch_size

    @property
    def identity(self) -> dict[str, Any]:
        chosen = self._options.model_dump(include={"dtype", "four_bit", "prompt_format"})
        return {"back end": "transformers", "revision": self.files.revision, **chosen}

    @functools.cached_property
    def loaded(self) -> loading.LoadedModel:
        return loading.load_model(self.files, self._options)

    @functools.cached_property
    def tokenizer(self) -> Any:
        return loading.load_tokenizer(self.files)

    @functools.cached_property
    def prompt_format(self) -> PromptFormat:
        return loading.choose_prompt_format(self.files, self.tokenizer, self._options.prompt_format)

    @functools.cached_property
    def context_tokens(self) -> int | None:
        config = json.loads((self.files.base.folder / "config.json").read_bytes())
        config = config.get("text_config") or config
        return config.get("max_position_embeddings") or config.get("n_positions") or config.get("max_seq_len")

    def count_tokens(self, text: str) -> int:
        return len(encode(self.tokenizer, text))

    def show(self, request: Request) -> str:
        return self._prompt(request).text

    def start(self) -> Mapping[str, Any]:
        return {"precision": self.loaded.dtype, "format used": str(self.prompt_format)}

    def answer(self, requests: Sequence[Request], deliver: Deliver) -> None:
        import torch

        prompts = [self._prompt(request) for request in requests]

        def finish(position: int, answer: Answer) -> None:
            prompt = prompts[position]
            sent = self._as_sent(requests[position], prompt) | dict(answer.sent)
            known: dict[str, Any] = {
                "prompt_tokens": len(prompt.tokens),
                "revision": self.files.revision,
                "sent": sent,
            }
            deliver(position, replace(answer, **known))

        jobs = []
        for position, (request, prompt) in enumerate(zip(requests, prompts, strict=True)):
            job = self._job(position, request, prompt)
            if job.limit > 0:
                jobs.append(job)
            else:
                detail = f"the prompt is too long for the model's {self.context_tokens:,} tokens"
                finish(position, Answer("failed", detail=detail))
        # Like limits end together, and prompts in token order lie beside those that begin alike.
        jobs.sort(key=lambda job: (_kind(job), job.prompt))
        with torch.inference_mode():
            for _, alike in itertools.groupby(jobs, _kind):
                self._work_through(list(alike), requests, finish)

    def _work_through(self, jobs: "list[Job]", requests: Sequence[Request], finish: Deliver) -> None:
        waiting = {job.position: job for job in jobs}
        while waiting:
            batch = self._next_batch(waiting)
            try:
                for job, answer in self._run(batch, requests):
                    del waiting[job.position]
                    finish(job.position, answer)
            except FloatingPointError:
                raise InputError(
                    f"{self.files.name} overflows in {self.loaded.dtype}. Use --dtype float32 and a new file."
                ) from None
            except (RuntimeError, MemoryError) as error:
                if not loading.is_out_of_memory(error):
                    raise
                if len(batch) == 1:
                    raise InputError(f"Memory ran out on a single prompt. {loading.OUT_OF_MEMORY}") from None
                self._most_rows = len(batch) // 2

    def _next_batch(self, waiting: "Mapping[int, Job]") -> "list[Job]":
        """As many of the first jobs as the batch size and the memory for their attention cache allow."""
        import torch

        if self._reader is None:
            return [next(iter(waiting.values()))]
        budget = _CACHE_BYTES_WITHOUT_CUDA
        if (device := self._reader.device).type == "cuda":
            unused = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
            budget = (torch.cuda.mem_get_info(device)[0] + unused) // 3
        even_share = -(-len(waiting) // -(-len(waiting) // self._most_rows))
        batch = list(itertools.islice(waiting.values(), even_share))
        longest = max(len(job.prompt) + job.limit for job in batch)
        return batch[: max(1, budget // (longest * self._reader.bytes_per_token))]

    def _run(self, jobs: "list[Job]", requests: Sequence[Request]) -> "Iterator[tuple[Job, Answer]]":
        from . import decoding

        model, reader = self.loaded.model, self._reader
        if jobs[0].options:
            if reader:
                scores = decoding.score(reader, jobs, self._word_ends)
            else:
                scores = [decoding.score_singly(model, job, self._word_ends) for job in jobs]
            for job, values in zip(jobs, scores, strict=True):
                probabilities = dict(zip(requests[job.position].options, values, strict=True))
                sent = {"scored": "first token"} if job.first_token else {}
                yield job, Answer("answered", reply_tokens=0, probabilities=probabilities, sent=sent)
            return
        is_finished = functools.partial(self._is_finished, self._end_tokens)
        if reader:
            finished = decoding.generate(reader, jobs, is_finished)
        else:
            finished = (decoding.generate_singly(model, job, is_finished) for job in jobs)
        yield from ((job, self._reply(job, requests[job.position])) for job in finished)

    def _prompt(self, request: Request) -> Prompt:
        return format_prompt(self.tokenizer, self.prompt_format, request.messages())

    def _job(self, position: int, request: Request, prompt: Prompt) -> "Job":
        """The request in tokens. Its limit is below 1 if it does not fit the model's context."""
        from .decoding import Job

        options = tuple(answer_tokens(self.tokenizer, self.prompt_format, prompt, o) for o in request.options)
        first_token = request.first_token and len({o[0] for o in options if o}) == len(options) > 0
        choices = self._choices(request.forced, prompt) if request.forced else None
        wanted = 1 if first_token else max(map(len, options), default=request.max_tokens or 0)
        wanted = choices.longest if choices else wanted
        room = wanted if self.context_tokens is None else self.context_tokens - len(prompt.tokens)
        limit = 0 if (options or choices) and room < wanted else min(wanted, room)
        temperature = request.temperature or 0.0
        return Job(position, prompt.tokens, limit, temperature, request.seed, options, first_token, choices)

    def _choices(self, forced: Forced, prompt: Prompt) -> "Choices":
        from .forcing import Choices

        first = tuple(answer_tokens(self.tokenizer, self.prompt_format, prompt, c) for c in forced.choices)
        later = tuple(following_tokens(self.tokenizer, "a", SEPARATOR + c) for c in forced.choices)
        return Choices(first, later, forced.fewest, forced.most, self._word_ends, self._list_ends)

    def _as_sent(self, request: Request, prompt: Prompt) -> dict[str, Any]:
        sent: dict[str, Any] = {"prompt": prompt.text, "device": self.loaded.device}
        if prompt.system_folded:
            sent["system_folded"] = True
        if request.options:
            return sent
        if request.forced:
            sent["forced"] = dataclasses.asdict(request.forced)
        sampling = {"seed": request.seed} if request.temperature else {}
        return sent | {"max_tokens": request.max_tokens, "temperature": request.temperature, **sampling}

    def _is_finished(self, end_tokens: frozenset[int], reply: list[int]) -> bool:
        stop = self.prompt_format.stop
        return reply[-1] in end_tokens or bool(stop and stop in self.tokenizer.decode(reply[-len(stop) :]))

    def _reply(self, job: "Job", request: Request) -> Answer:
        if request.forced:
            picked = SEPARATOR.join(request.forced.choices[choice] for choice in job.picked)
            return Answer("answered", picked, reply_tokens=len(job.reply))
        tokens = job.reply[:-1] if job.reply[-1] in self._end_tokens else job.reply
        text = self.tokenizer.decode(tokens, skip_special_tokens=True, clean_up_tokenization_spaces=False)
        if stop := self.prompt_format.stop:
            text = text.partition(stop)[0]
        outcome: Outcome = "answered" if text.strip() else "empty"
        if not self._is_finished(self._end_tokens, job.reply):
            outcome = "truncated"
        return Answer(outcome, text, reply_tokens=len(job.reply))

    @functools.cached_property
    def _reader(self) -> "Reader | None":
        from ..cpu_kernels import speed_up_linear_layers
        from .prefixes import Reader

        speed_up_linear_layers(self.loaded.model)
        if (reader := Reader.of(self.loaded.model)) is None:
            log.info("%s has an unusual kind of cache, so it answers one prompt at a time.", self.files.name)
        return reader

    @functools.cached_property
    def _end_tokens(self) -> frozenset[int]:
        """The only thing taken from the model's own generation settings."""
        own = self.loaded.model.generation_config.eos_token_id
        return frozenset([*(own if isinstance(own, list) else [own]), self.tokenizer.eos_token_id]) - {None}

    @functools.cached_property
    def _initials(self) -> list[str]:
        """The first character of each token."""
        size = min(len(self.tokenizer), self.loaded.model.get_output_embeddings().weight.shape[0])
        anchor = encode(self.tokenizer, "a")
        start = len(self.tokenizer.decode(anchor))
        texts = self.tokenizer.batch_decode([[*anchor, token] for token in range(size)])
        return [text[start : start + 1] for text in texts]

    @functools.cached_property
    def _word_ends(self) -> Any:
        """Which tokens do not carry on a word or number."""
        import torch

        return torch.tensor([not initial.isalnum() for initial in self._initials], device=self.loaded.device)

    @functools.cached_property
    def _list_ends(self) -> Any:
        """Which tokens end the reply, the line or the sentence."""
        import torch

        ends = [c in ("\n", ".", "。") or token in self._end_tokens for token, c in enumerate(self._initials)]
        return torch.tensor(ends, device=self.loaded.device)


def _kind(job: "Job") -> tuple[bool, int]:
    """Jobs of one kind can share a batch."""
    return (True, job.first_token) if job.options else (False, job.limit.bit_length())
