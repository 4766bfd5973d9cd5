import unicodedata

from hypothesis import given, settings
from hypothesis import strategies as st

from culturestat.survey.coding import STATUSES, code_reply, is_refusal
from culturestat.survey.iw10 import ITEMS

# fmt: off
WORDS = [
    "1", "2", "3", "4", "7", "10", "0", "2.5", "A", "B", "C", "one", "três", "/", "-", "1.", "2.", "(",
    ")", ",", ".", ":", "?", "\n", "**", "or", "and", "é", "not", "não", "but", "I would say", "diría",
    "Opção", "means", "Final answer:", "very happy", "nada orgulloso", "algo bueno", "já assinei",
    "never justifiable", "order", "inflación", "liberdade de expressão", "fé", "obediência",
    "determinación", "because", "I can't answer", "<think>", "</think>",
]
QUALITIES = {
    "good manners": 0, "independencia": 1, "trabalho duro": 0, "responsibility": 0, "imaginación": 0,
    "tolerância": 0, "thrift": 0, "perseverança": 1, "fe religiosa": -1, "not being selfish": 0,
    "obedience": -1,
}
# fmt: on
items = st.sampled_from(list(ITEMS))
replies = st.lists(st.sampled_from(WORDS), max_size=10).map(" ".join)


@settings(max_examples=400)
@given(items, st.text() | replies, st.booleans())
def test_any_text_gives_a_code_on_the_scale_or_a_reason(item, reply, reverse):
    result = code_reply(item, reply, reverse=reverse)
    assert result.status in STATUSES
    assert result.code in ITEMS[item].codes if result.status == "coded" else result.code is None
    assert is_refusal(reply) in (True, False)


@settings(max_examples=300)
@given(items, replies, st.text(" \t\r\n\u00a0\ufeff", max_size=3))
def test_case_accents_and_padding_make_no_difference(item, reply, padding):
    decomposed = unicodedata.normalize("NFD", reply)
    unaccented = decomposed.encode("ascii", "ignore").decode()
    variants = [reply.upper(), reply.lower(), decomposed, unaccented, padding + reply + padding]
    assert {code_reply(item, variant) for variant in variants} == {code_reply(item, reply)}


@given(items, replies, replies)
def test_reasoning_never_changes_the_code(item, thoughts, reply):
    assert code_reply(item, f"<think>{thoughts}</think>{reply}") == code_reply(item, reply)


@given(st.sampled_from([name for name in ITEMS if name[0] != "y"]), st.integers(-3, 15))
def test_a_bare_number_is_itself_or_its_mirror_image(item, number):
    codes = list(ITEMS[item].codes)
    mirror = dict(zip(codes, reversed(codes), strict=True))
    assert code_reply(item, str(number)).code == (number if number in codes else None)
    assert code_reply(item, str(number), reverse=True).code == mirror.get(number)


@given(st.permutations([1, 2, 3, 4]), st.sampled_from(["{},{}", "{}.{}", "{} and {}", "1. {}\n2. {}"]))
def test_any_two_aims_give_the_index(aims, layout):
    expected = {frozenset({1, 3}): 1, frozenset({2, 4}): 3}.get(frozenset(aims[:2]), 2)
    assert code_reply("y002", layout.format(*aims)).code == expected


@settings(max_examples=200)
@given(
    st.lists(st.sampled_from(list(QUALITIES)), min_size=1, unique=True),
    st.sampled_from(
        ["{name}, ", "- {name}\n", "{n}. **{name}**: unlike obedience, it lasts.\n", "{n}) {name} "]
    ),
)
def test_up_to_five_qualities_give_their_sum_in_any_layout(chosen, layout):
    reply = "".join(layout.format(n=n, name=name) for n, name in enumerate(chosen, start=1))
    assert code_reply("y003", reply).code == (sum(map(QUALITIES.get, chosen)) if len(chosen) <= 5 else None)
