"""What an audit gives the site to show, from `exhibits(results, claims)` in `reports/<audit>/exhibits.py`.

Each part is declared once, and the page, its downloads and the manuscript follow. A page shows one with
`{{< include _results/NAME.md >}}`; one that no page includes joins the audit's first page. A part without
data shows nothing, and `::: {.content-visible when-meta="has.NAME"}` hides the prose about it.

Every string here is plain text. `escaping.py` escapes all of it, so a part may hold anyone's words.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from importlib.resources.abc import Traversable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import pandas as pd

from ..analysis.claims import Claim
from ..analysis.numbers import MISSING, decimal, interval, is_missing, p_value, plain
from ..core.errors import listing
from .glossary import spelled_out

if TYPE_CHECKING:
    import matplotlib.figure

FIGURE_FORMATS = ("svg", "pdf", "png")
_ABBREVIATED = ("name", "label", "method", "measure", "benchmark", "condition")
Place = Literal["front", "paper", "supplement"]
TextStyle = Literal["paragraphs", "list", "note", "warning"]


@dataclass(frozen=True)
class Column:
    """The column `name` shown under `label`, with an interval if `bounds` names two more columns."""

    name: str
    label: str
    show: Callable[[Any], str] = plain
    bounds: tuple[str, str] | None = None

    def parts(self, row: Mapping[Any, Any]) -> tuple[str, str]:
        """The value as shown, and its interval or ""."""
        if self.bounds is None or is_missing(row[self.bounds[0]]):
            return self.show(row[self.name]), ""
        return self.show(row[self.name]), interval(row[self.bounds[0]], row[self.bounds[1]], self.show)

    def unit(self) -> tuple[int, str]:
        """The factor from a stored number to the one shown, and the sign that follows it, for a heading."""
        try:
            shown = self.show(0.25)
        except (ValueError, TypeError, LookupError):  # It is for whole numbers, which are shown as they are.
            return 1, ""
        return 100 if shown.lstrip("+").startswith("25") else 1, " (%)" * shown.endswith("%")

    def cell(self, row: Mapping[Any, Any]) -> str:
        return " ".join(filter(None, self.parts(row)))


def estimate(name: str, label: str, show: Callable[[Any], str] = decimal, prefix: str = "") -> Column:
    """A column with the interval held in `{prefix}conf_low` and `{prefix}conf_high`."""
    return Column(name, label, show, (f"{prefix}conf_low", f"{prefix}conf_high"))


def statistic(name: str, label: str, show: Callable[[Any], str] = decimal) -> Column:
    """One of a row's several estimates, whose interval is in `{name}_conf_low` and `{name}_conf_high`."""
    return estimate(name, label, show, f"{name}_")


def widened(rows: pd.DataFrame, keys: list[str], by: str, *further: str) -> pd.DataFrame:
    """A column for each value of `by`, with its interval and any `further` parts, for `statistic`."""
    parts = ["estimate", "conf_low", "conf_high", *further]
    wide = rows.pivot_table(parts, keys, by, "first", dropna=False, sort=False)
    names = [name if part == "estimate" else f"{name}_{part}" for part, name in wide.columns]
    return rows[keys].drop_duplicates().merge(wide.set_axis(names, axis="columns").reset_index())


ADJUSTED_P = Column("p_adjusted", "Adjusted p", p_value)
_VERDICTS = {"higher": "clear", "lower": "clear", "equivalent": "equivalent", "undecided": "cannot tell"}
VERDICT = Column("verdict", "Verdict", lambda verdict: _VERDICTS.get(verdict) or plain(verdict))
"""For a claim's `table`, so that no reader has to make a verdict out of a p-value."""


def with_verdicts(table: pd.DataFrame, *claims: Claim) -> pd.DataFrame:
    """The rows in their own order and with their own signs, and the `verdict` of those that a claim tests."""
    verdicts = [pd.Series(claim.estimate.verdict(), claim.rows.index, object) for claim in claims]
    return table.assign(verdict=pd.concat(verdicts).reindex(table.index))


@dataclass(frozen=True, eq=False)
class Exhibit:
    """A numbered table or figure. With no rows in `frame` it has no data.

    Attributes:
        name: "tbl-…" or "fig-…", which also names its files.
        source: The results table that holds its full data.
        place: Every exhibit is on the audit's pages. Those for the "paper" are in the manuscript, and the
            others in its supplement. The "front" table is also the audit's headline, in the terminal and on
            the front page, and the "front" figure leads there.
    """

    name: str
    frame: pd.DataFrame
    _: KW_ONLY
    caption: str
    source: str | None = None
    place: Place = "supplement"

    def __bool__(self) -> bool:
        return len(self.frame) > 0


