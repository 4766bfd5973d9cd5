"""The look of every figure, and how figures are saved."""

import contextlib
import contextvars
import functools
import io
import itertools
import textwrap
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import Collection
from matplotlib.colors import to_hex, to_rgb, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.rcsetup import cycler
from matplotlib.text import Text

from ..analysis.figure_style import FigureStyle
from ..core.errors import did_you_mean, quoted
from ..core.progress import log
from .exhibits import FIGURE_FORMATS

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
    "figure.labelsize": 8.5,
    "axes.titlesize": 8.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=PALETTE),
    "grid.color": LIGHT_GREY,
    "grid.linewidth": 0.5,
    "legend.frameon": False,
    "legend.fontsize": 7.5,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.4,
    "pdf.fonttype": 42,
    "svg.hashsalt": "culturestat",
}
# No dates, so that the same figure is the same file.
_SAVING: dict[str, dict[str, Any]] = {
    "svg": {"metadata": {"Date": None}},
    "pdf": {"metadata": {"CreationDate": None}},
    "png": {"pil_kwargs": {"compress_level": 3}},
}

_COLOURED_PARTS = {
    Line2D: ("markerfacecolor", "markeredgecolor", "color"),
    Patch: ("facecolor", "edgecolor"),
    Collection: ("facecolor", "edgecolor"),
    Text: ("color",),
}
_width: contextvars.ContextVar[float] = contextvars.ContextVar("width", default=PAGE_WIDTH)


class StyledFigure(Figure):
    """Saved and displayed in our style, whatever the user's own settings of matplotlib are."""

    font: str | None = None

    def savefig(self, fname: Any, **options: Any) -> None:
        with house_style(self.font), _without_layout_tables():
            # Matplotlib would embed a CFF font, such as Noto's Chinese, as a broken TrueType one.
            if _needs_fallback(self) or font_manager.findfont(font_manager.FontProperties()).endswith(".otf"):
                matplotlib.rcParams["pdf.fonttype"] = 3
            options.setdefault("dpi", PNG_DPI)
            super().savefig(fname, **options)

    def as_png(self, dpi: int) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=dpi)
        return image.getvalue()

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        """A notebook shows a plain Figure only once pyplot has been used."""
        return self.as_png(200), {"width": round(100 * self.get_figwidth())}


def new_figure(height: float) -> Figure:
    """An empty figure, in inches, that lays itself out and never touches pyplot's global state.

    A study's own width takes the place of PAGE_WIDTH. The height stays, since rows of text need it.
    """
    figure = StyledFigure(figsize=(_width.get(), height), layout="constrained")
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
def house_style(font: str | None = None) -> Iterator[None]:
    """Our style in place of the user's own, with one warning for characters that no font here has."""
    rc = _RC | {"font.family": [*filter(None, [font]), "DejaVu Sans", *_installed_fallbacks()]}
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


def draw_figure(draw: Callable[[], Figure], style: FigureStyle, name: str = "a figure") -> StyledFigure:
    """The figure in the study's font, width and colours, laid out once and for all."""
    font = _if_installed(style.font) if style.font else None
    usual_width = _width.set(float(style.width or PAGE_WIDTH))
    try:
        with house_style(font):
            figure = draw()
            assert isinstance(figure, StyledFigure)
            if engine := figure.get_layout_engine():
                engine.execute(figure)
            figure.set_layout_engine(None)
            if (style.width or font) and _is_cut_off(figure):
                log.warning("At this width and font, some of %s is cut off. Draw it wider.", name)
    finally:
        _width.reset(usual_width)
    figure.font = font
    if style.colours:
        _recolour(figure, _replacements(style.colours))
    return figure


@functools.cache
def _if_installed(font: str) -> str | None:
    names = font_manager.get_font_names()
    found = next((name for name in names if name.casefold() == font.casefold()), None)
    if found is None:
        hint = did_you_mean(font, names)
        log.warning("The font %s is not installed, so figures use DejaVu Sans.%s", quoted(font), hint)
    return found


def _is_cut_off(figure: Figure) -> bool:
    drawn, slack = figure.get_tightbbox(), 0.02
    return drawn.x0 < -slack or drawn.x1 > figure.get_figwidth() + slack


def _replacements(chosen: Sequence[str]) -> dict[str, str]:
    """What takes the place of each of our colours. No two end up alike."""
    ours = [to_hex(colour) for colour in PALETTE]
    spare = iter([colour for colour in ours[: len(chosen)] if colour not in chosen])
    rest = [next(spare) if colour in chosen else colour for colour in ours[len(chosen) :]]
    return dict(zip(ours, [*chosen, *rest], strict=True))


def _recolour(figure: Figure, replacements: Mapping[str, str]) -> None:
    """Done after drawing, so that the code of a figure needs to know PALETTE and nothing else."""
    artists = figure.findobj()
    artists += [arrow for each in artists if (arrow := getattr(each, "arrow_patch", None))]
    changes = []
    for artist in dict.fromkeys(artists):
        parts = next((parts for kind, parts in _COLOURED_PARTS.items() if isinstance(artist, kind)), ())
        for part in parts:
            shades = to_rgba_array(getattr(artist, f"get_{part}")()).copy()
            ours = [shade for shade in shades if to_hex(shade) in replacements]
            for shade in ours:
                shade[:3] = to_rgb(replacements[to_hex(shade)])
            if ours:
                changes.append((artist, part, shades if isinstance(artist, Collection) else tuple(shades[0])))
    # All are read before any is set, since an edge may follow its face.
    for artist, part, colour in changes:
        artist.set(**{part: colour})


def save_figure(draw: Callable[[], Figure], stem: Path, style: FigureStyle | None = None) -> None:
    """Draw a figure and write it as SVG, PDF and PNG."""
    figure = draw_figure(draw, style or FigureStyle.model_validate({}), stem.name)
    for extension in FIGURE_FORMATS:
        figure.savefig(f"{stem}.{extension}", **_SAVING[extension])
