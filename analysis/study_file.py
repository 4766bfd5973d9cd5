"""`study.yml`: a study's inputs, settings and title page."""

from pathlib import Path
from typing import Annotated, Any

import pydantic

from ..core.errors import InputError, did_you_mean, quoted
from ..core.formats import check_format
from ..core.options import Options, check_options
from ..core.yaml_files import read_yaml
from ..models.study_entries import CollectEntry, planned_runs
from .audits import study_settings
from .citation_styles import citation_style
from .figure_style import FigureStyle

STUDY_FILE = "study.yml"
FORMAT, VERSION = "culturestat-study", 1


class InputEntry(Options):
    model_config = pydantic.ConfigDict(coerce_numbers_to_str=True)

    file: str
    model: str | None = None
    kind: str | None = None


class Author(Options):
    name: str
    affiliation: str | None = None
    email: str | None = None


def _as_author(value: Any) -> Any:
    return check_options(Author, value if isinstance(value, dict) else {"name": str(value)}, "an author")


def _as_entry(value: Any) -> Any:
    return check_options(InputEntry, value, "an entry") if isinstance(value, dict) else value


def _as_style(value: Any) -> Any:
    return check_options(FigureStyle, value) if isinstance(value, dict) else value


def _as_list(value: Any) -> Any:
    return [] if value is None else value if isinstance(value, list) else [value]


class StudyFile(Options):
    model_config = pydantic.ConfigDict(coerce_numbers_to_str=True)

    format: str = FORMAT
    version: int = VERSION
    title: str | None = None
    authors: (
        Annotated[
            list[Annotated[Author, pydantic.BeforeValidator(_as_author)]], pydantic.BeforeValidator(_as_list)
        ]
        | None
    ) = None
    citation_style: str | None = None
    figures: Annotated[FigureStyle | None, pydantic.BeforeValidator(_as_style)] = None
    inputs: Annotated[
        list[Annotated[str | InputEntry, pydantic.BeforeValidator(_as_entry)]],
        pydantic.BeforeValidator(_as_list),
    ] = pydantic.Field(default_factory=list)
    collect: Annotated[list[CollectEntry], pydantic.BeforeValidator(_as_list)] = pydantic.Field(
        default_factory=list
    )
    settings: Annotated[dict[str, Any], pydantic.BeforeValidator(lambda value: value or {})] = pydantic.Field(
        default_factory=dict
    )

    def publication(self, folder: Path) -> dict[str, Any]:
        """The title page and styles. A citation style is kept whole, so that results need no other file."""
        page = self.model_dump(mode="json", include={"title", "authors"}, exclude_none=True)
        if self.figures:
            page["figures"] = self.figures.model_dump(mode="json", exclude_defaults=True)
        if self.citation_style:
            page["csl"] = citation_style(self.citation_style, folder)
        return page


def read_study_file(path: Path) -> StudyFile:
    """The checked file, with the paths in its settings made relative to it."""
    if not isinstance(content := read_yaml(path), dict):
        raise InputError(f'{path.name} must hold sections such as "inputs:". culturestat init writes one.')
    check_format({"format": FORMAT, "version": VERSION} | content, FORMAT, VERSION, path.name)
    for name in map(str, content.keys() - StudyFile.model_fields.keys()):
        if name in study_settings().model_fields:
            raise InputError(f'{path.name}: {name} belongs under "settings:".')
        hint = did_you_mean(name, StudyFile.model_fields)
        raise InputError(f"{path.name}: there is no section {quoted(name)}.{hint}")
    study = check_options(StudyFile, content, path.name)
    for entry in study.collect:
        planned_runs(entry, path.parent)  # a mistake in the last entry must not wait for the first to finish
    given = {name.replace("-", "_"): value for name, value in study.settings.items() if value is not None}
    settings = check_options(study_settings(), given, path.name, path.parent)
    return study.model_copy(update={"settings": {name: getattr(settings, name) for name in given}})
