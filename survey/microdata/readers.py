"""Opening a data file of any format, so that only the columns needed are read."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from ...core.columns import Columns
from ...core.errors import InputError, listing
from .archives import R_SUFFIXES
from .opened import OpenFile, Variable, damaged
from .text_readers import is_workbook, open_delimited, open_workbook

_SPSS_MARKS = (b"$FL2", b"$FL3")
_STATA_START, _STATA_END = b"<stata_dta>", b"</stata_dta>"


def open_file(path: Path, expect: Columns) -> OpenFile:
    """The format is told by the first bytes where they tell it. `expect` helps to find a header row."""
    with path.open("rb") as file:
        start = file.read(16)
    suffix = path.suffix.lower()
    if not start:
        raise InputError(f"{path.name} is empty. Download it again.")
    if start.startswith(b"PAR1"):
        return _open_parquet(path)
    if is_workbook(start):
        return open_workbook(path, expect)
    if start.startswith(_STATA_START):
        _check_stata_end(path)
        return _open_labelled(path, ".dta", "a Stata")
    if start.startswith(_SPSS_MARKS) or suffix in (".sav", ".zsav"):
        return _open_labelled(path, ".sav", "an SPSS")
    if suffix == ".dta":
        return _open_labelled(path, ".dta", "a Stata")
    return _open_r(path) if suffix in R_SUFFIXES else open_delimited(path, expect)


def _check_stata_end(path: Path) -> None:
    # The reader notices a cut among the rows, but not among the labels after them.
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 1024))
        if _STATA_END not in file.read():
            raise InputError(
                f"{path.name} is cut short: it lacks the end of a Stata file. Download it again."
            )


def _open_labelled(path: Path, suffix: str, kind: str) -> OpenFile:
    import polars_readstat
    from polars.exceptions import PanicException, PolarsError

    faults = (RuntimeError, ValueError, PolarsError, PanicException)
    # The reader goes by the name, and would take a relative one such as "s3:…" for an address.
    source: dict[str, Any] = {"path": str(path.absolute())}
    if path.suffix.lower().replace("z", "") != suffix:
        source = {"path": f"data{suffix}", "data": path.read_bytes()}
    try:
        variables = {
            each["name"]: each for each in polars_readstat.ScanReadstat(**source).metadata["variables"]
        }
    except faults as error:
        raise damaged(path, kind, error) from None

    described = {name: _variable(each) for name, each in variables.items()}

    def read(headers: Sequence[str], keep_declared: Collection[str]) -> pd.DataFrame:
        declared = [header for header in keep_declared if _has_missing_codes(described[header])]
        nulls = (
            {"columns": declared, "mode": "merged_string", "use_value_labels": False} if declared else None
        )
        try:
            scan = polars_readstat.scan_readstat(**source, preserve_order=True, informative_nulls=nulls)
            return _numbered(scan.select(headers).collect().to_pandas())
        except faults as error:
            raise damaged(path, kind, error) from None

    return OpenFile(path, list(variables), read, described)


def _variable(metadata: dict[str, Any]) -> Variable:
    codes = metadata.get("missing_doubles") or []
    spans = [(codes[0], codes[1])] if metadata.get("missing_range") and len(codes) > 1 else []
    labels = metadata.get("value_labels") or {}
    return Variable(
        metadata.get("label") or "",
        {code.replace("MISSING_", "."): label for code, label in labels.items()},
        spans + [(code, code) for code in codes[2 * len(spans) :]],
    )


def _has_missing_codes(variable: Variable) -> bool:
    return bool(variable.missing) or any(code.startswith(".") for code in variable.labels)


def _open_parquet(path: Path) -> OpenFile:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def read(headers: Sequence[str], _: Collection[str]) -> pd.DataFrame:
        try:
            return _numbered(pq.ParquetFile(path).read(headers).to_pandas(ignore_metadata=True))
        except (pa.ArrowException, OSError) as error:
            raise damaged(path, "a Parquet", error) from None

    try:
        return OpenFile(path, pq.read_schema(path).names, read)
    except (pa.ArrowException, OSError) as error:
        raise damaged(path, "a Parquet", error) from None


def _open_r(path: Path) -> OpenFile:
    """R's formats cannot be read by column."""
    import pyreadr

    try:
        frames = pyreadr.read_r(str(path))
    except (pyreadr.PyreadrError, pyreadr.LibrdataError, ValueError) as error:
        raise damaged(path, "an R data", error) from None
    tables = {name: frame for name, frame in frames.items() if frame.shape[1] > 1}
    if len(tables) != 1:
        found = f"the data frames {listing(tables)}" if tables else "no data frame"
        raise InputError(f"{path.name} holds {found}. Save the survey alone, with saveRDS().")
    (frame,) = tables.values()
    return OpenFile(path, list(frame.columns), lambda headers, _: _numbered(frame[list(headers)]))


def _numbered(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1))
