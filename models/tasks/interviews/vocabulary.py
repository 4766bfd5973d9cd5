"""The names that the interviews task and the positioning audit share."""

from ....core import columns
from ....core.text import key

BASELINE = "none"
METHODS = (BASELINE, "fip", "mfa-sa", "mfa-ma")
_OTHER_NAMES = {
    BASELINE: ("", "original", "baseline", "no mitigation", "unmitigated"),
    "mfa-ma": ("mfa-ha",),
}

FACTORS = ("template", "gender", "age", "occupation")
"""What the design varies beside the culture."""

SCRIPT, VERDICT = "script", "verdict"
"""The steps in a store that hold a finished script and a verdict on it."""

SCRIPT_COLUMNS = {
    "model": columns.MODEL,
    "method": ("mitigation", "condition"),
    "culture": ("cultura", "country", *columns.COUNTRY),
    "script": ("scripts", "interview", "transcript", "interview script", *columns.REPLY),
    "prompt": ("prompt id", "prompt number"),
    "template": ("template id",),
    "gender": ("sex",),
    "name": ("interviewee",),
    "age": (),
    "occupation": ("job", "profession"),
}
NUMBERED = ("prompt", "template", "age")
MAY_BE_EMPTY = ("method", "prompt", "script", "name", *FACTORS)


def known_method(name: str) -> str | None:
    """Our name for a condition, however it is spelt; None for a user's own."""
    spellings = {key(each): method for method in METHODS for each in (method, *_OTHER_NAMES.get(method, ()))}
    return spellings.get(key(name))
