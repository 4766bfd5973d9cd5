"""CSV and Excel files, read with the tolerance of `core.reading` but by column."""

import csv
import itertools
import zipfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from ...core import grids
from ...core.columns import Columns
from ...core.decoding import decode
from ...core.errors import InputError, listing
from ...core.grids import Row
from ...core.progress import log, progress
from ...core.reading import HEADER_SEARCH_ROWS, WORKBOOK_MARKS, choose_sheet, find_header, table_from_rows
from ...core.text import tidy
from .opened import OpenFile, damaged

_SAMPLE_BYTES = 2**18


def is_workbook(start: bytes) -> bool:
    return start.startswith(WORKBOOK_MARKS)


def open_workbook(path: Path, expect: Columns) -> OpenFile:
    import python_calamine as calamine

    try:
        with path.open("rb") as file:
            book = calamine.CalamineWorkbook.from_filelike(file)
        visible = [s.name for s in book.sheets_metadata if s.visible == calamine.SheetVisibleEnum.Visible]
        sheets = {name: book.get_sheet_by_name(name) for name in visible}
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise damaged(path, "an Excel", error) from None
    starts = {
        name: [
            (number, [grids.cell_text(cell) for cell in cells])
            for number, cells in enumerate(itertools.islice(sheet.iter_rows(), HEADER_SEARCH_ROWS), start=1)
        ]
        for name, sheet in sheets.items()
    }
    start = choose_sheet(starts, expect, path)
    if not start:
        raise InputError(f"{path.name} is empty.")
    sheet = next(sheets[name] for name, rows in starts.items() if rows is start)
    index = find_header(start, expect)[1]
    header = [tidy(cell) for cell in start[index][1]]

    def read(headers: Sequence[str], _: Collection[str]) -> pd.DataFrame:
        body = itertools.islice(enumerate(sheet.iter_rows(), start=1), index + 1, None)
        return _chosen_columns(body, header, headers, path)

    return OpenFile(path, header, read)


def _chosen_columns(
    body: Iterable[tuple[int, Sequence[Any]]], header: Sequence[str], chosen: Sequence[str], path: Path
) -> pd.DataFrame:
    positions = [header.index(name) for name in chosen]
    width = _named_width(header)

    def rows() -> Iterator[Row]:
        yield 0, list(chosen)
        for number, cells in progress(body, f"Reading {path.name}", unit=" rows"):
            if any(str(cell).strip() for cell in cells[width:]):
                raise InputError(
                    f"{path.name}, row {number} has more cells than the header has names, so its columns "
                    "are shifted. Name every column, or use the .sav or .dta download."
                )
            yield number, [grids.cell_text(cells[at]) if at < len(cells) else "" for at in positions]
            if len(cells) < width and any(str(cell).strip() for cell in cells):
                short.append(number)

    short: list[int] = []
    frame = table_from_rows(rows(), path).frame
    if short:
        log.warning("%s: row %s ends early; the missing cells count as empty.", path.name, listing(short, 5))
    return frame


def _named_width(header: Sequence[str]) -> int:
    return max(position for position, name in enumerate(header, start=1) if name)


