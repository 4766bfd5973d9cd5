"""A model behind an OpenAI-compatible endpoint."""

import functools
import itertools
import json
import math
import os
import random
import re
import threading
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from ...core.errors import InputError, listing
from ..answers import Answer, Deliver, Request
from ..options import CollectOptions, LocalOptions
from .hosted_faults import TOO_LONG, Fault, read_fault
from .hosted_forced import read_forced, response_format
from .hosted_replies import read_completion

_OPENAI_URL = "https://api.openai.com/v1"
_BYTES_PER_TOKEN = 4
_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 30.0
_FAILURES_IN_A_ROW = 20
_NO_CONNECTION = "no connection to the server"
_RESUMES = "The answers so far are stored, and the same command resumes."
_OWN_FIELDS = {"model", "messages", "temperature", "max_tokens", "max_completion_tokens", "stream", "n"}


class Pace:
    """Spaces out the starts of requests across threads, and lets any thread halt them all."""

    def __init__(self, per_minute: float | None) -> None:
        self.halted = threading.Event()
        self._interval = 60 / per_minute if per_minute else 0.0
        self._next_start = 0.0
        self._lock = threading.Lock()

    def hold_all(self, seconds: float) -> None:
        with self._lock:
            self._next_start = max(self._next_start, time.monotonic() + seconds)

    def wait_turn(self, pause: float) -> bool:
        """Wait for the pause and then for a turn. False if the run was halted meanwhile."""
        while not self.halted.wait(pause):
            with self._lock:
                now = time.monotonic()
                if (pause := self._next_start - now) <= 0:
                    self._next_start = now + self._interval
                    return True
        return False


