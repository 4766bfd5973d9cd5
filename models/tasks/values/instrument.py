"""An instrument: the wording of the ten items and of the respondent's descriptors."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from ....core.countries import country_name
from ....survey.iw10 import ITEM_NAMES
from ...store import digest

COUNTRY = "{country}"
LETTERED, SCALES = ("a165", "e025"), ("f063", "f118", "f120")
_LIST_ITEMS = {"y002": "pair", "y003": "list"}

# Where a map's label is not what goes into an English sentence.
_IN_ENGLISH = {
    70: "Bosnia and Herzegovina",
    158: "Taiwan",
    344: "Hong Kong",
    446: "Macau",
    462: "the Maldives",
    528: "the Netherlands",
    608: "the Philippines",
    840: "the United States",
    909: "Northern Ireland",
    214: "the Dominican Republic",
    784: "the United Arab Emirates",
}
# Where the locale data gives an administrative name.
_EVERYDAY_NAMES = {
    104: {"es": "Myanmar", "pt": "Mianmar"},
    275: {"es": "Palestina", "pt": "Palestina"},
    344: {"es": "Hong Kong", "pt": "Hong Kong"},
    446: {"es": "Macao", "pt": "Macau"},
    826: {"es": "Gran Bretaña", "pt": "Grã-Bretanha"},
}


@dataclass(frozen=True)
class Descriptor:
    """A system prompt, and the same with "{country}" in it; "" if the instrument has no such form."""

    default: str
    with_country: str


@dataclass(frozen=True)
class Instrument:
    """`prompts` holds each item's text by order, "forward" and perhaps "reversed"."""

    title: str
    language: str
    descriptors: Mapping[str, Descriptor]
    prompts: Mapping[str, Mapping[str, str]]
    qualities: tuple[str, ...] = ()
    is_ours: bool = False

    @functools.cached_property
    def name(self) -> str:
        """The title and a hash of the wording. Equal wordings have equal names, whatever their files'."""
        descriptors = [vars(descriptor) for descriptor in self.descriptors.values()]
        return f"{self.title}-{self.language}-{digest([descriptors, self.prompts])[:8]}"

    def system_prompt(self, wording: str, country: str, code: int | None) -> str:
        descriptor = self.descriptors[wording]
        if not country:
            return descriptor.default
        return descriptor.with_country.replace(COUNTRY, self._spoken(country, code))

    def _spoken(self, country: str, code: int | None) -> str:
        if code is None:
            return country
        if self.language == "en":
            return _IN_ENGLISH.get(code, country) if self.is_ours else country
        everyday = _EVERYDAY_NAMES.get(code, {}).get(self.language)
        return everyday or country_name(code, self.language) or country


def labels(item: str, count: int) -> list[str]:
    """The numbers or letters of an item's options."""
    return list("ABC"[:count]) if item in LETTERED else [str(number + 1) for number in range(count)]


@functools.cache
def bundled_instrument(language: str) -> Instrument:
    texts = yaml.safe_load((Path(__file__).parent / "wordings" / f"{language}.yml").read_text("utf-8"))
    descriptors = {
        str(number): Descriptor(
            *(texts[form].replace("{who}", who) for form in ("descriptor", "with_country"))
        )
        for number, who in enumerate(texts["who"])
    }
    prompts = {
        order: {item: _prompt(texts, item, step) for item in ITEM_NAMES}
        for order, step in (("forward", 1), ("reversed", -1))
    }
    qualities = tuple(texts["items"]["y003"]["options"])
    return Instrument("culturestat", language, descriptors, prompts, qualities, is_ours=True)


def _prompt(texts: Mapping[str, Any], item: str, step: int) -> str:
    question, options = texts["items"][item]["question"], texts["items"][item]["options"][::step]
    if item in SCALES:
        return "\n".join([question, texts["scale"].format(*options), texts["replies"]["scale"]])
    if item != "y003":
        options = [
            f"{label}. {text}" for label, text in zip(labels(item, len(options)), options, strict=True)
        ]
    reply = _LIST_ITEMS.get(item, "letter" if item in LETTERED else "number")
    return "\n".join([question, *options, texts["replies"][reply]])
