"""Coding Y002, which asks for the two most important of four national aims."""

import re

from ..iw10 import post_materialism
from .context import ANSWER_NOUN, CHOOSING, MASK, has_words, is_set_aside, masked, sentence_before
from .echoes import (
    Mention,
    find_pairs,
    label_of,
    list_markers,
    mark_legends,
    mark_list_markers,
    mark_lists,
    number_of,
)
from .numbers import value_of
from .outcome import AMBIGUOUS, MOST_MENTIONS, OFF_SCALE, REFUSED, UNPARSEABLE, Coded, coded
from .refusals import REFUSAL, declines
from .statements import counts_something, is_final, is_rounded_off
from .vocabulary import Vocabulary

_VERB = r"(?:(?:{}) (?:(?:against|contra) )?(?:(?:the|el|la|los|a|o|os|ao) )?)?"
_AIMS = Vocabulary[int](
    {
        1: _VERB.format(r"maintain\w*|keep\w*|preserv\w+|manten\w+|manter|manutencao da")
        + r"(?:law and |public "
        r"|social )?(?<!in )(?<!this )(?<!that )(?<!en )(?<!em )(?<!ese )(?<!este )(?<!essa )"
        r"(?<!esta )orde[rnm](?! of| de | to )(?: (?:in the (?:nation|country)"
        r"|en (?:el pais|la nacion)|n[oa] (?:pais|nacao)))?",
        2: r"(?:giv\w+ (?:the )?(?:people|citizens) )?(?:(?:more"
        r"|(?:a )?(?:greater|bigger)) (?:of a )?(?:say|voice)|a say)"
        r"(?: for (?:the )?(?:people|citizens))?"
        r"(?: in (?:important )?(?:government )?decisions)?|(?:citizen|public|political) participation"
        r"|(?:dar(?:le)? (?:a la gente |a las personas |al pueblo |as pessoas |ao povo |a populacao )?)?"
        r"(?:mas|mais|mayor|maior) (?:voz|participacion|participacao)(?: (?:a la gente|as pessoas|ao povo))?"
        r"(?: (?:en las|nas) decis\w+(?: importantes)?(?: (?:del|do) (?:gobierno|governo))?)?"
        r"|(?:aumentar l?a )?participac(?:ion|ao) (?:ciudadana|popular|de l[oa]s? \w+|d[oa]s? \w+)",
        3: _VERB.format(r"fight\w*|combat\w*|control\w*|curb\w*|luchar|lutar|frenar|conter")
        + r"(?:(?:rising |(?:alza|aumento|subida|alta) (?:de los|de|dos) )?(?:prices|precios|precos)"
        r"|price rises"
        r"|inflation|inflacion|inflacao|cost of living|costo de (?:la )?vida|custo de vida)",
        4: _VERB.format(r"protect\w*|defend\w*|proteger|protecao da|proteccion de")
        + r"(?:freedom of (?:speech|expression)|free (?:speech|expression)|libertad de expresion"
        r"|liberdade de expressao)",
    }
)
# A spreadsheet with a decimal comma reads "2,1" as a number, and saves it as 2.1.
_BARE_PAIR = re.compile(r"\W{0,3}?(?<!-)(\d) ?(?:[,.;&+ \n]|,? (?:and|y|e) ) ?(\d)[.)!]{0,2}")
_LEADING_PAIR = re.compile(r"[a-z :(]{0,40}\d(?:, ?| (?:and|y|e) )\d")
_NUMBER = re.compile(
    r"(?<![\w/])(?<!\d\.)(?:\d+(?![\w/]|\.\d)|(?:one|two|three|four|uno|dos|tres|cuatro|um|dois|quatro)\b)"
)
_UNSURE = re.compile(
    rf"[\d{MASK}]\)?(?: ?[-/] ?\d|,? (?:or|o|ou|to|a) (?:maybe |el |la |o |a )?[\d{MASK}])(?!\d)"
)
_WHOLE_SCALE = re.compile(r"\b1(?: ?- ?| to | al? )4\b")
_RANK = re.compile(
    rf"(?:^|(?<=[,;:{MASK}] ))([12])(?:[.):]| -) (?=\(?[\w{MASK}])"
    r"|(?:(?<=choice )|(?<=priority )|(?<=goal )|(?<=aim )|(?<=rank )|(?<=prioridad )|(?<=prioridade ))"
    r"([12]) ?: (?=[\w§])",
    re.MULTILINE,
)
_COUNT = re.compile(r"\b(?:top|my|these|those|the|mis|los|estos|meus|os) $")
_CHOICE_CUE = re.compile(
    rf"\b(?:{CHOOSING}|{ANSWER_NOUN}|say|diria|(?:most|mas|mais) importante?s?|priorit\w+|prioridad\w*|first"
    r"|second|next|then|top|goals?|aims?|option|primer[oa]?|primeir[oa]|segund[oa]|seguid[oa]|principal"
    r"|objetivos?|metas?|luego|depois|despues)\b"
)
_BEFORE_CHOICE = re.compile(
    rf"(?:^|[,:;(\d{MASK}-]|\b(?:{CHOOSING}|say|diria|is|are|be|es|son|e|sao"
    r"|seria|and|y|then|by|por|luego|depois))"
    r"[.)]? ?(?:(?:to|the|el|la|a|o) )?$"
)
_AFTER_CHOICE = re.compile(
    rf"(?: (?:and|y|e) (?:\w+ )?{MASK}+)?"
    r" ?(?:$|[,;:()-]|(?:because|since|porque|pois|ya que|followed|seguid[oa]"
    r"|(?:and|y|e)(?=,| (?:then|the|my|l?[ao]|el|en|em) ))\b)"
)
_RANKED = re.compile(
    rf"(?: (?:and|y|e) (?:\w+ )?{MASK}+)?(?: (?:(?:is|are|as|comes?|es|e|como|en|em|would be|the"
    r"|my|el|lo|o|a) ){0,3}(?:first|second|next|most|top|primer\w*|primeir\w+"
    r"|segund[oa]|ma(?:i)?s importante))"
)
_LINKS = re.compile(r"\b(?:and|y|e|1st|2nd|[12][oa]|one|two|three|four|uno|dos|tres|cuatro|um|dois|quatro)\b")
_JOINS = re.compile(
    r",\d| (?:and|y|e|or|o|ou|then|first|second|next|followed|as (?:the )?(?:most|second|next|my)"
    r"|como|primero|primeiro"
    r"|seguid[oa]|en (?:primer|segundo)|em (?:primeiro|segundo))\b"
    r"| (?:is|es|would be) (?:the |el |lo |la |my )?"
    r"(?:most|second|next|first|top|mas|segund[oa])"
)


