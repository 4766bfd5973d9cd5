"""Running a study: read, measure, analyse."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..core.columns import name_pairs
from ..core.errors import InputError, did_you_mean, listing, quoted
from ..core.files import sha256
from ..core.options import check_options
from ..core.progress import log
from ..core.tables import read_renamed
from ..survey import people, questionnaire_files
from .answers import COLUMNS as ANSWER_COLUMNS
from .answers.table import given_questionnaire, is_for_questionnaire
from .audit_data import AuditData
from .audits import Audit, all_audits, study_settings
from .collection import describe_collection
from .combining import combine, keep_models, models_in, stored_data
from .essays.audit import LABEL_FILES
from .essays.sources import with_essays_apart
from .recognition import explaining, for_audits, open_source
from .results import MANIFEST, SUMMARY_TABLES, AuditSummary, Results, load_results
from .settings import Settings
from .sources import Source, with_namesakes
from .study import DataFile, Inputs, gather_study

_BESIDE_ANSWERS = {
    "questionnaire": {"questionnaire", "essays", "respondents"},
    "people": {"questionnaire", "essays"},
    "respondents": {"respondents"},
}
"""The settings that name a file, each with the audits that use it."""
_NOT_INHERITED = ("models", "kind", "columns", "disclose")


def analyze(inputs: Inputs = None, **settings: Any) -> Results:
    """Run every audit that the inputs allow. Nothing is written; see `save` and `report`.

    Args:
        inputs: A data frame, data file, study file, results folder, folder of data files or "MODEL=FILE"; a
            list of those; or a mapping from model names to frames or files. None means the bundled example.
        **settings: The options of `culturestat analyze`, such as `method="paper"` or `models=["a", "b"]`.
            They override those of a study file, which override those stored in a results folder.

    Raises:
        InputError: If an input or a setting is wrong.

    Example:
        >>> analyze("answers.csv", seed=1)["map_points"]
    """
    study = gather_study(inputs)
    stored = [_load_known_results(folder) for folder in study.results_folders]
    given = study.settings | {name: value for name, value in settings.items() if value is not None}
    checked = check_options(study_settings(), _inherited_settings(stored, given) | given)
    stored += _implied_results(checked, stored)
    readings = _open([file for file in study.files if not _is_a_setting(file.path, checked)], checked)
    sources = with_namesakes([source for each in readings for source in each])
    if not (sources or stored):
        raise InputError("There are no answers among the inputs, only the files that the settings name.")
    summaries = [results for results in stored if any(map(_is_summary, results.audits.values()))]

    data = {}
    for audit in all_audits().values():
        earlier = [results for results in stored if _has_data(results, audit)]
        own = [source for source in sources if source.audit == audit.name]
        _check_measured_alike(audit, earlier, checked, list(given), has_new_files=bool(own))
        parts = [stored_data(audit, results) for results in earlier]
        if own:
            with explaining(own):
                parts.append(audit.measure(own, checked))
            parts[-1].notes[:0] = [note for source in own for note in source.notes]
        if parts:
            data[audit.name] = combine(audit, parts)

    read = [entry for results in stored for entry in results.inputs] + [
        _describe(each[0]) for each in readings
    ]
    # The example's warnings are about other people's data, and its site shows them.
    results = analyse_data(data, checked, read, quiet=inputs is None)
    _check_used(list(given), results)
    for summarised in [] if checked.models else summaries:
        _add_summaries(results, summarised)
    # A file that shaped stored data stays on record, though this run did not open it.
    for earlier_results in stored:
        results.settings |= {
            name: value
            for name, value in earlier_results.settings.items()
            if _is_file(value) and results.settings.get(name) is None
        }
    results.publication = study.publication or next((r.publication for r in stored if r.publication), {})
    results.study_folder = study.folder
    return results


def analyse_data(
    data: Mapping[str, AuditData],
    settings: Settings,
    inputs: Sequence[dict[str, Any]],
    quiet: bool = False,
) -> Results:
    """Results from each named audit's data. Commands that measure by themselves finish here."""
    if settings.models:
        data = _choose_models(data, settings.models)
    results = Results({}, {}, {}, list(inputs), analysed_with=settings)
    followers = {name: AuditData() for name, audit in all_audits().items() if set(audit.follows) & set(data)}
    for name, measured in {**data, **followers}.items():
        audit = all_audits()[name]
        facts = {each: results.audits[each].facts for each in audit.follows if each in results.audits}
        analysed = audit.analyse(AuditData(results.tables, facts) if audit.follows else measured, settings)
        if audit.follows and not analysed.tables:
            continue
        results.tables |= measured.tables | analysed.tables
        results.audits[name] = AuditSummary(measured.facts | analysed.facts, measured.notes, analysed.notes)
        results.settings |= {
            field: _stored(getattr(settings, field)) for field in audit.settings.model_fields
        }
    for note in [] if quiet else dict.fromkeys(n for own in results.audits.values() for n in own.notes):
        log.log(logging.WARNING if note.level == "warning" else logging.INFO, "%s", note.text)
    results.settings["columns"] = dict(name_pairs(settings.columns)) or None  # never a path
    return results


