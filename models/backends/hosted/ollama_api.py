"""Ollama's own format. Its copy of OpenAI's cannot turn off top_k or the repetition penalty."""

from typing import Any

from ...answers import Answer
from .chat_api import client, sdk
from .wire import Body, Call, Completion, merged, outcome_of

__all__ = ["PATH", "body", "client", "read", "sdk"]

PATH = "/api/chat"


def body(call: Call) -> Body:
    options = {"num_predict": call.limit, "temperature": call.temperature, "seed": call.seed}
    fields: Body = {"model": call.model, "messages": call.messages, "stream": False, "format": call.schema}
    if call.top_tokens:
        fields |= {"logprobs": True, "top_logprobs": call.top_tokens}
    return fields | {"options": merged(options, call.sampling)}


def read(response: Any) -> Completion:
    reply = response["message"]["content"]
    if not response["done"]:
        raise ValueError("The server broke off.")
    outcome = outcome_of(reply, "truncated" if response.get("done_reason") == "length" else None)
    tokens = response.get("prompt_eval_count"), response.get("eval_count")
    answer = Answer(outcome, reply, *tokens, revision=str(response.get("model") or ""))
    return Completion(answer, response.get("logprobs") or [])
