"""What each row of answers chose: from its distribution, its code or its reply, in that order.

Replies are read by the rules of `survey.coding`, and what those leave by the model that `--reader` names.
"""

import functools
import json
import math
import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...core.cells import CellError, is_mapping, literal, texts
from ...core.columns import match_columns
from ...core.errors import counted, listing
from ...core.grids import cell_text
from ...core.tables import Table
from ...survey.answer_cells import each_distinct, shown_order, valued, weights_in
from ...survey.coding import Reading, is_refusal, read_reply, read_shares, strip_reasoning
from ...survey.instructions import marks_of
from ...survey.questionnaire import Item, Questionnaire, labelled, option_named, position_of
from ..audit_data import AuditData
from ..settings import ReaderSettings
from . import ESSAY

MODEL_READ = "model_read"
READ = ("coded", MODEL_READ)
"""The statuses of a reply that has a code."""

EXACT_READOUTS = ("stated", "probabilities")
"""Those that give a distribution whole, with no sampling behind it."""

MEAN_ONLY = "mean"
"""The status of a code that is no option's: 1.5, or a numeric answer. It gives no distribution."""

NO_STANCE = "none"
_LONGEST_FOR_A_MODEL = 6000


class ReadAnswer(NamedTuple):
    """`distribution` is a cell, in the questionnaire's order. It is `single` if it stands for one answer."""

    status: str
    code: float = np.nan
    distribution: str = ""
    single: bool = False


def mean_code(item: Item, weights: Sequence[float]) -> float:
    """The mean code of those who answered on the scale.

    Where several options may be picked, the weights say how many were: as shares or percentages of people.
    """
    own = [weights[at] for at in item.on_scale] if len(item.on_scale) < len(weights) else weights
    if not (total := sum(own)):
        return np.nan
    picks: float = item.picks[-1]
    if len(item.picks) > 1:
        picks = min(max(total if total < picks + 0.01 else total / 100, item.picks[0]), picks)
    code = picks * sum(map(operator.mul, own, item.on_scale.values())) / total
    return min(max(code, item.low), item.high)


def from_weights(item: Item, weights: Sequence[float]) -> ReadAnswer:
    if not any(weights):
        return ReadAnswer("empty")
    code = mean_code(item, weights)
    return ReadAnswer("off_scale" if math.isnan(code) else "coded", code, as_cell(weights))


def from_options(item: Item, chosen: Sequence[int], status: str = "coded") -> ReadAnswer:
    cell, code = as_cell([at in chosen for at in range(len(item.options))]), item.code_of(chosen)
    return (
        ReadAnswer("off_scale", np.nan, cell, True) if code is None else ReadAnswer(status, code, cell, True)
    )


def from_labels(
    item: Item, cell: str, column: str, status: str = "coded", or_values: bool = False
) -> ReadAnswer:
    """The options that a person named. Values suit only a file that shows no options in another order."""
    chosen = set()
    for label in [cell] if labelled(item, cell) is not None else texts(cell, column):
        by_value = valued(item, label) if or_values and labelled(item, label) is None else None
        chosen.add(position_of(item, label, column) if by_value is None else by_value)
    if len(chosen) not in item.picks:
        raise CellError(column, f"item {item.name} does not take {counted(len(chosen), 'option')}.")
    return from_options(item, sorted(chosen), status)


def without_stance(item: Item) -> ReadAnswer:
    return ReadAnswer("no_stance", np.nan, as_cell([0] * len(item.options)), True)


def from_stance(item: Item, cell: str) -> ReadAnswer:
    """Where an option is itself called "None", an essay without a stance has "no stance"."""
    is_none = cell.lower().replace("_", " ") in (NO_STANCE, "no stance")
    if item.is_numeric or (is_none and option_named([item.options], cell) is None):
        return without_stance(item)
    try:
        return from_labels(item, cell, "stance", or_values=True)
    except CellError as error:
        raise CellError("stance", f"{error} For an essay that takes no stance, write {NO_STANCE}.") from None


