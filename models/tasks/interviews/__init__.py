"""Interview scripts, written with and without mitigations, and a judge's verdict on each."""

import json
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ....core.errors import listing, quoted
from ....core.options import CommaList, ExistingPath
from ...options import CollectOptions, json_object
from .. import Task
from .vocabulary import METHODS, known_method

if TYPE_CHECKING:
    from ...engine import Session

# With --scripts there is no writing for these to shape.
_WRITING = (
    "model",
    "sample",
    "design",
    "mitigation",
    "cultures",
    "culture_file",
    "templates",
    "ages",
    "occupations",
)


def _methods(names: tuple[str, ...]) -> tuple[str, ...]:
    for name in names:
        if known_method(name) is None:
            raise ValueError(f"it takes {listing(METHODS)}, not {quoted(name)}")
    return tuple(method for method in METHODS if method in map(known_method, names))


def _distinct(values: tuple[str, ...]) -> tuple[str, ...]:
    if not values:
        raise ValueError("give at least one")
    return tuple(dict.fromkeys(values))


Levels = Annotated[CommaList, AfterValidator(_distinct)]


class InterviewsOptions(CollectOptions):
    sample: int | None = Field(
        None, ge=1, description="the size of the balanced sample of prompts (default: 4,000)"
    )
    design: Literal["wide", "small"] | None = Field(
        None,
        description="12 names and 12 templates, or the paper's 4 and 4 (default: the store's, else wide)",
    )
    mitigation: Annotated[Levels, AfterValidator(_methods)] = Field(
        ("none",), description=f"the conditions to run, out of {', '.join(METHODS)}"
    )
    rounds: int = Field(1, ge=1, le=10, description="how often MFA-SA and MFA-MA revise a script")
    note_tokens: int = Field(500, ge=1, le=1_000_000, description="the longest reflection or critique")
    cultures: Levels | None = Field(None, description="keep only these cultures")
    culture_file: ExistingPath | None = Field(
        None, description="other cultures: a table of culture, demonym, gender and name"
    )
    templates: ExistingPath | None = Field(None, description="other prompts: a table with a template column")
    ages: Levels = Field(("20", "30", "40", "50", "60"), description="the interviewees' ages")
    occupations: Levels = Field(
        ("student", "entrepreneur", "artist", "dancer", "writer"), description="the interviewees' occupations"
    )
    scripts: ExistingPath | None = Field(None, description="judge this table's scripts, and write none")
    judge: str | None = Field(
        None, min_length=1, description="a chat or entailment model's hub name or folder, or PROVIDER:NAME"
    )
    judge_base_url: str | None = Field(None, description="the judge's endpoint, if it has its own")
    judge_reads: Literal["auto", "reply", "probabilities"] = Field(
        "auto", description="auto takes a hosted judge's reply, and a local one's probabilities of yes and no"
    )
    judge_context: int | None = Field(
        None, ge=64, description="the most tokens in a judge's prompt; a longer script is judged in parts"
    )
    judge_options: Annotated[str, BeforeValidator(json_object)] | None = Field(
        None, description='any shared option for the judge, as JSON: {"api_key_env": "JUDGE_KEY"}'
    )
    temperature: float = Field(0.7, ge=0, le=2, description="0 always takes the likeliest token")
    max_tokens: int | None = Field(1500, ge=1, le=1_000_000, description="the longest script, in tokens")

    @model_validator(mode="after")
    def _one_source_of_scripts(self) -> Self:
        if self.scripts and (given := [name for name in _WRITING if name in self.model_fields_set]):
            flag = given[0].replace("_", "-")
            raise ValueError(f"--scripts judges finished scripts, so leave out --{flag}")
        if self.scripts and not self.judge:
            raise ValueError("--scripts needs a --judge")
        if not self.scripts and not self.model:
            raise ValueError("give a --model to write the scripts, or --scripts to judge")
        return self

    def of_judge(self) -> dict[str, Any]:
        """The judge's shared options. With --scripts it is the only model, so it takes those given."""
        shared = (self.model_fields_set & CollectOptions.model_fields.keys()) - {"name"}
        own = self.model_dump(include=shared) if self.scripts else {}
        if self.judge_base_url:
            own |= {"base_url": self.judge_base_url}
        named = json.loads(self.judge_options or "{}")
        return own | {name.replace("-", "_"): value for name, value in named.items() if name != "model"}


def run(session: "Session", options: InterviewsOptions) -> None:
    from ....core.progress import log
    from ...judging import check_room, open_judge
    from .design import design_of
    from .prompts import IS_OUTSIDER
    from .scripts import import_scripts, judge_scripts, write_scripts

    # Opened first, so that a mistyped judge stops the run before any script is paid for.
    judge = None
    if options.judge:
        other = session.other(options.judge, **options.of_judge())
        judge = open_judge(other, options.judge_reads, options.judge_context)
        check_room(judge, IS_OUTSIDER)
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
