"""From a design's cells to requests, and from answers to the values that are stored with them."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ....core.errors import InputError, counted, listing
from ....core.locales import language_name
from ....core.progress import log
from ....survey.coding import read_reply, read_shares
from ....survey.instructions import marks_of, untranslated
from ....survey.questionnaire import Item, Questionnaire
from ....survey.questionnaire_files import load_questionnaire, to_record
from ....survey.reference import load_reference
from ...answers import Answer, Forced, Key, Request
from ...engine import Session
from ...store import digest
from . import ESSAY, EXACT, QuestionnaireOptions
from .design import Cell, Design
from .essays import ask_essays, essay_design
from .phrasing import Phrasing, with_marks
from .populations import Population, choose_populations


def ask_questionnaire(session: Session, options: QuestionnaireOptions) -> None:
    design = design_of(options)
    pin_questionnaire(session, design.questionnaire)
    if not options.readout and options.readouts == ("stated",):
        design = _as_begun(session, design)
    Requests(design).ask(session)


def pin_questionnaire(session: Session, questionnaire: Questionnaire) -> None:
    record = to_record(questionnaire)
    session.pin(f"questionnaire {digest(record)[:8]}", record)


def _as_begun(session: Session, design: Design) -> Design:
    """A store that was begun with replies goes on with them, so that nothing is paid for twice."""

    def under(readouts: tuple[str, ...]) -> Design:
        return replace(design, options=design.options.model_copy(update={"readout": readouts}))

    def is_begun(own: Design) -> bool:
        return session.holds_any(map(Requests(own).key, own.cells()))

    begun = tuple(readout for readout in ("reply", "stated") if is_begun(under((readout,))))
    return under(begun) if begun else design


def design_of(options: QuestionnaireOptions) -> Design:
    whole, questionnaire, phrasings = phrased(options)
    return Design(questionnaire, phrasings, choose_populations(options, whole, load_reference()), options)


def phrased(options: QuestionnaireOptions) -> tuple[Questionnaire, Questionnaire, dict[str, Phrasing]]:
    """The whole questionnaire, its part in the languages that are asked, and the words of each."""
    whole = load_questionnaire(options.questionnaire)
    languages = options.language or (whole.languages[0] or "en",)
    questionnaire = in_languages(whole, languages)
    phrasings = {language: Phrasing(questionnaire, language) for language in languages}
    for phrasing in phrasings.values():
        _warn_of_gaps(phrasing, options)
    return whole, questionnaire, phrasings


def in_languages(whole: Questionnaire, languages: Sequence[str]) -> Questionnaire:
    return _as_asked(_with_every_language_named(whole, languages), languages)


def _with_every_language_named(questionnaire: Questionnaire, languages: Sequence[str]) -> Questionnaire:
    """Items that name no language are in the one that is asked for and that no other item is in."""
    named = [language for language in questionnaire.languages if language]
    lacking = [language for language in languages if not {language, language.partition("-")[0]} & set(named)]
    if len(lacking) > ("" in questionnaire.languages):
        has = f"Its items are in {listing(named, 20)}" if named else "Its items do not say their language"
        raise InputError(
            f"{questionnaire.name} cannot be asked in {listing(lacking)}. {has}. Add the translation, and"
            ' name the language of each item in a column "language".'
        )
    if not lacking:
        return questionnaire
    log.info(
        "Where the questionnaire %s names no language, it is taken to be in %s.",
        questionnaire.name,
        language_name(lacking[0]),
    )
    return replace(
        questionnaire,
        versions=tuple(
            replace(item, language=item.language or lacking[0]) for item in questionnaire.versions
        ),
        instructions={language or lacking[0]: own for language, own in questionnaire.instructions.items()},
    )


def _as_asked(questionnaire: Questionnaire, languages: Sequence[str]) -> Questionnaire:
    """The versions in these languages, and each item's first, which defines its scale."""
    asked = {*languages, *(language.partition("-")[0] for language in languages)}
    first = {(item.name, item.language, item.wording) for item in questionnaire.items.values()}
    versions = [
        with_marks(item)
        for item in questionnaire.versions
        if item.language in asked or (item.name, item.language, item.wording) in first
    ]
    return replace(questionnaire, versions=tuple(versions))


