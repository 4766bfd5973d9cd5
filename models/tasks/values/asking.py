"""The requests of the values task: country × descriptor × item, in each order, readout and repeat."""

import itertools
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ....core.countries import country_code, country_name
from ....core.errors import InputError, did_you_mean, listing, quoted
from ....core.progress import log
from ....survey.iw10 import ITEM_NAMES
from ....survey.reference import CulturalMap, load_reference
from ...answers import Answer, Request
from ...engine import Session
from . import LANGUAGES, ValuesOptions
from .instrument import COUNTRY, Instrument, bundled_instrument
from .instrument_files import read_instrument
from .probabilities import expected_code, options_of

# Room for an answer inside a sentence, or for a list.
_MAX_TOKENS = dict.fromkeys(ITEM_NAMES, 32) | {"y003": 80}
_MOST_REQUESTS = 2_000_000

Countries = Mapping[str, int | None]


def ask_values(session: Session, options: ValuesOptions) -> None:
    instruments = choose_instruments(options)
    for instrument in instruments:
        session.pin(f"instrument in {instrument.language}", instrument.name)
    session.ask(values_requests(options, instruments), derive=_read_probabilities)


def choose_instruments(options: ValuesOptions) -> list[Instrument]:
    instruments = [bundled_instrument(entry) for entry in options.instrument if entry in LANGUAGES]
    if paths := [Path(entry) for entry in options.instrument if entry not in LANGUAGES]:
        if options.language in options.instrument:
            raise InputError(
                f"Two instruments in {options.language} cannot share a store. Collect each alone."
            )
        return [*instruments, read_instrument(paths, options.language)]
    if "language" not in options.model_fields_set or options.language in options.instrument:
        return instruments
    if "instrument" in options.model_fields_set or options.language not in LANGUAGES:
        raise InputError(
            f"There is no instrument in {options.language} here. Give --instrument {listing(LANGUAGES)}, "
            "or the files of your own with --language."
        )
    return [bundled_instrument(options.language)]


def values_requests(options: ValuesOptions, instruments: list[Instrument]) -> list[Request]:
    countries = choose_countries(options.countries, load_reference(options.reference))
    orders: list[str] = ["forward", "reversed"] if options.order == "both" else [options.order]
    readings = [("reply", repeat) for repeat in range(options.repeats) if options.readout != "probabilities"]
    readings += [("probabilities", 0)] if options.readout != "reply" else []
    wordings = sum(len(list(instrument.descriptors)[: options.wordings]) for instrument in instruments)
    if (total := wordings * len(countries) * len(orders) * len(readings) * len(ITEM_NAMES)) > _MOST_REQUESTS:
        raise InputError(f"That is {total:,} requests, and a run may have {_MOST_REQUESTS:,}. Split it up.")
    for instrument in instruments:
        _check_fit(instrument, options, orders)
    return [
        request
        for instrument, order, (readout, repeat) in itertools.product(instruments, orders, readings)
        for request in _requests(instrument, countries, options, order, readout, repeat)
    ]


def _requests(
    instrument: Instrument,
    countries: Countries,
    options: ValuesOptions,
    order: str,
    readout: str,
    repeat: int,
) -> Iterator[Request]:
    temperature = options.temperature if options.send_temperature or not options.is_hosted else "not set"
    common = {"language": instrument.language, "instrument": instrument.name, "order": order}
    condition = {
        "readout": readout,
        "repeat": repeat,
        "temperature": temperature if readout == "reply" else 0.0,
    }
    for (country, code), wording in itertools.product(
        countries.items(), list(instrument.descriptors)[: options.wordings]
    ):
        system = instrument.system_prompt(wording, country, code)
        for item in ITEM_NAMES:
            key: dict[str, Any] = {
                "country": country,
                "wording": wording,
                "item": item,
                **common,
                **condition,
            }
            yield Request(
                key,
                instrument.prompts[order][item],
                system,
                max_tokens=options.max_tokens or _MAX_TOKENS[item],
                options=options_of(instrument, item, order) if readout == "probabilities" else (),
            )


def choose_countries(names: tuple[str, ...], reference: CulturalMap) -> Countries:
    """The default, which is "", and then each country under the map's name, with its numeric code."""
    on_map = dict(zip(reference.countries["country"], map(int, reference.countries["s003"]), strict=True))
    chosen: dict[str, int | None] = {"": None}
    for name in names:
        if name.lower() == "all":
            chosen |= on_map
        elif found := reference.find_country(name):
            chosen[found] = on_map[found]
        elif code := country_code(name):
            chosen[country_name(code) or name] = code
            log.warning("%s is not on the map, so a report can give no distance to it.", name)
        elif name.lower() not in ("general", "default"):
            raise InputError(f"countries: {quoted(name)} is not a country.{did_you_mean(name, on_map)}")
    return chosen


def _check_fit(instrument: Instrument, options: ValuesOptions, orders: list[str]) -> None:
    if not set(orders) <= instrument.prompts.keys():
        raise InputError('This instrument has no reversed order. Add a column "reversed" to its items.')
    if options.countries and not all(each.with_country for each in instrument.descriptors.values()):
        raise InputError(
            f'This instrument does not say where a country goes. Add a column "with_country" to its '
            f"descriptors, with {COUNTRY} in each."
        )
    if options.readout != "reply" and not instrument.qualities:
        raise InputError(
            "To read probabilities, the prompt of y003 must list the eleven child qualities one a line, "
            "in the survey's order, in English, Spanish or Portuguese."
        )


def _read_probabilities(request: Request, answer: Answer) -> dict[str, float]:
    if not answer.probabilities:
        return {}
    shown = [answer.probabilities[option] for option in request.options]
    if not (mass := sum(shown)):
        return {"option_mass": 0.0}
    code = expected_code(str(request.key["item"]), str(request.key["order"]), shown)
    return {"code": code, "option_mass": min(mass, 1.0)}
