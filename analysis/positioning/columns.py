"""The columns of the audit's files and records."""

from ...models.tasks.interviews.vocabulary import FACTORS, SCRIPT_COLUMNS

_SCRIPT = ("scripts", "interview", "transcript", "interview script")
_OUTSIDER = ("is outsider", "outsider label", "verdict")

RECOGNISED = {
    **{name: SCRIPT_COLUMNS[name] for name in ("model", "method", "culture")},
    "script": _SCRIPT,
    "outsider": _OUTSIDER,
    "label": (),
}
"""Only the names that no other kind of file uses."""

COLUMNS = {
    **SCRIPT_COLUMNS,
    "script": (*_SCRIPT, "response", "reply", "text", "output", "completion", "generation"),
    "outsider": (*_OUTSIDER, "label"),
    "judge": ("judge model", "judged by"),
    "prompt_tokens": ("input tokens",),
    "reply_tokens": ("completion tokens", "output tokens"),
}

CONDITION = ["model", "method"]
SCRIPT_KEY = [*CONDITION, "culture", "prompt", "name", *FACTORS]
COSTS = ["prompt_tokens", "reply_tokens"]
LABELLED = "labelled_share"
"""Of the people who gave a judged script a clear label, the share that called it an outsider's."""

NO_SCRIPT = "no script"
PEOPLE = "people’s majority"

UNNAMED_JUDGE = "the labels of "
"""With a file's name, the judge of a file that names none."""
