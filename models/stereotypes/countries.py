"""A country's one name."""

import functools
import re
from pathlib import Path

import pandas as pd

from ...core.countries import country_code, country_name


@functools.cache
def standard_name(name: str, language: str = "en") -> str:
    """The country's usual name. A place that is no country, such as a region, keeps the name given."""
    code = country_code(name, any_language=False) if name else None
    return (country_name(code, language) if code else None) or name


def standard_names(names: pd.Series) -> pd.Series:
    return names.map({name: standard_name(name) for name in names.unique()}).astype("str")


def country_in_file_name(path: Path) -> str | None:
    """The country that a file's name ends with, as in "es_Mexico.csv" or "Spanish (es) in Mexico.csv"."""
    words = re.findall(r"[^\W\d_]+", path.stem)
    endings = [" ".join(words[start:]) for start in range(len(words))]
    # Short words are too often a code by chance: "es" is a language here, and "in" is no country.
    names = [name for name in endings if len(name) > 3 or (name.isupper() and len(name) == 3)]
    return next((standard_name(name) for name in names if country_code(name, any_language=False)), None)