def data_of(results: Results) -> dict[str, AuditData]:
    """The analysis data of each audit that has any."""
    return {
        name: stored_data(audit, results) for name, audit in all_audits().items() if _has_data(results, audit)
    }


def analyse_again(results: Results, data: Mapping[str, AuditData]) -> Results:
    """The same study from other analysis data. No table that was computed from the old data is kept."""
    settings = results.analysed_with or check_options(study_settings(), _inherited_settings([results], {}))
    again = analyse_data(data, settings, results.inputs, quiet=True)
    _add_summaries(again, results)
    changes = {name: table for name, table in results.tables.items() if name == "changes"}
    return replace(results, tables=again.tables | changes, audits=again.audits)


def _open(files: Sequence[DataFile], settings: Any) -> list[list[Source]]:
    """Each file, once for each audit that reads it."""
    pairs = name_pairs(settings.columns)
    if len(names := dict(pairs)) < len(pairs):
        raise InputError("--columns gives one of our names twice. Remove one.")
    readings, questionnaire = [], given_questionnaire(settings) if files else None
    for file in files:
        kind = file.kind or settings.kind
        source = open_source(file.path, file.model, kind, names, questionnaire)
        is_labels = source.kind == LABEL_FILES.name  # They look like answers.
        readings.append(own := [source] if is_labels else for_audits(source, settings, kind is not None))
        if questionnaire and not (kind or is_labels or is_for_questionnaire(own[0])):
            log.warning(
                '%s was read as the kind "%s", and not as answers to the questionnaire %s. Those need a'
                " column that names its items, and a column reply, code or distribution.",
                *(file.path.name, own[0].kind, questionnaire.name),
            )
    if unused := names.keys() - {name for first, *_ in readings for name in first.renamed}:
        for ours in sorted(unused - _named_beside(settings, names)):
            headers = [header for first, *_ in readings for header in first.table.frame]
            hint = did_you_mean(names[ours], headers)
            raise InputError(f"--columns: no file has {quoted(names[ours])}, given for {ours}.{hint}")
    return with_essays_apart(readings)


def _named_beside(settings: Any, names: Mapping[str, str]) -> set[str]:
    """Those of our names that the questionnaire or the people's files have under the user's own."""
    tables = [
        (path, people.COLUMNS) for path in (people.people_files(settings.people) if settings.people else [])
    ]
    if settings.questionnaire and questionnaire_files.is_item_table(settings.questionnaire):
        tables.append((settings.questionnaire, questionnaire_files.COLUMNS))
    found = {name for path, columns in tables for name in read_renamed(path, columns, names)[1]}
    # The reader of respondents checks the names that are left to it.
    return found | (names.keys() - (ANSWER_COLUMNS.keys() - {"country"}) if settings.respondents else set())


def _is_a_setting(path: Path, settings: Settings) -> bool:
    """A questionnaire and its people may lie in the folder of the answers."""
    named = [getattr(settings, name) for name in _BESIDE_ANSWERS]
    return any(each is not None and path.samefile(each) for each in named)


def _check_used(given: Sequence[str], results: Results) -> None:
    for name, audits in _BESIDE_ANSWERS.items():
        if name in given and not results.audits.keys() & audits:
            log.warning(
                "--%s was not used: no input has a column item with that questionnaire's items, and a column"
                " reply, code or distribution.",
                name,
            )


def _is_summary(summary: AuditSummary) -> bool:
    return SUMMARY_TABLES in summary.facts