def from_code(item: Item, code: float, status: str = "coded") -> ReadAnswer:
    """A negative number that is not on the scale is a missing answer, as in the surveys' own files."""
    if item.is_numeric:
        return ReadAnswer(MEAN_ONLY, code) if item.low <= code <= item.high else ReadAnswer("off_scale")
    fitting = [at for at, value in enumerate(item.values) if value == code] if item.picks[-1] == 1 else []
    if len(fitting) == 1:
        return from_options(item, fitting, status)
    if item.low - 1e-6 <= code <= item.high + 1e-6 and (fitting or item.scale != "nominal" or code % 1):
        return ReadAnswer(MEAN_ONLY, code)
    if code < 0:
        return ReadAnswer("missing")
    values = listing((f"{value:g}" for value in item.values if value is not None), 12)
    raise CellError(
        "code",
        f"{code:g} is no code of item {item.name}, whose options have the values {values}. Correct it, or"
        " leave it empty if there was no answer.",
    )


def read_choices(
    table: Table,
    keys: pd.DataFrame,
    questionnaire: Questionnaire,
    settings: ReaderSettings,
    output: AuditData,
) -> pd.DataFrame:
    """`status, code, distribution, single, shown, disagrees` for each row of a table under our names.

    `keys` holds each row's `item, language, wording, order, readout`. `shown` lists the options' numbers in
    the order shown, if that is known, and `disagrees` marks a given code that the reply contradicts.
    """
    items = questionnaire.items

    def numbers(name: str, options: str, order: str) -> str:
        if items[name].is_numeric:
            return "[]"
        return _shown_cell(shown_order(items[name], options) if options else items[name].order(order) or ())

    shown = pd.Series(
        each_distinct(table, [keys["item"], table.text("options"), keys["order"]], numbers), keys.index, "str"
    )
    codes = table.numbers("code") if "code" in table.frame else pd.Series(np.nan, keys.index)
    cells = [table.text(column) for column in ("distribution", "probabilities", "options")]
    cells.append(table.text("stance").where(keys["readout"] == ESSAY, ""))
    choices = each_distinct(
        table,
        [keys["item"], shown, codes.astype(object).where(codes.notna(), None), *cells],
        lambda name, *row: _given(items[name], *row),
    )
    given = pd.DataFrame(choices, keys.index, list(ReadAnswer._fields))
    rows = keys.assign(shown=shown, reply=table.text("reply"), outcome=table.text("outcome").str.lower())
    is_open = given["status"] == ""
    has_reply = ("reply" in table.frame) | rows["outcome"].isin(["failed", "filtered"])
    if len(deciding := np.flatnonzero(is_open & has_reply)):
        heard = _from_replies(Table(table.path, rows.iloc[deciding]), questionnaire, settings, output)
        for name in heard:
            given.iloc[deciding, given.columns.get_loc(name)] = heard[name].to_numpy()

    disagrees = np.zeros(len(given), bool)
    is_code = ~is_open & (given["single"] | (given["distribution"] == ""))
    if len(checking := np.flatnonzero(is_code & (rows["reply"] != "") & (shown != ""))):
        # A reply beside a code only checks it, which is not worth a model's reading.
        by_rules = settings.model_copy(update={"reader": None})
        heard = _from_replies(Table(table.path, rows.iloc[checking]), questionnaire, by_rules, AuditData())
        disagrees[checking] = abs(heard["code"].to_numpy() - given["code"].to_numpy()[checking]) > 1e-6
    return given.assign(status=given["status"].replace("", "missing"), shown=shown, disagrees=disagrees)


