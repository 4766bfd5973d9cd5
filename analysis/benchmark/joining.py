"""Finding the item that each answer belongs to, as it was shown."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...core.cells import CellError
from ...core.errors import listing, quoted
from ...core.languages import language_code
from ...core.tables import Table
from ...core.text import key
from ...models.tasks.benchmark.columns import ITEM_COLUMNS
from ...models.tasks.benchmark.cultures import culture_name
from ...models.tasks.benchmark.item import BenchmarkItem
from ...models.tasks.benchmark.item_files import has_items, items_by_row, options_in, question_in

Row = Mapping[str, str]


def shown_items(
    table: Table, answers: Sequence[Row], catalogue: Sequence[BenchmarkItem]
) -> list[BenchmarkItem]:
    """An item for each row of a table in our layout. The catalogue's version goes before the row's own."""
    if has_items(table):
        known = {item.identity: item for item in catalogue}
        rows = zip(table.frame.index, items_by_row(table), strict=True)
        return [_shown_like(own, known.get(own.identity), table, number) for number, own in rows]
    if not catalogue:
        raise table.error("it does not say what is right. Name the file of its items with --items FILE.")
    cells = [
        dict.fromkeys(ITEM_COLUMNS, "") | own | more
        for own, more in zip(table.frame.to_dict("records"), answers, strict=True)
    ]
    return [
        _as_shown(item, row, table, number)
        for number, row, item in zip(table.frame.index, cells, _look_up(table, cells, catalogue), strict=True)
    ]


def _shown_like(own: BenchmarkItem, listed: BenchmarkItem | None, table: Table, number: int) -> BenchmarkItem:
    if listed is None or listed.skip:
        return listed or own
    for wording in (listed, listed.localised()):
        for shown in map(wording.rotated, wording.rotations()):
            if shown.question == own.question and shown.options == own.options:
                return shown
    raise table.error(
        f"item {quoted(own.name)} of {own.culture} has another question or other options in the item file. "
        "Give the file that was asked, or none.",
        number,
    )


def _look_up(table: Table, rows: Sequence[Row], catalogue: Sequence[BenchmarkItem]) -> list[BenchmarkItem]:
    if "id" not in table.frame and "question" not in table.frame:
        raise table.error('it needs a column "id" or "question", by which to find each item.')
    index = defaultdict(list)
    for item in catalogue:
        for name in {
            ("id", item.name),
            ("question", key(item.question)),
            ("question", key(item.local_question)),
        }:
            index[name].append(item)
    candidates = [
        [
            item
            for item in index[("id", row["id"]) if row["id"] else ("question", key(question_in(row)))]
            if _fits(item, row)
        ]
        for row in rows
    ]
    # A question that names no culture is that of the file's other rows, if they are all of one.
    cultures = {each[0].culture for each in candidates if len(each) == 1}
    found = []
    for number, row, each in zip(table.frame.index, rows, candidates, strict=True):
        fitting = [item for item in each if len(cultures) != 1 or item.culture in cultures]
        if len(fitting) != 1:
            raise table.error(_not_found(row, each), number)
        found += fitting
    return found


def _fits(item: BenchmarkItem, row: Row) -> bool:
    if not (row["id"] or row["question"]) or row["benchmark"] not in ("", item.benchmark):
        return False
    if row["culture"] and key(culture_name(row["culture"])) != key(item.culture):
        return False
    # Another file's ids may coincide with these, so a question is checked unless it is a translation.
    is_translated = item.language != "" and language_code(row["language"]) not in ("", item.language)
    is_unchecked = not row["question"] or (row["culture"] != "" and is_translated)
    return is_unchecked or _asks(row, item.question) or _asks(row, item.local_question)


def _asks(row: Row, question: str) -> bool:
    """A row that has no scenario need only hold what follows the item's."""
    asked = question if row["scenario"] else question.rpartition("\n\n")[2]
    return bool(asked) and key(asked) in key(question_in(row))


def _not_found(row: Row, candidates: Sequence[BenchmarkItem]) -> str:
    described = listing(f"{name} {quoted(row[name])}" for name in ("id", "culture", "question") if row[name])
    if candidates:
        return (
            f'{described} fits several items. Add the columns "culture" and "id", or give fewer item files.'
        )
    return (
        f"no item has {described or 'an empty id'}. Give the right item file with --items, or a folder of"
        " them."
    )


def _as_shown(item: BenchmarkItem, row: Row, table: Table, number: int) -> BenchmarkItem:
    is_local = _asks(row, item.local_question) or language_code(row["language"]) == item.local_language != ""
    if item.has_local_wording and (is_local or row["strategy"].lower() == "local"):
        item = item.localised()
    if row["options"] or row["option_a"]:
        return _in_stated_order(item, row, table, number)
    steps = row["rotation"] or "0"
    if not (steps.isascii() and steps.isdecimal() and len(steps) < 3):
        raise table.error(f"{quoted(steps)} is not a number of options moved to the end.", number, "rotation")
    return item.rotated(int(steps))


def _in_stated_order(item: BenchmarkItem, row: Row, table: Table, number: int) -> BenchmarkItem:
    try:
        options = options_in(row)
    except CellError as error:
        raise table.error(str(error), number, error.column) from None
    return _shown_like(replace(item, options=options), item, table, number)
