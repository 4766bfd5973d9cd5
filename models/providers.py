"""Who serves models, where each is found, and what each can do."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

Fields = Mapping[str, Any]


@dataclass(frozen=True)
class Capabilities:
    """What a back end can do. Tasks ask this, and never who the provider is.

    Attributes:
        probabilities: "exact" for any option, or only for those "listed" among the likeliest tokens.
        top_tokens: How many tokens such a list may hold.
        structured_output: A reply can "always" be held to a list of choices, or by a JSON "schema" that a
            given model may reject. A "plain schema" cannot bound the length of a list.
        has_weights: The model runs in this process, so it can be tuned, and its tokens cost nothing.
    """

    probabilities: Literal["exact", "listed", "none"] = "listed"
    top_tokens: int = 20
    structured_output: Literal["always", "schema", "plain schema"] = "schema"
    seed: bool = True
    system_role: bool = True
    batches: bool = False
    has_weights: bool = False


IN_THIS_PROCESS = Capabilities(probabilities="exact", structured_output="always", has_weights=True)


@dataclass(frozen=True)
class Provider:
    """One prefix of `--model`.

    Attributes:
        url: Its address, unless --base-url or `url_variable` gives another.
        usual_path: What follows an address that names only a host.
        key_variables: Where its key is looked for, in this order.
        key_header: The header that it reads the key from, if that is not Authorization.
        api: The module of `backends.hosted` that speaks its format.
        sampling: The fields that turn off its own sampling defaults, so that only the temperature acts.
        thinking: The fields that switch reasoning on (True) and off (False).
    """

    name: str
    url: str
    url_variable: str = ""
    usual_path: str = ""
    key_variables: tuple[str, ...] = ()
    needs_key: bool = True
    key_header: str = ""
    api: Literal["chat_api", "messages_api", "ollama_api"] = "chat_api"
    token_limit_name: str = "max_tokens"
    sampling: Fields = field(default_factory=dict)
    thinking: Mapping[bool, Fields] = field(default_factory=dict)
    can: Capabilities = Capabilities()

    def address(self, base_url: str | None) -> str:
        return base_url or os.environ.get(self.url_variable, "").strip() or self.url


_BY_EFFORT = {True: {"reasoning_effort": "medium"}, False: {"reasoning_effort": "none"}}
_BY_TEMPLATE = {on: {"chat_template_kwargs": {"enable_thinking": on}} for on in (True, False)}
_UNTRIMMED = {"top_p": 1.0, "top_k": 0, "min_p": 0.0}

PROVIDERS = {
    provider.name: provider
    for provider in (
        Provider(
            "openai",
            "https://api.openai.com/v1",
            "OPENAI_BASE_URL",
            key_variables=("OPENAI_API_KEY",),
            token_limit_name="max_completion_tokens",
            thinking=_BY_EFFORT,
            can=Capabilities(batches=True),
        ),
        Provider(
            "anthropic",
            "https://api.anthropic.com",
            "ANTHROPIC_BASE_URL",
            key_variables=("ANTHROPIC_API_KEY",),
            key_header="x-api-key",
            api="messages_api",
            thinking={True: {"thinking": {"type": "adaptive"}}, False: {"thinking": {"type": "disabled"}}},
            can=Capabilities("none", structured_output="plain schema", seed=False, batches=True),
        ),
        Provider(
            "google",
            "https://generativelanguage.googleapis.com/v1beta/openai",
            key_variables=("GEMINI_API_KEY", "GOOGLE_API_KEY"),
            sampling={"top_p": 1.0},
            thinking=_BY_EFFORT,
            can=Capabilities("none", seed=False),
        ),
        Provider(
            "azure",
            "",
            "AZURE_OPENAI_ENDPOINT",
            "/openai/v1",
            key_variables=("AZURE_OPENAI_API_KEY",),
            key_header="api-key",
            token_limit_name="max_completion_tokens",
            thinking=_BY_EFFORT,
            can=Capabilities(top_tokens=5),
        ),
        Provider(
            "openrouter",
            "https://openrouter.ai/api/v1",
            key_variables=("OPENROUTER_API_KEY",),
            sampling=_UNTRIMMED | {"repetition_penalty": 1.0},
            thinking={on: {"reasoning": {"enabled": on}} for on in (True, False)},
        ),
        Provider(
            "ollama",
            "http://localhost:11434",
            "OLLAMA_HOST",
            key_variables=("OLLAMA_API_KEY",),
            needs_key=False,
            api="ollama_api",
            sampling=_UNTRIMMED | {"repeat_penalty": 1.0, "presence_penalty": 0.0, "frequency_penalty": 0.0},
            thinking={on: {"think": on} for on in (True, False)},
        ),
        Provider(
            "llamacpp",
            "http://localhost:8080/v1",
            usual_path="/v1",
            key_variables=("LLAMA_API_KEY",),
            needs_key=False,
            sampling=_UNTRIMMED | {"repeat_penalty": 1.0},
            thinking=_BY_TEMPLATE,
        ),
        Provider(
            "vllm",
            "http://localhost:8000/v1",
            usual_path="/v1",
            key_variables=("VLLM_API_KEY",),
            needs_key=False,
            sampling=_UNTRIMMED | {"top_k": -1, "repetition_penalty": 1.0},
            thinking=_BY_TEMPLATE,
        ),
    )
}
COMPATIBLE = replace(
    PROVIDERS["openai"], needs_key=False, token_limit_name="max_tokens", thinking=_BY_TEMPLATE
)
"""Any other server with OpenAI's format. It may reject a field that OpenAI lacks, so it gets none unasked."""


def without_prefix(model: str) -> str:
    prefix, colon, name = model.partition(":")
    return name if colon and prefix in PROVIDERS else model


def provider_of(model: str, base_url: str | None = None) -> Provider | None:
    """None for a model that runs in this process."""
    if without_prefix(model) != model:
        provider = PROVIDERS[model.partition(":")[0]]
    elif base_url:
        provider = PROVIDERS["openai"]
    else:
        return None
    is_elsewhere = provider.address(base_url).rstrip("/") != provider.url
    return COMPATIBLE if provider.name == "openai" and is_elsewhere else provider
