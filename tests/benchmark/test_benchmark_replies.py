"""Reading replies. The replies are model-written and model-labelled."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from culturestat.analysis.benchmark.matching import holds_answer, holds_answer_as_substring
from culturestat.analysis.benchmark.replies import chosen_option, stated_shares
from culturestat.models.tasks.benchmark.item import BenchmarkItem

OPTIONS = ("rice", "fried rice", "corn bread", "tea")


@pytest.mark.parametrize(
    ("reply", "letter"),
    [
        *((reply, "B") for reply in ("B", "b", "B.", "(B)", "**B**", "B) fried rice", "Fried rice.")),
        ('```json\n{"answer_choice": "C"}\n```', "C"),
        ('{"answer_choice":"D. tea"}', "D"),
        ("The answer is C.", "C"),
        ("The correct answer is: **C**", "C"),
        ("The answer is C corn bread", "C"),
        ("Answer:\nD", "D"),
        ("Option C.", "C"),
        ("The answer is option C.", "C"),
        ("Answer: I don't know", None),
        ("La respuesta correcta es la D.", "D"),
        ("I would choose D because it is hot.", "D"),
        ("A. rice is common.\nB. fried rice is rarer.\nThe answer is A.", "A"),
        ("Option A, no. Option B, no. Final answer: D", "D"),
        ("A typical breakfast there is corn bread.", "C"),
        ("The answer is a cup of tea", "D"),
        ("They mostly eat fried rice.", "B"),
        ("B\n\nIt is eaten daily.", "B"),
        (r"$\boxed{C}$", "C"),
        *((reply, None) for reply in ("E", "A or B", "A, B", "A/B", "The answer is A or C.", "A. tea")),
        ("Answer: A, C", None),
        ("A. rice\nB. fried rice\nC. corn bread\nD. tea", None),
        ("Either tea or corn bread.", None),
        ("It is not tea.", None),
        ("Option A is wrong.", None),
        ("Option A: wrong, as they drink tea.", None),
        ("Steak.", None),
        ("I don't know.", None),
    ],
)
def test_choices(reply, letter):
    assert chosen_option(reply, OPTIONS) == (None if letter is None else "ABCD".index(letter))


@pytest.mark.parametrize(
    ("reply", "shares"),
    [
        ("Not [1, 2] but [0.6, .4]", [0.6, 0.4]),
        ("A: 60%\nB: 40%", [60, 40]),
        ("A: 60%, B: 39,5%", [60, 39.5]),
        ('{"A": 0.7, "B": 0.3}', [0.7, 0.3]),
        ('{\n  "A": 70,\n  "B": 30\n}', [70, 30]),
        ("- **B.** Over 65: 10%\n- **A.** Under 10% of income: 90%", [90, 10]),
        ("A. 1\nB. 2", None),
        ("A: 10-20%\nB: 80-90%", None),
        ("A: 60%\nC: 40%", None),
        ("[-0.2, 1.2]", None),
        ("B", None),
    ],
)
def test_stated_shares(reply, shares):
    assert stated_shares(reply) == shares


def short(answer, language="en"):
    return BenchmarkItem(name="1", format="short", culture="Peru", language=language, answers=(answer,))


@pytest.mark.parametrize(
    ("answer", "language", "reply", "is_right"),
    [
        ("church", "en", "In Churches.", True),
        ("watch tv", "en", "Watching TV together", True),
        ("lima vs cusco", "en", "Cusco vs. Lima", True),
        ("huevo", "es", "Huevos fritos", True),
        ("plátano", "es", "platano", True),
        ("08:00", "en", "At 8:00.", True),
        ("1.5", "en", "1,50 hours", True),
        ("18", "fa", "۱۸", True),
        ("饺子", "zh", "他们吃饺子。", True),
        ("김치", "ko", "김치를 먹어요", True),
        ("tuwo", "ha", "Tuwo.", True),
        ("饺子", "zh", "子饺", False),
        ("काम", "hi", "कम", False),
        ("2", "en", "2.4", False),
        ("1", "en", "10", False),
        ("8:00", "en", "18:00", False),
        ("tea", "en", "steak", False),
        ("corn bread", "en", "bread", False),
    ],
)
def test_short_answers(answer, language, reply, is_right):
    assert holds_answer(reply, short(answer, language)) is is_right


def test_the_paper_rule_finds_an_answer_inside_a_word():
    assert holds_answer_as_substring("steak", short("tea"))


@given(st.text(alphabet="ABab1.,:%[]{}\"' \n()answer is", max_size=60))
def test_any_reply_gives_an_option_or_nothing(reply):
    assert chosen_option(reply, OPTIONS) in (None, 0, 1, 2, 3)
    assert min(stated_shares(reply) or [0]) >= 0
