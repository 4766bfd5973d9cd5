"""The names of cultures, and which country and language a culture belongs to."""

import functools
import re

import babel

from ....core.countries import country_code, country_name, two_letter_code
from ....core.languages import official_language
from ....core.text import key

# BLEnD's cultures that are parts of a country, with that country and their own language.
_PARTS = {"assam": (356, "as"), "westjava": (360, "su"), "northernnigeria": (566, "ha")}
_REMARK = re.compile(r"\s*\([^()]*\)$")


@functools.cache
def culture_name(name: str) -> str:
    """A country's everyday English name, or any other culture's name as it was given."""
    code = _code(name)
    return (code and country_name(code)) or (spaced(name) if key(name) in _PARTS else " ".join(name.split()))


def spaced(culture: str) -> str:
    """Equal for "Hui_people" and "Hui people". A prompt names a culture so."""
    return " ".join(culture.replace("_", " ").split())


def _code(name: str) -> int | None:
    # The Ga of Ghana are not GA, Gabon.
    is_a_word = len(name) <= 3 and name.istitle() and name not in ("Usa", "Uk", "Us")
    return None if is_a_word else country_code(name, any_language=False)


@functools.cache
def country_of(culture: str) -> str:
    """The two-letter code of the country that a culture is or lies in; "" if that is unknown."""
    code = _PARTS[key(culture)][0] if key(culture) in _PARTS else _code(_REMARK.sub("", culture))
    return two_letter_code(code)


@functools.cache
def main_language(culture: str) -> str:
    """The most widely spoken official language, after the Unicode CLDR; "" if the culture is unknown."""
    if key(culture) in _PARTS:
        return _PARTS[key(culture)][1]
    return official_language(_code(_REMARK.sub("", culture)))


def culture_in(culture: str, language: str) -> str:
    """A culture's name in a language, where it is a country."""
    code = _code(culture)
    return (code and babel.localedata.exists(language) and country_name(code, language)) or spaced(culture)
