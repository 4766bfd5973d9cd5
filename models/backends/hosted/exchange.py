"""From a request to the body that a server gets, and from its response to an answer."""

import importlib
import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast

from ....core.errors import InputError, listing
from ....core.progress import log
from ...answers import Answer, Request
from ...options import CollectOptions
from ...providers import COMPATIBLE
from .endpoint import Endpoint
from .faults import Fault, read_fault
from .forced import read_forced, schema_of
from .probabilities import with_probabilities
from .wire import MALFORMED, Api, Body, Call, merged

_TOKENS_FOR_AN_OPTION = 4
_OWN_FIELDS = {"model", "messages", "system", "temperature", "stream", "n"}
_OWN_FIELDS |= {"max_tokens", "max_completion_tokens", "num_predict"}
_ADAPTATIONS = {
    "system_role": "The server takes no system prompt, so that text opens the user's turn.",
    "top_tokens": "The server lists only its {} likeliest tokens, so an option outside them counts as zero.",
}


class Exchange:
    """`can` starts as the provider declares it, and narrows when the server says that it takes less."""

    def __init__(self, model: str, endpoint: Endpoint, options: CollectOptions) -> None:
        self.model, self._endpoint, self._options = model, endpoint, options
        provider = endpoint.provider
        self.api = cast(Api, importlib.import_module(f".{provider.api}", __package__))
        self.can = provider.can
        chosen = options.token_limit_name
        self.limit_name = provider.token_limit_name if chosen == "auto" else chosen
        # A model that rejects a temperature rejects these too.
        self.sampling = provider.sampling if options.send_temperature else {}
        self.extra = json.loads(options.extra_body or "{}")
        inner = self.extra["options"] if isinstance(self.extra.get("options"), dict) else {}
        if taken := sorted({*self.extra, *inner} & _OWN_FIELDS):
            raise InputError(f"--extra-body cannot set {listing(taken)}. Use the command's own options.")
        if options.thinking is not None:
            self.extra = {**provider.thinking[options.thinking], **self.extra}

    def body(self, request: Request) -> Body:
        messages = request.messages()
        if request.system and not self.can.system_role:
            first = {"role": "user", "content": f"{request.system}\n\n{messages[1]['content']}"}
            messages = [first, *messages[2:]]
        if request.forced and (taken := self.extra.keys() & {"response_format", "format"}):
            raise InputError(f"--extra-body cannot set {listing(taken)} when answers are forced.")
        temperature = request.temperature if self._options.send_temperature else None
        call = Call(
            self.model,
            messages,
            request.max_tokens or _TOKENS_FOR_AN_OPTION,
            self.limit_name,
            temperature,
            request.seed if temperature and self.can.seed else None,
            self.can.top_tokens if request.options else None,
            schema_of(request.forced, self.can.structured_output == "schema") if request.forced else None,
            self.sampling,
        )
        return merged(self.api.body(call), self.extra)

    def read(self, request: Request, text: str, status: int = 200) -> Answer | Fault:
        if status != 200:
            return read_fault(status, self._endpoint.redact(text), {})
        try:
            completion = self.api.read(json.loads(text))
            answer = replace(completion.answer, reply=self._endpoint.redact(completion.answer.reply))
            if request.options:
                return with_probabilities(answer, request.options, completion.steps)
        except InputError as error:
            return Fault("stop", "with no token probabilities", str(error))
        except MALFORMED:
            return read_fault(status, self._endpoint.redact(text), {})
        return read_forced(answer, request.forced) if request.forced else answer

    def as_stored(self, result: Answer | Fault, body: Body) -> Answer:
        if isinstance(result, Fault):
            return Answer(result.outcome, detail=result.detail, sent=body)
        named = "" if self._endpoint.provider is COMPATIBLE else self._endpoint.provider.name
        return replace(result, provider=result.provider or named, sent=body)

    @property
    def accepts(self) -> dict[str, Any]:
        return {name: getattr(self.can, name) for name in _ADAPTATIONS}

    def adapt(self, accepts: Mapping[str, Any]) -> None:
        for name, value in accepts.items():
            if value < getattr(self.can, name):
                self.can = replace(self.can, **{name: value})
                log.warning("%s The store shows what was sent.", _ADAPTATIONS[name].format(value))
