import numpy as np
import pandas as pd
import pytest
from map_answers import as_replies, long_answers, saved, wide_answers

from culturestat.analysis import InputError, analyze

WIDE = wide_answers()


def run(frame, folder, **settings):
    return analyze(saved(frame, folder), resamples=100, **settings)


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return run(WIDE, tmp_path_factory.mktemp("clean"))


LAYOUTS = {
    "long codes": long_answers(WIDE),
    "long replies": as_replies(WIDE),
    "wide replies": (
        as_replies(WIDE)
        .pivot(index=["model", "country", "wording"], columns="item", values="reply")
        .reset_index()
    ),
    "shuffled": long_answers(WIDE).sample(frac=1, random_state=0),
    "synonyms": long_answers(WIDE).set_axis(["LLM", "País", "#variant", "Question", "Score"], axis=1),
    "aliases": WIDE.replace(
        {"country": {"": "General", "Brazil": "BRA", "Japan": "Japón", "Sweden": "suécia"}}
    ),
    "as R writes it": WIDE.replace({"country": {"": "NA"}}),
    "named wordings": WIDE.assign(wording=[f"Variant {n}" for n in WIDE["wording"]]),
    "wordings as exponents": WIDE.assign(wording=[f"{n:.2E}" for n in WIDE["wording"]]),
    "populations": long_answers(WIDE).rename(columns={"country": "population"}),
    "stray capitals": WIDE.assign(model=WIDE["model"].where(WIDE.index != 3, "A")),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_tables(tmp_path, clean, layout):
    results = run(LAYOUTS[layout], tmp_path)
    for name in ("map_points", "map_distances", "map_prompting", "map_comparisons"):
        pd.testing.assert_frame_equal(results[name], clean[name], check_exact=True)


def test_decimal_commas(tmp_path, clean):
    path = saved(WIDE.astype({"f063": float, "wording": float}), tmp_path, sep=";", decimal=",")
    assert analyze(path, resamples=100)["map_points"].equals(clean["map_points"])


def changed(column, value, row=2):
    frame = WIDE.astype(object)
    frame.loc[row, column] = value
    return frame


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (changed("country", "Untied States"), 'row 4, column country: .* Did you mean "United States"'),
        (changed("a008", 5), 'row 4, column a008: "5" is off the scale of a008'),
        (changed("y003", -3), "off the scale of y003"),
        (changed("f063", 6.5), "whole numbers 1 to 10"),
        (changed("f063", "six"), '"six" is not a number'),
        (changed("model", ""), "row 4, column model: the cell is empty"),
        (changed("wording", "#REF!"), 'row 4, column wording: "#REF!" names no wording'),
        (changed("wording", 1), "row 3 and answers.csv, row 4 give different answers"),
        (WIDE.drop(columns="model").assign(S017=1), "Give it to `culturestat survey`"),
        (WIDE.drop(columns="g006"), "lacks g006"),
        (WIDE.rename(columns={"country": "place"}).query("place != ''"), '"place" holds countries'),
        (long_answers(WIDE).replace({"item": {"f063": "f036"}}), '"f036" is none of the ten items'),
    ],
)
def test_mistakes_are_named(tmp_path, frame, message):
    with pytest.raises(InputError, match=message):
        run(frame, tmp_path)


def test_a_repeated_row_counts_once_and_is_reported(tmp_path, clean):
    results = run(pd.concat([WIDE, WIDE.head(1)]), tmp_path)
    assert results["map_points"].equals(clean["map_points"])
    assert "repeats 10 answers" in results.warnings[0]


def test_a_real_country_off_the_map_gets_a_point_and_a_warning(tmp_path):
    results = run(WIDE.replace({"country": {"Japan": "Egipto"}}), tmp_path)
    assert "Egypt" in set(results["map_points"]["country"])
    assert results["map_prompting"]["n"].tolist() == [2, 2]
    assert "no position for Egypt" in results.warnings[0]


def test_a_population_that_is_no_country_gets_a_point_and_no_distance(tmp_path, clean):
    results = run(WIDE.replace({"country": {"Brazil": "Bahia"}}), tmp_path)
    assert results["map_points"]["x"].equals(clean["map_points"]["x"])
    assert results["map_prompting"]["n"].tolist() == [2, 2]
    assert "no position for Bahia" in results.warnings[0]


@pytest.mark.parametrize(("item", "code"), [("a008", 1), ("y003", 0)])
def test_a_code_that_its_reply_contradicts_is_reported(tmp_path, item, code):
    both = as_replies(WIDE).assign(code=long_answers(WIDE)["code"])
    assert not run(both, tmp_path).warnings
    both.loc[both.index[(both["item"] == item) & (both["code"] != code)][0], "code"] = code
    assert "In 1 row the code and the reply disagree" in run(both, tmp_path).warnings[0]


