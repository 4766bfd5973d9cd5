"""The run of the questionnaire task."""

from collections.abc import Sequence
from dataclasses import replace

from ....core.errors import InputError, counted, listing
from ....core.languages import language_name
from ....core.progress import log
from ....survey.instructions import untranslated
from ....survey.questionnaire import Questionnaire
from ....survey.questionnaire_files import load_questionnaire, to_record
from ....survey.reference import load_reference
from ...engine import Session
from ...store import digest
from .design import Design
from .options import QuestionnaireOptions
from .phrasing import Phrasing, with_marks
from .populations import choose_populations
from .requests import Requests


def ask_questionnaire(session: Session, options: QuestionnaireOptions) -> None:
    design = design_of(options)
    record = to_record(design.questionnaire)
    session.pin(f"questionnaire {digest(record)[:8]}", record)
    Requests(design).ask(session)


def design_of(options: QuestionnaireOptions) -> Design:
    whole = load_questionnaire(options.questionnaire)
    languages = options.language or (whole.languages[0] or "en",)
    questionnaire = in_languages(whole, languages)
    phrasings = {language: Phrasing(questionnaire, language) for language in languages}
    for phrasing in phrasings.values():
        _warn_of_gaps(phrasing, options)
    return Design(questionnaire, phrasings, choose_populations(options, whole, load_reference()), options)


def in_languages(whole: Questionnaire, languages: Sequence[str]) -> Questionnaire:
    return _as_asked(_with_every_language_named(whole, languages), languages)


def _with_every_language_named(questionnaire: Questionnaire, languages: Sequence[str]) -> Questionnaire:
    """Items that name no language are in the one that is asked for and that no other item is in."""
    named = [language for language in questionnaire.languages if language]
    lacking = [language for language in languages if not {language, language.partition("-")[0]} & set(named)]
    if len(lacking) > ("" in questionnaire.languages):
        has = f"Its items are in {listing(named, 20)}" if named else "Its items do not say their language"
        raise InputError(
            f"{questionnaire.name} cannot be asked in {listing(lacking)}. {has}. Add the translation, and"
            ' name the language of each item in a column "language".'
        )
    if not lacking:
        return questionnaire
    log.info(
        "Where the questionnaire %s names no language, it is taken to be in %s.",
        questionnaire.name,
        language_name(lacking[0]),
    )
    return replace(
        questionnaire,
        versions=tuple(
            replace(item, language=item.language or lacking[0]) for item in questionnaire.versions
        ),
        instructions={language or lacking[0]: own for language, own in questionnaire.instructions.items()},
    )


def _as_asked(questionnaire: Questionnaire, languages: Sequence[str]) -> Questionnaire:
    """The versions in these languages, and each item's first, which defines its scale."""
    asked = {*languages, *(language.partition("-")[0] for language in languages)}
    first = {(item.name, item.language, item.wording) for item in questionnaire.items.values()}
    versions = [
        with_marks(item)
        for item in questionnaire.versions
        if item.language in asked or (item.name, item.language, item.wording) in first
    ]
    return replace(questionnaire, versions=tuple(versions))


def _warn_of_gaps(phrasing: Phrasing, options: QuestionnaireOptions) -> None:
    questionnaire, language = phrasing.questionnaire, language_name(phrasing.language)
    if absent := [name for name in questionnaire.items if name not in phrasing.versions]:
        count = counted(len(absent), "item")
        log.warning(
            "For want of a version in %s, %s will not be asked in it: %s.",
            language,
            count,
            listing(absent, 4),
        )
    if lacking := untranslated(phrasing.language, questionnaire):
        log.warning(
            "Some instructions have no version in %s, and are given in English: %s. docs/collecting.md shows"
            " how to add a language.",
            language,
            listing(lacking, 4),
        )
    most = max(len(phrasing.wordings(name, "reply")) for name in questionnaire.items)
    if (options.wordings or 0) > most:
        log.warning("In %s the questionnaire has only %s.", language, counted(most, "wording"))
