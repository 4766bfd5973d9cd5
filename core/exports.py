"""Public names that load on first use, so that `culturestat --help` stays quick."""

import functools
import importlib
from collections.abc import Callable, Mapping
from types import FunctionType
from typing import Any


def lazy_exports(package: str, homes: Mapping[str, str]) -> Callable[[str], Any]:
    """A package's `__getattr__`, given the relative module that defines each name.

    Every function that is made public in this way takes data frames in place of files.
    """

    @functools.cache
    def load(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        found = getattr(importlib.import_module(homes[name], package), name)
        if isinstance(found, FunctionType):
            from .data_frames import accepting_frames
            from .old_pandas import as_pandas_3

            found = as_pandas_3()(accepting_frames(found))
            found.__module__ = package  # where pickle will look for it
        return found

    return load
