"""A cultural benchmark's items, asked under several prompting strategies with their options rotated."""

from typing import TYPE_CHECKING

from .. import Task
from .options import BenchmarkOptions

if TYPE_CHECKING:
    from ...engine import Session


def run(session: "Session", options: BenchmarkOptions) -> None:
    from .asking import ask_benchmark

    ask_benchmark(session, options)


TASK = Task(
    name="benchmark",
    summary="ask a cultural benchmark's items under several prompting strategies",
    kind="benchmark",
    options=BenchmarkOptions,
    run=run,
    scope={"items", "strategies", "rotations", "cultures", "sample", "templates"},
    position=50,
)
