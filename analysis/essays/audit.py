"""The audit of essays: the files that it reads, and its settings."""

from pydantic import Field

from ..answers import COLUMNS
from ..audits import Audit, Kind
from ..personal import Cells, Names, Rows, Sheets
from ..questionnaire.audit import QuestionnaireSettings
from ..settings import LabellingSettings

ESSAYS, CLOSED, LABELS = "essay_answers", "essay_closed", "essay_labels"
ITEMS, PEOPLE = "essay_questionnaire", "essay_people"

UNIT = ["model", "language"]
"""What gets estimates of its own. Languages are never pooled."""

CELL = ["population", "item"]
DEFAULT_JUDGE = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"

LABEL_FILES = Kind(
    "essay-labels",
    {
        **COLUMNS,
        "rater": ("annotator", "coder", "labeller", "labeler"),
        **dict.fromkeys(("case", "question", "choose", "essay"), ()),
    },
    layouts=[("case", "item", "stance"), ("item", "rater", "stance"), ("model", "item", "rater", "stance")],
)


class EssaySettings(QuestionnaireSettings, LabellingSettings):
    essay_judge: str | None = Field(
        None,
        min_length=1,
        description="the model that gives each essay its stance: a hub name, a folder or PROVIDER:NAME",
    )


AUDIT = Audit(
    name="essays",
    title="Essays",
    position=9,
    kinds=[LABEL_FILES],
    data_tables=[ESSAYS, CLOSED, LABELS, ITEMS, PEOPLE],
    settings=EssaySettings,
    measured_with=["questionnaire", "people", "reader", "group_by", "essay_judge"],
    personal=[
        Cells(PEOPLE, is_optional=True),
        Names(LABELS, "rater"),
        Rows(LABELS, "each rater’s own labels"),
        Sheets(kind=LABEL_FILES.name),
    ],
)
