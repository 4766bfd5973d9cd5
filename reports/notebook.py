"""Results in a notebook: the site's sentences, tables and figures, with no Quarto."""

from __future__ import annotations

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..analysis.figure_style import FigureStyle, style_of
from ..analysis.results import Results
from ..core.errors import InputError, counted, did_you_mean, listing, quoted
from ..core.old_pandas import as_pandas_3
from .blocks import Block, Figure, Finding, TableBlock, Text
from .contents import Chapter, all_blocks, chapters
from .escaping import escape
from .markdown import table_html
from .ranking import main_findings, what_was_studied
from .terminal import text_table

if TYPE_CHECKING:
    import matplotlib.figure

_MOST_OPEN_WARNINGS = 4


@dataclass(frozen=True, repr=False)
class Shown:
    blocks: list[Block]
    style: FigureStyle

    @as_pandas_3()
    def _repr_html_(self) -> str:
        return _without_mathematics("".join(_html(block, self.style) for block in self.blocks))

    @as_pandas_3()
    def __repr__(self) -> str:
        return "\n\n".join(filter(None, map(_plain, self.blocks)))


def show(results: Results, *names: str) -> Shown:
    """Display the main findings in a notebook, then each audit's other findings, lead figure and table.

    Args:
        results: From `analyze`.
        *names: Figures and tables to display instead.

    Example:
        >>> show(results, "fig-map", "tbl-map-prompting")
    """
    parts, style = chapters(results), style_of(results)
    blocks = _with_data(parts)
    if names:
        return Shown([_named(name, blocks, ("fig-", "tbl-")) for name in names], style)
    leading = [finding for _, finding in main_findings(parts)]
    shown: list[Block] = [Text([*_introduction(parts), *map(_sentences, leading)])]
    for chapter in parts:
        content = chapter.content
        others = [_sentences(finding) for finding in content.findings if finding not in leading]
        shown.append(Text([f"{chapter.title}:", *others, *(f"Warning: {text}" for text in chapter.warnings)]))
        shown += [blocks[name] for name in (content.lead_figure, content.headline) if name in blocks]
    return Shown(shown, style)


def figure(results: Results, name: str, **style: Any) -> matplotlib.figure.Figure:
    """Draw one of the report's figures, as a matplotlib Figure to display, change or save.

    Args:
        results: From `analyze`.
        name: Such as "fig-map". A wrong name is answered with the names that these results have.
        **style: `font`, `width` and `colours`, in place of those in the study file.

    Example:
        >>> figure(results, "fig-map", font="Arial", width="170 mm").savefig("map.pdf")
    """
    from .style import draw_figure  # matplotlib is slow to import

    drawn = {each: block for each, block in _with_data(chapters(results)).items() if each.startswith("fig-")}
    block = _named(name, drawn, ("fig-",))
    assert isinstance(block, Figure)
    return draw_figure(block.draw, style_of(results, **style), name)


@as_pandas_3()
def results_html(results: Results) -> str:
    """How results show themselves: the main findings and the warnings, with the tables folded away."""
    parts = chapters(results)
    warnings = "".join(f"<p><b>Warning:</b> {escape(text)}</p>" for text in results.warnings)
    if len(results.warnings) > _MOST_OPEN_WARNINGS:
        warnings = _folded(f"<b>{counted(len(results.warnings), 'warning')} about these data</b>", warnings)
    figures = "".join(
        f"<li><code>{name}</code>: {escape(block.caption)}</li>"
        for name, block in _with_data(parts).items()
        if isinstance(block, Figure)
    )
    tables = "".join(
        _folded(
            f"<code>{escape(name)}</code> ({counted(len(table), 'row')})",
            table.to_html(max_rows=10, index=False, na_rep="–"),
        )
        for name, table in results.tables.items()
    )
    pieces = [
        *(f"<p>{escape(sentence)}</p>" for sentence in _introduction(parts)),
        f"<ol>{''.join(_finding_html(finding) for _, finding in main_findings(parts))}</ol>",
        warnings,
        _folded("Figures: <code>figure(results, name)</code>", f"<ul>{figures}</ul>"),
        _folded("Tables: <code>results[name]</code>", f'<div style="margin-left: 1.5em">{tables}</div>'),
    ]
    return _without_mathematics("".join(pieces))


def _with_data(parts: list[Chapter]) -> dict[str, Block]:
    return {name: block for name, block in all_blocks(parts).items() if block is not None}


def _named(name: str, blocks: Mapping[str, Block], offered: tuple[str, ...]) -> Block:
    if name not in blocks:
        known = [each for each in blocks if each.startswith(offered)]
        others = f" There are {listing(known, 200)}." if known else ""
        raise InputError(f"There is no {quoted(name)}.{did_you_mean(name, known)}{others}")
    return blocks[name]


def _introduction(parts: Sequence[Chapter]) -> list[str]:
    recorded = dict.fromkeys(chapter.recorded for chapter in parts)
    return list(filter(None, [what_was_studied(parts), *recorded]))


def _sentences(finding: Finding) -> str:
    caution = f" Caution: {finding.caution}" if finding.caution else ""
    return f"[{finding.strength}] {finding.claim} {finding.evidence}{caution}"


def _finding_html(finding: Finding) -> str:
    caution = f"<br><i>Caution: {escape(finding.caution)}</i>" if finding.caution else ""
    claim = f"<b>{escape(finding.claim)}</b> ({finding.strength})"
    return f"<li><p>{claim}<br>{escape(finding.evidence)}{caution}</p></li>"


def _folded(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>{body}</details>"


def _without_mathematics(html: str) -> str:
    # These classes keep MathJax from reading a dollar sign in a model's name.
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'


def _html(block: Block, style: FigureStyle) -> str:
    match block:
        case Text():
            return "".join(f"<p>{escape(sentence)}</p>" for sentence in block.sentences)
        case TableBlock():
            return f"<p>{escape(block.caption)}</p>{table_html(block)}"
        case Figure():
            from .style import draw_figure

            image = base64.b64encode(draw_figure(block.draw, style).as_png(200)).decode()
            return (
                f'<img src="data:image/png;base64,{image}" alt="{escape(block.alt)}"'
                f' width="720"><p>{escape(block.caption)}</p>'
            )
    return ""


def _plain(block: Block) -> str:
    if isinstance(block, TableBlock):
        return text_table(block)
    return "\n".join(block.sentences) if isinstance(block, Text) else ""