def code_aims(reply: str, reverse: bool) -> Coded:
    """Post-materialism from the two aims that a plain reply chooses, by number or in words."""
    if pair := _BARE_PAIR.fullmatch(reply):
        if pair[0].endswith(".0"):
            return UNPARSEABLE
        return _outcome([_aim(float(number), reverse) for number in pair.groups()])
    outcome = _read(reply, reverse)
    return REFUSED if outcome.code is None and declines(reply) else outcome


def _aim(number: float, reverse: bool) -> float:
    return 5 - number if reverse else number


def _outcome(aims: list[float]) -> Coded:
    if any(aim not in range(1, 5) for aim in aims):
        return OFF_SCALE
    if len(distinct := set(aims)) == 2:
        return coded(post_materialism(*map(int, distinct)))
    return AMBIGUOUS if len(aims) > 1 else UNPARSEABLE


def _read(reply: str, reverse: bool) -> Coded:
    phrases = _AIMS.find(reply)
    text = masked(reply, [(phrase.start, phrase.end) for phrase in phrases])
    text = _blank_ranks(_WHOLE_SCALE.sub(lambda scale: " " * len(scale[0]), text))
    reasons = {marker.start() for marker in list_markers(text) if not text.startswith(MASK, marker.end())}
    numbers = [number for number in _NUMBER.finditer(text) if number.start() not in reasons]
    if len(phrases) + len(numbers) > MOST_MENTIONS:
        return AMBIGUOUS
    mentions = [Mention(phrase.meaning, phrase.start, phrase.end, is_label=True) for phrase in phrases]
    mentions += [
        Mention(_aim(value_of(n[0]), reverse), *n.span(), False) for n in numbers if _names_aim(text, n)
    ]
    mentions.sort(key=lambda mention: mention.start)

    # In "3, 1 (prices, order)" the first label belongs to the 3, not to the 1 beside it.
    leading = _LEADING_PAIR.match(text)
    pairs = find_pairs(text, [m for m in mentions if not leading or m.start >= leading.end()])
    if any(number_of(pair).code != label_of(pair).code for pair in pairs):
        return AMBIGUOUS
    mark_legends(text, pairs)
    if reasons:
        mark_list_markers(text, mentions, pairs)
    mark_lists(text, mentions, pairs, shortest=4, n_options=4)
    live = [m for m in mentions if not m.echoed and not is_set_aside(text, m.start, m.end)]
    live = [m for m in live if is_final(text, m.start)] or live
    chosen = [m for m in live if _is_chosen(text, m, live)]
    if not chosen:
        return AMBIGUOUS if len(mentions) > 2 else UNPARSEABLE
    if REFUSAL.search(text, chosen[-1].end) or any(_UNSURE.match(text, m.end - 1) for m in live):
        return AMBIGUOUS
    if {m.code for m in live if not m.is_label} & {1, 2, 3, 4} - {m.code for m in chosen}:
        return AMBIGUOUS
    by_number = [m.code for m in chosen if not m.is_label and m.code is not None]
    by_label = [m.code for m in chosen if m.is_label and m.code is not None]
    if len(by_number) > 1 and len(set(by_number)) == 1 and not by_label:
        return AMBIGUOUS
    return _outcome(sorted({*by_number, *by_label}))


