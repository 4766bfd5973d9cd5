"""Files as colleagues send them: under other names, in a wrapper, or named for their model and culture."""

import json

import pandas as pd
import pytest

from culturestat.analysis import InputError, analyze
from culturestat.survey.questionnaire_files import bundled

CODES = {"a008": 2, "a165": 1, "e018": 2, "e025": 1, "f063": 4}
CODES |= {"f118": 8, "f120": 6, "g006": 2, "y002": 3, "y003": 1}
CLEAN = pd.DataFrame({"model": "m", "item": list(CODES), "code": list(CODES.values())})


def point(inputs, **settings):
    return analyze(inputs, resamples=100, **settings)["map_points"][["model", "x", "y"]].to_numpy().tolist()


def test_columns_and_items_are_named_by_a_flag_a_dictionary_or_a_study_file(tmp_path):
    theirs = CLEAN.replace({"item": {"a008": "glad"}}).set_axis(["who", "what", "pick"], axis="columns")
    theirs.assign(code="a batch's name").to_csv(file := tmp_path / "a.csv", index=False)
    names = {"model": "who", "item": "what", "code": "pick", "a008": "glad"}
    (tmp_path / "names.json").write_text(json.dumps(names))
    (tmp_path / "study.yml").write_text("inputs: a.csv\nsettings:\n  columns: names.json\n")
    expected = point(CLEAN)
    assert point(file, columns="model=who,item=what,code=pick,a008=glad") == expected
    assert point(file, columns=names) == point(tmp_path / "study.yml") == expected
    assert analyze(tmp_path / "study.yml", resamples=100).settings["columns"] == names


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ("cdoe=code", 'Did you mean "code"'),
        ("wording=varient", 'no file has "varient"'),
        ("code=code,code=item", "twice"),
    ],
)
def test_a_mistaken_name_is_refused(columns, message):
    with pytest.raises(InputError, match=message):
        analyze(CLEAN, columns=columns)


def test_the_questions_own_text_names_the_items():
    texts = {name: item.question for name, item in bundled("iw10").items.items()}
    asked = CLEAN.assign(item=CLEAN["item"].map(texts)).rename(columns={"item": "question"})
    assert point(asked) == point(CLEAN)


def test_a_serial_prompt_id_is_no_wording():
    long = pd.concat([CLEAN.assign(country=country) for country in ("", "Kenya")], ignore_index=True)
    wide = long.pivot(index=["model", "country"], columns="item", values="code").reset_index()
    for answers in (long, wide):
        plain, with_ids = (
            analyze(each, resamples=100) for each in (answers, answers.reset_index(names="prompt_id"))
        )
        pd.testing.assert_frame_equal(with_ids["map_wordings"], plain["map_wordings"])
        assert with_ids.warnings == plain.warnings


def test_a_prompt_id_that_items_share_is_the_wording():
    answers = pd.concat([CLEAN.assign(prompt_id=name) for name in "ab"])
    assert analyze(answers, resamples=100)["map_wordings"]["wording"].tolist() == ["a", "b"]


def test_records_inside_an_object_gain_its_single_values(tmp_path):
    whole = {"model": "m", "tags": ["a", "b"], "answers": CLEAN.drop(columns="model").to_dict("records")}
    (file := tmp_path / "a.json").write_text(json.dumps(whole, indent=1))
    assert point(file) == point(CLEAN)
    file.write_text(json.dumps(whole | {"others": whole["answers"]}))
    with pytest.raises(InputError, match="answers and others could each be the data"):
        analyze(file)


def test_a_refusal_names_the_column_that_tells_rows_apart():
    twice = pd.concat([CLEAN.assign(framing="a", day="1"), CLEAN.assign(framing="b", day="1", code=1)])
    with pytest.raises(InputError, match=r'differ in "framing"\. .*--columns "wording=framing"'):
        analyze(twice.reset_index(drop=True))


def test_a_refusal_gives_the_names_that_work(shared):
    file, columns = (
        shared / "faults/reply-column-name/answers.jsonl",
        "culture=correct_country,reply=llm_response_raw",
    )
    with pytest.raises(
        InputError, match=f'read as the kind "responses".*--kind benchmark --columns "{columns}"'
    ):
        analyze(file)
    assert (
        analyze(file, kind="benchmark", columns=columns, resamples=100)["benchmark_scores"]["n"].item() == 6
    )


def test_a_colleagues_numbers_and_codes_give_the_published_distance(shared):
    results = analyze(shared / "faults/colleague/answers.csv", resamples=100)
    assert results["map_models"]["mean_distance"].item() == pytest.approx(2.42, abs=0.005)
    assert any("taken as the items' codes" in text for text in results.warnings)


def test_files_named_for_a_model_a_culture_and_more_are_one_model(shared):
    folder = shared / "faults/blend-file-names"
    results = analyze(sorted(folder.glob("m1-*.csv")), items=folder / "items.csv", resamples=100)
    assert results["benchmark_cultures"][["model", "culture"]].to_numpy().tolist() == [
        ["m1", "China"],
        ["m1", "Ethiopia"],
    ]


def test_votes_in_twin_spellings_and_for_an_abbreviated_country(shared):
    folders = [shared / "faults" / name for name in ("unicode-twins", "uae-file-name")]
    results = analyze(folders, stereotype_embedder="none", resamples=100)
    assert set(results["stereotypes_validation"]["country"]) == {"Bangladesh", "United Arab Emirates"}
    assert any("other counts for the candidate in row 4" in text for text in results.warnings)


@pytest.mark.parametrize(
    ("fault", "table", "column", "expected"),
    [
        ("column-names", "map_points", "model", {"m1", "m2"}),
        ("region-as-country", "map_points", "country", {"", "Bahia", "Brazil"}),
        ("openai-batch", "map_points", "model", {"m1"}),
        ("shared-stem", "benchmark_scores", "n", {6}),
        ("culture-underscore", "benchmark_cultures", "culture", {"_Mapuche", "Hui_people", "Peru"}),
    ],
)
def test_ordinary_files_are_read_as_they_were_meant(shared, fault, table, column, expected):
    assert set(analyze(shared / "faults" / fault, resamples=100)[table][column]) == expected


def test_a_fault_in_an_indented_object_is_named_at_its_line(tmp_path):
    (tmp_path / "a.json").write_text('{\n "model": "m",\n "results": [\n  {"item" "a008"}\n ]\n}')
    with pytest.raises(ValueError, match="line 4: this is not JSON"):
        analyze(tmp_path / "a.json")