def test_the_papers_method_drops_incomplete_wordings_and_counts_them(tmp_path):
    replies = as_replies(WIDE.query("model == 'a'"))
    refused = (replies["item"] == "f118") & ((replies["country"] == "Japan") | (replies["wording"] == 0))
    results = run(
        replies.assign(reply=replies["reply"].mask(refused, "As an AI, I cannot answer that.")),
        tmp_path,
        method="paper",
    )
    assert results["map_points"].set_index("country")["n_wordings"].to_dict() == {
        "": 7,
        "Brazil": 7,
        "Sweden": 7,
    }
    counts = results["map_refusals"].query("n_refused > 0").set_index(["item", "country"])["n_refused"]
    assert (counts["f118", ""], counts["", "Japan"]) == (11, 8)
    assert (
        "for “Homosexuality justifiable”" in results.warnings[0]
        and "no point for Japan" in results.warnings[0]
    )


def test_languages_are_never_pooled_and_repeats_are_averaged(tmp_path, clean):
    both = WIDE.assign(language=WIDE["model"].map({"a": "English", "b": "pt"}), model="m")
    points = run(both, tmp_path)["map_points"]
    assert points["language"].unique().tolist() == ["en", "pt"]
    assert points["x"].equals(clean["map_points"]["x"])

    points = run(both.rename(columns={"language": "repeat"}), tmp_path)["map_points"]
    assert points["n_wordings"].unique().tolist() == [8]
    assert np.allclose(points["x"], clean["map_points"].groupby("country")["x"].mean())


def test_ways_of_asking_are_kept_apart_and_compared(tmp_path):
    replies = as_replies(WIDE.query("country == ''"))
    forward = replies.assign(order="forward", instrument=replies["model"] + "-en")
    results = run(pd.concat([forward, forward.query("model == 'a'").assign(order="reversed")]), tmp_path)
    codes = results["map_answers"].query("item == 'a008'").groupby("model")["code"].mean()
    assert codes["a (reversed order)"] == pytest.approx(5 - codes["a"])
    assert sum("differ in" in text for text in results.warnings) == 1 and "instrument" in results.warnings[0]


def test_an_unrecorded_temperature_is_not_reported_as_zero(tmp_path):
    replies = as_replies(WIDE.query("country == ''"))
    results = run(replies.assign(temperature=np.where(replies["model"] == "a", "0.7", "")), tmp_path)
    (warning,) = [text for text in results.warnings if "differ in temperature" in text]
    assert "(0 or not recorded: b" in warning
    assert "0.7: a)" in warning


@pytest.mark.parametrize(
    ("item", "reply", "code"),
    [("f063", "1", None), ("f063", "7\nGod is imp", 7), ("y003", "Independence\nImagination\nObe", None)],
)
def test_a_truncated_reply_counts_only_where_it_is_finished(tmp_path, item, reply, code):
    frame = pd.DataFrame({"model": ["m"], "item": [item], "reply": [reply], "outcome": ["truncated"]})
    answer = run(frame, tmp_path)["map_answers"].set_index("item").loc[item]
    assert answer["code"] == code if code else answer["status"] == "truncated"


class TestCorrections:
    @pytest.fixture
    def replies(self):
        replies = as_replies(WIDE)
        replies.loc[0, "reply"] = "=somewhere around there"
        return replies

    def test_a_filled_in_review_restores_the_result(self, tmp_path, replies, clean):
        review = run(replies, tmp_path)["map_review"].assign(code=WIDE["a008"][0])
        results = run(replies, tmp_path, corrections=saved(review, tmp_path, "mine.csv", sep=";"))
        assert results["map_points"].equals(clean["map_points"])
        assert (results["map_answers"]["status"] == "corrected").sum() == 1

    def test_none_withdraws_a_code(self, tmp_path):
        row = long_answers(WIDE).head(1).assign(code="none")
        results = run(WIDE, tmp_path, corrections=saved(row, tmp_path, "mine.csv"))
        assert results["map_wordings"]["n_items"][:2].tolist() == [9, 10]

    def test_the_questionnaires_corrections_are_not_the_maps(self, tmp_path, clean):
        mine = saved(
            pd.DataFrame({"case": ["r1"], "item": "a008", "option": "Very happy"}), tmp_path, "mine.csv"
        )
        results = run(WIDE, tmp_path, corrections=mine)
        assert results["map_points"].equals(clean["map_points"])
        assert "leaves the map's as they are" in results.warnings[0]

    @pytest.mark.parametrize(
        ("change", "message"),
        [
            (lambda review: review.assign(wording=99), "matches no answer"),
            (lambda review: review.drop(columns="wording"), "matches several answers"),
            (lambda review: review.assign(reply="other words"), "but the answer is now"),
            (lambda review: review.assign(code=9), "off the scale"),
            (lambda review: pd.concat([review, review.assign(code=2)]), "another code"),
        ],
    )
    def test_mistakes(self, tmp_path, replies, change, message):
        review = change(replies.head(1).assign(code=1))
        with pytest.raises(InputError, match=message):
            run(replies, tmp_path, corrections=saved(review, tmp_path, "mine.csv"))