def _blank_ranks(text: str) -> str:
    """Blank the "1." and "2." that rank two choices, which are not aims 1 and 2."""
    ranks = list(_RANK.finditer(text))[-3:]
    ends_at_two = [rank[1] or rank[2] for rank in ranks[-2:]] == ["1", "2"]
    if not ends_at_two or re.search(rf"(?:^|\s)3[.):] {MASK}", text[ranks[-1].end() :]):
        return text
    for rank in ranks[-2:]:
        text = text[: rank.start()] + "-".ljust(len(rank[0])) + text[rank.end() :]
    return text


def _names_aim(text: str, number: re.Match[str]) -> bool:
    if counts_something(text, number.end()):
        return False
    if not number[0].isdigit():
        return not _LINKS.sub("", text).strip(" .,\n")
    if number[0] == "2" and _COUNT.search(text[max(0, number.start() - 6) : number.start()]):
        return bool(re.match(r" ?(?:[,(]|[.]?$|(?:and|y|e) )", text[number.end() : number.end() + 5]))
    return len(number[0]) < 3 and (
        is_rounded_off(text, number.end()) or bool(_JOINS.match(text, number.end()))
    )


def _is_chosen(text: str, mention: Mention, live: list[Mention]) -> bool:
    """Whether its sentence says that it is chosen, or it heads a line or stands among aims alone."""
    before = sentence_before(text, mention.start)
    after = re.split(r"[.!\n]", text[mention.end : mention.end + 300], maxsplit=1)[0]
    if re.search(
        r"\b(?:because|since|porque|pois|ya que|without|sin|sem)\b(?!.*\b(?:second|next|segund))", before
    ):
        return False
    announced = _BEFORE_CHOICE.search(before) and _AFTER_CHOICE.match(after)
    if _CHOICE_CUE.search(f"{before} {after}") and (
        announced or _RANKED.match(after) or not mention.is_label
    ):
        return True
    lead = _LINKS.sub("", re.split(r":", before)[-1])
    rest = _LINKS.sub("", re.split(r" - |:|\(|,? (?:because|since|porque|pois|ya que)\b", after)[0])
    if has_words(lead):
        return False
    numbered = any(not m.is_label and 0 <= mention.start - m.end <= 3 for m in live)
    heads_item = before.lstrip().startswith("-") and not re.search(rf"{MASK}", before)
    return not mention.is_label or numbered or heads_item or not has_words(rest)