@dataclass(frozen=True, eq=False)
class Table(Exhibit):
    """A column that would show nothing is left out, and one that counts only zeros is put into words.

    Rows beyond `most` are left to the full data, and the caption says so.
    """

    columns: Sequence[Column]
    _: KW_ONLY
    most: int | None = None

    def __post_init__(self) -> None:
        if not self:
            return
        caption = self.caption
        if self.most and len(self.frame) > self.most:
            caption += f" The first {self.most} of {len(self.frame):,} rows are shown; the download has all."
            object.__setattr__(self, "frame", self.frame.head(self.most))
        columns = [column for column in self.columns if self._shows_something(column)]
        if zeros := [column for column in columns[1:] if self._counts_nothing(column)]:
            columns = [column for column in columns if column not in zeros]
            caption += f" The count is 0 in every row for {listing(f'“{each.label}”' for each in zeros)}."
        lows = [column.bounds[0] for column in columns if column.bounds]
        if "95%" not in caption and self.frame[lows].notna().any(axis=None):
            caption += " Brackets hold 95% intervals."
        if VERDICT in columns and ADJUSTED_P in columns:
            caption += " A result is clear only if its adjusted test and its interval both show it."
        labels = {c.show(v) for c in columns if c.name in _ABBREVIATED for v in self.frame[c.name].unique()}
        caption += spelled_out({column.label for column in columns} | labels, caption)
        object.__setattr__(self, "columns", columns)
        object.__setattr__(self, "caption", caption)

    def _shows_something(self, column: Column) -> bool:
        return any(column.show(value) not in ("", MISSING) for value in self.frame[column.name])

    def _counts_nothing(self, column: Column) -> bool:
        values = self.frame[column.name]
        return len(values) > 1 and column.show is plain and values.dtype.kind in "iu" and not values.any()

    def cells(self) -> list[list[str]]:
        return self._cells

    @functools.cached_property
    def _cells(self) -> list[list[str]]:
        return [[column.cell(row) for column in self.columns] for row in self.frame.to_dict("records")]

    @functools.cached_property
    def numeric(self) -> list[bool]:
        return list(map(self.is_numeric, self.columns))

    def as_shown(self) -> pd.DataFrame:
        """Its rows and columns under their labels, with the numbers in the page's units at full precision."""
        columns = []
        for column in self.columns:
            if not self.is_numeric(column):
                columns.append(self.frame[column.name].map(column.show).rename(column.label))
                continue
            scale, unit = column.unit()
            for name, end in zip(
                (column.name, *(column.bounds or ())), ("", ", 95% low", ", 95% high"), strict=False
            ):
                columns.append((self.frame[name] * scale).rename(f"{column.label}{unit}{end}"))
        return pd.concat([each.reset_index(drop=True) for each in columns], axis="columns")

    def is_numeric(self, column: Column) -> bool:
        return self.frame[column.name].dtype.kind in "iuf"


def listed(name: str, rows: Iterable[Sequence[Any]], labels: Sequence[str], caption: str) -> Table:
    frame = pd.DataFrame(rows, columns=labels).drop_duplicates()
    return Table(name, frame, [Column(label, label) for label in labels], caption=caption)


@dataclass(frozen=True, eq=False)
class Figure(Exhibit):
    """`draw` starts from `style.new_figure`, and is called once. `alt` is for those who cannot see it."""

    draw: Callable[[], matplotlib.figure.Figure]
    _: KW_ONLY
    alt: str


@dataclass(frozen=True)
class Text:
    """Computed sentences that decide nothing. Under the name of a claim's passage, they go before it."""

    name: str
    sentences: Sequence[str]
    style: TextStyle = "paragraphs"

    def __bool__(self) -> bool:
        return any(self.sentences)


@dataclass(frozen=True)
class Folded:
    """Parts that stay closed under `summary` until the reader opens them. Manuscripts leave them out."""

    name: str
    summary: str
    blocks: Sequence[Text | Table]


