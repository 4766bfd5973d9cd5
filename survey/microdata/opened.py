"""A data file whose header has been read."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from ...core.errors import InputError, quoted
from ...core.progress import log
from ...core.tables import Table

_LARGE_BYTES = 50 * 2**20
_COLUMNS_AT_ONCE = 48


@dataclass(frozen=True)
class Variable:
    """What a .sav or .dta file says about a column.

    Attributes:
        labels: The label of each code, such as "1" or Stata's ".a".
        missing: The ranges of codes that the file declares missing, each with its two ends.
    """

    label: str = ""
    labels: Mapping[str, str] = field(default_factory=dict)
    missing: Sequence[tuple[float, float]] = ()

    def declares_missing(self, code: float) -> bool:
        return any(low <= code <= high for low, high in self.missing)


@dataclass(frozen=True)
class OpenFile:
    """Attributes:
    headers: Every column's name.
    read: Reads the named columns only, as numbers or text, indexed by row number. Its second argument
        names those in which codes that the file declares missing must be kept.
    variables: By header, where the format describes its columns.
    """

    path: Path
    headers: Sequence[str]
    read: Callable[[Sequence[str], Collection[str]], pd.DataFrame]
    variables: Mapping[str, Variable] = field(default_factory=dict)

    def variable(self, header: str) -> Variable:
        return self.variables.get(header, Variable())

    def table(
        self, headers: Iterable[str], keep_declared: Collection[str] = (), coded: Collection[str] = ()
    ) -> Table:
        """These columns. Those that are `coded` hold few distinct cells, so hundreds of them stay small."""
        wanted = list(dict.fromkeys(headers))
        is_large = self.path.stat().st_size > _LARGE_BYTES
        if is_large:
            log.info("Reading %d of the %d columns of %s.", len(wanted), len(self.headers), self.path.name)
        step = _COLUMNS_AT_ONCE if is_large else len(wanted)
        parts = []
        for batch in (wanted[start : start + step] for start in range(0, len(wanted), step)):
            part = self.read(batch, [header for header in batch if header in keep_declared])
            parts.append(part.astype({name: "category" for name in batch if name in coded}))
        frame = parts[0] if len(parts) == 1 else pd.concat(parts, axis=1, sort=True)
        if frame.empty:
            raise InputError(f"{self.path.name} has a header but no rows.")
        return Table(self.path, frame)


def damaged(path: Path, kind: str, cause: BaseException) -> InputError:
    return InputError(
        f"{path.name} is cut short, damaged or not {kind} file (the reader said {quoted(cause, 100)}). "
        "Download it again."
    )
