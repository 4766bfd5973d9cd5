"""From `Answers`, their questionnaire and people's answers to the audit's analysis data."""

import itertools
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from ...core.errors import InputError, listing, quoted, slip_for
from ...core.files import is_edited
from ...core.grids import cell_text
from ...core.locales import country_code
from ...survey.answer_cells import JOINT, population_finder
from ...survey.people import PEOPLE_FILE
from ...survey.questionnaire import Questionnaire
from ...survey.questionnaire_files import bundled, to_record
from ..answers import ANSWER, COLUMNS
from ..answers.choices import as_cell
from ..answers.corrections import CASE, cases, needs_review
from ..answers.labels import levels_table
from ..answers.table import Answers, given_questionnaire, item_cells, questionnaire_of
from ..audit_data import AuditData
from ..frames import sort_naturally
from ..people.claims import sample_facts
from ..results import MANIFEST, load_results
from ..sources import Source
from .audit import ANSWERS, QuestionnaireSettings

_CONTENT = ["reply", "code", "status", "distribution", "single", "shown"]
_ITEM_COLUMNS = ["item", "title", "question", "options", "values", "scale", "off_scale", "battery", "topic"]


def kinds_for(source: Source, settings: QuestionnaireSettings) -> list[str]:
    """Whether a file answers the study's questionnaire, and whether the map reads it too."""
    ten_items = bundled("iw10", with_translations=False)
    if source.kind == ANSWERS.name:
        questionnaire = questionnaire_of([source], settings)
    else:
        found = source.table.found(COLUMNS)
        if not any(found.issuperset(layout) for layout in ANSWERS.layouts):
            return []
        questionnaire = given_questionnaire(settings) or ten_items
        # A study may also hold the map's answers, or another audit's.
        if item_cells(source.table, questionnaire) is None and (
            source.kind != "values" or item_cells(source.table, ten_items) is not None
        ):
            return []
    return [ANSWERS.name, "values"] if questionnaire.on_map else [ANSWERS.name]


def measure(sources: Sequence[Source], settings: QuestionnaireSettings) -> AuditData:
    output = AuditData()
    answers = Answers.read(sources, settings, output)
    rows = _with_orders(answers.rows)
    output.facts["questionnaire"], items = stored_form(answers.questionnaire)
    rows = rows.assign(temperature=rows["temperature"].mask(rows["temperature"] == ""))
    known = rows[["option_mass", "n", "temperature"]].dropna(axis="columns", how="all")
    kept = [*ANSWER, *_CONTENT, *known]
    output.tables = {
        "questionnaire_answers": sort_naturally(rows[kept], ANSWER),
        "questionnaire_items": items,
    }
    if len(levels := levels_table(rows, "population")):
        output.tables["questionnaire_levels"] = levels
    output.tables |= people_tables(answers, settings)
    output.facts |= people_facts(settings.people) if answers.people else {}
    return output


def people_facts(people: Path | None) -> dict[str, Any]:
    """What `culturestat survey` recorded, if it counted these people."""
    if people is None:
        return {}
    folder = people.parent if people.name == PEOPLE_FILE else people
    if not (folder / MANIFEST).is_file() or is_edited(folder, PEOPLE_FILE):
        return {}
    counts = load_results(folder)
    return {"sample": sample_facts(counts)} if "people" in counts.audits else {}


def stored_form(questionnaire: Questionnaire) -> tuple[dict[str, Any], pd.DataFrame]:
    """A fact with its name and scores, and a table of its items."""
    record = to_record(questionnaire)
    rows = [{name: cell_text(cell) for name, cell in row.items()} for row in record.pop("items")]
    items = pd.DataFrame(rows, columns=[*_ITEM_COLUMNS, "score"], dtype="str").fillna("")
    return record, items.drop_duplicates("item", ignore_index=True)


def _check_populations(rows: pd.DataFrame, known: list[str], source: str) -> None:
    if known and len(unknown := rows[~rows["population"].isin(["", *known])]):
        file, row, name, levels = unknown[["file", "row", "population", "levels"]].iloc[0]
        # Iran is no slip for Iraq.
        country = name.split(JOINT)[0]
        near = [each for each in known if not country_code(country) or each.startswith(country)]
        hint = slip_for(name, near) or f" It has {listing(known, 6)}."
        if levels:
            hint += ' The traits of a persona join its name; to pool the personas, give --group-by "".'
        raise InputError(
            f"{file}, row {row}, column population: {source} has no people for {quoted(name)}.{hint} Correct"
            " the name, add those people, or remove the rows."
        )


def _with_orders(rows: pd.DataFrame) -> pd.DataFrame:
    """Where one label, or none, covers several orders of a question's options, they are numbered."""
    if not (is_shared := rows.duplicated(ANSWER)).any():
        return rows
    numbers = rows.groupby(ANSWER, sort=False)["shown"].rank(method="dense").astype(int).astype("str")
    names = rows["order"].replace("", "order") + " " + numbers
    return rows.assign(order=rows["order"].mask(rows["order"].isin(rows["order"][is_shared]), names))


def people_tables(answers: Answers, settings: QuestionnaireSettings) -> dict[str, pd.DataFrame]:
    if not ((people := answers.people) and settings.people):
        return {}
    _check_populations(answers.rows, list(people.cells["population"].unique()), settings.people.name)
    tables, asked = {}, answers.rows["population"].unique()
    if len(people.cells):
        cells = people.cells.assign(distribution=people.cells["weights"].map(as_cell))
        given = [name for name in ("respondents", "nested_in") if cells[name].dropna().astype(bool).any()]
        numbers = cells[["item", "population", "attribute", "n", "mean", "distribution", *given]]
        tables["questionnaire_people"] = sort_naturally(numbers, ["item", "population"])
    if len(people.scores):
        find = population_finder(people.scores["population"].unique())
        as_asked = {find(name): name for name in asked if name}
        scores = people.scores.assign(
            population=people.scores["population"].map(lambda n: as_asked.get(n, n))
        )
        published = scores.filter(["population", "score", "estimate", "conf_low", "conf_high", "respondents"])
        tables["questionnaire_published"] = sort_naturally(published, ["score", "population"])
    return tables


def for_review(answers: pd.DataFrame, questionnaire: Questionnaire) -> pd.DataFrame:
    """Each distinct reply that gave no option, or that a model read, with an empty `option` to fill in."""
    by_case = answers[needs_review(answers)].groupby([*CASE, "status", "distribution"], sort=False)
    rows = by_case.size().reset_index(name="n")
    options = [questionnaire.items[name].options for name in rows["item"]]
    return rows.assign(
        case=cases(rows),
        options=list(map(_shown, options, rows["shown"])),
        read_as=list(map(chosen_labels, options, rows["distribution"])),
        option="",
    )[["case", "item", "options", "reply", "n", "status", "read_as", "option"]]


def _shown(options: Sequence[str], cell: str) -> str:
    return " | ".join(options[number - 1] for number in json.loads(cell or "[]"))


def chosen_labels(options: Sequence[str], cell: str) -> str:
    return " | ".join(itertools.compress(options, json.loads(cell or "[]")))
