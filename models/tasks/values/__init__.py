"""The ten items of the cultural map: the questionnaire `iw10`, under the keys that the map reads."""

from typing import TYPE_CHECKING

from .. import Task
from ..questionnaire.options import own_names
from .options import ValuesOptions

if TYPE_CHECKING:
    from ...engine import Session


def run(session: "Session", options: ValuesOptions) -> None:
    from .asking import ask_values

    ask_values(session, options)


TASK = Task(
    name="values",
    summary="ask the ten items of the cultural map",
    kind="values",
    options=ValuesOptions,
    run=run,
    scope=own_names(ValuesOptions),
    position=10,
)
