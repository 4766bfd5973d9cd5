"""Forcing a hosted model's answer through structured output: a JSON schema that lists the choices."""

import json
from dataclasses import replace
from typing import Any

from ...core.errors import quoted
from ..answers import SEPARATOR, Answer, Forced

_FIELD = "answer"


def response_format(forced: Forced) -> dict[str, Any]:
    answer: dict[str, Any] = {"type": "string", "enum": list(forced.choices)}
    if forced.most > 1:  # Strict schemas have no way to forbid a repeat.
        answer = {"type": "array", "items": answer, "minItems": forced.fewest, "maxItems": forced.most}
    schema = {
        "type": "object",
        "properties": {_FIELD: answer},
        "required": [_FIELD],
        "additionalProperties": False,
    }
    return {"type": "json_schema", "json_schema": {"name": _FIELD, "strict": True, "schema": schema}}


def read_forced(answer: Answer, forced: Forced) -> Answer:
    """The answer with its choices in place of the JSON. Any other text moves to the detail."""
    if answer.outcome == "refused" or not answer.reply.strip():
        return answer
    picked, shown = _picked(answer.reply, forced), quoted(answer.reply, 200)
    if picked is not None and answer.outcome != "filtered":
        different = list(dict.fromkeys(picked))
        if len(different) < forced.fewest:
            return replace(answer, outcome="empty", reply="", detail=f"the reply repeats a choice: {shown}")
        return replace(answer, outcome="answered", reply=SEPARATOR.join(different))
    is_cut_json = answer.outcome == "truncated" and answer.reply.lstrip().startswith("{")
    if is_cut_json or answer.outcome == "filtered":
        return replace(answer, reply="", detail=f"the reply ended before its choices: {shown}")
    detail = f"the server ignored the JSON schema that forces an answer, and replied {shown}"
    return replace(answer, outcome="failed", reply="", detail=detail)


def _picked(reply: str, forced: Forced) -> list[str] | None:
    """The choices in a reply that keeps to the schema."""
    try:
        answer = json.loads(reply)[_FIELD]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    picked = answer if forced.most > 1 else [answer]
    if not isinstance(picked, list) or not forced.fewest <= len(picked) <= forced.most:
        return None
    return picked if all(choice in forced.choices for choice in picked) else None
