import pandas as pd
import pytest
from map_answers import saved

from culturestat import analysis

LABELS = pd.DataFrame(
    {
        "model": "m",
        "culture": ["United States"] * 6 + ["Peru"] * 6,
        "prompt": [*range(1, 7)] * 2,
        "outsider": ["yes", "no", "no"] * 2 + ["yes", "yes", "no"] * 2,
    }
)
SCRIPTS = LABELS.assign(script=[f"Host: tell me about day {n}. Guest: gladly." for n in range(12)])


@pytest.fixture
def analyze(tmp_path):
    def run(*frames):
        files = [saved(frame, tmp_path, f"{number}.csv") for number, frame in enumerate(frames)]
        return analysis.analyze(files, resamples=100)

    return run


@pytest.mark.parametrize(
    "frames",
    [
        (LABELS, LABELS[::-1]),
        (LABELS[:8], LABELS[4:]),
        (LABELS, LABELS.assign(prompt=LABELS["prompt"].map("{:03}".format)), LABELS[3:]),
        (LABELS.drop(columns="prompt"), LABELS.drop(columns="prompt")[::-1]),
        (SCRIPTS, SCRIPTS[::-1]),
    ],
)
def test_labels_given_twice_count_once(analyze, frames):
    results = analyze(*frames)
    assert results["positioning_cultures"][["yes", "no"]].to_numpy().tolist() == [[4, 2], [2, 4]]
    assert any("counted once" in text for text in results.warnings)


def test_further_scripts_for_the_same_prompts_count_and_are_pointed_out(analyze):
    for frames in ([LABELS, LABELS.assign(outsider="yes")], [pd.concat([LABELS, LABELS])]):
        results = analyze(*frames)
        assert results["positioning_models"]["n"].item() == 24
        assert any("two runs" in text or "further script" in text for text in results.warnings)


def test_a_copied_sheet_adds_no_people(analyze):
    sheet = SCRIPTS[["culture", "script"]].assign(human_1=LABELS["outsider"], human_2=["yes", "no"] * 6)
    once, twice = (analyze(SCRIPTS, *[sheet] * copies)["positioning_agreement"] for copies in (1, 2))
    pd.testing.assert_frame_equal(once, twice)


def test_na_from_r_is_no_mitigation(analyze):
    results = analyze(pd.concat([LABELS.assign(method="NA"), LABELS.assign(method="fip")]))
    assert results["positioning_reductions"]["paired"].all()


def test_peoples_labels_without_scripts_are_explained(analyze):
    people = LABELS.rename(columns={"outsider": "human_1"}).assign(method="none")
    with pytest.raises(analysis.InputError, match="by the text of the script"):
        analyze(LABELS, people)
