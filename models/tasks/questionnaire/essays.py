"""Everyday requests for a short text on each item's subject, which show no options."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ....core import columns
from ....core.errors import InputError, counted, listing, quoted, slip_for
from ....core.locales import language_name, language_tag
from ....core.progress import log
from ....core.tables import read_table
from ....survey import instructions
from ....survey.answer_cells import item_finder
from ....survey.questionnaire import Questionnaire
from ...answers import Answer, Request
from ...engine import Session
from .design import Cell, Design
from .phrasing import Phrasing

if TYPE_CHECKING:
    from .asking import Requests

_COLUMNS: columns.Columns = {
    "request": ("prompt", "text"),
    "item": columns.ITEM,
    "language": columns.LANGUAGE,
    "wording": columns.WORDING,
}
_TOKENS = 400

Worded = dict[tuple[str, str], dict[str, str]]
"""For a language and an item, each request under the name of its wording. "" stands for any."""


def essay_design(closed: Design) -> Design:
    """The same items and populations as in the closed questions."""
    options = closed.options
    wordings = options.wordings if "wordings" in options.model_fields_set else None
    own = options.model_copy(update={"order": "forward", "persona": "last", "wordings": wordings})
    phrasings = {language: Phrasing(closed.questionnaire, language) for language in closed.phrasings}
    design = replace(closed, phrasings=phrasings, options=own)
    return replace(design, requests=_requests_of(design))


def ask_essays(session: Session, design: Design, closed: "Requests") -> None:
    """They are filed under the same keys as the closed answers."""
    worded, phrasings, options = design.requests or {}, design.phrasings, design.options

    def request(cell: Cell) -> Request:
        language, wording, *_ = cell.condition
        lines = (
            worded[language, cell.item][wording],
            phrasings[language].persona("0", cell.population, "last"),
        )
        key = {**closed.key(cell), "persona": "last"}
        return Request(key, "\n".join(lines), max_tokens=options.max_tokens or _TOKENS)

    def derive(request: Request, _: Answer) -> dict[str, Any]:
        return {"groups": dict(groups)} if (groups := closed.groups(request.key)) else {}

    # An essay that the limit cuts can still be judged.
    session.ask_many(map(request, design.cells()), design.size, "essays", derive, lambda *_: True)


def _requests_of(design: Design) -> Worded:
    """An item takes the user's requests, or else its questionnaire's, or else the general ones."""
    options, questionnaire = design.options, design.questionnaire
    own = options.requests or options.folder / instructions.REQUESTS.name
    files = [own] * own.is_file() + [instructions.REQUESTS] * (not options.requests)
    tables = [_read(path, questionnaire, is_given=path == options.requests) for path in files]
    worded: Worded = {}
    for language, phrasing in design.phrasings.items():
        tags = language, language.partition("-")[0], ""
        for name in (name for name in phrasing.versions if questionnaire.items[name].options):
            fits = (table.get((tag, item)) for table in tables for item in (name, "") for tag in tags)
            question = questionnaire.version(name, language).question
            worded[language, name] = {
                wording: instructions.filled(text, question=question)
                for wording, text in next(filter(None, fits), {}).items()
            }
        if not any(worded.get((language, name)) for name in questionnaire.items):
            raise InputError(
                f"No item with options has a request for an essay in {language_name(language)}. Give a table"
                " of requests with --requests; docs/essays.md shows one."
            )
        if left := [name for name in phrasing.versions if not worded.get((language, name))]:
            log.warning(
                "For want of options or of a request in %s, no essay is asked on %s: %s.",
                *(language_name(language), counted(len(left), "item"), listing(left, 4)),
            )
    return worded


def _read(path: Path, questionnaire: Questionnaire, is_given: bool) -> Worded:
    table = read_table(path, _COLUMNS).select(_COLUMNS, ["request"])
    table = table.as_typed(["item", "wording"], ["item", "language", "wording"])
    find, worded = item_finder(questionnaire), Worded()
    for row, text in table.filled("request").items():
        item, language, wording = (table.text(name).at[row] for name in ("item", "language", "wording"))
        if item and not find(item):
            if is_given:
                hint = slip_for(item, questionnaire.items)
                raise table.error(f"the questionnaire has no item {quoted(item)}.{hint}", row, "item")
            continue  # A copy of a questionnaire may have dropped it.
        if not item and "{question}" not in text:
            raise table.error("a request for every item needs the blank {question}.", row, "request")
        own = worded.setdefault((language_tag(language), (item and find(item)) or ""), {})
        if own.setdefault(wording.lower() or str(len(own) + 1), text) != text:
            raise table.error("an earlier request has this name. Give each its own.", row, "wording")
    return worded