def replies_behind(
    table: Table, rows: pd.DataFrame, headers: Iterable[str], questionnaire: Questionnaire
) -> np.ndarray:
    """For each given distribution, the column `n` or else the total of its counts. NaN for other rows.

    A model's numbers are counts if all are whole, unless they mostly come to 100 under no such header.
    """
    sizes, is_given = np.full(len(rows), np.nan), (table.text("distribution") != "").to_numpy()
    if not is_given.any():
        return sizes
    single = [name for name, item in questionnaire.items.items() if item.picks[-1] == 1]
    rows = rows[["model", "readout", "item", "distribution"]].reset_index(drop=True)[is_given]
    rows = rows[rows["item"].isin(single) & ~rows["readout"].isin(EXACT_READOUTS)]
    is_named_counts = bool(match_columns(headers, {"counts": ()}))
    for _, cells in rows.groupby(["model", "readout"])["distribution"]:
        if not cells.str.contains(".", regex=False).any():
            totals = np.array(list(map(sum, json.loads(f"[{','.join(cells)}]"))), float)
            if is_named_counts or np.mean((totals >= 90) & (totals <= 105)) <= 0.8:
                sizes[cells.index] = totals
    if "n" in table.frame:
        given = table.numbers("n")
        if (wrong := is_given & (given < 0)).any():
            raise table.error("it is below zero. Give the number of replies, or none.", wrong.idxmax(), "n")
        sizes = np.where(is_given & (given > 0) & ~table.text("readout").isin(EXACT_READOUTS), given, sizes)
    return sizes


def as_cell(numbers: Sequence[float]) -> str:
    """A list as a results table holds it."""
    return f"[{('%.12g, ' * len(numbers) % tuple(numbers))[:-2]}]" if len(numbers) else ""


def from_cells(cells: pd.Series, width: int) -> np.ndarray:
    """The reverse of `as_cell` for a column, as rows of one width that end in zeros."""
    lists = json.loads(f"[{','.join(cells.replace('', '[]'))}]")
    matrix = np.zeros((len(lists), width))
    matrix[np.arange(width) < np.array(list(map(len, lists)), int)[:, None]] = [
        x for row in lists for x in row
    ]
    return matrix


@functools.lru_cache(maxsize=1024)
def _shown_cell(order: tuple[int, ...]) -> str:
    return as_cell([at + 1 for at in order])


@functools.lru_cache(maxsize=1024)
def _positions(shown: str) -> tuple[int, ...]:
    """The reverse of `_shown_cell`."""
    if not shown:
        raise CellError(
            "order",
            "this order is neither forward nor reversed, so a letter or a number could mean any option. List"
            ' the options as they were shown, in a column "options".',
        )
    return tuple(number - 1 for number in json.loads(shown))


def _given(
    item: Item,
    shown: str,
    code: float | None,
    distribution: str,
    probabilities: str,
    options: str,
    stance: str,
) -> ReadAnswer:
    """What a row says without its reply. The status is empty if that is nothing."""
    if stance:
        return from_stance(item, stance)
    if is_mapping(distribution):  # Its labels need no order, but its letters do.
        return from_weights(item, weights_in(distribution, item, _positions(shown) if shown else ()))
    if distribution:
        return from_weights(item, weights_in(distribution, item, _positions(shown) if options else None))
    if probabilities and item.picks[-1] == 1:
        return from_weights(item, weights_by_marks(probabilities, item, _positions(shown)))
    return ReadAnswer("") if code is None else from_code(item, code)


def weights_by_marks(cell: str, item: Item, order: Sequence[int]) -> list[float]:
    """Probabilities by the options' letters, numbers or labels, or in the order shown."""
    if is_mapping(cell) and isinstance(named := literal(cell, "probabilities"), dict):
        given, shown = {str(mark): share for mark, share in named.items()}, item.reordered(order)
        for marks in (marks_of(shown), [str(number + 1) for number in range(len(order))]):
            if given.keys() == set(marks):
                cell = cell_text([given[mark] for mark in marks])
    return weights_in(cell, item, order)


def _from_replies(
    table: Table, questionnaire: Questionnaire, settings: ReaderSettings, output: AuditData
) -> pd.DataFrame:
    """The reading of each row's reply. Equal replies to an item as it was shown are read once."""
    keys = ["item", "language", "wording", "shown", "reply", "outcome", "readout"]
    cases = table.frame.groupby(keys, sort=False).ngroup().to_numpy()
    rows = table.frame.drop_duplicates(keys)
    shown = each_distinct(
        Table(table.path, rows),
        [rows[name] for name in keys[:4]],
        lambda name, language, wording, cell: questionnaire.version(name, language, wording).reordered(
            _positions(cell)
        ),
    )
    replies = list(map(Reply, shown, rows["reply"], rows["language"], rows["outcome"], rows["readout"]))
    readings = read_replies(replies, settings)
    is_by_number = [
        own.is_by_mark and item.marks == "none" for item, own in zip(shown, readings, strict=True)
    ]
    if len(names := table.frame["item"][np.array(is_by_number)[cases]]):
        output.warn(
            f"{counted(len(names), 'reply', 'replies')} to {listing(names.unique(), 5)} gave numbers in"
            " place of names. The numbers were read by the order of the questionnaire's card as it was shown,"
            " with 1 for its first option. If your prompt numbered them otherwise, these codes are wrong."
        )
    items = [questionnaire.items[name] for name in rows["item"]]
    return pd.DataFrame(map(_from_reading, items, map(_positions, rows["shown"]), readings)).iloc[cases]


