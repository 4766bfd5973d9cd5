"""Every respondent's answer to one item, checked against its options."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from ....core.errors import InputError, counted, listing, quoted
from ....core.tables import Table
from ...questionnaire import Item
from ..codes import ENOUGH_TO_JUDGE, is_too_many, refuse_lost_negatives
from ..opened import OpenFile
from ..picks import Picks, from_mentions, from_ranks
from ..releases import source_of
from .cells import NO_ANSWER, STRAY, Recorded, RecordedColumn
from .columns import ItemColumns
from .options import codes_of, is_index, listed_in, mentions_in, option_finder, options_in

CHOSE, ONLY_CODE = 0, -3
"""With several choices, besides NO_ANSWER and STRAY: all of them are known, or only their sum."""

_MISFIT_SHARE = 0.1


@dataclass(frozen=True)
class Answers:
    """Attributes:
    state: The position of each respondent's option, or else NO_ANSWER or STRAY.
    chosen: With several choices, who chose each option. `state` is then CHOSE where these are all known.
    sums: With several choices, each respondent's code.
    """

    item: Item
    state: np.ndarray
    chosen: np.ndarray | None = None
    sums: np.ndarray | None = None

    @classmethod
    def of_nobody(cls, item: Item, size: int) -> "Answers":
        state = np.full(size, NO_ANSWER, np.int8)
        if item.picks[-1] == 1:
            return cls(item, state)
        return cls(item, state, np.zeros((len(item.options), size), bool), np.full(size, np.nan))

    @classmethod
    def joined(cls, parts: Sequence["Answers"], rows: np.ndarray) -> "Answers":
        """Several files' answers in a row, and of those only these rows."""
        fields = zip(*((part.state, part.chosen, part.sums) for part in parts), strict=True)
        state, *others = (
            None if own[0] is None else np.concatenate(own, axis=-1)[..., rows] for own in fields
        )
        return cls(parts[0].item, np.asarray(state), *others)

    @property
    def codes(self) -> np.ndarray:
        """Each respondent's code, with NaN for an answer that is missing or off the scale."""
        if self.sums is not None:
            return self.sums
        values = [self.item.on_scale.get(at, np.nan) for at in range(len(self.item.options))]
        return np.where(self.state >= 0, np.array(values)[np.maximum(self.state, 0)], np.nan)


def hides_options(file: OpenFile, header: str, item: Item) -> bool:
    """Whether the file declares missing a code that is an answer to the item."""
    variable, find = file.variable(header), option_finder(item)
    codes = [code for code, at in codes_of(item).items() if at in item.off_scale or code < 0]
    cells = [Recorded.of(code, variable) for code in variable.labels]
    return any(map(variable.declares_missing, [*codes, *(code for code in [item.low] if code < 0)])) or any(
        (cell.is_declared_missing or cell.is_empty) and find(cell.label) is not None for cell in cells
    )


