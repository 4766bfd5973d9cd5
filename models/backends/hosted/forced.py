"""Forcing a hosted model's answer through structured output: a JSON schema that lists the choices."""

import json
from dataclasses import replace
from typing import Any

from ....core.errors import quoted
from ....survey.coding import strip_reasoning
from ...answers import SEPARATOR, Answer, Forced
from .wire import MALFORMED

_FIELD = "answer"


def schema_of(forced: Forced, bounds_lists: bool) -> dict[str, Any]:
    """Strict schemas have no way to forbid a repeat."""
    answer: dict[str, Any] = {"type": "string", "enum": list(forced.choices)}
    if forced.most > 1 and bounds_lists:
        answer = {"type": "array", "items": answer, "minItems": forced.fewest, "maxItems": forced.most}
    elif forced.most > 1:
        answer = _object(dict.fromkeys(map(str, range(1, forced.most + 1)), answer), forced.fewest)
    return _object({_FIELD: answer}, 1)


def _object(fields: dict[str, Any], required: int) -> dict[str, Any]:
    names = list(fields)[:required]
    return {"type": "object", "properties": fields, "required": names, "additionalProperties": False}


def read_forced(answer: Answer, forced: Forced) -> Answer:
    """The answer with its choices in place of the JSON. Any other text moves to the detail."""
    if answer.outcome == "refused" or not answer.reply.strip():
        return answer
    is_cut = answer.outcome == "truncated"
    text = strip_reasoning(answer.reply, is_cut=is_cut) or ""
    picked, shown = _picked(text, forced), quoted(answer.reply, 200)
    if picked is not None and answer.outcome != "filtered":
        different = list(dict.fromkeys(picked))
        if len(different) < forced.fewest:
            return replace(answer, outcome="empty", reply="", detail=f"the reply repeats a choice: {shown}")
        return replace(answer, outcome="answered", reply=SEPARATOR.join(different))
    if (is_cut and text[:1] in ("{", "")) or answer.outcome == "filtered":
        return replace(answer, reply="", detail=f"the reply ended before its choices: {shown}")
    detail = f"the server ignored the JSON schema that forces an answer, and replied {shown}"
    return replace(answer, outcome="failed", reply="", detail=detail)


def _picked(reply: str, forced: Forced) -> list[str] | None:
    """The choices in a reply that keeps to the schema. Claude may change their capitals."""
    spellings = {each.casefold(): each for each in forced.choices}
    try:
        answer = json.loads(reply)[_FIELD]
        picked = [answer] if forced.most == 1 else list(answer.values()) if type(answer) is dict else answer
        if not isinstance(picked, list) or not forced.fewest <= len(picked) <= forced.most:
            return None
        return [each if each in forced.choices else spellings[each.casefold()] for each in picked]
    except MALFORMED:
        return None
