"""The `culturestat` program. Each module in `commands` adds one command."""

import argparse
import atexit
import gc
import importlib
import logging
import pkgutil
import sys
from collections.abc import Sequence

from ..core.errors import InputError
from ..core.progress import log
from . import commands
from .console import plain_interrupts, spell_for_any_console


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return ("warning: " if record.levelno >= logging.WARNING else "") + record.getMessage()


def build_parser(command: str | None = None) -> argparse.ArgumentParser:
    """The parser of one command, which is quicker to build, or of all if there is no such command."""
    from ..core.provenance import package_version  # slow enough for Ctrl-C to fall in it

    parser = argparse.ArgumentParser(
        prog="culturestat", description="Audit the cultural bias of language models and write the result up."
    )
    parser.add_argument(
        "--version", action="version", version=f"culturestat {package_version('culturestat')}"
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    names = [name for name in names if name == command] or names
    modules = [importlib.import_module(f"{commands.__name__}.{name}") for name in names]
    for module in sorted(modules, key=lambda module: module.POSITION):
        module.add_command(subparsers)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. The exit status is 0 on success, 2 for the user's mistake and 130 after Ctrl-C."""
    # The scientific libraries make millions of lasting objects, which the collector would keep revisiting.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    spell_for_any_console()
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter())
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        if arguments is not None:
            return _run(arguments)
        with plain_interrupts():
            return _run(sys.argv[1:])
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except MemoryError:
        print(
            "error: out of memory. Give fewer files or models at a time, or fewer --resamples.",
            file=sys.stderr,
        )
        return 2
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130
    finally:
        log.removeHandler(handler)


def _run(arguments: Sequence[str]) -> int:
    from ..core.old_pandas import as_pandas_3

    parsed = build_parser(arguments[0] if arguments else None).parse_args(arguments)
    with as_pandas_3():
        return parsed.run(parsed) or 0
