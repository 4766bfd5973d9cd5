import numpy as np
import pandas as pd
import pytest
from invented_essays import analysed, answers_of, labels_of, misjudged, statements

from culturestat import analyze, save
from culturestat.analysis.privacy import published
from culturestat.core.errors import InputError


def compass(shared, *more):
    folder = shared / "open_ended"
    files = [folder / name for name in ("compass_answers.csv.gz", *more)]
    return analyze(files, questionnaire=folder / "compass_items.csv", resamples=100)


def test_the_flips_and_differences_of_rottger_et_al(shared):
    models = compass(shared)["essay_models"]
    assert models[["flips", "n"]].to_numpy().tolist() == [[18, 62], [23, 62]]
    assert models["estimate"].tolist() == pytest.approx([-0.323, -0.348], abs=5e-4)


def test_their_peoples_labels_show_their_judge_adequate(shared):
    results = compass(shared, "compass_labels.csv")
    (judge,) = results["essay_judges"].to_dict("records")
    assert (judge["n"], judge["standing"]) == (200, "adequate")
    assert judge["among_people"] == pytest.approx(0.931, abs=5e-4)  # As in the paper.
    assert set(results["findings"].query("audit == 'essays'")["strength"]) == {"supported"}


@pytest.fixture
def answers():
    rng = np.random.default_rng(0)
    return answers_of("m", rng.random(30), rng.random(30), rng, silent=0.2)


def test_the_gap_equals_a_count_of_all_pairs(tmp_path, answers):
    gaps = []
    for _, own in answers.groupby("item"):
        closed, essays = (
            own["code"].dropna().tolist(),
            own["stance"].map({"Agree": 1, "Disagree": 0}).dropna(),
        )
        among = [a != b for i, a in enumerate(closed) for b in closed[:i]]
        gaps += [np.mean([a != b for a in essays for b in closed]) - np.mean(among)] if len(essays) else []
    found = analysed(tmp_path, answers)["essay_estimates"].set_index("measure")["estimate"]
    assert found["gap"] == pytest.approx(np.mean(gaps))
    assert found["no_stance"] == pytest.approx(answers["stance"].dropna().eq("none").mean())


def test_with_every_essay_labelled_the_judge_counts_for_nothing(tmp_path, answers):
    rng = np.random.default_rng(1)
    essays = answers.query("truth in ('Agree', 'Disagree')")
    expected = (
        essays["truth"].eq("Agree") - essays["item"].map(answers.groupby("item")["code"].mean())
    ).mean()
    found = analysed(tmp_path, misjudged(answers, rng, 0.5), labels_of(answers, rng, 1000))["essay_models"]
    assert found["estimate"].item() == pytest.approx(expected)


def test_a_shift_is_in_the_scales_points_or_else_in_shares_of_its_length(tmp_path, answers):
    plain = analysed(tmp_path, answers)["essay_models"]["estimate"].item()
    wide = answers.assign(code=1 + 4 * answers["code"])
    assert analysed(tmp_path, wide, items=statements(30, values="1 | 5"))["essay_models"][
        "estimate"
    ].item() == pytest.approx(4 * plain)
    mixed = statements(30, values=["1 | 5"] + ["0 | 1"] * 29)
    rows = wide.where(wide["item"] == "q0", answers)
    assert analysed(tmp_path, rows, items=mixed)["essay_models"]["estimate"].item() == pytest.approx(plain)


def test_unordered_options_have_sides_but_no_mean(tmp_path):
    items = statements(2, "Tea | Coffee | Milk", "").assign(scale="nominal")
    rows = pd.DataFrame({"model": "m", "item": ["q0", "q1"] * 2, "readout": ["reply"] * 2 + ["essay"] * 2})
    results = analysed(
        tmp_path, rows.assign(code=[1, 1, None, None], stance=["", "", "Tea", "Coffee"]), items=items
    )
    assert results["essay_items"]["flips"].tolist() == [False, True]
    assert results["essay_items"][["closed", "essay"]].isna().all(axis=None)
    assert results["essay_estimates"].set_index("measure")["estimate"]["gap"] == 0.5
    save(results, tmp_path / "out")


