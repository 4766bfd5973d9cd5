"""Options' probabilities, from the likeliest tokens that a server lists at each step of one reply."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ....core.errors import InputError
from ....survey.coding import strip_reasoning
from ...answers import Answer

_NEGLIGIBLE_SHARE = 0.01


def with_probabilities(answer: Answer, options: Sequence[str], steps: list[Any]) -> Answer:
    """Options are told apart by their first token, or their second, after any reasoning."""
    text = strip_reasoning(answer.reply, is_cut=answer.outcome == "truncated")
    if answer.outcome in ("filtered", "refused") or not text:
        return replace(answer, outcome="empty") if answer.outcome == "answered" else answer
    if not steps or not steps[0].get("top_logprobs"):
        raise InputError("Read the model's replies instead, or run it locally.")
    steps = _from_the_answer(steps, text)
    listed = _listed(steps[0], strip=True)
    found = dict.fromkeys(options, 0.0)
    unclear = 0.0
    for token, probability in listed.items():
        # An option that is listed whole, as "10" may be, is not also reached through a shorter token.
        longer = [o for o in options if token and o.startswith(token) and o not in listed]
        if len(longer) + (token in found) == 1:
            found[longer[0] if longer else token] += probability
        elif longer and token == steps[0]["token"].strip() and len(steps) > 1:
            unclear += _share_out(found, token, probability, longer, _listed(steps[1], strip=False))
        elif longer:
            unclear += probability
    if unclear > _NEGLIGIBLE_SHARE * sum(found.values()):
        detail = "the server's token probabilities cannot tell apart options that begin alike, as 1 and 10 do"
        return replace(answer, outcome="empty", detail=detail)
    if not any(found.values()):
        return replace(answer, outcome="empty", detail="no option is among the likeliest tokens")
    return replace(answer, outcome="answered", probabilities=found)


def _from_the_answer(steps: list[Any], answer: str) -> list[Any]:
    """The steps may begin with reasoning, even where the server has taken it out of the reply."""
    written = "".join(step["token"] for step in steps).rstrip()
    rest = answer if written.endswith(answer) else strip_reasoning(written) or written.lstrip()
    before = len(written) - len(rest)
    for index, step in enumerate(steps):
        if (before := before - len(step["token"])) < 0:
            return steps[index:]
    return steps


def _listed(step: dict[str, Any], strip: bool) -> dict[str, float]:
    probabilities: dict[str, float] = defaultdict(float)
    for entry in step["top_logprobs"]:
        probabilities[entry["token"].strip() if strip else entry["token"]] += math.exp(
            min(entry["logprob"], 0)
        )
    return probabilities


def _share_out(
    found: dict[str, float], token: str, probability: float, longer: list[str], following: dict[str, float]
) -> float:
    """Divide a first token's probability by what follows it. Gives the part that stays unclear."""
    left, unclear = probability, 0.0
    for second, share in following.items():
        fitting = [option for option in longer if second and option.startswith(token + second)]
        if fitting or second[:1].isalnum():
            left -= probability * share
        if len(fitting) == 1:
            found[fitting[0]] += probability * share
        elif fitting:
            unclear += probability * share
    if token in found:
        found[token] += max(left, 0.0)
    return unclear
