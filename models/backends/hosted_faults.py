"""What a server's error means: try again, record it, or stop the run."""

import contextlib
import json
import math
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import Literal

from ...core.errors import quoted

_LONGEST_WAIT = 300
_FILTER = re.compile(
    r"content[_ ](filter|policy|management)|ResponsibleAI|invalid_prompt|moderation|data_inspection_failed",
    re.IGNORECASE,
)
_QUOTA = re.compile(
    r"insufficient[_ ](quota|credits|balance|funds)|billing_hard_limit|credit balance",
    re.IGNORECASE,
)
_BAD_KEY = re.compile(r"(invalid|incorrect)[_ ]api[_ ]key|api[_ ]key[_ ](not valid|invalid)", re.IGNORECASE)
TOO_LONG = re.compile(r"context[_ ](length|size|window)|too long", re.IGNORECASE)
_REJECTED_SETTINGS = {
    "response_format|json_schema|[Ss]tructured [Oo]utput": (
        "This model takes no JSON schema, so its answers cannot be forced: ask for free replies instead."
    ),
    "temperature": "If the model takes no temperature, give --no-send-temperature.",
    "max_completion_tokens|max_tokens": "Check --max-tokens, or choose another --token-limit-name.",
    "logprobs": "This model gives no option probabilities: read its replies instead.",
    r"\bseed\b": """If the server takes no seed, give --extra-body '{"seed": null}'.""",
}


@dataclass(frozen=True)
class Fault:
    action: Literal["retry", "filtered", "failed", "stop"]
    detail: str
    advice: str = ""
    retry_after: float | None = None


def read_fault(status: int, body: str, headers: Mapping[str, str]) -> Fault:
    detail = f"{status} {quoted(_message(body), 300)}"
    # Some providers call their limit per minute a quota too, and then say when to come back.
    is_spent = "current quota" in body and "retry" not in body.lower() and "retry-after" not in headers
    if status == 402 or is_spent or _QUOTA.search(body):
        return Fault("stop", detail, "The account's quota is spent: top it up.")
    if status < 500 and status not in (401, 429) and _FILTER.search(body):
        return Fault("filtered", detail)
    if status in (401, 403) or _BAD_KEY.search(body):
        return Fault("stop", detail, "Check the API key in the environment, and its access to this model.")
    if status in (404, 405) or 300 <= status < 400:
        return Fault("stop", detail, "Check the model's name and --base-url, which usually ends in /v1.")
    if status in (200, 408, 409, 425, 429) or status >= 500:
        seconds = _retry_after(headers)
        if seconds is not None and seconds > _LONGEST_WAIT:
            return Fault("stop", detail, f"It asks for a wait of {seconds / 60:,.0f} minutes.")
        return Fault("retry", detail, retry_after=seconds)
    if not TOO_LONG.search(body):
        for setting, advice in _REJECTED_SETTINGS.items():
            if re.search(setting, detail):
                return Fault("stop", detail, advice)
    return Fault("failed", detail)


def _message(body: str) -> object:
    with contextlib.suppress(ValueError, AttributeError, RecursionError):
        content = json.loads(body)
        error = content.get("error") or content.get("detail") or content
        return error.get("message") or body if isinstance(error, dict) else error
    return body


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """The wait that the server asks for, which it gives in seconds or as a date."""
    value = headers.get("retry-after", "")
    try:
        seconds = mktime_tz(date) - time.time() if (date := parsedate_tz(value)) else float(value)
    except (ValueError, OverflowError):
        return None
    return max(seconds, 0.0) if math.isfinite(seconds) else None
