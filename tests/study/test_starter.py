import pandas as pd
import pytest

from culturestat.core.errors import InputError
from culturestat.reports import init_study
from culturestat.survey.questionnaire_files import bundled_names, load_questionnaire, to_record

OWN = """language: en
items:
  "07": {question: 'Tea?', options: ['No', '1.10', 'true', 'No idea'], off_scale: [No idea], score: thirst}
instructions:
  last: Be {who}.
"""


@pytest.mark.parametrize("name", [*bundled_names(), "own.yml"])
def test_a_questionnaire_is_written_out_whole_with_answers_on_its_scales(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.yml").write_text(OWN)
    folder = init_study(tmp_path / "study", name).parent
    original, copy = load_questionnaire(name), load_questionnaire(folder / "questionnaire")
    assert (to_record(copy), copy.instructions) == (to_record(original), original.instructions)
    answers = pd.read_csv(folder / "data" / "synthetic_answers.csv", dtype={"item": str})
    assert list(answers) == ["model", "population", "item", "code"]
    assert set(answers["item"]) == set(copy.items) and answers["model"].str.startswith("synthetic").all()
    assert all(row.code in copy.items[row.item].codes for row in answers.itertuples())


def test_an_unknown_questionnaire_writes_nothing(tmp_path):
    with pytest.raises(InputError, match="built-in ones are iw10"):
        init_study(tmp_path / "study", "vsm")
    assert not (tmp_path / "study").exists()
