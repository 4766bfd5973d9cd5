"""A study: `study.yml`, and the files, stored results and settings that a user's inputs come to.

A study or a results folder may be someone else's. Unless the user's environment trusts its folder, it can ask
no server and name no file elsewhere. It can never choose which key a server gets.
"""

import functools
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import pydantic

from ..core.errors import InputError, did_you_mean, listing, quoted
from ..core.files import edited_files, is_edited
from ..core.formats import check_format
from ..core.inputs import FilePath, as_path, as_paths, check_exists, exists, sha256
from ..core.options import CommaList, Options, check_options
from ..core.progress import log
from ..core.tables import is_table_file
from ..core.yaml_files import read_yaml
from ..models.collecting import CollectEntry, collect_entry, planned_runs
from ..models.options import CollectOptions
from ..models.providers import KEYS_VARIABLE, provider_of, server_of
from ..models.store import is_store
from ..survey.questionnaire_files import BUNDLED
from .about import About
from .audits import all_audits, study_settings
from .citation_styles import citation_style
from .figure_style import FigureStyle
from .results import MANIFEST, load_results
from .survey.step import SurveyStep

STUDY_FILE = "study.yml"
TRUST_VARIABLE = "CULTURESTAT_TRUST"
FORMAT, VERSION = "culturestat-study", 1
_PUBLISHED = {"title", "authors", "keywords", "about"}
Inputs = FilePath | Sequence[FilePath] | Mapping[str, FilePath | Sequence[FilePath]] | None


def require_trust(folder: Path, deed: str) -> None:
    """Refuse what a file in this folder would do, unless the user trusts the folder or one above it."""
    trusted = filter(None, os.environ.get(TRUST_VARIABLE, "").split(os.pathsep))
    if not any(folder.resolve().is_relative_to(as_path(each).resolve()) for each in trusted):
        raise InputError(
            f"{deed}. Files can come from other people, so this needs your word. If they are yours, or you"
            f" have read them, set the environment variable {TRUST_VARIABLE} to {folder.resolve()}."
        )


def check_inside(path: Path, folder: Path) -> None:
    """A link counts as what it points to, also within a folder that is named."""
    within = [*path.glob("[!.]*"), *path.glob("[!.]*/*")] if exists(path) and path.is_dir() else []
    for each in [path, *filter(Path.is_symlink, within)]:
        target = Path(os.path.realpath(each))
        if not any(target.is_relative_to(home.resolve()) for home in (folder, BUNDLED)):
            require_trust(
                folder, f"{folder.resolve()} would use {quoted(target, 200)}, which lies outside it"
            )
            return


def _check_settings(options: Options, folder: Path) -> None:
    for name, value in options:
        for each in value if isinstance(value, tuple) else [value]:
            is_file_name = name in ("columns", "instrument") and isinstance(each, str) and exists(Path(each))
            if isinstance(each, Path) or is_file_name:
                check_inside(Path(each), folder)
        if name in ("reader", "essay_judge") and value and provider_of(value):
            require_trust(folder, f"{folder.resolve()} would have {quoted(value)} read replies, at your cost")


def _vet(path: Path, options: CollectOptions) -> None:
    """Before a study's model or judge is asked for an answer that its store lacks."""
    if not (provider := options.provider):
        return
    server, variable = server_of(provider.address(options.base_url)), options.api_key_env
    if variable and variable not in provider.keys_for(options.base_url):
        name = variable if variable in os.environ else "VARIABLE"  # It may be a key, pasted by mistake.
        raise InputError(
            f"{path.name} would send the environment variable {name} to {server}, and a study file cannot"
            f" choose who gets a key. If you mean to send it, set {KEYS_VARIABLE}={server}={name}."
        )
    require_trust(
        path.parent,
        f"{path.name} would send prompts to {quoted(options.model)} at {server}, which may cost money",
    )


class InputEntry(Options):
    model_config = pydantic.ConfigDict(coerce_numbers_to_str=True)

    file: str
    model: str | None = None
    kind: str | None = None