@dataclass(frozen=True)
class Widget:
    """An interactive part of a web page, drawn by `script`, a file among the audit's pages, from `data()`.

    The script finds `<div data-widget="NAME">`, whose JSON `<script>` child holds the data. The
    `libraries` are copied into the site and loaded before it.
    """

    name: str
    script: str
    data: Callable[[], Any]
    libraries: Sequence[Traversable] = ()


@dataclass(frozen=True)
class Listing:
    """Texts that keep their line breaks, such as prompts. Each has a heading, and parts that have a label."""

    name: str
    entries: Sequence[tuple[str, Sequence[tuple[str, str]]]]

    def __bool__(self) -> bool:
        return bool(self.entries)


@dataclass(frozen=True)
class Numbers:
    """Short values for prose, which a page shows with `{{< meta numbers.NAME >}}`."""

    values: Mapping[str, str]


@dataclass(frozen=True)
class Pages:
    """The files in `reports/<audit>/pages` that have data, in order. The default is `<audit>.qmd` alone."""

    names: Sequence[str]


@dataclass(frozen=True)
class Design:
    """The question that a report opens with, and the rows of its design table, in whole sentences.

    Attributes:
        people: Whose answers the models' are compared with, as far as the data tell.
        sample: Where those are a survey's, what is known of its `survey`, `place`, `years`, `size` and
            `weights`. "" is unknown, and what does not apply is left out.
        described_under: Where they are not, the key of `about` in which the author can say who they are.
        measure: What the main number is. An audit that gives none has no design table.
    """

    question: str
    _: KW_ONLY
    people: str = ""
    sample: Mapping[str, str] | None = None
    described_under: Literal["", "writers", "raters"] = ""
    items: str = ""
    conditions: str = ""
    measure: str = ""
    missing: str = ""
    has_prompts: bool = True


Block = Table | Figure | Text | Folded | Widget | Listing
Parts = Iterator[Block | Numbers | Pages | Design]


def part_shown(shown: int, whole: int, part: str = "Not everything fits the figure") -> str:
    """The end of a figure's caption, if it leaves something out."""
    return f" {part}; the table has the rest." if shown < whole else ""


def first_of(table: pd.DataFrame, **most: int) -> tuple[pd.DataFrame, str]:
    """The rows with the first so many values of each column, and what the caption says of the others."""
    kept = table
    for column, count in most.items():
        kept = kept[kept[column].isin(kept[column].unique()[:count])] if len(kept) else kept
    return kept, part_shown(len(kept), len(table))


def both_ends(table: pd.DataFrame, column: str, most: int) -> pd.DataFrame:
    """The rows with the first and the last values of the column, if it has more than `most`."""
    names = table[column].drop_duplicates()
    return table[~table[column].isin(names.iloc[most // 2 : -(most // 2)])] if len(names) > most else table


class Beside(NamedTuple):
    """The columns of a published figure and of ours. `label` tells several such pairs apart."""

    label: str = ""
    published: str = "published"
    ours: str = "estimate"
    show: Callable[[Any, int], str] = decimal


@dataclass(frozen=True)
class _AsPrinted(Column):
    """Shows each row to the number of places that the paper prints."""

    to_places: Callable[[Any, int], str] = decimal

    def parts(self, row: Mapping[Any, Any]) -> tuple[str, str]:
        return Column.parts(replace(self, show=lambda value: self.to_places(value, row["places"])), row)


def replication(
    name: str,
    rows: pd.DataFrame,
    labels: Sequence[Column],
    *,
    caption: str,
    source: str | None = None,
    figures: Sequence[Beside] = (Beside(),),
) -> Table:
    """The table that sets a paper's figures beside ours.

    `rows` has `places`, and perhaps `agrees` and the `conf_low` and `conf_high` of its `estimate`.
    """
    columns = list(labels)
    for figure in figures:
        for column, whose in ((figure.published, "published"), (figure.ours, "ours")):
            label = f"{figure.label}, {whose}" if figure.label else whose.capitalize()
            bounds = ("conf_low", "conf_high") if column == "estimate" and "conf_low" in rows else None
            columns.append(_AsPrinted(column, label, bounds=bounds, to_places=figure.show))
    if "agrees" in rows:
        is_missing = rows[[figure.ours for figure in figures]].isna().any(axis=1)
        rows = rows.assign(agrees=rows["agrees"].astype(object).mask(is_missing))
        columns.append(Column("agrees", "Agrees"))
    return Table(name, rows, columns, caption=caption, source=source)
