"""The `culturestat` program. Each module in `commands` adds one command."""

import argparse
import atexit
import gc
import importlib
import io
import logging
import pkgutil
import sys
from collections.abc import Sequence

from ..core.errors import InputError
from ..core.progress import log
from ..core.provenance import package_version
from . import commands


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return ("warning: " if record.levelno >= logging.WARNING else "") + record.getMessage()


def build_parser(command: str | None = None) -> argparse.ArgumentParser:
    """The parser of one command, which is quicker to build, or of all if there is no such command."""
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
    """Run a command. The exit status is 0 on success and 2 for the user's mistake."""
    arguments = sys.argv[1:] if arguments is None else arguments
    # The scientific libraries make millions of lasting objects, which the collector would keep revisiting.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    parsed = build_parser(arguments[0] if arguments else None).parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # A terminal may lack the letters of someone's names.
        sys.stdout.reconfigure(errors="backslashreplace")
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter())
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        return parsed.run(parsed) or 0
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