class Author(Options):
    name: str
    affiliation: str | None = None
    email: str | None = None
    orcid: str | None = None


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
    keywords: CommaList | None = None
    about: About | None = None
    citation_style: str | None = None
    figures: Annotated[FigureStyle | None, pydantic.BeforeValidator(_as_style)] = None
    inputs: Annotated[
        list[Annotated[str | InputEntry, pydantic.BeforeValidator(_as_entry)]],
        pydantic.BeforeValidator(_as_list),
    ] = pydantic.Field(default_factory=list)
    survey: SurveyStep | None = None
    collect: Annotated[list[CollectEntry], pydantic.BeforeValidator(_as_list)] = pydantic.Field(
        default_factory=list
    )
    settings: Annotated[dict[str, Any], pydantic.BeforeValidator(lambda value: value or {})] = pydantic.Field(
        default_factory=dict
    )

    def publication(self, folder: Path) -> dict[str, Any]:
        """The title page and styles. A citation style is kept whole, so that results need no other file."""
        page = self.model_dump(mode="json", include=_PUBLISHED, exclude_defaults=True)
        if self.figures:
            page["figures"] = self.figures.model_dump(mode="json", exclude_defaults=True)
        if self.citation_style:
            check_inside(folder / self.citation_style, folder)
            page["csl"] = citation_style(self.citation_style, folder)
        return page


def read_study_file(path: Path) -> StudyFile:
    """The checked file, with the paths in its settings made relative to it. Its survey step is run."""
    if not isinstance(content := read_yaml(path), dict):
        raise InputError(f'{path.name} must hold sections such as "inputs:". culturestat init writes one.')
    check_format({"format": FORMAT, "version": VERSION} | content, FORMAT, VERSION, path.name)
    for name in map(str, content.keys() - StudyFile.model_fields.keys()):
        if name in study_settings().model_fields:
            raise InputError(f'{path.name}: {name} belongs under "settings:".')
        hint = did_you_mean(name, StudyFile.model_fields)
        raise InputError(f"{path.name}: there is no section {quoted(name)}.{hint}")
    study = _after_survey(check_options(StudyFile, content, path.name), path.parent)
    for entry in study.collect:
        # A mistake in the last entry must not wait for the first to finish.
        for options, store in planned_runs(entry, path.parent):
            _check_settings(options, path.parent)
            check_inside(store, path.parent)
    given = {name.replace("-", "_"): value for name, value in study.settings.items() if value is not None}
    settings = check_options(study_settings(), given, path.name, path.parent)
    _check_settings(settings, path.parent)
    return study.model_copy(update={"settings": {name: getattr(settings, name) for name in given}})


def _after_survey(study: StudyFile, folder: Path) -> StudyFile:
    """Whatever needs people, a questionnaire or a map, and names none, gets those of the survey."""
    if study.survey is None:
        return study
    for path in [*study.survey.paths(folder), as_path(study.survey.output, folder)]:
        check_inside(path, folder)
    made = {name: _beside(value) for name, value in study.survey.run(folder).items()}
    collect = [
        CollectEntry(**made | entry.model_dump())
        if entry.task == "questionnaire" and "people" in made
        else entry
        for entry in study.collect
    ]
    inputs = [*study.inputs, InputEntry(file=study.survey.output)]
    return study.model_copy(update={"collect": collect, "settings": made | study.settings, "inputs": inputs})


def _beside(value: Any) -> str:
    """As a study file would give it, where a relative path starts from that file."""
    return str(value.resolve() if isinstance(value, Path) else value)


@dataclass(frozen=True)
class DataFile:
    path: Path
    model: str | None = None
    kind: str | None = None


@dataclass
class Study:
    files: list[DataFile] = field(default_factory=list)
    results_folders: list[Path] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)
    publication: dict[str, Any] = field(default_factory=dict)
    folder: Path | None = None


