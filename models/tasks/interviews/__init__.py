"""Interview scripts, written with and without mitigations, and a judge's verdict on each."""

from typing import TYPE_CHECKING

from .. import Task
from .options import InterviewsOptions

if TYPE_CHECKING:
    from ...engine import Session


def run(session: "Session", options: InterviewsOptions) -> None:
    from ....core.progress import log
    from .design import design_of
    from .judging import judge_scripts, open_judge
    from .mitigations import write_scripts
    from .scripts import import_scripts

    # Opened first, so that a mistyped judge stops the run before any script is paid for.
    judge = open_judge(session, options) if options.judge else None
    if options.scripts:
        scripts = import_scripts(session, options.scripts, options.name)
    else:
        options = options.model_copy(update={"design": options.design or _stored_design(session)})
        session.pin("design", options.design)
        scripts = write_scripts(session, design_of(options).sample(options.sample, options.seed), options)
    if judge:
        judge_scripts(judge, scripts)
    else:
        log.info("A report needs verdicts. Run the same command with --judge to add them.")


def _stored_design(session: "Session") -> str:
    """A store keeps its design, for further models too. One that names none was begun with the small one."""
    writers = {
        model: settings.get("design", "small")
        for (model, answered_by), settings in session.stored_settings.items()
        if model == answered_by
    }
    return writers.get(session.name) or next(iter(writers.values()), "wide")


TASK = Task(
    name="interviews",
    summary="have interviews written, with or without mitigations, and judged",
    kind="positioning",
    options=InterviewsOptions,
    run=run,
    # Rounds, note length and the judge's settings are pinned only once something depends on them.
    scope={
        *("sample", "mitigation", "rounds", "note_tokens", "cultures", "culture_file", "templates", "ages"),
        *("occupations", "design", "scripts", "judge", "judge_base_url", "judge_reads"),
        *("judge_context", "judge_options"),
    },
    position=30,
)
