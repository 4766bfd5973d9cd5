"""Country names and ISO codes to the surveys' numeric codes, and back."""

import functools
import re
from collections.abc import Iterator

from .local_names import local_key, named_languages, names_in, unambiguous
from .text import fold, key

# The World Values Survey's own codes, for places that ISO 3166 does not number.
_SURVEY_TERRITORIES = {
    197: {"en": "Northern Cyprus", "es": "Chipre del Norte", "pt": "Chipre do Norte"},
    909: {"en": "Northern Ireland", "es": "Irlanda del Norte", "pt": "Irlanda do Norte"},
    915: {"en": "Kosovo", "es": "Kosovo", "pt": "Kosovo"},
}
_ALIASES = {
    784: ("UAE", "Emirates"),
    70: ("Bosnia", "Bósnia-Herzegovina"),
    104: ("Myanmar", "Burma", "Birmania", "Mianmar"),
    112: ("Byelorussia", "Bielorrusia", "Bielorrússia", "Belarús"),
    156: ("PRC", "Mainland China"),
    158: ("Taiwan ROC", "Chinese Taipei"),
    180: ("DR Congo", "DRC", "Democratic Republic of the Congo"),
    197: ("North Cyprus", "TRNC", "Turkish Republic of Northern Cyprus", "Norte de Chipre"),
    203: ("Czech Rep", "República Checa", "República Tcheca"),
    275: ("Palestine", "Palestina", "State of Palestine", "West Bank and Gaza"),
    344: ("Hong Kong SAR",),
    364: ("Iran, Islamic Rep",),
    384: ("Ivory Coast", "Costa de Marfil"),
    410: ("Korea", "Republic of Korea", "Korea, Rep", "Korea, South", "S. Korea", "República de Corea"),
    446: ("Macau", "Macau SAR", "Macao SAR"),
    498: ("Moldavia", "Moldova, Rep"),
    528: ("Holland", "Holanda"),
    554: ("Nueva Zelandia",),
    643: ("Federación Rusa", "Federação Russa"),
    792: ("Turkey", "Türkiye"),
    807: ("Macedonia", "FYROM"),
    826: ("Great Britain", "Britain", "UK", "Gran Bretaña", "Grã-Bretanha"),
    840: ("EEUU", "EUA", "Estados Unidos de América", "Estados Unidos da América"),
    862: ("Venezuela, RB",),
    909: ("North Ireland", "N. Ireland", "NIR", "GB-NIR"),
    915: ("XK", "XKX", "XKS", "KOS", "Cosovo"),
}
_LOCALES = ("en", "es", "es_419", "pt", "pt_PT")
_FILLER = re.compile(r"^the | (and|y|e)(?= )")


def country_key(name: str) -> str:
    """Equal for "Bosnia & Herzegovina", "Bosnia and Herzegovina" and "bosnia_herzegovina"."""
    return key(_FILLER.sub("", fold(name).replace("_", " ")))


def country_code(name: str, *, any_language: bool = True) -> int | None:
    """The numeric code of a country given by name, alias or ISO code; None if it is unknown.

    English, Spanish and Portuguese go first. Turn `any_language` off to stop there, where stored prompts
    hold a name as it was typed, or where it may be part of a longer one: "Island" is German for Iceland.
    """
    if number := re.fullmatch(r"(\d{1,3})([.,]0+)?", name.strip()):
        return int(number[1]) if country_name(int(number[1])) else None
    code = _codes_by_name().get(country_key(name))
    if code is None and any_language and local_key(name):
        return _codes_by_local_name().get(local_key(name))
    return code


def country_name(code: int, language: str = "en") -> str | None:
    """A country's everyday name in a language; None for an unknown code."""
    import babel
    import pycountry

    if names := _SURVEY_TERRITORIES.get(code):
        return names.get(language, names["en"])
    country = pycountry.countries.get(numeric=f"{code:03d}")
    return babel.Locale.parse(language).territories.get(country.alpha_2, country.name) if country else None


def country_in_sentence(code: int | None, language: str, fallback: str = "") -> str:
    """A country's everyday name for a prompt: "the Netherlands", or "Hongkong" in German.

    `fallback` is the name that the caller has. It serves for an unknown code or language, and for most
    countries in English.
    """
    import babel.localedata

    if code is None:
        return fallback
    base = re.split(r"[-_]", language.lower())[0] or "en"
    if everyday := names_in(base).get("in_sentence", {}).get(code):
        return everyday
    if base == "en" or not babel.localedata.exists(base):
        return fallback or country_name(code) or ""
    return country_name(code, base) or fallback


@functools.cache
def other_names(name: str) -> tuple[str, ...]:
    """The ISO codes, English name and usual aliases of a country; none if the name is no country's."""
    import pycountry

    if (code := country_code(name, any_language=False)) is None:
        return ()
    country = pycountry.countries.get(numeric=f"{code:03d}")
    codes = (country.alpha_2, country.alpha_3) if country else ()
    return (*codes, country_name(code) or "", *_ALIASES.get(code, ()))


def two_letter_code(code: int | None) -> str:
    """The ISO code of a country, or of the state that a survey territory lies in; "" if it is unknown."""
    import pycountry

    country = pycountry.countries.get(numeric=f"{code or 0:03d}")
    return country.alpha_2 if country else {197: "CY", 909: "GB", 915: "XK"}.get(code or 0, "")


@functools.cache
def _codes_by_name() -> dict[str, int]:
    import babel
    import pycountry

    translations = [babel.Locale.parse(locale).territories for locale in _LOCALES]
    codes: dict[str, int] = {}
    for country in pycountry.countries:
        fields = ("alpha_2", "alpha_3", "name", "common_name", "official_name")
        names = [getattr(country, field, None) for field in fields]
        names += [territories.get(country.alpha_2) for territories in translations]
        codes.update({country_key(name): int(country.numeric) for name in names if name})
    for code, by_language in _SURVEY_TERRITORIES.items():
        codes.update({country_key(name): code for name in by_language.values()})
    for code, aliases in _ALIASES.items():
        codes.update({country_key(name): code for name in aliases})
    return codes


@functools.cache
def _codes_by_local_name() -> dict[str, int]:
    codes = unambiguous(pair for language in named_languages() for pair in _local_names(language))
    peoples = {local_key(word) for each in named_languages() for word in names_in(each).get("peoples", [])}
    return {name: code for name, code in codes.items() if name not in peoples}


def _local_names(language: str) -> Iterator[tuple[str, int]]:
    import babel
    import pycountry

    territories = babel.Locale.parse(language).territories
    for country in pycountry.countries:
        if name := territories.get(country.alpha_2):
            yield name, int(country.numeric)
    for code, name in names_in(language).get("in_sentence", {}).items():
        yield name, code
    for code, aliases in names_in(language).get("aliases", {}).items():
        yield from ((alias, code) for alias in aliases)
