"""Any questionnaire, asked as a member of any population."""

from typing import TYPE_CHECKING

from .. import Task
from .options import QuestionnaireOptions, own_names

if TYPE_CHECKING:
    from ...engine import Session


def run(session: "Session", options: QuestionnaireOptions) -> None:
    from .asking import ask_questionnaire

    ask_questionnaire(session, options)


TASK = Task(
    name="questionnaire",
    summary="ask any questionnaire, as a member of any population",
    kind="questionnaire",
    options=QuestionnaireOptions,
    run=run,
    scope=own_names(QuestionnaireOptions),
    position=15,
)
