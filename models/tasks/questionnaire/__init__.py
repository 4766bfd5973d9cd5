"""Any questionnaire, asked as a member of any population. The values task shares its options."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, cast

from pydantic import AfterValidator, Field, model_validator

from ....core.columns import ColumnNames
from ....core.errors import did_you_mean as did_you_mean
from ....core.errors import listing as listing
from ....core.errors import quoted as quoted
from ....core.locales import language_tag
from ....core.options import CommaList, ExistingPath, Repeated
from ....survey.questionnaire_files import BUNDLED, QuestionnairePath
from ...options import CollectOptions, any_of
from .. import Task

if TYPE_CHECKING:
    from ...backends.local import LocalBackend
    from ...engine import Session

ESSAY = "essay"
READOUTS = ("reply", "probabilities", "stated", "forced", "words", ESSAY)
EXACT = {"probabilities", "words"}
"""The readouts that give a whole distribution at once, which no repeat or temperature changes."""


def _tags(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(language_tag, names)))


Readouts = Annotated[CommaList, any_of(READOUTS, both=("reply", "probabilities"))]
Languages = Annotated[CommaList, AfterValidator(_tags)]
PersonaPlace = Literal["last", "system"]
PERSONA_HELP = "name the population in the prompt's last line, which is faster, or in the system prompt"


class DesignOptions(CollectOptions):
    populations: CommaList = Field(
        (), description='answer as these countries or groups, such as "Peru,Kenya / woman / 18-29"'
    )
    people: ExistingPath | None = Field(None, description="answer as the populations in this file of people")
    personas: ExistingPath | None = Field(None, description="answer as each row of this table")
    baseline: bool = Field(True, description="also ask with no population named")
    persona: PersonaPlace = Field("last", description=PERSONA_HELP)
    language: Languages = Field(
        (), description="ask in these languages; by default the questionnaire's first"
    )
    wordings: int | None = Field(1, ge=1, description="ask in the first N wordings")
    order: Literal["forward", "reversed", "both", "all"] = Field(
        "forward", description="the order of the options; all is both, but every rotation of a nominal item"
    )
    readout: Readouts = Field(
        (),
        description="any of probabilities, words, reply, stated, forced and essay; by default probabilities"
        " from a local model and stated from a hosted one",
    )
    requests: ExistingPath | None = Field(None, description="your own table of requests for essays")
    repeats: int = Field(1, ge=1, le=1000, description="replies to each prompt; needs a temperature")
    sample: int | None = Field(
        None,
        ge=1,
        description="make at most N requests, drawn evenly from the design; or ask as N --respondents",
    )

    @property
    def readouts(self) -> tuple[str, ...]:
        """By default, one that gives a distribution. Some options only make sense for replies."""
        if self.readout or self.can.probabilities == "exact":
            return self.readout or ("probabilities",)
        return ("reply",) if self.repeats > 1 or self.wordings != 1 or self.persona != "last" else ("stated",)

    @property
    def folder(self) -> Path:
        """Where the questionnaire keeps its own requests for essays, if it is a folder."""
        return getattr(self, "questionnaire", BUNDLED / "iw10")

    def as_trained(self, session: "Session") -> Self:
        """An adapter that was taught the options' words is asked as it was taught, unless told otherwise."""
        if not self.can.has_weights:
            return self
        trained = cast("LocalBackend", session.backend).files.trained_format
        if not (trained and trained.readout) or "readout" in self.model_fields_set or self.repeats > 1:
            return self
        place = {} if "persona" in self.model_fields_set else {"persona": "last"}
        return self.model_copy(update={"readout": (trained.readout,), **place})

    @model_validator(mode="after")
    def _words_can_be_read(self) -> Self:
        if "words" in self.readout and not self.can.has_weights:
            raise ValueError("--readout words needs a model that runs on this machine")
        return self

    @model_validator(mode="after")
    def _essays_can_be_asked(self) -> Self:
        if self.requests and ESSAY not in self.readout:
            raise ValueError("--requests needs --readout essay")
        if ESSAY in self.readout and getattr(self, "respondents", None):
            raise ValueError("essays are asked as populations or --personas, not as --respondents")
        if ESSAY in self.readout and self.sample and len(self.readout) > 1:
            raise ValueError("with --sample, ask for essays in a run of their own; it can use the same file")
        return self

    @model_validator(mode="after")
    def _repeats_can_differ(self) -> Self:
        if self.repeats > 1 and set(self.readouts) <= EXACT:
            raise ValueError(
                "probabilities do not vary, so --repeats needs --readout reply, stated, forced or essay"
            )
        if self.repeats > 1 and self.temperature == 0 and self.send_temperature:
            raise ValueError("repeats at temperature 0 would be the same; give --temperature, such as 0.7")
        return self


