"""Finding the questionnaire that a study's files answer."""

from collections.abc import Sequence
from dataclasses import replace

from ...core.errors import InputError
from ...survey.answer_cells import item_finder
from ...survey.questionnaire import Item, Questionnaire
from ...survey.questionnaire_files import bundled, load_questionnaire, questionnaire_from_record
from ..sources import Source
from .audit import ANSWERS, COLUMNS, QuestionnaireSettings

_STORED = "questionnaire "


def kinds_for(source: Source, settings: QuestionnaireSettings) -> list[str]:
    """Whether a file answers the study's questionnaire, and whether the map reads it too."""
    ten_items = bundled("iw10", with_translations=False)
    if source.kind == ANSWERS.name:
        questionnaire = questionnaire_of([source], settings)
    else:
        found = source.table.found(COLUMNS)
        if not any(found.issuperset(layout) for layout in ANSWERS.layouts):
            return []
        questionnaire = load_questionnaire(settings.questionnaire) if settings.questionnaire else ten_items
        # A study may also hold the map's answers, or another audit's.
        if not answers_to(source, questionnaire) and (
            source.kind != "values" or answers_to(source, ten_items)
        ):
            return []
    return [ANSWERS.name, "values"] if questionnaire.on_map else [ANSWERS.name]


def questionnaire_of(sources: Sequence[Source], settings: QuestionnaireSettings) -> Questionnaire:
    """The one that the settings name; else the one that the stores name; else the map's, if it fits."""
    if settings.questionnaire:
        return load_questionnaire(settings.questionnaire)
    stored = [
        (source, questionnaire_from_record(record, source.table.path))
        for source in sources
        for name, record in source.stored.items()
        if name.startswith(_STORED)
    ]
    if stored:
        return _merged(stored)
    if lacking := [
        source for source in sources if not answers_to(source, bundled("iw10", with_translations=False))
    ]:
        raise lacking[0].table.error(
            "it holds answers to a questionnaire, but does not say which. Name it with --questionnaire FILE."
        )
    return bundled("iw10")


def answers_to(source: Source, questionnaire: Questionnaire) -> bool:
    """Whether any row of the file names an item of the questionnaire."""
    names = source.table.select({"item": COLUMNS["item"]}).text("item").unique()
    return any(map(item_finder(questionnaire), names))


def _merged(stored: Sequence[tuple[Source, Questionnaire]]) -> Questionnaire:
    """A store that grew holds several versions. The scores are those of the last."""
    versions: dict[tuple[str, str, str], Item] = {}
    scales: dict[str, object] = {}
    for source, questionnaire in stored:
        for item in questionnaire.versions:
            scale = item.values, item.off_scale, item.scale
            earlier = versions.get((item.name, item.language, item.wording), item)
            if scales.setdefault(item.name, scale) != scale or earlier.options != item.options:
                raise InputError(
                    f"{source.table.path.name}: item {item.name} was asked with different options or values."
                    " Analyse each questionnaire's answers alone, or name one for all with --questionnaire."
                )
            versions[item.name, item.language, item.wording] = item
    return replace(stored[-1][1], versions=tuple(versions.values()))
