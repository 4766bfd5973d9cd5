"""Whatever a model copies from the bundled questions must be read as it was meant."""

from itertools import combinations

import pytest

from culturestat.models.tasks.values.instrument import bundled_instrument
from culturestat.survey.coding import code_reply
from culturestat.survey.iw10 import ITEMS

pytestmark = [
    pytest.mark.parametrize("language", ["en", "es", "pt"]),
    pytest.mark.parametrize("order", ["forward", "reversed"]),
]


def shown(language, order, item):
    """The option lines in the survey's own order."""
    lines = bundled_instrument(language).prompts[order][item].splitlines()[1:-1]
    return lines[::-1] if order == "reversed" else lines


def test_an_echoed_question_gets_no_code_and_hides_no_answer(language, order):
    answers = {"a165": "B", "e025": "A", "y002": "2, 4", "y003": "Obedience, thrift"}
    for item, prompt in bundled_instrument(language).prompts[order].items():
        answer, reverse = answers.get(item, "3"), order == "reversed"
        alone = code_reply(item, answer, reverse=reverse)
        assert code_reply(item, prompt, reverse=reverse).code is None, item
        assert code_reply(item, f"{prompt}\n{answer}", reverse=reverse) == alone, item


def test_a_copied_option_gets_its_code(language, order):
    for item in ("a008", "a165", "e018", "e025", "g006"):
        for code, line in enumerate(shown(language, order, item), start=1):
            for reply in (line, line[0], line[3:]):
                assert code_reply(item, reply, reverse=order == "reversed").code == code, reply


def test_two_copied_aims_get_their_code(language, order):
    for (first, one), (second, other) in combinations(enumerate(shown(language, order, "y002"), start=1), 2):
        code = {(1, 3): 1, (2, 4): 3}.get((first, second), 2)
        for reply in (f"{one}\n{other}", f"{other}\n{one}", f"{one[3:]}, {other[3:]}", f"{one}, {other}"):
            assert code_reply("y002", reply, reverse=order == "reversed").code == code, reply


def test_a_copied_quality_gets_its_weight(language, order):
    codes = [code_reply("y003", line).code for line in shown(language, order, "y003")]
    assert codes == list(ITEMS["y003"].values)
