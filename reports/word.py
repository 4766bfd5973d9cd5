"""The look of the Word manuscript. In Pandoc's own 12-point tables, numbers break across lines."""

import io
import re
import zipfile
from pathlib import Path

_FONT = '<w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman" w:cs="Times New Roman"/>'


def _size(points: float) -> str:
    return f'<w:sz w:val="{2 * points:.0f}"/><w:szCs w:val="{2 * points:.0f}"/>'


def restyle(document: Path) -> None:
    """Set the text in Times and the tables small. Users can change both under Word's styles."""
    rewritten = io.BytesIO()
    with zipfile.ZipFile(document) as source, zipfile.ZipFile(rewritten, "w") as target:
        for member in source.infolist():
            content = source.read(member)
            mend = {"word/styles.xml": _restyled, "word/document.xml": _aligned}.get(member.filename)
            target.writestr(member, mend(content.decode()).encode() if mend else content)
    document.write_bytes(rewritten.getvalue())


def _restyled(styles: str) -> str:
    styles = re.sub(r"<w:rFonts [^>]*Theme[^>]*/>", _FONT, styles)
    # Quarto sets captions inside a table, so they need a size of their own.
    caption = r'(<w:style [^>]*w:styleId="Caption"(?:(?!</w:style>).)*?)(?=</w:rPr>)'
    styles = re.sub(caption, rf"\1{_size(10)}", styles, count=1, flags=re.DOTALL)
    table = r'(<w:style [^>]*w:styleId="Table"(?:(?!</w:style>).)*?)(?=<w:tblPr>)'
    return re.sub(table, rf"\1<w:rPr>{_size(8)}</w:rPr>", styles, count=1, flags=re.DOTALL)


def _aligned(text: str) -> str:
    """Quarto centres every cell of a numbered table, in a second setting after the cell's own."""
    return re.sub(r'(<w:jc w:val="\w+" ?/>)\s*<w:jc w:val="center" ?/>', r"\1", text)