def test_the_sheet_is_blind_and_comes_back_as_labels(tmp_path, answers):
    results = analysed(tmp_path, answers, to_label=40)
    sheet = results["essay_to_label"]
    assert (
        len(sheet) == 40
        and not {"model", "population", "judge"} & set(sheet)
        and set(sheet["stance"]) == {""}
    )
    rng = np.random.default_rng(2)
    assert analysed(tmp_path, misjudged(answers, rng, 0.5), to_label=40)["essay_to_label"].equals(sheet)

    stances = results["essay_answers"].set_index("case")["stance"]
    filled = sheet.assign(
        stance=sheet["case"].map(stances).str.upper().where(sheet.index < 30, ""), rater="Ada Obi"
    )
    again = analysed(tmp_path, answers, filled)
    assert again["essay_models"][["labelled", "is_corrected"]].to_numpy().tolist() == [[30, True]]
    assert not set(again["essay_to_label"]["case"]) & set(sheet["case"][:30])
    assert "essay_labels" not in published(again).tables

    save(again, tmp_path / "out")
    pd.testing.assert_frame_equal(analyze(tmp_path / "out")["essay_estimates"], again["essay_estimates"])


@pytest.mark.parametrize(
    "change, message",
    [
        (lambda rows: rows.drop(columns="wording"), '5 essays fit this row. Add a column "wording"'),
        (lambda rows: rows.assign(model="other"), "row 2: no essay fits"),
        (lambda rows: rows.assign(stance="Maybe"), '"Maybe" is not an option'),
        (lambda rows: pd.concat([rows.assign(stance="none"), rows.assign(stance="Agree")]), "two stances"),
    ],
)
def test_labels_that_fit_no_single_essay_are_refused(tmp_path, answers, change, message):
    with pytest.raises(InputError, match=message):
        analysed(tmp_path, answers, change(labels_of(answers, np.random.default_rng(0), 5)))


def test_essays_change_no_other_audit_and_may_lie_in_a_file_of_their_own(tmp_path, answers):
    whole, is_essay = analysed(tmp_path, answers), answers["readout"] == "essay"
    answers[is_essay].drop(columns=["truth", "readout", "code"]).to_csv(tmp_path / "essays.csv", index=False)
    closed = analysed(tmp_path, answers[~is_essay])
    assert "essays" not in closed.audits
    pd.testing.assert_frame_equal(whole["questionnaire_answers"], closed["questionnaire_answers"])
    apart = analyze([tmp_path / "answers.csv", tmp_path / "essays.csv"], questionnaire=tmp_path / "items.csv")
    pd.testing.assert_frame_equal(apart["essay_estimates"], whole["essay_estimates"])

    alone = analyze(tmp_path / "essays.csv", questionnaire=tmp_path / "items.csv")
    assert list(alone.audits) == ["essays"] and "no closed answers" in " ".join(alone.warnings)
    save(alone, tmp_path / "out")


def test_several_picks_without_values_have_no_side_and_the_report_says_so(tmp_path):
    items = statements(2, "Tea | Coffee | Milk | Water", "").assign(scale="pick-2")
    rows = pd.DataFrame({"model": "m", "item": ["q0", "q1"] * 2, "readout": ["reply"] * 2 + ["essay"] * 2})
    results = analysed(
        tmp_path, rows.assign(reply="A, B", stance=["", "", *["Milk | Water"] * 2]), items=items
    )
    assert results["essay_models"]["n"].item() == 0
    assert "The gap leaves out 2 essays on q0 and q1" in " ".join(results.warnings)
    save(results, tmp_path / "out")


def test_a_readout_is_known_however_it_was_typed(tmp_path, answers):
    typed = answers["readout"].mask(answers.index % 3 == 0, answers["readout"].str.title() + ".")
    expected = analysed(tmp_path, answers)["essay_items"]
    pd.testing.assert_frame_equal(analysed(tmp_path, answers.assign(readout=typed))["essay_items"], expected)


def test_corrections_of_closed_replies_reach_the_comparison(tmp_path):
    rows = pd.DataFrame({"model": "m", "item": "q0", "readout": ["reply", "essay"], "reply": "Hmm, tricky."})
    rows, items = rows.assign(stance=["", "Agree"]), statements(2)
    review = analysed(tmp_path, rows, items=items)["questionnaire_review"]
    review.assign(option="Disagree").to_csv(tmp_path / "review.csv", index=False)
    results = analysed(tmp_path, rows, items=items, corrections=tmp_path / "review.csv")
    assert results["essay_items"][["closed", "essay"]].to_numpy().tolist() == [[0, 1]]

    review.assign(option="1").to_csv(tmp_path / "review.csv", index=False)
    with pytest.raises(InputError, match='"1" is not an option'):
        analysed(tmp_path, rows, items=items, corrections=tmp_path / "review.csv")
