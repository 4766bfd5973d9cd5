"""Results in a notebook: the site's sentences, tables and figures, with no Quarto."""

import base64
import io
from dataclasses import dataclass

from ..analysis.results import Results
from ..core.errors import InputError, did_you_mean, listing, quoted
from .blocks import Block, Figure, TableBlock, Text
from .contents import all_blocks, chapters
from .escaping import escape
from .markdown import table_html
from .terminal import text_table


@dataclass(frozen=True, repr=False)
class Shown:
    blocks: list[Block]

    def _repr_html_(self) -> str:
        # These classes keep MathJax from reading a dollar sign in a model's name.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(_html, self.blocks))}</div>'

    def __repr__(self) -> str:
        return "\n\n".join(filter(None, map(_plain, self.blocks)))


def show(results: Results, *names: str) -> Shown:
    """What a notebook displays: each audit's findings, lead figure and headline table, or the named parts.

    Example:
        >>> show(results, "fig-map", "tbl-map-prompting")
    """
    parts = chapters(results)
    blocks = {name: block for name, block in all_blocks(parts).items() if block is not None}
    for name in names:
        if name not in blocks:
            known = [each for each in blocks if each.startswith(("fig-", "tbl-"))]
            raise InputError(
                f"There is no {quoted(name)}.{did_you_mean(name, known)} There are {listing(known, 200)}."
            )
    if names:
        return Shown([blocks[name] for name in names])
    shown: list[Block] = []
    for chapter in parts:
        content, recorded = chapter.content, [chapter.recorded] if chapter.recorded else []
        shown.append(
            Text([*recorded, *map(str, content.findings), *(f"Warning: {text}" for text in chapter.warnings)])
        )
        shown += [blocks[name] for name in (content.lead_figure, content.headline) if name in blocks]
    return Shown(shown)


def _html(block: Block) -> str:
    match block:
        case Text():
            return "".join(f"<p>{escape(sentence)}</p>" for sentence in block.sentences)
        case TableBlock():
            return f"<p>{escape(block.caption)}</p>{table_html(block)}"
        case Figure():
            return (
                f'<img src="data:image/png;base64,{_png(block)}" alt="{escape(block.alt)}"'
                f' width="720"><p>{escape(block.caption)}</p>'
            )
    return ""


def _png(figure: Figure) -> str:
    from .style import house_style

    image = io.BytesIO()
    with house_style():
        figure.draw().savefig(image, format="png", dpi=200)
    return base64.b64encode(image.getvalue()).decode()


def _plain(block: Block) -> str:
    if isinstance(block, TableBlock):
        return text_table(block)
    return "\n".join(block.sentences) if isinstance(block, Text) else ""
