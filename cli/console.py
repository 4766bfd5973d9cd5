"""The program's manners towards its console: letters that it lacks, and Ctrl-C."""

import codecs
import contextlib
import io
import signal
import sys
from collections.abc import Iterator
from typing import Any

# An escape code in place of a minus sign would run into the digits after it.
_SPELLINGS = {
    **dict.fromkeys("−–—‑", "-"),
    **dict.fromkeys("‘’", "'"),
    **dict.fromkeys("“”", '"'),
    **dict.fromkeys("\xa0\u2009\u202f", " "),
    "≤": "<=",
    "≥": ">=",
    "≈": "~",
    "→": "->",
    "×": "x",
    "±": "+/-",
    "…": "...",
    "∞": "inf",
    "α": "alpha",
    "κ": "kappa",
    "ρ": "rho",
    "τ": "tau",
    "χ": "chi",
    "Δ": "delta ",
}


def _spelled(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end]
    return "".join(_SPELLINGS.get(each) or ascii(each)[1:-1] for each in lacking), error.end


def spell_for_any_console() -> None:
    """Redirected output on Windows is cp1252, which has no minus sign, and any console may lack a name."""
    codecs.register_error("culturestat", _spelled)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="culturestat")


@contextlib.contextmanager
def plain_interrupts() -> Iterator[None]:
    """For the whole program: Ctrl-C comes out as KeyboardInterrupt, and afterwards it ends the process.

    A library that is interrupted, above all while it loads, may raise some other error in its place.
    """
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:  # as in a background job
        yield
        return
    is_interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal is_interrupted
        is_interrupted = True
        raise KeyboardInterrupt

    def unraisable(lost: Any) -> None:
        if lost.exc_type is not KeyboardInterrupt:
            sys.__unraisablehook__(lost)

    signal.signal(signal.SIGINT, interrupt)
    sys.unraisablehook = unraisable
    try:
        yield
    except Exception:
        if is_interrupted:
            raise KeyboardInterrupt from None
        raise
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