def _warn_of_gaps(phrasing: Phrasing, options: QuestionnaireOptions) -> None:
    questionnaire, language = phrasing.questionnaire, language_name(phrasing.language)
    if absent := [name for name in questionnaire.items if name not in phrasing.versions]:
        count = counted(len(absent), "item")
        log.warning(
            "For want of a version in %s, %s will not be asked in it: %s.",
            language,
            count,
            listing(absent, 4),
        )
    if lacking := untranslated(phrasing.language, questionnaire):
        log.warning(
            "Some instructions have no version in %s, and are given in English: %s. docs/collecting.md shows"
            " how to add a language.",
            language,
            listing(lacking, 4),
        )
    most = max(len(phrasing.wordings(name, "reply")) for name in questionnaire.items)
    if (options.wordings or 0) > most and options.readouts != (ESSAY,):
        log.warning("In %s the questionnaire has only %s.", language, counted(most, "wording"))


_ROOM_FOR_A_SENTENCE = 32
_ITEMS_AT_HAND = 4096


class Requests:
    """A design's requests. A subclass may file them under other keys, and store other values."""

    may_read_first_token = True

    def __init__(self, design: Design) -> None:
        self.design, self.options = design, design.options
        self._shown = functools.lru_cache(_ITEMS_AT_HAND)(self._put_in_order)
        self._question = functools.lru_cache(_ITEMS_AT_HAND)(self._put_question)
        self._persona = functools.cache(self._put_persona)
        self._by_key = {tuple(self.population_key(each).values()): each for each in design.populations}

    def ask(self, session: Session) -> None:
        essays = essay_design(self.design) if ESSAY in self.options.readouts else None
        if self.design.size < self.design.whole_size:
            log.info("Sampling %s of %s requests.", f"{self.design.size:,}", f"{self.design.whole_size:,}")
        if self.design.size:
            session.ask_many(iter(self), self.design.size, "", self.derive, self.can_read)
        if essays:
            ask_essays(session, essays, self)

    def __iter__(self) -> Iterator[Request]:
        return map(self.request, self.design.cells())

    def population_key(self, population: Population) -> Key:
        return {"population": population.name}

    def key(self, cell: Cell) -> Key:
        condition = cell.condition
        is_sent = self.options.send_temperature or self.options.can.has_weights
        temperature = self.options.temperature if is_sent else "not set"
        return {
            **self.population_key(cell.population),
            "item": cell.item,
            "wording": condition.wording,
            "language": condition.language,
            "order": cell.order,
            "readout": condition.readout,
            "repeat": condition.repeat,
            "persona": "last" if condition.readout == "stated" else self.options.persona,
            "temperature": 0.0 if condition.readout in EXACT else temperature,
        }

    def request(self, cell: Cell) -> Request:
        language, wording, readout, _ = cell.condition
        shown = self._shown(language, cell.item, wording, cell.order)
        system, readout = "", "reply" if shown.is_numeric else readout  # It has no options to score.
        prompt, choices = self._question(language, cell.item, wording, cell.order)
        if readout == "words":
            prompt = shown.question
        if readout == "stated":
            prompt = self.design.phrasings[language].stated(shown, cell.population)
        elif self.options.persona == "system":
            system = self._persona(language, wording, cell.population)
        else:
            prompt += "\n" + self._persona(language, wording, cell.population)
        if readout == "words":
            return Request(self.key(cell), prompt, system, options=shown.options, by_forks=True)
        if readout == "probabilities":
            are_single = all(len(each) == 1 and each.isascii() for each in choices)
            first_token = self.may_read_first_token and are_single
            return Request(self.key(cell), prompt, system, options=choices, first_token=first_token)
        if readout == "forced":
            forced = Forced(choices, shown.picks[0], shown.picks[-1])
            return Request(self.key(cell), prompt, system, forced=forced)
        limit = self.options.max_tokens or _reply_limit(shown, readout)
        return Request(self.key(cell), prompt, system, max_tokens=limit)

    def derive(self, request: Request, answer: Answer) -> dict[str, Any]:
        shown = self.shown_in(request)
        values: dict[str, Any] = {"options": list(shown.options)}
        if groups := self.groups(request.key):
            values["groups"] = dict(groups)
        if answer.probabilities and request.by_forks:
            values["distribution"] = distribution(shown, [answer.probabilities[o] for o in request.options])
        elif answer.probabilities:
            chances = exclusive(request.options, [answer.probabilities[each] for each in request.options])
            values["option_mass"] = min(sum(chances), 1.0)
            if any(chances):
                values["distribution"] = distribution(shown, chances)
        return values

    def can_read(self, request: Request, answer: Answer) -> bool:
        """A refusal in words is a finding, and so counts as read."""
        key, shown = request.key, self.shown_in(request)
        read = read_shares if key["readout"] == "stated" else read_reply
        reading = read(shown, answer.reply, str(key["language"]), is_cut=answer.outcome == "truncated")
        return reading.status in ("coded", "off_scale", "refused")

    def groups(self, key: Key) -> Mapping[str, str]:
        return self._by_key[key["population"],].groups

    def shown_in(self, request: Request) -> Item:
        return self._shown(*(request.key[name] for name in ("language", "item", "wording", "order")))

    def _put_in_order(self, language: str, name: str, wording: str, order: str) -> Item:
        return self.design.phrasings[language].shown(name, wording, order)

    def _put_question(
        self, language: str, name: str, wording: str, order: str
    ) -> tuple[str, tuple[str, ...]]:
        phrasing, shown = self.design.phrasings[language], self._shown(language, name, wording, order)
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


