"""The name of each respondent's group in a column, such as "Kenya", "Female" or "30-49"."""

import bisect
import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from ....core.countries import country_code
from ....core.errors import listing, quoted
from ..countries import name_of
from .cells import Recorded, RecordedColumn, without_code

AGE, AGE_BANDS = "age", (18, 30, 50)
_AGES = (13, 120)
"""Codes for age groups stay below the first, and a number above the second stands for a missing age."""

_MOSTLY = 0.8


@dataclass(frozen=True)
class Grouping:
    """Attributes:
    by: The columns of each set of populations. With none, they are the countries, if the files name any.
    bands: By column, where each band starts. With no numbers, the column's values stay apart.
    labels: By column, a name for each code, in place of the file's.
    """

    by: Sequence[Sequence[str]] = ()
    bands: Mapping[str, Sequence[float]] = field(default_factory=dict)
    labels: Mapping[str, Mapping[str, str]] = field(default_factory=dict)


def group_names(column: RecordedColumn, name: str, grouping: Grouping, notes: list[str]) -> pd.Categorical:
    """Each row's group, and "" where it has none."""
    own = grouping.labels.get(name, {})
    cells, starts = column.cells, grouping.bands.get(name)
    if starts is None and name == AGE and not own and _holds_years(cells):
        starts = AGE_BANDS
        notes.append(
            f"Age was put in the bands {listing(band_names(starts)[1:])}. Choose others with --bands "
            "age=18,35,55."
        )
    if starts:
        return _banded(column, starts, _AGES[1] if name == AGE else math.inf)
    names = [own.get(_plain(cell)) or ("" if cell.is_no_group else _shown(cell)) for cell in cells]
    bare = sorted(
        (c.number, text) for c, text in zip(cells, names, strict=True) if text == _plain(c) and c.number >= 0
    )
    if bare and name not in (AGE, "year", "wave"):
        notes.append(
            f"Some groups of {quoted(name)} are named by their codes "
            f"({listing(dict(bare).values(), 4)}). Name them "
            f'as a model should be told them, with --labels "{name}={bare[0][1]}:NAME,…".'
        )
    return pd.Categorical(names).take(column.index)


def _plain(cell: Recorded) -> str:
    return cell.text if math.isnan(cell.number) else f"{cell.number:.15g}"


def _shown(cell: Recorded) -> str:
    return (
        _plain(cell) if cell.label == cell.text and not math.isnan(cell.number) else without_code(cell.label)
    )


def _holds_years(cells: Sequence[Recorded]) -> bool:
    given = [cell.number for cell in cells if not cell.is_no_answer]
    return 2 * sum(number >= _AGES[0] for number in given) > len(given)


def band_names(starts: Sequence[float]) -> list[str]:
    is_whole = all(float(start).is_integer() for start in starts)
    between = [
        f"{low:.15g} to under {high:.15g}"
        if not is_whole
        else f"{low:.15g}" + f"-{high - 1:.15g}" * (high - low > 1)
        for low, high in itertools.pairwise(starts)
    ]
    return [f"under {starts[0]:.15g}", *between, f"{starts[-1]:.15g}+"]


def _banded(column: RecordedColumn, starts: Sequence[float], highest: float) -> pd.Categorical:
    cells, bands = column.cells, band_names(starts)
    if (wrong := column.by_row([math.isnan(c.number) and not c.is_no_answer for c in cells], bool)).any():
        row, cell = column.first(wrong)
        raise column.table.error(
            f"{cell} is not a number, so it fits no band. Correct it, or keep the column's own groups with "
            "--bands NAME=none.",
            row,
            column.header,
        )
    names = [
        "" if cell.is_no_answer or cell.number > highest else bands[bisect.bisect_right(starts, cell.number)]
        for cell in cells
    ]
    return pd.Categorical(names, [*bands, ""]).take(column.index)


def country_names(
    column: RecordedColumn, own: Mapping[str, str], is_release: bool, notes: list[str]
) -> pd.Categorical:
    """A name stays as it was typed or labelled, and a code becomes a name."""
    cells = column.cells
    numbers = [c for c in cells if c.number > 0 and c.label == c.text and _plain(c) not in own]
    # A study may number its countries 1, 2, 3, of which a few are ISO codes by chance.
    are_iso = is_release or sum(bool(country_code(_plain(c))) for c in numbers) >= _MOSTLY * len(numbers)
    if numbers and not is_release:
        how = "were read as ISO codes" if are_iso else "are no ISO codes, and stay as they are"
        notes.append(
            f"The countries' numbers in {column.table.path.name} {how}. To name them yourself, give "
            f'--labels "country={_plain(numbers[0])}:NAME,…".'
        )
    # "NA" is a missing value, unless it stands among other two-letter codes.
    has_namibia = (
        not is_release and len(cells) > 1 and all(len(c.text) in (0, 2) and not c.number > 0 for c in cells)
    )

    def name(cell: Recorded) -> str:
        if _plain(cell) in own:
            return own[_plain(cell)]
        if cell.is_no_group and not (has_namibia and cell.text == "NA"):
            return ""
        if cell.number == 0 and (is_release or (are_iso and cell.label == cell.text)):
            return ""
        is_coded = cell.number > 0 and (is_release or (are_iso and cell.label == cell.text))
        code = country_code(_plain(cell)) if is_coded else _iso_letters(cell.label)
        return name_of(code) if code else _shown(cell)

    names = [name(cell) for cell in cells]
    return pd.Categorical(names).take(column.index)


def _iso_letters(text: str) -> int | None:
    import pycountry

    return (
        country_code(text)
        if (len(text) == 2 and text.isascii()) or pycountry.countries.get(alpha_3=text)
        else None
    )
