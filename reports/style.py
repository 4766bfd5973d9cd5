"""The look of every figure, and how figures are saved."""

import contextlib
import functools
import itertools
import textwrap
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.text import Text

from ..core.progress import log
from .blocks import FIGURE_FORMATS

# Okabe and Ito's colour-blind-safe palette, with its yellow darkened to show on white.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#999022", "#333333")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "<", ">", "h", "*")
INK, GREY, LIGHT_GREY = "#222222", "#707070", "#DDDDDD"
PAGE_WIDTH = 7.2
PNG_DPI = 300

# Tried in order for characters that DejaVu Sans lacks: Linux, then macOS, then Windows.
_FALLBACK_FONTS = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "WenQuanYi Zen Hei", "Droid Sans Fallback"),
    *("PingFang SC", "Arial Unicode MS", "Microsoft YaHei", "Malgun Gothic", "Nirmala UI"),
)
_RC: dict[str, Any] = {
    # A dollar sign in a model's name is text, not mathematics.
    "text.parse_math": False,
    "font.size": 8.5,
    "axes.titlesize": 9.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=PALETTE),
    "grid.color": LIGHT_GREY,
    "grid.linewidth": 0.5,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "svg.hashsalt": "culturestat",
}
# No dates, so that the same figure is the same file.
_SAVING: dict[str, dict[str, Any]] = {
    "svg": {"metadata": {"Date": None}},
    "pdf": {"metadata": {"CreationDate": None}},
    "png": {"pil_kwargs": {"compress_level": 3}},
}


def new_figure(height: float, width: float = PAGE_WIDTH) -> Figure:
    """An empty figure, in inches, that lays itself out and never touches pyplot's global state."""
    figure = Figure(figsize=(width, height), layout="constrained")
    FigureCanvasAgg(figure)
    return figure


def colours(names: Iterable[str]) -> dict[str, str]:
    return dict(zip(dict.fromkeys(names), itertools.cycle(PALETTE)))


def markers(names: Iterable[str]) -> dict[str, str]:
    return dict(zip(dict.fromkeys(names), itertools.cycle(MARKERS)))


def label(text: str, width: int = 28, lines: int = 3) -> str:
    """Outside text wrapped to fit an axis, a title or a legend."""
    printable = "".join(c if c.isprintable() else " " for c in text[:1000])
    wrapped = textwrap.fill(printable, width, max_lines=lines, placeholder="…")
    # Legends skip labels that start with an underscore.
    return f" {wrapped}" if wrapped.startswith("_") else wrapped


@contextlib.contextmanager
def house_style() -> Iterator[None]:
    """Our style in place of the user's own, with one warning for characters that no font here has."""
    rc = _RC | {"font.family": ["DejaVu Sans", *_installed_fallbacks()]}
    with matplotlib.style.context(["default", rc]), warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "Glyph .* missing")
        yield
    others = [warning for warning in caught if not str(warning.message).startswith("Glyph")]
    if len(others) < len(caught):
        log.warning(
            "No installed font has some characters in a figure. Install the Noto fonts and run again."
        )
    for warning in others:
        warnings.warn_explicit(warning.message, warning.category, warning.filename, warning.lineno)


@functools.cache
def _installed_fallbacks() -> list[str]:
    installed = set(font_manager.get_font_names())
    return [name for name in _FALLBACK_FONTS if name in installed]


def _needs_fallback(figure: Figure) -> bool:
    known = font_manager.get_font(font_manager.findfont("DejaVu Sans")).get_charmap()
    shown = "".join(text.get_text() for text in figure.findobj(Text))
    return any(ord(character) not in known for character in set(shown) - {"\n"})


@contextlib.contextmanager
def _without_layout_tables() -> Iterator[None]:
    """A PDF's glyphs are already placed, and subsetting the font's layout rules would double its cost."""
    from fontTools.subset import Options

    dropped = getattr(Options, "_drop_tables_default", [])
    usual = len(dropped)
    dropped += ["GSUB", "GPOS", "GDEF", "MATH", "kern"]
    try:
        yield
    finally:
        del dropped[usual:]


def save_figure(draw: Callable[[], Figure], stem: Path) -> None:
    """Draw a figure and write it as SVG, PDF and PNG."""
    with house_style(), _without_layout_tables():
        figure = draw()
        # Laid out once, not again for each format.
        if engine := figure.get_layout_engine():
            engine.execute(figure)
        figure.set_layout_engine(None)
        # Matplotlib would embed a CFF font, such as Noto's Chinese, as a broken TrueType one.
        if _needs_fallback(figure):
            matplotlib.rcParams["pdf.fonttype"] = 3
        for extension in FIGURE_FORMATS:
            figure.savefig(f"{stem}.{extension}", dpi=PNG_DPI, **_SAVING[extension])