def gather_study(inputs: Inputs) -> Study:
    """With no inputs at all, the bundled example."""
    study = Study()
    if inputs is None:
        study.results_folders = [a.example for a in all_audits().values() if a.example.exists()]
    elif isinstance(inputs, Mapping):
        for model, given in inputs.items():
            for path in as_paths(given):
                _add(study, DataFile(path, model))
    else:
        for each in [inputs] if isinstance(inputs, str | os.PathLike) else inputs:
            _add(study, _parse(os.fspath(each), Path()))
    if not (study.files or study.results_folders):
        raise InputError("There is nothing to analyse: the list of inputs is empty.")
    for folder in study.results_folders if study.files else ():
        # Further files are measured with the settings that the folder stores.
        stored = load_results(folder).settings.items()
        names = {name: value for name, value in stored if isinstance(value, str) and name != "columns"}
        _check_settings(check_options(study_settings(), names, str(folder / MANIFEST)), folder)
    return study


def _parse(text: str, folder: Path) -> DataFile:
    """FILE or MODEL=FILE. Either may itself hold an equals sign, so the split is where a file exists."""
    splits = [(text[:index], text[index + 1 :]) for index, character in enumerate(text) if character == "="]
    readings = [
        DataFile(as_path(path, folder), model.strip() or None) for model, path in [("", text), *splits]
    ]
    return next((each for each in readings if exists(each.path)), readings[-1])


def _add(study: Study, given: DataFile) -> None:
    path = given.path
    check_exists(path)
    is_results = (path / MANIFEST).is_file()
    study_file = path / STUDY_FILE if (path / STUDY_FILE).is_file() and path != study.folder else path
    is_study = study_file.suffix.lower() in (".yml", ".yaml")
    if given.model and (is_results or is_study):
        raise InputError(f"{path} names its own models. Give it without a model name.")
    if is_study:
        _add_study_file(study, study_file)
    elif is_results:
        _warn_of_unread_files(path)
        study.results_folders.append(path)
    elif path.is_dir():
        for file in _data_files(path):
            _add(study, DataFile(file, given.model, given.kind))
    elif any(path.samefile(each.path) and given.model == each.model for each in study.files):
        log.warning("%s is given twice; it was read once.", path.name)
    else:
        study.files.append(given)


def _warn_of_unread_files(folder: Path) -> None:
    """Results that were written among their inputs would hide a file that is added or changed later."""
    tables = [path.name for path in _visible(folder) if is_table_file(path) and path.name != MANIFEST]
    if not (own := edited_files(folder, tables)):
        return
    manifest = (folder / MANIFEST).read_text(encoding="utf-8", errors="replace")
    if unread := [name for name in own if sha256(folder / name) not in manifest]:
        log.warning(
            "%s is a results folder, so its stored results were used and %s not read. To analyse the files in"
            " it, name them one by one, and keep results in a folder of their own.",
            folder,
            listing(unread) + (" was" if len(unread) == 1 else " were"),
        )


def _visible(folder: Path) -> list[Path]:
    # "~$" marks the lock file of a workbook that is open in Excel.
    return [path for path in sorted(folder.iterdir()) if not path.name.startswith((".", "~$"))]


def _data_files(folder: Path) -> list[Path]:
    visible = _visible(folder)
    files = [path for path in visible if path.is_file() and is_table_file(path)]
    if not files:
        raise InputError(f"{folder} holds no CSV, TSV, Excel, JSON Lines or Parquet file.")
    for path in visible:
        if path not in files:
            log.info("%s is not a table file; it was passed over.", path)
    if any(map(is_store, files)):
        # `collect questions` leaves a copy of its store's answers beside it.
        return [p for p in files if not p.name.startswith("responses_") or is_edited(folder, p.name)]
    return files


def _add_study_file(study: Study, path: Path) -> None:
    if study.folder is not None:
        raise InputError(f"{path}: only one study file can be given at a time.")
    content = read_study_file(path)
    study.folder = path.parent
    study.settings = content.settings
    study.publication = content.publication(path.parent)
    for store in dict.fromkeys(
        store
        for task in content.collect
        for store in collect_entry(task, path.parent, functools.partial(_vet, path))
    ):
        _add(study, DataFile(store))
    for entry in content.inputs:
        if isinstance(entry, str):
            given = _parse(entry, path.parent)
        else:
            given = DataFile(as_path(entry.file, path.parent), entry.model, entry.kind)
        check_inside(given.path, path.parent)
        _add(study, given)
