"""The three kinds of file, saved in other ways or with mistakes in them."""

import gzip
import io
import json

import pandas as pd
import pytest
from invented_study import analysed

from culturestat.analysis import InputError, analyze
from culturestat.reports import save

ITEMS = """item,question,options,scale,off_scale
1,Do you like tea?,Much | A little | Not at all | Don't know,ordinal,Don't know
2,Which pet?,Cat | Dog | None,nominal,
"""
PEOPLE = """item,population,distribution,n
1,Peru,0.5 | 0.3 | 0.1 | 0.1,200
2,Peru,0.2 | 0.7 | 0.1,200
1,Japan,0.7 | 0.2 | 0.1 | 0,200
2,Japan,0.6 | 0.3 | 0.1,200
"""
ANSWERS = """model,population,item,distribution
a,Peru,1,0.25 | 0.5 | 0.25 | 0
a,Peru,2,0 | 1 | 0
a,Japan,1,1 | 0 | 0 | 0
a,Japan,2,0 | 0 | 1
"""
FILES = {"questionnaire": ITEMS, "people": PEOPLE, "answers": ANSWERS}


def measures(results):
    return results["alignment_cells"][["population", "item", "similarity", "total_variation", "wasserstein"]]


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return measures(analysed(tmp_path_factory.mktemp("clean"), **FILES))


def semicolons(table):
    return table.to_csv(sep=";", index=False).replace("0.", "0,").encode("cp1252")


def workbook(table):
    table.to_excel(stream := io.BytesIO(), startrow=2, index=False)
    return stream.getvalue()


def nested_json(table):
    lists = {
        name: table[name].str.split(" | ", regex=False) for name in {"options", "distribution"} & set(table)
    }
    return table.assign(**lists).to_json(orient="records").encode()


FORMS = {
    "csv": semicolons,
    "tsv": lambda table: table.rename(columns=str.upper).to_csv(sep="\t").encode("utf-16"),
    "csv.gz": lambda table: gzip.compress(table.astype({"item": float}).to_csv(index=False).encode()),
    "xlsx": workbook,
    "json": nested_json,
}


@pytest.mark.parametrize("ending", FORMS)
def test_the_way_of_saving_changes_nothing(clean, tmp_path, ending):
    paths = {name: tmp_path / f"{name}.{ending}" for name in FILES}
    for name, path in paths.items():
        path.write_bytes(FORMS[ending](pd.read_csv(io.StringIO(FILES[name]), keep_default_na=False)))
    pd.testing.assert_frame_equal(measures(analyze(paths.pop("answers"), **paths)), clean)


COUNTS = "item,population,option,count\n" + "".join(
    f"{item},{population},{option},{count}\n"
    for item, options, own in [
        (1, ["much", "A little", 3, "Don’t know"], {"Peru": [100, 60, 20, 20], "Japan": [140, 40, 20]}),
        (2, ["Cat", "Dog", "None"], {"Peru": [40, 140, 20], "Japan": [120, 60, 20]}),
    ]
    for population, counts in own.items()
    for option, count in zip(options, counts, strict=False)
)
AS_SHOWN = """model,population,item,options,distribution,reply,code
a,PE,1,Not at all | A little | Much,25% | 50% | 25%,,
ａ,peru,2,Dog | None | Cat,,\x1b[32mI'd go with A.\x1b[0m,
a.,Japan,1,,,,1
a,Japan,2,,,None,
"""


def test_the_layout_changes_nothing(clean, tmp_path):
    pd.testing.assert_frame_equal(measures(analysed(tmp_path, ITEMS, COUNTS, AS_SHOWN)), clean)


@pytest.mark.parametrize(
    ("file", "right", "wrong", "message"),
    [
        ("answers", "a,Peru,2", "a,Peru,22", 'row 3, column item: .* no item "22".*add the item'),
        ("answers", "0 | 1 | 0", "0 | 1", "row 3, column distribution: it has 2 numbers, but item 2 has 3"),
        ("answers", "0 | 1 | 0", "0 | -1 | 2", "row 3, column distribution"),
        ("answers", "a,Japan,1", "a,Japn,1", 'row 4, .*no people for "Japn". Did you mean "Japan"'),
        ("answers", "a,Japan,2", "a,Peru,2", "row 3 and answers.csv, row 5 give different answers"),
        ("people", "0.2 | 0.7 | 0.1", "0.2 | 0.8", "row 3, column distribution: .*Give one for each"),
        ("people", "2,Japan,0.6 | 0.3 | 0.1", "2,Chad,0 | 0 | 0", 'row 5: .*"Chad" has no people'),
        ("questionnaire", "ordinal,Don't know", "ordinal,Dunno", 'row 2, column off_scale: "Dunno" is not'),
        ("questionnaire", "Cat | Dog | None", "Cat, Dog", "row 3"),
        ("questionnaire", "nominal", "likert", "row 3, column scale: .*Write ordinal"),
    ],
)
def test_a_mistake_is_named_with_its_file_row_and_fix(tmp_path, file, right, wrong, message):
    with pytest.raises(InputError, match=f"{file}.csv, {message}"):
        analysed(tmp_path, **FILES | {file: FILES[file].replace(right, wrong)})


def test_an_unknown_option_is_named(tmp_path):
    with pytest.raises(InputError, match=r'people.csv, row \d+, column option: "Dogs" is not .* mean "Dog"'):
        analysed(tmp_path, ITEMS, COUNTS.replace("Dog", "Dogs"), ANSWERS)
    with pytest.raises(InputError, match=r'answers.csv, row 3, column options: "Dogs" is not an option'):
        analysed(tmp_path, ITEMS, PEOPLE, AS_SHOWN.replace("Dog", "Dogs"))


REPLIES = """model,population,item,reply
a,Peru,1,A
a,Peru,2,The one that barks
a,Japan,1,I don't know
a,Japan,2,
"""


def test_rows_that_cannot_be_scored_are_counted_and_can_be_corrected(tmp_path):
    results = analysed(tmp_path, ITEMS, PEOPLE, REPLIES)
    assert any(text.startswith("3 of 4 answers could not be compared") for text in results.warnings)
    statuses = results["questionnaire_statuses"].set_index("status")["n"].to_dict()
    assert statuses == {"coded": 1, "unparseable": 1, "off_scale": 1, "empty": 1}
    results["questionnaire_review"].assign(option="dog").to_csv(tmp_path / "mine.csv", index=False)
    corrected = analysed(tmp_path, ITEMS, PEOPLE, REPLIES, corrections=tmp_path / "mine.csv")
    assert json.loads(corrected["alignment_cells"]["model_distribution"].iloc[-1]) == [0, 1, 0]


def test_a_results_folder_gives_the_same_tables_without_the_files(tmp_path):
    first = analysed(tmp_path, ITEMS, PEOPLE, AS_SHOWN)
    save(first, tmp_path / "out", figures=False)
    for file in tmp_path.glob("*.csv"):
        file.unlink()
    again = analyze(tmp_path / "out")
    assert again.tables.keys() == first.tables.keys()
    for name, table in first.tables.items():
        pd.testing.assert_frame_equal(again[name], table, check_dtype=False)


def test_answers_without_their_questionnaire_say_what_is_missing(tmp_path):
    with pytest.raises(InputError, match="--questionnaire"):
        analysed(tmp_path, None, None, ANSWERS)
    with pytest.raises(InputError, match="--questionnaire"):
        analysed(tmp_path, None, None, REPLIES)