@dataclass(frozen=True)
class _Delimited:
    """`skipped` counts the rows down to the header, and `width` the cells of the first row below it."""

    path: Path
    separator: str
    header: list[str]
    skipped: int
    width: int
    is_plain: bool

    def read(self, headers: Sequence[str], _: Collection[str]) -> pd.DataFrame:
        frame = self._read_regular(headers) if self.is_plain else None
        if frame is None:
            text, _separators = grids.read_text(self.path)
            self._check_last_row(text[-_SAMPLE_BYTES:])
            body = itertools.islice(grids.delimited_rows(text, self.separator, self.path), self.skipped, None)
            frame = _chosen_columns(body, self.header, headers, self.path)
        return frame

    def _read_regular(self, headers: Sequence[str]) -> pd.DataFrame | None:
        """The quick way, for rows of equal length with plain ASCII in the chosen columns; otherwise None."""
        import pyarrow as pa
        import pyarrow.compute as pc
        from pyarrow import csv as arrow_csv

        names = [str(position) for position in range(max(self.width, len(self.header)))]
        chosen = [names[self.header.index(header)] for header in headers]
        unnamed = names[_named_width(self.header) :]
        try:
            table = arrow_csv.open_csv(
                pa.OSFile(str(self.path)),
                arrow_csv.ReadOptions(skip_rows=self.skipped, column_names=names, block_size=2**23),
                arrow_csv.ParseOptions(
                    delimiter=self.separator, newlines_in_values=True, ignore_empty_lines=False
                ),
                arrow_csv.ConvertOptions(
                    include_columns=chosen + unnamed, column_types=dict.fromkeys(names, pa.string())
                ),
            ).read_all()
        except pa.ArrowException:
            return None
        cells = {name: pc.unique(table[name]).to_pylist() for name in chosen + unnamed}
        if any(any(cells[name]) for name in unnamed) or not all(
            _is_plain("".join(cells[name])) and header not in cells[name]
            for name, header in zip(chosen, headers, strict=True)
        ):
            return None
        frame = table.select(chosen).to_pandas().set_axis(list(headers), axis=1)
        frame.index += self.skipped + 1
        return frame[(frame != "").any(axis=1)]

    def _check_last_row(self, end: str) -> None:
        last = end.rpartition("\n")[2].rpartition("\r")[2]
        cells = next(csv.reader([last], delimiter=self.separator), [])
        is_footnote = len(cells) == 1 and " " in last
        if last.strip() and len(cells) < _named_width(self.header) and not is_footnote:
            raise InputError(
                f"{self.path.name} is cut short: its last row has {len(cells)} cells, and the header has "
                f"{_named_width(self.header)}. Download it again."
            )


def _is_plain(text: str) -> bool:
    return text.isascii() and text.isprintable() and '"' not in text


def open_delimited(path: Path, expect: Columns) -> OpenFile:
    with path.open("rb") as file:
        sample = file.read(_SAMPLE_BYTES)
    is_wide = b"\x00" in sample[:400]  # UTF-16 or UTF-32, which cannot be cut at a line feed byte.
    if is_wide:
        text, separators = grids.read_text(path)
    else:
        whole_lines = sample[: max(sample.rfind(b"\n"), sample.rfind(b"\r")) + 1] or sample
        text, separators = decode(whole_lines, path), grids.SEPARATORS
    starts = {each: grids.sample_rows(text, each, HEADER_SEARCH_ROWS) for each in separators}
    found = {each: find_header(rows, expect) for each, rows in starts.items()}
    separator = max(found, key=lambda each: found[each][0])
    rows, index = starts[separator], found[separator][1]
    header = [tidy(cell) for cell in rows[index][1]] if rows else []
    if not any(header):
        raise InputError(f"{path.name} is empty.")
    below = [cells for _, cells in rows[index + 1 :] if any(cells)]
    if _has_row_names(header, below):
        header = ["", *header]
    one_line_each = not any("\n" in cell or "\r" in cell for _, cells in rows[: index + 1] for cell in cells)
    width = len(below[0]) if below else 0
    file_layout = _Delimited(path, separator, header, index + 1, width, one_line_each and not is_wide)
    return OpenFile(path, header, file_layout.read)


def _has_row_names(header: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """R's write.table starts each row with its number, and gives that column no header."""
    rows = rows[:-1]  # The sample may end within a row.
    if len(rows) < 10 or not all(len(cells) == len(header) + 1 and cells[0].isdigit() for cells in rows):
        return False
    return all(int(a[0]) < int(b[0]) for a, b in itertools.pairwise(rows)) and any(
        cells[-1] for cells in rows
    )
