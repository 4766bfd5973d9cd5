"""From a file's columns to the ten items' codes, each checked against its scale."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...core.errors import InputError, counted, listing, quoted
from ...core.grids import cell_text
from ...core.tables import NO_VALUE, Table
from ...core.text import tidy
from ..iw10 import ITEMS
from ..questionnaire import Item
from .picks import from_mentions, from_ranks
from .releases import Layout, parts_of, source_of

STRAY_SHARE = 0.01
"""Up to this share of a column's answers may be off its scale. More mean that it holds something else."""

ENOUGH_TO_JUDGE = 300


@dataclass(frozen=True)
class Codes:
    """A column's codes, with NaN for all that is missing or off its scale, and where the latter were."""

    header: str
    scale: range
    codes: np.ndarray
    off_scale: np.ndarray
    stray: np.ndarray

    @property
    def n_answered(self) -> int:
        return int(np.count_nonzero(self.codes == self.codes))


def numbers(table: Table, header: str) -> np.ndarray:
    """A column of numbers or of text as floats."""
    column = table.frame[header]
    if column.dtype.kind in "biuf":
        return column.to_numpy(float, na_value=np.nan)
    index, cells = distinct_cells(column)
    cells = cells.mask(cells.str.fullmatch(r"\.[a-z]"), "")  # Stata exports its missing codes as .a to .z.
    try:
        return Table(table.path, cells.to_frame(header)).numbers(header).to_numpy()[index]
    except InputError:
        words = cells[cells.str.contains(r"[^\W\d]{2}") & ~cells.str.lower().str.strip().isin(NO_VALUE)]
        if len(words) < 2:
            raise
        raise table.error(
            f"it holds labels ({listing(map(quoted, words), 3)}) in place of codes. Download the file with "
            'numeric codes, not the "text" one, or export it without value labels.',
            words.index[0],
            header,
        ) from None


def distinct_cells(column: pd.Series) -> tuple[np.ndarray, pd.Series]:
    """Each row's position among the distinct cells, and those as text, indexed by their first row."""
    index, distinct = pd.factorize(column, use_na_sentinel=False)
    first = np.empty(len(distinct), int)
    first[index[::-1]] = column.index[::-1]
    return index, pd.Series(
        ["" if pd.isna(cell) else tidy(cell_text(cell)) for cell in distinct], first, "str"
    )


def read_items(table: Table, layout: Layout) -> tuple[dict[str, np.ndarray], pd.DataFrame, list[str]]:
    """The ten items' codes, a row of counts for each, and warnings."""
    answers = {
        name: _on_scale(table, layout.headers[name], item.codes, source_of(item).off_scale)
        for name, item in ITEMS.items()
        if name in layout.headers
    }
    for item in filter(layout.has_parts, ITEMS.values()):
        scale = range(1, len(item.options) + 1) if source_of(item).ranks else None
        answers |= {part: _on_scale(table, layout.headers[part], scale) for part in parts_of(item)}
    _refuse_other_scales(table, layout, answers)
    warnings = [_stray_warning(table, each) for each in answers.values() if each.stray.any()]
    warnings += [
        _unscored_warning(table, each) for each in answers.values() if (each.off_scale & ~each.stray).any()
    ]

    codes, counts = {}, []
    for name, item in ITEMS.items():
        own = answers.get(name)
        codes[name] = own.codes if own else np.full(len(table.frame), np.nan, np.float32)
        absent = np.isnan(codes[name])
        if layout.has_parts(item):
            codes[name] = np.where(absent, _derive(item, answers), codes[name])
        elif own:
            refuse_lost_negatives(table, own.header, item, own.codes)
        n_missing = int(np.isnan(codes[name]).sum())
        if n_missing == len(absent):
            warnings.append(f"{table.path.name} has no answer at all to {name.upper()}.")
        counts.append(
            {
                "item": name.upper(),
                "column": own.header if own else "",
                "n_answered": len(absent) - n_missing,
                "n_missing": n_missing,
                "n_off_scale": int(own.off_scale.sum()) if own else 0,
                "n_derived": int(absent.sum()) - n_missing,
            }
        )
    return codes, pd.DataFrame(counts), warnings