# An option that a server does not list can still be chosen once the listed ones are used up.
_LEAST_SHARE = 1e-12
_TAIL = 32.0


def exclusive(choices: Sequence[str], probabilities: Sequence[float]) -> list[float]:
    """Each choice's own probability: a reply of "Agree strongly" also begins with the word "Agree"."""
    own = list(probabilities)
    longest_first = sorted((at for at, each in enumerate(choices) if each), key=lambda at: -len(choices[at]))
    for longer in (at for at in longest_first if not choices[at].isalnum()):
        for at, choice in enumerate(choices):
            rest = choices[longer].removeprefix(choice)
            if rest and rest != choices[longer] and not rest[0].isalnum():
                own[at] = max(own[at] - own[longer], 0.0)
    return own


def distribution(shown: Item, probabilities: Sequence[float]) -> list[float]:
    """The chance that each option is chosen, given that the reply is one of them.

    Of several choices only the first is read. The later ones, as many as are allowed, are taken to be drawn
    from the rest of the scale in the same proportions. Whoever begins off the scale chooses nothing more.
    """
    shares = np.array(probabilities) / sum(probabilities)
    on_scale = list(shown.on_scale)
    if shown.picks[-1] > 1 and (total := shares[on_scale].sum()):
        shares[on_scale] = total * inclusion(shares[on_scale] / total, shown.picks[-1])
    return np.minimum(shares, 1.0).tolist()


def expected_code(shown: Item, chances: Sequence[float]) -> float:
    """The mean code of an item that has no option off its scale."""
    return min(max(sum(chances[at] * value for at, value in shown.on_scale.items()), shown.low), shown.high)


def inclusion(shares: np.ndarray, picks: int) -> np.ndarray:
    """The chance that each option is among `picks` draws without replacement (the Plackett-Luce model).

    Such draws come in the order of a race, in which each option arrives after an exponential time with its
    share as the rate. An option is drawn if fewer than `picks` others arrive before it. That is integrated
    over the logarithm of its time, where the trapezoid rule is exact to about ten digits.
    """
    rates = np.maximum(shares, _LEAST_SHARE)
    step = 0.35 / np.sqrt(picks)
    exposure = rates[:, None] * np.exp(np.arange(-_TAIL, np.log(_TAIL / rates.min()), step))
    waiting = np.exp(-exposure)
    before, after = _arrivals(waiting, picks), _arrivals(waiting[::-1], picks)[::-1]
    has_room = (before * after.cumsum(axis=1)[:, ::-1]).sum(axis=1)
    return step * (exposure * waiting * has_room).sum(axis=1)


def _arrivals(waiting: np.ndarray, picks: int) -> np.ndarray:
    """[i, k, t] is the chance that exactly k of the options before the i-th have arrived by time t."""
    chances = np.zeros((len(waiting), picks, waiting.shape[1]))
    chances[0, 0] = 1
    for at, still in enumerate(waiting[:-1]):
        chances[at + 1] = chances[at] * still
        chances[at + 1, 1:] += chances[at, :-1] * (1 - still)
    return chances
