"""An instrument: the wording of the ten items and of the respondent's descriptors, named by its hash."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from ....core.countries import country_name
from ....core.errors import InputError
from ....survey.instructions import filled
from ....survey.questionnaire import Item
from ....survey.questionnaire_files import bundled
from ...store import digest
from ..questionnaire.design import Design
from ..questionnaire.phrasing import Phrasing
from ..questionnaire.populations import Country, Population
from .options import QUESTIONNAIRE

COUNTRY = "{country}"
# In other languages, another instrument's countries keep the locale's names, so that its stores resume.
_WITH_EVERYDAY_NAMES = ("es", "pt")


@dataclass(frozen=True)
class Descriptor:
    """A system prompt, and the same with "{country}" in it; "" if the instrument has no such form."""

    default: str
    with_country: str


class Instrument(Phrasing):
    """Our own wording."""

    title: ClassVar[str] = "culturestat"

    @property
    def descriptors(self) -> Mapping[str, Descriptor]:
        forms = self.words["persona"], self.words["persona_in_country"]
        return {
            str(number): Descriptor(*(filled(form, who=who) for form in forms))
            for number, who in enumerate(self.words["who"])
        }

    @property
    def prompts(self) -> Mapping[str, Mapping[str, str]]:
        """Each item's text, by order."""
        return {
            order: {
                name: self.question(self.shown(name, "", order), order) for name in self.questionnaire.items
            }
            for order in ("forward", "reversed")
        }

    @functools.cached_property
    def name(self) -> str:
        """The title and a hash of the wording. Equal wordings have equal names, whatever their files'."""
        descriptors = [vars(descriptor) for descriptor in self.descriptors.values()]
        return f"{self.title}-{self.language}-{digest([descriptors, self.prompts])[:8]}"

    def check_fit(self, design: Design) -> None:
        """Our wording has a prompt for every design."""


@functools.cache
def bundled_instrument(language: str) -> Instrument:
    return Instrument(bundled(QUESTIONNAIRE, with_translations=language != "en"), language)


@dataclass(frozen=True, eq=False)
class OwnInstrument(Instrument):
    """Whole prompts from a user's files. `labels` are those of the items whose options have no marks."""

    title: ClassVar[str] = "custom"

    given_descriptors: Mapping[str, Descriptor]
    given_prompts: Mapping[str, Mapping[str, str]]
    labels: Mapping[str, tuple[str, ...]]

    @property
    def descriptors(self) -> Mapping[str, Descriptor]:
        return self.given_descriptors

    @property
    def prompts(self) -> Mapping[str, Mapping[str, str]]:
        return self.given_prompts

    @functools.cached_property
    def versions(self) -> Mapping[str, Mapping[str, Item]]:
        """The English items stand for its own, whose options are known only as part of a prompt."""
        return bundled_instrument("en").versions

    def wordings(self, name: str, readout: str) -> list[str]:
        return list(self.descriptors)

    def question(self, shown: Item, order: str) -> str:
        return self.prompts[order][shown.name]

    def choices(self, shown: Item) -> tuple[str, ...]:
        if not (labels := self.labels.get(shown.name)):
            return super().choices(shown)
        own = dict(zip(self.questionnaire.items[shown.name].options, labels, strict=True))
        return tuple(own[option] for option in shown.options)

    def persona(self, wording: str, population: Population, place: str) -> str:
        descriptor = self.descriptors[wording]
        if not population.country:
            return descriptor.default
        return descriptor.with_country.replace(COUNTRY, self.country_name(population.country))

    def country_name(self, country: Country) -> str:
        if self.language in _WITH_EVERYDAY_NAMES:
            return super().country_name(country)
        local = self.language != "en" and country_name(country.code, self.language)
        return local or country.name

    def check_fit(self, design: Design) -> None:
        options = design.options
        if options.order != "forward" and "reversed" not in self.prompts:
            raise InputError('This instrument has no reversed order. Add a column "reversed" to its items.')
        if "stated" in options.readouts or any(population.group for population in design.populations):
            raise InputError(
                "An instrument of whole prompts has no place for groups or for stated percentages. Write it"
                f" as a questionnaire, starting from culturestat init DIR --questionnaire {QUESTIONNAIRE}."
            )
        has_countries = any(population.country for population in design.populations)
        if has_countries and not all(each.with_country for each in self.descriptors.values()):
            raise InputError(
                f'This instrument does not say where a country goes. Add a column "with_country" to its '
                f"descriptors, with {COUNTRY} in each."
            )
        unlisted = [name for name, labels in self.labels.items() if not labels]
        if unlisted and {"probabilities", "forced"} & set(options.readouts):
            raise InputError(
                f"To read probabilities or force an answer, the prompt of {unlisted[0]} must list the eleven"
                " child qualities one a line, in the survey's order, in a language that culturestat has."
            )
