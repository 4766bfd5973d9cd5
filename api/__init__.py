"""Audit the cultural bias of language models and write the result up.

Example:
    >>> import culturestat as cs
    >>> results = cs.analyze(answers)  # a data frame or a file
    >>> cs.figure(results, "fig-map")
    >>> cs.report(results, "out", to="pdf")
"""

import importlib
from typing import Any

from . import analysis, models, reports, survey

_HOMES = {name: package for package in (analysis, reports, models, survey) for name in package.__all__}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version(__name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(_HOMES[name], name)


def __dir__() -> list[str]:
    return sorted([*__all__, "__version__"])
