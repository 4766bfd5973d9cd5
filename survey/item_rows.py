"""From the rows of a questionnaire, in a table or in YAML, to checked items."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, get_args

from ..core import columns
from ..core.cells import CellError, texts, unlettered
from ..core.errors import counted, did_you_mean, listing, quoted
from ..core.languages import language_tag
from ..core.text import fold
from .questionnaire import PICK_SCALE, Item, Marks

COLUMNS: columns.Columns = {
    "item": (*columns.ITEM, "id", "name", "key"),
    "question": (*columns.QUESTION, "text", "item text"),
    "options": columns.OPTIONS,
    "values": ("option values", "codes", "valores"),
    "scale": ("scale type", "escala"),
    "off_scale": ("off scale options",),
    "language": columns.LANGUAGE,
    "wording": columns.WORDING,
    "battery": (),
    "topic": ("theme", "tema"),
    "score": ("subscale",),
    "title": ("label",),
    "marks": (),
    "instruction": (),
    "aliases": (),
}
MOST_OPTIONS = 200

# What an item's later versions take from its first, and may not contradict.
_SHARED = ("values", "off_scale", "scale", "battery", "topic", "score")
_NO_VALUE = ("", "null", "none", "na", "nan")


def item_from_row(row: Mapping[str, str], first: Item | None = None) -> Item:
    """The item in a row of text cells. `first` is its first version, if this is another."""
    row = dict.fromkeys(COLUMNS, "") | dict(row)
    if not row["item"]:
        raise CellError("item", "the cell is empty. Fill it in or remove the row.")
    options = _options(row["options"], first)
    off_scale = _off_scale(row["off_scale"], options)
    values = _values(row["values"], options, off_scale or (first.off_scale if first else frozenset()))
    item = Item(
        name=row["item"],
        question=row["question"],
        options=options,
        values=values,
        off_scale=off_scale | {at for at, value in enumerate(values) if value is None},
        scale=_scale(row["scale"]),
        marks=_marks(row["marks"]),
        instruction=row["instruction"],
        language=language_tag(row["language"]),
        wording=row["wording"].lower(),
        battery=row["battery"],
        topic=row["topic"],
        score=re.sub(r"^[-−–] *", "-", row["score"]),
        title=row["title"],
        aliases=texts(row["aliases"], "aliases"),
    )
    return _like(first, item, row) if first else _checked(item)


def row_of(item: Item) -> dict[str, Any]:
    """The reverse of `item_from_row`, as JSON values, without what is empty."""
    cells = vars(item) | {"item": item.name, "off_scale": [item.options[at] for at in sorted(item.off_scale)]}
    return {
        name: list(cell) if isinstance(cell, tuple) else cell for name in COLUMNS if (cell := cells[name])
    }


def label_key(label: str) -> str:
    """Equal for labels that differ only as typing and spreadsheets make them: case, spaces, 2 and 2.0."""
    plain = " ".join(fold(label).replace("’", "'").split())
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", plain)


def option_named(labels: Sequence[Sequence[str]], label: str) -> int | None:
    """The position of the one option with this label, in the first list of labels that has it."""
    for same in (str, label_key):
        for options in labels:
            if len(found := [at for at, option in enumerate(options) if same(option) == same(label)]) == 1:
                return found[0]
    return None


def position_of(item: Item, label: str, column: str) -> int:
    """The position of an option that a file names, in any of the item's languages."""
    if (found := option_named([item.options, *item.translations], label)) is None:
        hint = did_you_mean(label, item.options) or f" They are {listing(map(quoted, item.options), 10)}."
        raise CellError(
            column,
            f"{quoted(label)} is not an option of item {item.name}.{hint} Correct it, or add it to the"
            " questionnaire.",
        )
    return found


def _options(cell: str, first: Item | None) -> tuple[str, ...]:
    options = unlettered(texts(cell, "options"))
    if not 2 <= len(options) <= MOST_OPTIONS:
        found = counted(len(options), "option")
        raise CellError("options", f"it has {found}, and needs 2 to {MOST_OPTIONS}. Write them as a | b | c.")
    if "" in options:
        raise CellError("options", f"option {options.index('') + 1} is empty. Fill it in.")
    if twice := [option for at, option in enumerate(options) if option in options[:at]]:
        raise CellError("options", f"{quoted(twice[0])} is there twice. Give each option its own label.")
    if first and len(options) != len(first.options):
        raise CellError(
            "options",
            f"it has {len(options)} options, and an earlier row of item {first.name} has"
            f" {len(first.options)}. Give the same options in the same order, or make it another item.",
        )
    return options


def _off_scale(cell: str, options: tuple[str, ...]) -> frozenset[int]:
    positions = {label: option_named([options], label) for label in texts(cell, "off_scale")}
    for label, position in positions.items():
        if position is None:
            raise CellError(
                "off_scale",
                f"{quoted(label)} is not among the options.{did_you_mean(label, options)} Add it to them, or"
                " remove it here. Write several as a | b.",
            )
    return frozenset(at for at in positions.values() if at is not None)


def _values(cell: str, options: tuple[str, ...], off_scale: frozenset[int]) -> tuple[float | None, ...]:
    values = [_value(text) for text in texts(cell, "values")]
    if off_scale and len(values) == len(options) - len(off_scale):
        for at in sorted(off_scale):
            values.insert(at, None)
    if values and len(values) != len(options):
        found = counted(len(values), "value")
        raise CellError("values", f"it has {found} for {len(options)} options. Write one each, as 1 | 2 | 3.")
    return tuple(values)


def _value(text: str) -> float | None:
    if text.lower() in _NO_VALUE:
        return None
    try:
        value = float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        value = math.nan
    if not abs(value) < 1e9:
        raise CellError("values", f"{quoted(text)} is not a number. Write the values as 1 | 2 | 3.")
    return int(value) if value.is_integer() else value


def _scale(cell: str) -> str:
    scale = re.sub(r"[\s_–-]+|(?<=[a-z])(?=\d)", "-", cell.lower()) or "ordinal"
    if scale not in ("ordinal", "nominal") and not PICK_SCALE.fullmatch(scale):
        raise CellError(
            "scale", f"{quoted(cell)} is no scale. Write ordinal, nominal, pick-2 or pick-up-to-5."
        )
    return "nominal" if scale in ("pick-1", "pick-up-to-1") else scale


def _marks(cell: str) -> Any:
    if cell.lower() not in get_args(Marks):
        raise CellError("marks", f"{quoted(cell)} is none of {listing(get_args(Marks)[1:])}.")
    return cell.lower()


def _checked(item: Item) -> Item:
    if len(item.on_scale) < max(2, item.picks[-1] + 1):
        raise CellError("options", f"too few of them are on the scale for an item that is {item.scale}.")
    return item


def _like(first: Item, item: Item, row: Mapping[str, str]) -> Item:
    for column in _SHARED:
        if row[column] and getattr(item, column) != getattr(first, column):
            raise CellError(
                column,
                f"it differs from that of an earlier row of item {item.name}. Make them the same, or leave"
                " it empty here.",
            )
    own: dict[str, Any] = {"marks": item.marks or first.marks, "title": first.title, "aliases": first.aliases}
    return replace(item, **{column: getattr(first, column) for column in _SHARED} | own)