class AnswerReader:
    """Reads one file's items, and gathers the warnings."""

    def __init__(self, file: OpenFile, table: Table) -> None:
        self.file, self.table = file, table
        self.warnings: list[str] = []

    def read(self, item: Item, columns: ItemColumns, harmless: Collection[float] = ()) -> Answers:
        if not columns.headers:
            return Answers.of_nobody(item, len(self.table.frame))
        if item.picks[-1] == 1:
            state = self._options(columns.headers[0], item, {*harmless, *source_of(item).off_scale})
            self._note_unused_half(columns.headers[0], item, state)
            return Answers(item, state.astype(np.int8) if len(item.options) < 128 else state)
        has_index = bool(columns.own) and is_index(item) and not self._holds_lists(columns.headers[0], item)
        answers = self._several(item, columns) if columns.parts or not has_index else None
        if not has_index:
            return answers or Answers.of_nobody(item, len(self.table.frame))
        return self._with_index(columns.headers[0], item, answers)

    def _column(self, header: str) -> RecordedColumn:
        return RecordedColumn.of(self.table, header, self.file.variable(header))

    def _options(self, header: str, item: Item, harmless: Collection[float] = ()) -> np.ndarray:
        column = self._column(header)
        meanings, warning = options_in(column, item, harmless)
        self.warnings += filter(None, [warning])
        shown = listing(
            (f"{code:g} {quoted(item.options[at], 25)}" for code, at in codes_of(item).items()), 5
        )
        return self._checked(column, column.by_row(meanings), f"an option of item {item.name} ({shown})")

    def _checked(self, column: RecordedColumn, state: np.ndarray, expected: str) -> np.ndarray:
        if n_stray := int(np.count_nonzero(state == STRAY)):
            row, cell = column.first(state == STRAY)
            if is_too_many(n_stray, int(np.count_nonzero(state >= 0))):
                is_text = math.isnan(column.cells[column.index[(state == STRAY).argmax()]].number)
                raise self.table.error(
                    f"{cell} is not {expected}, like {counted(n_stray - 1, 'other value')} there. If it is"
                    " an answer, add it to the questionnaire's options and values. If it stands for none,"
                    " make it negative or empty. If this is another column, name the right one with"
                    " --columns." + " If the survey also comes with numeric codes, take that file." * is_text,
                    row,
                    column.header,
                )
            self.warnings.append(
                f"{self.table.path.name}, row {row}, column {column.header}: {cell} is not {expected}. "
                f"{counted(n_stray, 'such value')} there counted as no answer."
            )
        return state

    def _note_unused_half(self, header: str, item: Item, state: np.ndarray) -> None:
        half = len(item.options) // 2
        if half > 2 and state.max() < half and np.count_nonzero(state >= 0) >= ENOUGH_TO_JUDGE:
            self.warnings.append(
                f"{self.table.path.name}, column {header}: nobody chose any of the last "
                f"{len(item.options) - half} options of item {item.name}. Check that it is the right column."
            )

    def _holds_lists(self, header: str, item: Item) -> bool:
        return any(len(listed) > 1 for listed in listed_in(self._column(header), item))

    def _several(self, item: Item, columns: ItemColumns) -> Answers:
        if columns.mentions:
            states = [self._mentions(header, item, at) for at, header in columns.mentions.items()]
            if not any((state == 0).any() for state in states):  # A form leaves the unticked boxes empty.
                has_ticked = np.any([state == 1 for state in states], axis=0)
                states = [np.where(has_ticked & (state == NO_ANSWER), 0, state) for state in states]
            picks = from_mentions(item, dict(zip(columns.mentions, map(_or_nan, states), strict=True)))
        else:
            states = [self._options(h, item) for h in columns.ranks] or self._lists(columns.headers[0], item)
            picks = from_ranks(item, [_or_nan(state) for state in states])
        self._note_misfits(item, columns, picks)
        has_stray = np.any([state == STRAY for state in states], axis=0)
        code = picks.code if columns.mentions else np.where(has_stray, np.nan, picks.code)
        cases = [picks.is_whole & ~has_stray, code == code, picks.is_stray | has_stray]
        return Answers(item, np.select(cases, [CHOSE, ONLY_CODE, STRAY], NO_ANSWER), picks.chosen, code)

    def _mentions(self, header: str, item: Item, position: int) -> np.ndarray:
        column = self._column(header)
        state = column.by_row(mentions_in(column, item, position))
        return self._checked(column, state, f"a mark for item {item.name} (1 mentioned; 0 or 2 not)")

    def _lists(self, header: str, item: Item) -> list[np.ndarray]:
        column = self._column(header)
        lists = [each[: item.picks[-1] + 1] for each in listed_in(column, item)]
        places = range(max(map(len, lists)))
        states = [
            column.by_row([each[at] if at < len(each) else NO_ANSWER for each in lists]) for at in places
        ]
        self._checked(column, states[0], f"a list of the options of item {item.name}")
        return states

    def _note_misfits(self, item: Item, columns: ItemColumns, picks: Picks) -> None:
        if not (n_stray := int(picks.is_stray.sum())):
            return
        fault = (
            f"{self.table.path.name}, row {self.table.frame.index[picks.is_stray.argmax()]}: the choices in "
            f"{listing(columns.parts or columns.headers, 3)} repeat an option, or are not as many as item "
            f"{item.name} takes ({item.scale}), as in {counted(n_stray - 1, 'other row')}."
        )
        if n_stray > max(1, _MISFIT_SHARE * picks.is_whole.sum()):
            raise InputError(f"{fault} Correct the item's scale, or name the right columns with --columns.")
        self.warnings.append(f"{fault} They counted as no answer.")

    def _with_index(self, header: str, item: Item, parts: Answers | None) -> Answers:
        """The file's own index goes before the one that its parts give."""
        column = self._column(header)
        codes = [cell.number if item.low <= cell.number <= item.high else math.nan for cell in column.cells]
        states = [
            CHOSE if code == code else NO_ANSWER if cell.is_no_answer else STRAY
            for code, cell in zip(codes, column.cells, strict=True)
        ]
        expected = f"a code of the index {item.name} ({item.low:g} to {item.high:g})"
        own, state = column.by_row(codes, float), self._checked(column, column.by_row(states), expected)
        if parts is None:
            refuse_lost_negatives(self.table, header, item, own)
            parts = Answers.of_nobody(item, len(own))
        cases = [parts.state == CHOSE, state == CHOSE, state == STRAY]
        state = np.select(cases, [CHOSE, ONLY_CODE, STRAY], parts.state)
        return Answers(item, state, parts.chosen, np.where(own == own, own, parts.codes))


def _or_nan(state: np.ndarray) -> np.ndarray:
    return np.where(state >= 0, state, np.nan).astype(np.float32)