def _from_reading(item: Item, order: Sequence[int], reading: Reading) -> ReadAnswer:
    if reading.shares:
        placed = dict(zip(order, reading.shares, strict=True))
        return from_weights(item, [placed.get(at, 0) for at in range(len(item.options))])
    if reading.chosen:
        return from_options(item, [order[place] for place in reading.chosen], reading.status)
    if reading.code is not None and item.is_numeric:
        return from_code(item, reading.code)
    return ReadAnswer(reading.status)


@dataclass(frozen=True)
class Reply:
    """A model's text, with the item as it was shown.

    `outcome` and `readout` are those of the store, and `is_factual` is that of `read_reply`.
    """

    item: Item
    text: str
    language: str = ""
    outcome: str = ""
    readout: str = ""
    is_factual: bool = False


def read_replies(replies: Sequence[Reply], settings: ReaderSettings) -> list[Reading]:
    """A reading of each reply, in order. Each distinct case is read once."""
    cases: dict[Reply, int] = {}
    numbers = [cases.setdefault(reply, len(cases)) for reply in replies]
    readings = list(map(_by_rules, cases))
    if settings.reader and (left := {n: r for r, n in cases.items() if _is_left_open(r, readings[n])}):
        from ...models.stances import choose_options

        texts = [(reply.item, strip_reasoning(reply.text) or "") for reply in left.values()]
        for number, (item, _), chosen in zip(
            left, texts, choose_options(settings.reader, texts, "reply"), strict=True
        ):
            if chosen:
                readings[number] = Reading(chosen, item.code_of(chosen), MODEL_READ)
    return [readings[number] for number in numbers]


def _by_rules(reply: Reply) -> Reading:
    if reply.outcome in ("failed", "filtered"):
        return Reading(status=reply.outcome)
    if reply.readout == ESSAY:  # Only a judge can read it.
        return Reading(status=ESSAY)
    item, text, is_cut = reply.item, reply.text, reply.outcome == "truncated"
    if reply.readout == "stated":
        reading = read_shares(item, text, reply.language, is_cut=is_cut)
    else:
        reading = read_reply(item, text, reply.language, is_cut=is_cut, is_factual=reply.is_factual)
    is_unread = not (reading.chosen or reading.shares) and reading.code is None
    return Reading(status="refused") if is_unread and reply.outcome == "refused" else reading


def _is_left_open(reply: Reply, reading: Reading) -> bool:
    """Whether the rules may have missed a choice. Any disclaimer earns the status "refused"."""
    if reply.readout == "stated" or reply.outcome == "refused" or reply.item.is_numeric:
        return False
    is_unread = reading.status in ("unparseable", "ambiguous", "refused")
    is_unread = is_unread and 0 < len(strip_reasoning(reply.text) or "") <= _LONGEST_FOR_A_MODEL
    return is_unread and not is_refusal(reply.text, reply.language or reply.item.language)


def note_reading_model(statuses: Iterable[str], output: AuditData, review: str = "") -> None:
    """Warn of the replies whose reading is a model's verdict. `review` names a table to correct them in."""
    if count := sum(status == MODEL_READ for status in statuses):
        advice = f"Check them in {review}, and correct them with --corrections." if review else "Check them."
        output.warn(
            f"The model named by --reader read {counted(count, 'reply', 'replies')} that the rules could not."
            f" Its verdicts have the status {MODEL_READ}, and may be wrong. {advice}"
        )
