"""The insider-or-outsider audit: the files that it reads, the control culture, and whose labels count."""

from pydantic import Field

from ...core.options import Repeated
from ...models.tasks.interviews.vocabulary import FACTORS, SCRIPT_COLUMNS
from ..audits import Audit, Kind
from ..personal import Names, Rows, Sheets
from ..settings import LabellingSettings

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

NOTABLE_SHARE = 0.1
"""Of scripts. So many could move a CEP by the margin within which a gap is negligible."""

NO_SCRIPT = "no script"
PEOPLE = "people’s majority"

UNNAMED_JUDGE = "the labels of "
"""With a file's name, the judge of a file that names none."""


SHEETS = "raters' sheets"
"""The fact that names the files with no labels but people's."""

LABELS = Kind(
    "positioning",
    RECOGNISED,
    layouts=[
        ("model", "method", "culture", "outsider"),
        ("model", "method", "culture", "label"),
        ("model", "method", "culture"),
        *([*keys, "culture", held] for keys in (["model"], []) for held in ("outsider", "script")),
    ],
)


class PositioningSettings(LabellingSettings):
    control: str | None = Field(
        None,
        min_length=1,
        description="the culture that the others are compared with (default: United States)",
    )
    judge: str | None = Field(
        None, min_length=1, description="whose verdicts to analyse: one of several judges, or a column"
    )
    rater: Repeated | None = Field(None, description="a column of one person's labels; repeatable")


AUDIT = Audit(
    name="positioning",
    title="Insider or outsider",
    position=50,
    kinds=[LABELS],
    data_tables=[
        *("positioning_labels", "positioning_ratings", "positioning_protocols"),
        *("positioning_word_counts", "positioning_examples", "positioning_to_label"),
    ],
    settings=PositioningSettings,
    measured_with=["judge", "rater", "to_label"],
    personal=[
        Names("positioning_ratings", "rater", "is_person"),
        Rows("positioning_ratings", "each rater’s own labels"),
        Sheets(fact=SHEETS),
    ],
)