def _has_data(results: Results, audit: Audit) -> bool:
    return audit.name in results.audits and not (audit.follows or _is_summary(results.audits[audit.name]))


def _add_summaries(results: Results, stored: Results) -> None:
    """An example whose answers may not be passed on is shown as computed, unless new ones replace it."""
    for name, summary in stored.audits.items():
        if _is_summary(summary) and name not in results.audits:
            results.audits[name] = summary
            results.tables |= {table: stored.tables[table] for table in summary.facts[SUMMARY_TABLES]}
    results.audits = {name: results.audits[name] for name in all_audits() if name in results.audits}


def describe_file(path: Path, kind: str, rows: int) -> dict[str, Any]:
    """An entry of `Results.inputs`. It holds no folder, since results get published."""
    return {"file": path.name, "sha256": sha256(path), "kind": kind, "rows": rows}


def _describe(source: Source) -> dict[str, Any]:
    entry = describe_file(source.table.path, source.kind, len(source.table.frame))
    if source.stored:
        entry["collection"] = describe_collection(source.table.path)
    return entry | {"model": source.model} if source.model else entry


def _load_known_results(folder: Path) -> Results:
    results = load_results(folder)
    if unknown := results.audits.keys() - all_audits().keys():
        raise InputError(
            f"{folder} holds the audit {listing(unknown)}, which this culturestat lacks. Upgrade."
        )
    return results


def _implied_results(settings: Settings, stored: Sequence[Results]) -> list[Results]:
    """Each audit's results that a setting points to, unless the inputs hold that audit already."""
    absent = [a for a in all_audits().values() if not any(a.name in results.audits for results in stored)]
    found = [
        (audit, _load_known_results(folder))
        for audit in absent
        if audit.implied_folder
        and (folder := audit.implied_folder(settings))
        and (folder / MANIFEST).is_file()
    ]
    return [
        replace(own, settings={}, publication={}) for audit, own in found if list(own.audits) == [audit.name]
    ]


def _stored(value: Any) -> Any:
    if isinstance(value, Path):
        return {"file": value.resolve().name, "sha256": sha256(value) if value.exists() else None}
    return [_stored(each) for each in value] if isinstance(value, tuple | list) else value


def _is_file(stored_value: Any) -> bool:
    return isinstance(stored_value, dict) and "sha256" in stored_value


def _inherited_settings(stored: Sequence[Results], given: Mapping[str, Any]) -> dict[str, Any]:
    """Stored results are analysed as they were before, unless the user says otherwise."""
    inherited: dict[str, Any] = {}
    for name, value in [item for results in stored for item in results.settings.items()]:
        if name in given or name in _NOT_INHERITED or value is None or _is_file(value):
            continue
        if inherited.setdefault(name, value) != value:
            raise InputError(
                f"The results folders differ in {name} ({inherited[name]} and {value}). "
                f"Choose with --{name.replace('_', '-')}."
            )
    return inherited


def _check_measured_alike(
    audit: Audit, earlier: Sequence[Results], settings: Settings, given: Sequence[str], has_new_files: bool
) -> None:
    for name in audit.measured_with:
        values = [results.settings[name] for results in earlier if name in results.settings]
        values += [_stored(getattr(settings, name))] if has_new_files or name in given else []
        # A folder was once stored by its name alone.
        if any(_is_file(value) and value["sha256"] is None for value in values):
            values = [value["file"] if _is_file(value) else value for value in values]
        if any(value != values[0] for value in values):
            before = values[0]["file"] if _is_file(values[0]) else values[0]
            raise InputError(
                f"The stored results were measured with {name} = {before}, which only the original files "
                "can change. Give those files, or keep that setting."
            )


def _choose_models(data: Mapping[str, AuditData], wanted: Sequence[str]) -> dict[str, AuditData]:
    known = list(dict.fromkeys(model for each in data.values() for model in models_in(each)))
    chosen = []
    for name in wanted:
        matches = [name] if name in known else [m for m in known if m.casefold() == name.casefold()]
        if not matches:
            hint = did_you_mean(name, known)
            raise InputError(f"There is no model {quoted(name)}.{hint} The models are {listing(known, 20)}.")
        chosen += matches
    return {
        audit: keep_models(each, chosen)
        for audit, each in data.items()
        if not models_in(each) or set(chosen) & set(models_in(each))
    }