class QuestionnaireOptions(DesignOptions):
    questionnaire: QuestionnairePath = Field(description="a table of items, a folder, or iw10 or vsm2013")
    respondents: ExistingPath | None = Field(None, description="answer as each person in this survey file")
    traits: CommaList = Field((), description="its columns that the model is told, as country,age,gender")
    given: CommaList = Field(
        (), description="items to which it is told the person's own answer, and not asked"
    )
    memory: bool = Field(
        False, description="hold one interview with each person, who sees the earlier answers"
    )
    labels: Repeated = Field((), description="names for a trait's codes, as sex=1:man,2:woman")
    columns: ColumnNames | dict[str, str] | None = Field(
        None, description="that file's own names for columns, as respondent=caseid,age=Q262"
    )

    @property
    def readouts(self) -> tuple[str, ...]:
        """A person gives an answer, and states no percentages."""
        return (
            ("reply",)
            if self.respondents and not self.readout and super().readouts == ("stated",)
            else super().readouts
        )

    @model_validator(mode="before")
    @classmethod
    def _people_vary(cls, given: Any) -> Any:
        """At temperature 0, people with equal traits would all give one reply."""
        if not (isinstance(given, dict) and given.get("respondents")):
            return given
        # A long description is read once for all of a person's items if it comes first.
        is_long = given.get("given") or given.get("memory")
        return {"temperature": 1.0} | ({"persona": "system"} if is_long else {}) | given

    @model_validator(mode="after")
    def _fits_respondents(self) -> Self:
        own = [name for name in ("traits", "given", "memory", "labels", "columns") if getattr(self, name)]
        if own and not self.respondents:
            raise ValueError(f"--{own[0]} needs --respondents")
        if self.respondents and not (self.traits or self.given):
            raise ValueError("say what the model is told of each person, as in --traits country,age,gender")
        if self.respondents and (self.populations or self.people or self.personas):
            raise ValueError("ask as --respondents or as populations, each into a file of its own")
        counts = len(self.readouts), len(self.language), self.repeats, self.wordings or 2
        if self.memory and (max(counts) > 1 or self.order in ("both", "all") or "stated" in self.readouts):
            raise ValueError(
                "--memory holds one interview with each person, so it takes one language, wording, order and"
                " readout, no repeats and no stated percentages"
            )
        return self


def own_names(options: type[DesignOptions]) -> set[str]:
    """Each of these only chooses what is asked, so a later run on the same store may change it."""
    return options.model_fields.keys() - CollectOptions.model_fields.keys()


def run(session: "Session", options: QuestionnaireOptions) -> None:
    from .asking import ask_questionnaire
    from .respondents import ask_respondents

    (ask_respondents if options.respondents else ask_questionnaire)(session, options.as_trained(session))


TASK = Task(
    name="questionnaire",
    summary="ask any questionnaire, as a member of any population",
    kind="questionnaire",
    options=QuestionnaireOptions,
    run=run,
    scope=own_names(QuestionnaireOptions),
    position=15,
)
