"""What an audit gives the site to show.

Every string here is plain text. `escaping.py` escapes all of it, so a block may hold anyone's words.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

from .numbers import MISSING, decimal, interval, is_missing, p_value, plain

if TYPE_CHECKING:
    import matplotlib.figure

FIGURE_FORMATS = ("svg", "pdf", "png")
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

    def cell(self, row: Mapping[Any, Any]) -> str:
        return " ".join(filter(None, self.parts(row)))


def estimate(name: str, label: str, show: Callable[[Any], str] = decimal, prefix: str = "") -> Column:
    """A column with the interval held in `{prefix}conf_low` and `{prefix}conf_high`."""
    return Column(name, label, show, (f"{prefix}conf_low", f"{prefix}conf_high"))


ADJUSTED_P = Column("p_adjusted", "Adjusted p", p_value)


@dataclass(frozen=True, eq=False)
class TableBlock:
    """A numbered table, named "tbl-…". `source` is the results table offered for download."""

    frame: pd.DataFrame
    columns: Sequence[Column]
    caption: str
    source: str | None = None

    def __post_init__(self) -> None:
        lows = [column.bounds[0] for column in self.columns if column.bounds]
        if "95%" not in self.caption and self.frame[lows].notna().any(axis=None):
            object.__setattr__(self, "caption", f"{self.caption} Brackets hold 95% intervals.")

    def cells(self) -> list[list[str]]:
        return [[column.cell(row) for column in self.columns] for row in self.frame.to_dict("records")]

    def is_numeric(self, column: Column) -> bool:
        return self.frame[column.name].dtype.kind in "iuf"


@dataclass(frozen=True)
class Figure:
    """A numbered figure, named "fig-…". `draw` starts from `style.new_figure` and is called once."""

    draw: Callable[[], matplotlib.figure.Figure]
    caption: str
    alt: str


@dataclass(frozen=True)
class Text:
    sentences: Sequence[str]
    style: TextStyle = "paragraphs"


@dataclass(frozen=True)
class Folded:
    """Blocks that stay closed under `summary` until the reader opens them. Manuscripts leave them out."""

    summary: str
    blocks: Sequence[Text | TableBlock]


@dataclass(frozen=True)
class Widget:
    """An interactive part of a web page, drawn by `script`, a file among the audit's pages, from `data()`.

    The script finds `<div data-widget="NAME">`, whose JSON `<script>` child holds the data.
    """

    script: str
    data: Callable[[], Any]


Block = TableBlock | Figure | Text | Folded | Widget


def table_if_any(
    frame: pd.DataFrame, columns: Sequence[Column], caption: str, source: str | None = None
) -> TableBlock | None:
    """A table without the columns that would show nothing, or None if there are no rows."""
    if frame.empty:
        return None
    filled = [column for column in columns if not set(frame[column.name].map(column.show)) <= {"", MISSING}]
    return TableBlock(frame, filled, caption, source)


def text_if_any(sentences: Sequence[str], style: TextStyle = "paragraphs") -> Text | None:
    return Text(sentences, style) if sentences else None


@dataclass(frozen=True)
class Content:
    """An audit's share of the report, from `content(results)` in `reports/<audit>/content.py`.

    Attributes:
        findings: The main findings in plain sentences, for the front page and a manuscript's summary.
        headline: The name of the table that `analyze` prints and the front page shows.
        blocks: By name; a page shows one with `{{< include _results/NAME.md >}}`. None stands for a block
            without data: it shows nothing, and `::: {.content-visible when-meta="has.NAME"}` hides its prose.
        pages: The files in `reports/<audit>/pages` that have data, in order.
        numbers: Short values for prose, which a page shows with `{{< meta numbers.NAME >}}`.
        lead_figure: The name of a figure for the front page.
    """

    findings: Sequence[str]
    headline: str
    blocks: Mapping[str, Block | None]
    pages: Sequence[str]
    numbers: Mapping[str, str] = field(default_factory=dict)
    lead_figure: str | None = None