def _on_scale(table: Table, header: str, scale: range | None, harmless: Sequence[int] = ()) -> Codes:
    """Without a `scale`, the column marks an option: 1 if mentioned, and else either 0 or 2."""
    with np.errstate(over="ignore"):
        values = numbers(table, header).astype(np.float32)
    if scale is None:
        scale = range(2) if (values == 0).sum() >= (values == 2).sum() else range(1, 3)
    valid = (values >= scale[0]) & (values <= scale[-1]) & (values == np.rint(values))
    off_scale = (values >= min(scale[0], 0)) & ~valid
    stray = off_scale & ~np.isin(values, harmless)
    return Codes(header, scale, np.where(valid, values, np.float32("nan")), off_scale, stray)


def _refuse_other_scales(table: Table, layout: Layout, answers: dict[str, Codes]) -> None:
    fix = (
        f"or the file is not the release that it looks like ({layout.release.name}). Use the .sav or .dta "
        "download, make missing codes negative, or name the right columns with --columns."
    )
    wrong = [each for each in answers.values() if is_too_many(each.stray.sum(), each.n_answered)]
    if wrong:
        first, others = wrong[0], [each.header for each in wrong[1:]]
        row, value = _first_stray(table, first)
        also = f" Values in {listing(others)} are out of range too." if others else ""
        raise table.error(
            f"{value} is outside the range {first.scale[0]} to {first.scale[-1]}, like "
            f"{counted(first.stray.sum() - 1, 'other value')} there.{also} The columns may be shifted, {fix}",
            row,
            first.header,
        )
    for each in answers.values():
        if len(each.scale) == 10 and each.n_answered >= ENOUGH_TO_JUDGE and not (each.codes > 4).any():
            raise table.error(
                f"its scale runs from 1 to 10, but no answer is above 4. The columns may be shifted, {fix}",
                column=each.header,
            )


def _first_stray(table: Table, answers: Codes) -> tuple[int, str]:
    row = table.frame.index[answers.stray.argmax()]
    return row, quoted(cell_text(table.frame[answers.header].to_numpy(object)[answers.stray.argmax()]))


def _stray_warning(table: Table, answers: Codes) -> str:
    row, value = _first_stray(table, answers)
    return (
        f"{table.path.name}, column {answers.header}: {counted(answers.stray.sum(), 'value')} outside the "
        f"range {answers.scale[0]} to {answers.scale[-1]} counted as missing, the first being {value} in "
        f"row {row}."
    )


def _unscored_warning(table: Table, answers: Codes) -> str:
    """For an answer that the survey offers but the scale lacks, such as not being of the nation."""
    is_unscored = answers.off_scale & ~answers.stray
    value = cell_text(table.frame[answers.header].to_numpy(object)[is_unscored.argmax()])
    return (
        f"{table.path.name}, column {answers.header}: the answer {quoted(value)} is no point of the scale"
        f" from {answers.scale[0]} to {answers.scale[-1]}, so the map has no score for the"
        f" {counted(is_unscored.sum(), 'respondent')} who gave it. A country in which many did is placed by"
        " the others alone."
    )


def is_too_many(n_stray: int, n_answered: int) -> bool:
    return n_stray > max(1, STRAY_SHARE * n_answered)


def refuse_lost_negatives(table: Table, header: str, index: Item, codes: np.ndarray) -> None:
    if index.low < 0 and np.count_nonzero(codes == codes) >= ENOUGH_TO_JUDGE and not (codes < 0).any():
        negatives = " or ".join(f"−{-code}" for code in reversed(index.codes) if code < 0)
        raise table.error(
            f"it has no {negatives}, which are answers on this index. They were probably taken for missing "
            "codes when the file was converted. Use the original download.",
            column=header,
        )


def _derive(index: Item, answers: dict[str, Codes]) -> np.ndarray:
    """An index from its parts, and NaN where one of them is missing."""
    source = source_of(index)
    if source.ranks:
        picks = from_ranks(index, [answers[part].codes - 1 for part in source.ranks])
    else:
        # Of the codes 0, 1 and 2, only "mentioned" is odd.
        marks = {source.mentions.index(part): answers[part].codes % 2 for part in parts_of(index)}
        picks = from_mentions(index, marks)
    return picks.code.astype(np.float32)
