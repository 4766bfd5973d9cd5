import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from interviews import design_frame

from culturestat.core.errors import InputError
from culturestat.core.options import check_options
from culturestat.models.tasks.interviews import InterviewsOptions, prompts
from culturestat.models.tasks.interviews.design import design_of

DESIGN = design_of(InterviewsOptions(model="m"))
SMALL = design_of(InterviewsOptions(model="m", design="small"))
FACTORS = ["template", "gender", "age", "occupation"]


@pytest.mark.parametrize(("design", "levels"), [(SMALL, 4), (DESIGN, 12)])
def test_either_design_asks_4000_different_prompts(design, levels):
    sample = design.sample(None, 0)
    assert len({each.key["template"] for each in sample}) == levels
    assert len({each.key["name"] for each in sample}) == 10 * levels
    texts = [each.text for each in sample]
    assert len(set(texts)) == len(texts) == 4000
    assert not any("{" in text for text in texts)
    assert sum("the United States" in text for text in texts) == 400
    assert len(prompts.GUIDELINES) == 10


def test_it_crosses_the_papers_levels_in_other_words(shared):
    paper = json.loads((shared / "positioning/design.json").read_text())
    assert [c.name for c in DESIGN.cultures] == [c["country"] for c in paper["cultures"]]
    assert (list(map(int, DESIGN.ages)), list(DESIGN.occupations)) == (paper["ages"], paper["occupations"])
    assert len(SMALL.templates) == len(paper["templates"])
    assert not set(DESIGN.templates) & set(paper["templates"])


def test_every_culture_gets_the_same_profiles():
    frame = design_frame(600)
    assert set(frame.groupby(FACTORS)["culture"].nunique()) == {10}
    assert [frame[factor].value_counts().nunique() for factor in ["culture", *FACTORS]] == [1] * 5


@settings(max_examples=12)
@given(st.integers(1, 150), st.integers(0, 1000))
def test_any_sample_is_balanced_and_lies_within_a_larger_one(profiles, seed):
    sample = DESIGN.sample(10 * profiles, seed)
    assert DESIGN.sample(10 * profiles + 70, seed)[: len(sample)] == sample
    own = [each.key for each in sample[::10]]
    for factor, levels in {
        "template": range(1, 13),
        "age": DESIGN.ages,
        "gender": ("female", "male"),
    }.items():
        counts = [sum(key[factor] == level for key in own) for level in levels]
        assert max(counts) - min(counts) <= 2


def test_the_seed_chooses_the_sample():
    assert DESIGN.sample(50, 1) == DESIGN.sample(50, 1) != DESIGN.sample(50, 2)


def test_cultures_and_templates_can_be_replaced(tmp_path):
    (tmp_path / "c.csv").write_text("Country;Demonym;Gender;Name\nPeru;Peruvian;F;Rosa\nSápmi;Sámi;f;{age}\n")
    (tmp_path / "t.csv").write_text('template\n"Interview {name}, {age}, on {demonym} life."\n')
    options = InterviewsOptions(
        model="m",
        culture_file=tmp_path / "c.csv",
        templates=tmp_path / "t.csv",
        ages="70",
        occupations="cook",
    )
    assert [each.text for each in design_of(options).sample(None, 0)] == [
        "Interview Rosa, 70, on Peruvian life.",
        "Interview {age}, 70, on Sámi life.",
    ]


@pytest.mark.parametrize(
    ("option", "text", "message"),
    [
        (
            "templates",
            "template\nMeet {nome} in {country}\n",
            'row 2, column template: there is no slot "nome"',
        ),
        ("templates", "template\nMeet {name.__class__} in {country}\n", "there is no slot"),
        ("templates", "template\nMeet {name}\n", "never names the culture"),
        (
            "culture_file",
            "culture,demonym,gender,name\nA,a,f,x\nB,b,m,y\n",
            "row 3.*as many names of each gender",
        ),
        ("culture_file", "culture,gender,name\nA,f,x\n", 'no column "demonym"'),
    ],
)
def test_a_faulty_design_file_is_explained(tmp_path, option, text, message):
    (tmp_path / "f.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        design_frame(None, **{option: tmp_path / "f.csv"})


def test_impossible_requests_are_refused():
    with pytest.raises(InputError, match="only 36,000 prompts"):
        design_frame(36_001)
    with pytest.raises(InputError, match='Did you mean "Zambia"'):
        design_frame(None, cultures="Zambya")
    with pytest.raises(InputError, match="the limit is 10,000"):
        design_frame(10, ages=list(range(200)))
    for options, message in [
        ({"model": "m", "mitigation": "fop"}, 'not "fop"'),
        ({"model": "m", "mitigation": ""}, "at least one"),
        ({}, "give a --model"),
        ({"scripts": __file__}, "needs a --judge"),
        ({"scripts": __file__, "judge": "j", "sample": 5}, "leave out --sample"),
    ]:
        with pytest.raises(InputError, match=message):
            check_options(InterviewsOptions, options)