class HostedBackend:
    counts_exactly = False
    context_tokens = None

    def __init__(self, name: str, options: CollectOptions) -> None:
        self._name, self._options = name, options
        self._url = options.base_url or os.environ.get("OPENAI_BASE_URL") or _OPENAI_URL
        self._shown_url = _without_secrets(self._url)
        self._extra = json.loads(options.extra_body or "{}")
        self._pace = Pace(options.requests_per_minute)
        self._failures_in_a_row, self._has_connected = 0, False
        _check_options(name, options, self._extra)
        self._limit_name = options.token_limit_name
        if self._limit_name == "auto":
            self._limit_name = "max_completion_tokens" if self._shown_url == _OPENAI_URL else "max_tokens"

    @property
    def identity(self) -> dict[str, Any]:
        chosen = self._options.model_dump(include={"send_temperature", "extra_body"})
        return {"back end": "openai", "model": self._name, "base_url": self._shown_url, **chosen}

    def count_tokens(self, text: str) -> int:
        return math.ceil(len(text.encode(errors="replace")) / _BYTES_PER_TOKEN)

    def show(self, request: Request) -> str:
        return "\n".join(f"[{turn['role']}] {turn['content']}" for turn in request.messages())

    def start(self) -> Mapping[str, Any]:
        return {"token_limit_name": self._limit_name} if self._client else {}

    @functools.cached_property
    def _key(self) -> str:
        variable = self._options.api_key_env
        if not re.fullmatch(r"[A-Z_][A-Z0-9_]{0,63}", variable):
            raise InputError("--api-key-env takes the name of a variable, such as OPENAI_API_KEY, not a key.")
        key = os.environ.get(variable, "").strip()
        if not key and (self._shown_url == _OPENAI_URL or variable != "OPENAI_API_KEY"):
            raise InputError(f"The environment variable {variable} is not set. Put the API key in it.")
        if not re.fullmatch(r"[!-~]*", key):
            raise InputError(f"{variable} holds spaces or other characters that no key has. Set it again.")
        return key

    @functools.cached_property
    def _client(self) -> Any:
        import openai

        # The client insists on a key, which a server of one's own does not need.
        key, timeout = self._key or "none", self._options.timeout
        return openai.OpenAI(api_key=key, base_url=self._url, timeout=timeout, max_retries=0)

    def answer(self, requests: Sequence[Request], deliver: Deliver) -> None:
        positions = itertools.count()
        self._pace.halted.clear()

        def work() -> None:
            try:
                while (position := next(positions)) < len(requests):
                    if (answer := self._ask(requests[position])) is None:
                        return
                    deliver(position, answer)
                    self._stop_if_hopeless(answer)
            except BaseException:
                self._pace.halted.set()
                raise

        # Leaving this block waits for the requests under way, so that what was paid for is stored.
        with ThreadPoolExecutor(self._options.concurrency) as pool:
            try:
                workers = [pool.submit(work) for _ in range(min(self._options.concurrency, len(requests)))]
                wait(workers)
            finally:
                self._pace.halted.set()
        for worker in workers:
            worker.result()

    def _ask(self, request: Request) -> Answer | None:
        """The answer, after as many tries as it needs and may have. None if the run was halted first."""
        body, pause, retried = self._body(request), 0.0, 0
        while self._pace.wait_turn(pause):
            result = self._try(request, body)
            if isinstance(result, Answer):
                answer = replace(result, reply=self._redact(result.reply), sent=body)
                return read_forced(answer, request.forced) if request.forced else answer
            if result.action == "stop":
                raise InputError(f"{self._shown_url} answered {result.detail}. {result.advice} {_RESUMES}")
            if result.action == "filtered":
                return Answer("filtered", detail=result.detail, sent=body)
            if result.retry_after is not None:
                self._pace.hold_all(result.retry_after)
            if result.action == "failed" or retried == self._options.retries:
                return Answer("failed", detail=result.detail, sent=body)
            pause = min(_FIRST_PAUSE * 2**retried, _LONGEST_PAUSE) * random.uniform(0.5, 1)
            retried += 1
        return None

    def _try(self, request: Request, body: dict[str, Any]) -> Answer | Fault:
        import openai

        try:
            text = self._client.post("/chat/completions", body=body, cast_to=str)
        except openai.APITimeoutError:
            return Fault("retry", f"no reply within {self._options.timeout:g} seconds")
        except openai.APIConnectionError:
            return Fault("retry", _NO_CONNECTION)
        except openai.APIStatusError as error:
            response = error.response
            return read_fault(response.status_code, self._redact(response.text), response.headers)
        return read_completion(text, request.options) or read_fault(200, self._redact(text), {})

    def _body(self, request: Request) -> dict[str, Any]:
        body: dict[str, Any] = {"model": self._name, "messages": request.messages()}
        if self._options.send_temperature:
            body["temperature"] = request.temperature
        if request.options:
            body |= {self._limit_name: 4, "logprobs": True, "top_logprobs": 20}
        else:
            body[self._limit_name] = request.max_tokens
        if request.forced:
            if "response_format" in self._extra:
                raise InputError("--extra-body cannot set response_format when answers are forced.")
            body["response_format"] = response_format(request.forced)
        if request.temperature and self._options.send_temperature:
            body["seed"] = request.seed
        return {name: value for name, value in (body | self._extra).items() if value is not None}

    def _stop_if_hopeless(self, answer: Answer) -> None:
        is_fault = answer.outcome == "failed" and not TOO_LONG.search(answer.detail)
        self._failures_in_a_row = self._failures_in_a_row + 1 if is_fault else 0
        self._has_connected |= answer.detail != _NO_CONNECTION
        if not self._has_connected and self._options.retries:
            raise InputError(
                f"Nothing answers at {self._shown_url}. Check the server and --base-url. {_RESUMES}"
            )
        if self._failures_in_a_row >= _FAILURES_IN_A_ROW:
            raise InputError(
                f"{_FAILURES_IN_A_ROW} requests in a row to {self._shown_url} failed ({answer.detail}). "
                f"Check the server and --base-url. {_RESUMES}"
            )

    def _redact(self, text: str) -> str:
        """The text without the key, which some servers repeat in their errors."""
        parts = urlsplit(self._url)
        secrets = [
            secret for secret in (self._key, parts.password, parts.query) if secret and len(secret) >= 8
        ]
        return functools.reduce(lambda text, secret: text.replace(secret, "[key]"), secrets, text)


def _without_secrets(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or not url.isprintable() or " " in url:
        raise InputError("--base-url must be a web address, such as http://localhost:8000/v1.")
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"


def _check_options(name: str, options: CollectOptions, extra: Mapping[str, Any]) -> None:
    if not name:
        raise InputError("The model's name is missing. Write it as in openai:gpt-4o.")
    local = {field: LocalOptions.model_fields[field].default for field in ("revision", "adapter", "four_bit")}
    if given := [
        f"--{f.replace('_', '-')}" for f, default in local.items() if getattr(options, f) != default
    ]:
        raise InputError(f"{listing(given)} can only be used with a local model, and {name} is hosted.")
    if options.temperature and not options.send_temperature and "temperature" in options.model_fields_set:
        raise InputError("--temperature has no effect with --no-send-temperature. Leave one of them out.")
    if taken := sorted(extra.keys() & _OWN_FIELDS):
        raise InputError(f"--extra-body cannot set {listing(taken)}. Use the command's own options.")
