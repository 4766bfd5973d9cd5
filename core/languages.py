"""Language names and codes, after the Unicode CLDR."""

import functools
import re

from .countries import two_letter_code
from .local_names import local_key, named_languages, names_in, unambiguous
from .text import key


@functools.cache
def language_code(name: str) -> str:
    """The code for a name or tag: "de" for "German", "Deutsch", "ger" and "de-AT". Others stay as given."""
    import babel

    tag = re.split(r"[-_]", name.lower())[0]
    if tag in babel.Locale("en").languages:
        return tag
    if named := _codes_by_name().get(key(name)):
        return named
    if len(tag) <= 3 and tag.isascii():
        return _two_letter_code(tag) or name
    return _codes_by_local_name().get(local_key(name), name)


def language_tag(name: str) -> str:
    """The language as tables name it. A regional tag stays whole, so pt-br and pt-pt are never pooled."""
    tag = name.lower().replace("_", "-")
    return tag if len(tag) <= 2 or "-" in tag else language_code(tag)


def language_name(code: str, unknown: str = "Undetermined") -> str:
    import babel

    return babel.Locale("en").languages.get(code, code) if code else unknown


def official_language(country: int | None) -> str:
    """The most widely spoken official language of a country, by its numeric code; "" if it is unknown."""
    import babel.languages

    official = babel.languages.get_official_languages(two_letter_code(country), de_facto=True)
    return official[0].partition("_")[0] if official else ""


@functools.cache
def _codes_by_name() -> dict[str, str]:
    import babel

    names = [pair for locale in ("pt", "es", "en") for pair in babel.Locale(locale).languages.items()]
    return {key(name): code.partition("_")[0] for code, name in names}


@functools.cache
def _codes_by_local_name() -> dict[str, str]:
    import babel

    names = []
    for locale in named_languages():
        names += [
            (name, code.partition("_")[0]) for code, name in babel.Locale.parse(locale).languages.items()
        ]
        names += [(name, locale) for name in names_in(locale).get("language_aliases", [])]
    return unambiguous(names)


def _two_letter_code(tag: str) -> str:
    """For ISO's three letters, a library's ("ger") or a standard variety's ("lvs", Standard Latvian)."""
    import babel.core
    import pycountry

    if len(tag) != 3:
        return ""
    language = pycountry.languages.get(alpha_3=tag) or pycountry.languages.get(bibliographic=tag)
    alias = babel.core.get_global("language_aliases").get(tag, "")
    return getattr(language, "alpha_2", alias if len(alias) == 2 else "")
