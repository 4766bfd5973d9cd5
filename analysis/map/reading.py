"""A file of answers, wide or long, as one row an answer."""

import numpy as np
import pandas as pd

from ...core.errors import InputError, listing, quoted
from ...core.progress import log
from ...core.tables import Table
from ...survey.iw10 import ITEM_NAMES, ITEMS
from ...survey.reference import CulturalMap
from ..labels import languages, numbered
from ..sources import Source
from . import labels
from .columns import COLUMNS, PROTOCOL

_SURVEY_COLUMNS = {"s017": ("s020", "w_weight", "a_year", "gwght")}


def read_answers(source: Source, reference: CulturalMap) -> pd.DataFrame:
    """The answers with their labels, the `reply` or given `code`, and the `file` and `row` they came from."""
    table = source.table.select(COLUMNS)
    if "model" not in table.frame and source.table.found(_SURVEY_COLUMNS):
        raise table.error(
            "it holds survey respondents, not a model's answers. Give it to `culturestat survey`."
        )
    _refuse_unread_countries(source.table, table, reference)
    keys = pd.DataFrame(
        {
            "model": source.model_names(table),
            "language": languages(table),
            "country": labels.countries(table, reference),
            "wording": numbered(table, "wording"),
            "repeat": numbered(table, "repeat"),
            **{column: table.text(column).str.lower() for column in ["outcome", *PROTOCOL]},
            "temperature": table.text("temperature").map(_temperature).astype("str"),
            "option_mass": table.numbers("option_mass") if "option_mass" in table.frame else np.nan,
            "file": table.path.name,
        }
    )
    is_wide = "item" not in table.frame or all(item in table.frame for item in ITEM_NAMES)
    return (_wide(source.table, keys) if is_wide else _long(table, keys)).reset_index()


def _temperature(cell: str) -> str:
    try:
        return f"{float(cell.replace(',', '.')):g}"
    except ValueError:
        return cell.lower()


def _refuse_unread_countries(whole: Table, selected: Table, reference: CulturalMap) -> None:
    """Countries under a header that we do not know would otherwise pass for default answers."""
    if "country" in selected.frame:
        return
    for header, cells in whole.frame.items():
        names = [cell for cell in cells.unique()[:5] if len(cell) > 3 and not cell[0].isdigit()]
        if names and all(len(name) < 60 and reference.find_country(name) for name in names):
            raise whole.error(
                f'the column {quoted(header)} holds countries. Name it "country", or remove it.'
            )


def _long(table: Table, keys: pd.DataFrame) -> pd.DataFrame:
    if "reply" not in table.frame and "code" not in table.frame:
        raise table.error('there is neither a column "reply" nor a column "code".')
    items = labels.items(table)
    # A code read from option probabilities is an expectation, so it may be a fraction.
    codes = (
        checked_codes(table, "code", items, keys["option_mass"].notna()) if "code" in table.frame else np.nan
    )
    has_replies = "reply" in table.frame
    return keys.assign(item=items, reply=table.text("reply"), code=codes, has_reply=has_replies)


def _wide(whole: Table, keys: pd.DataFrame) -> pd.DataFrame:
    table = whole.select(COLUMNS, required=ITEM_NAMES)
    # Child qualities by name mark a sheet of raw replies; in a sheet of codes, text is a mistake.
    if table.frame["y003"].str.contains(r"[^\W\d]{6}").mean() > 0.5:
        log.info("%s holds replies in place of codes; they were coded.", table.path.name)
        columns = [keys.assign(item=i, reply=table.frame[i], code=np.nan, has_reply=True) for i in ITEM_NAMES]
    else:
        columns = [
            keys.assign(
                item=i, reply="", code=checked_codes(table, i, pd.Series(i, keys.index)), has_reply=False
            )
            for i in ITEM_NAMES
        ]
    return pd.concat(columns)


def checked_codes(
    table: Table, column: str, items: pd.Series, may_be_fraction: pd.Series | bool = False
) -> pd.Series:
    """A column of codes, each of which must be on its item's scale."""
    codes = table.numbers(column)
    low, high = (
        items.map({name: getattr(item, end) for name, item in ITEMS.items()}) for end in ("low", "high")
    )
    on_scale = codes.between(low - 1e-6, high + 1e-6) & ((codes == codes.round()) | may_be_fraction)
    if (wrong := codes.notna() & ~on_scale).any():
        raise _off_scale(table, column, items, wrong)
    return codes


def _off_scale(table: Table, column: str, items: pd.Series, wrong: pd.Series) -> InputError:
    first, *others = wrong.index[wrong]
    item = ITEMS[items[first]]
    also = f" Other rows with this fault: {listing(others, 5)}." if others else ""
    return table.error(
        f"{quoted(table.frame[column][first])} is off the scale of {item.name}, which takes the whole numbers"
        f" {item.low:g} to {item.high:g}. Correct it, or leave it empty if there was no answer.{also}",
        first,
        column,
    )
