"""From the cells of a design to requests, and from answers to the values that are stored with them."""

import functools
from collections.abc import Iterator, Mapping
from typing import Any

from ....core.progress import log
from ....survey.coding import read_reply, read_shares
from ....survey.instructions import marks_of
from ....survey.questionnaire import Item
from ...answers import Answer, Forced, Key, Request
from ...engine import Session
from .design import Cell, Design
from .populations import Population
from .probabilities import distribution, exclusive

_ROOM_FOR_A_SENTENCE = 32
_ITEMS_AT_HAND = 4096


class Requests:
    """A design's requests. A subclass may file them under other keys, and store other values."""

    def __init__(self, design: Design) -> None:
        self.design, self.options = design, design.options
        self.shown = functools.lru_cache(_ITEMS_AT_HAND)(self._shown)
        self._question = functools.lru_cache(_ITEMS_AT_HAND)(self._put_question)
        self._persona = functools.cache(self._put_persona)
        self._by_key = {tuple(self.population_key(each).values()): each for each in design.populations}

    def ask(self, session: Session) -> None:
        if self.design.size < self.design.whole_size:
            log.info("Sampling %s of %s requests.", f"{self.design.size:,}", f"{self.design.whole_size:,}")
        session.ask_many(iter(self), self.design.size, "", self.derive, self.can_read)

    def __iter__(self) -> Iterator[Request]:
        return map(self.request, self.design.cells())

    def population_key(self, population: Population) -> Key:
        return {"population": population.name}

    def key(self, cell: Cell) -> Key:
        way = cell.way
        is_sent = self.options.send_temperature or self.options.can.has_weights
        temperature = self.options.temperature if is_sent else "not set"
        return {
            **self.population_key(cell.population),
            "item": cell.item,
            "wording": way.wording,
            "language": way.language,
            "order": cell.order,
            "readout": way.readout,
            "repeat": way.repeat,
            "persona": "last" if way.readout == "stated" else self.options.persona,
            "temperature": 0.0 if way.readout == "probabilities" else temperature,
        }

    def request(self, cell: Cell) -> Request:
        language, wording, readout, _ = cell.way
        shown = self.shown(language, cell.item, wording, cell.order)
        system = ""
        prompt, choices = self._question(language, cell.item, wording, cell.order)
        if readout == "stated":
            prompt = self.design.phrasings[language].stated(shown, cell.population)
        elif self.options.persona == "system":
            system = self._persona(language, wording, cell.population)
        else:
            prompt += "\n" + self._persona(language, wording, cell.population)
        if readout == "probabilities":
            first_token = self.may_read_first_token and all(
                len(each) == 1 and each.isascii() for each in choices
            )
            return Request(self.key(cell), prompt, system, options=choices, first_token=first_token)
        if readout == "forced":
            return Request(
                self.key(cell), prompt, system, forced=Forced(choices, shown.picks[0], shown.picks[-1])
            )
        limit = self.options.max_tokens or _reply_limit(shown, readout)
        return Request(self.key(cell), prompt, system, max_tokens=limit)

    @property
    def may_read_first_token(self) -> bool:
        return True

    def derive(self, request: Request, answer: Answer) -> dict[str, Any]:
        key = request.key
        shown = self.shown(key["language"], key["item"], key["wording"], key["order"])
        values: dict[str, Any] = {"options": list(shown.options)}
        if groups := self.groups(key):
            values["groups"] = dict(groups)
        if answer.probabilities:
            chances = exclusive(request.options, [answer.probabilities[each] for each in request.options])
            values["option_mass"] = min(sum(chances), 1.0)
            if any(chances):
                values["distribution"] = distribution(shown, chances)
        return values

    def can_read(self, request: Request, answer: Answer) -> bool:
        """A refusal in words is a finding, and so counts as read."""
        key = request.key
        shown = self.shown(key["language"], key["item"], key["wording"], key["order"])
        read = read_shares if key["readout"] == "stated" else read_reply
        reading = read(shown, answer.reply, str(key["language"]), is_cut=answer.outcome == "truncated")
        return reading.status in ("coded", "off_scale", "refused")

    def groups(self, key: Key) -> Mapping[str, str]:
        return self._by_key[key["population"],].groups

    def _shown(self, language: str, name: str, wording: str, order: str) -> Item:
        return self.design.phrasings[language].shown(name, wording, order)

    def _put_question(
        self, language: str, name: str, wording: str, order: str
    ) -> tuple[str, tuple[str, ...]]:
        phrasing, shown = self.design.phrasings[language], self.shown(language, name, wording, order)
        return phrasing.question(shown, order), phrasing.choices(shown)

    def _put_persona(self, language: str, wording: str, population: Population) -> str:
        return self.design.phrasings[language].persona(wording, population, self.options.persona)


def _reply_limit(shown: Item, readout: str) -> int:
    """Tokens enough for an answer inside a sentence, or for a list. A token is seldom under two bytes."""
    if readout == "stated":
        return _ROOM_FOR_A_SENTENCE + sum(12 + len(label.encode()) // 2 for label in shown.options)
    most = shown.picks[-1]
    longest = sum(sorted(len(mark.encode()) for mark in marks_of(shown))[-most:])
    return max(_ROOM_FOR_A_SENTENCE, 16 * most, longest // 2)
