"""One manuscript, as PDF or Word, from the same pages and results as the site."""

import re
import shutil
import struct
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from ..core.errors import InputError, did_you_mean, listing
from ..core.progress import log
from .blocks import Block, Figure, TableBlock, Text
from .contents import Chapter
from .escaping import escape, escape_reparsed
from .markdown import text_markdown
from .print_tables import print_table
from .project import (
    SITE,
    Document,
    added_pages,
    author_line,
    copy_pages,
    gathered,
    page_metadata,
    read_page,
    write_yaml,
)
from .quarto import Quarto
from .word import restyle

# In text widths. A taller figure is narrowed, so that it fits a page with its caption.
_TALLEST_FIGURE = 1.25
_FRONT_MATTER = re.compile(r"\A---\n(.*?)\n---\n", re.DOTALL)
_QUARTO_FORMATS = {"pdf": "typst", "docx": "docx"}


def render_manuscript(document: Document, stage: Path, to: str, quarto: Quarto) -> None:
    """Write `stage/manuscript.pdf` or `.docx`, from the figures in `stage/figures`."""
    log.info("Rendering manuscript.%s with Quarto %s.", to, quarto.version)
    included = {name: _markdown(name, block, to, stage) for name, block in document.blocks.items()}
    included |= {f"{chapter.audit.name}-recorded": "" for chapter in document.chapters}
    included |= gathered(document) | {"summary": _summary(document.chapters), "results": _results(document)}
    used = {
        name: path
        for name, path in document.sources.items()
        if name[0] == "_" or "/" in name or path.suffix != ".qmd"
    }
    authors = document.results.publication.get("authors", ())

    included = {name: _for_print(markdown, to) for name, markdown in included.items()}
    with tempfile.TemporaryDirectory(dir=stage.parent) as workspace:
        project = Path(workspace)
        copy_pages(used, project, included)
        shutil.copytree(stage / "figures", project / "figures")
        layout = yaml.safe_load((SITE / "manuscript.yml").read_text(encoding="utf-8"))
        metadata = page_metadata(document, project)
        del metadata["css"]
        metadata |= {"author": [_author(author, to) for author in authors]}
        front_matter = yaml.safe_dump(layout | metadata, allow_unicode=True, width=1000)
        text = f"---\n{front_matter}---\n\n{read_page(project / '_manuscript.qmd')}"
        (project / "manuscript.qmd").write_bytes(text.encode())
        # Marks the project's root, so that no _quarto.yml in a folder above takes part.
        write_yaml(project / "_quarto.yml", {"project": {"type": "default"}})
        try:
            quarto.render(project, "manuscript.qmd", "--to", _QUARTO_FORMATS[to])
        except InputError as error:
            raise _unknown_reference(str(error), document) or error from None
        (project / f"manuscript.{to}").rename(stage / f"manuscript.{to}")
    if to == "docx":
        restyle(stage / "manuscript.docx")


def _for_print(escaped: str, to: str) -> str:
    """Keeps "p < 0.001" on one line, and stops Typst from setting two hyphens as a dash."""
    unbroken = re.sub(r"\bp (&#6[01];) ", "p\xa0\\1\xa0", escaped)
    return re.sub(r"&#45;(?=&#45;)", "&#45;\u2060", unbroken) if to == "pdf" else unbroken


def _unknown_reference(printed: str, document: Document) -> InputError | None:
    """Typst names the fault in a file of its own, which the user has never seen."""
    if not (found := re.search(r"label `<(?:ref-)?(.+?)>` does not exist", printed)):
        return None
    pages = {
        name: read_page(path) for name, path in document.sources.items() if path.suffix in (".qmd", ".bib")
    }
    known = [
        *re.findall(r"@\w+\{([^,\s]+),", "".join(pages.values())),
        *(name for name, block in document.blocks.items() if block),
    ]
    citing = [name for name, text in pages.items() if f"@{found[1]}" in text]
    return InputError(
        f"{listing(citing) or 'A page'}: @{found[1]} is in no .bib file, and is no figure or table of the"
        f" manuscript.{did_you_mean(found[1], known)}"
    )


def _author(author: Mapping[str, str], to: str) -> dict[str, Any]:
    # Quarto's Word files show nothing but an author's name.
    shown = author if to == "pdf" else {"name": author_line(author)}
    escaped = {part: escape_reparsed(text) for part, text in shown.items()}
    return escaped | {"name": {"literal": escaped["name"]}}


def _summary(parts: list[Chapter]) -> str:
    pieces = []
    for chapter in parts:
        pieces.append(f"**{chapter.audit.title}.** {escape(chapter.recorded or '')}")
        pieces.append(text_markdown(Text(chapter.content.findings, "list")))
        if chapter.warnings:
            pieces += ["*Cautions:*", text_markdown(Text(chapter.warnings, "list"))]
    return "\n\n".join(pieces) + "\n"


def _results(document: Document) -> str:
    """Every results page as a section: under its audit, if that has several."""
    pieces = []
    for chapter in document.chapters:
        is_alone = len(chapter.content.pages) == 1
        pages = [_as_section(document.sources[page], 2 if is_alone else 3) for page in chapter.content.pages]
        headline = f"{{{{< include _results/{chapter.content.headline}.md >}}}}"
        extra = [] if any(headline in page for page in pages) else [headline]
        pieces += [*pages, *extra] if is_alone else [f"## {chapter.audit.title}", *extra, *pages]
    pieces += [_as_section(document.sources[page], 2) for page in added_pages(document)]
    return "\n\n".join(pieces) + "\n"


def _as_section(page: Path, level: int) -> str:
    text, title = read_page(page), page.stem
    if front := _FRONT_MATTER.match(text):
        try:
            text, title = text[front.end() :], yaml.safe_load(front[1]).get("title", title)
        except (yaml.YAMLError, AttributeError):
            raise InputError(f"{page.name}: the lines between --- and --- are not valid YAML.") from None
    return f"{'#' * level} {title}\n\n" + re.sub(r"^(?=#{2,4} )", "#" * (level - 1), text, flags=re.MULTILINE)


def _markdown(name: str, block: Block | None, to: str, stage: Path) -> str:
    match block:
        case Figure():
            pixels_wide, pixels_high = struct.unpack(
                ">II", (stage / "figures" / f"{name}.png").read_bytes()[16:24]
            )
            width = 100 * min(1, _TALLEST_FIGURE * pixels_wide / pixels_high)
            source = f"figures/{name}.{'svg' if to == 'pdf' else 'png'}"
            image = f'![]({source}){{width={width:.0f}% fig-alt="{escape_reparsed(block.alt)}"}}'
            return f"::: {{#{name}}}\n{image}\n\n{escape(block.caption)}\n:::\n"
        case TableBlock():
            return print_table(name, block)
        case Text():
            return text_markdown(Text(block.sentences, "list" if block.style == "list" else "paragraphs"))
    return ""
