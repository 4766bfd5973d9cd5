"""The ten items of the cultural map: the questionnaire `iw10`, under the keys that the map reads."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo

from ....core.errors import did_you_mean, listing, quoted
from ....core.locales import language_name, language_tag
from ....core.options import CommaList, ExistingPath, path_in_study
from ....survey.questionnaire_files import BUNDLED, MAIN_FILE
from .. import Task
from ..questionnaire import PERSONA_HELP, DesignOptions, Languages, PersonaPlace, Readouts, own_names

if TYPE_CHECKING:
    from ...engine import Session

QUESTIONNAIRE = "iw10"
# These mean our wording even beside a folder of that name. Any other name is a file's first.
_ALWAYS_OURS = ("en", "es", "pt")


def bundled_languages() -> list[str]:
    files = (BUNDLED / QUESTIONNAIRE).glob("*.yml")
    return sorted("en" if file.name == MAIN_FILE else file.stem for file in files)


def _languages_or_paths(entries: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
    ours, found = bundled_languages(), []
    for entry in entries:
        path = path_in_study(entry, info)
        language = language_tag(entry) if entry.isalpha() else ""
        if language in ours and (language in _ALWAYS_OURS or not path.exists()):
            found.append(language)
        elif path.exists():
            found.append(str(path.absolute()))
        else:
            hint = did_you_mean(entry, map(language_name, ours))
            raise ValueError(
                f"{quoted(entry)} is neither a file nor one of the languages {listing(ours, 30)}"
                + (hint and f".{hint}")
            )
    return tuple(dict.fromkeys(found))


def _whole_if_a_file(value: Any) -> Any:
    return [value] if isinstance(value, str) and "," in value and Path(value).exists() else value


class ValuesOptions(DesignOptions):
    countries: CommaList = Field((), description="also answer as someone from these countries, or all")
    instrument: Annotated[
        CommaList, BeforeValidator(_whole_if_a_file), AfterValidator(_languages_or_paths)
    ] = Field(("en",), min_length=1, description="our wording in these languages, or the files of another")
    language: Languages = Field(
        ("en",),
        min_length=1,
        description="ask in these languages; with an instrument's files, their language",
    )
    persona: PersonaPlace = Field("system", description=PERSONA_HELP)
    wordings: int | None = Field(None, ge=1, description="use only the first N descriptors")
    # A point on the map needs all ten items in one order, which rules out rotations.
    order: Literal["forward", "reversed", "both"] = Field("forward", description="the order of the options")
    readout: Readouts = Field(
        ("reply",),
        min_length=1,
        description="any of reply, probabilities, words, stated, forced and essay; both is the first two",
    )
    reference: ExistingPath | None = Field(None, description="another map, for its countries")


def run(session: "Session", options: ValuesOptions) -> None:
    from .asking import ask_values

    ask_values(session, options.as_trained(session))


TASK = Task(
    name="values",
    summary="ask the ten items of the cultural map",
    kind="values",
    options=ValuesOptions,
    run=run,
    scope=own_names(ValuesOptions),
    position=10,
)
