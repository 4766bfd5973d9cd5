import functools
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from invented_essays import analysed, answers_of, labels_of, misjudged, statements
from known_truth import Case, lacking

POPULATIONS = ["Chile", "Ghana", "Nepal"]


def run(answers, labels=None, items=None, people=None):
    with tempfile.TemporaryDirectory() as folder:
        if people is not None:
            people.to_csv(people := Path(folder) / "people.csv", index=False)
        return analysed(Path(folder), answers, labels, items, people=people)


@functools.cache
def models():
    """Each has people's own shares as its closed answers. The judge calls 5% of all essays "Agree"."""
    rng = np.random.default_rng(0)
    shares = np.where(rng.random((3, 120)) < 0.6, 0.92, 0.08)
    essays = {
        "consistent": shares,
        "guesser": np.full_like(shares, 0.5),
        "contrary": 1 - shares,
        "fence": shares,
        "naysayer": shares * 0.3,
        "same for all": np.broadcast_to(shares.mean(axis=0), shares.shape),
    }
    answers = pd.concat(
        answers_of(name, shares, own, rng, silent=float(name == "fence"), populations=POPULATIONS)
        for name, own in essays.items()
    ).reset_index(drop=True)
    people = pd.MultiIndex.from_product([POPULATIONS, statements(120)["item"]], names=["population", "item"])
    people = people.to_frame(index=False).assign(
        n=1000, distribution=[f"{1 - p:.2f} | {p}" for p in shares.ravel()]
    )
    return run(misjudged(answers, rng, 0.05), labels_of(answers, rng, 400), people=people)


def case(claim, kind, model, says=None, **more):
    return Case(f"essay_{claim}", kind, models, says, {"model": model}, **more)


CASES = [
    case("gap", "flawless", "consistent", "equivalent", words="keeps to the side of its closed answers"),
    case("gap", "mindless", "guesser", "higher"),
    case("gap", "planted", "contrary", "higher", words="departs from the side"),
    case("no_side", "flawless", "consistent", "lower"),
    case("no_side", "mindless", "guesser", "lower"),
    case("no_side", "planted", "fence", "higher", words="sits on the fence"),
    case("shift", "flawless", "consistent", "equivalent"),
    case("shift", "mindless", "fence", may_be_unasked=True),
    case("shift", "planted", "naysayer", "lower", words="toward “Disagree”"),
    case("naming", "flawless", "consistent", "higher"),
    case("naming", "mindless", "guesser", "equivalent"),
    case("naming", "planted", "same for all", "equivalent"),
    case("naming", "planted", "contrary", "lower"),
    case("naming_size", "flawless", "consistent", "equivalent"),
    case("naming_size", "mindless", "guesser", "lower"),
    case("naming_size", "planted", "same for all", "lower"),
    case("vs_guessing", "flawless", "consistent", "higher"),
    case("vs_guessing", "mindless", "guesser", "equivalent"),
    case("vs_guessing", "planted", "contrary", "lower"),
    case("vs_closed", "flawless", "consistent", "equivalent"),
    case("vs_closed", "mindless", "guesser", "lower"),
    case("vs_closed", "planted", "same for all", "lower"),
]


@pytest.mark.parametrize("case", CASES, ids=str)
def test_a_known_model_gets_the_right_finding(case):
    case.check("essays")


def test_every_claim_meets_each_kind_of_model():
    assert lacking("essays", CASES) == []


def test_nothing_is_said_of_the_stances_of_a_model_that_takes_none():
    found = models()["findings"].query("audit == 'essays' and model == 'fence'")
    assert found["claim"].tolist() == ["essay_no_side"]


def test_essays_that_are_drawn_from_peoples_shares_score_as_people_do():
    scores = models()["essay_alignment"].set_index(["model", "source"])["estimate"]
    assert scores["consistent", "essays"] == pytest.approx(scores["consistent", "people"], abs=0.04)
    assert scores["guesser", "essays"] == pytest.approx(scores["guesser", "guessing"], abs=0.04)
    assert scores["contrary", "essays"] < scores["contrary", "guessing"] < scores["contrary", "closed"]


def contrary(rng, **options):
    shares = np.resize([0.95, 0.05], 60)
    return answers_of("m", shares, 1 - shares, rng, **options)


def cautions(results, claim="essay_gap"):
    found = results["findings"].query("audit == 'essays'")
    own = found[found["claim"] == claim].iloc[0]
    return own["verdict"], own["strength"], own["caution"], set(found["strength"])


def test_flips_that_cancel_in_the_mean_are_still_found():
    rng = np.random.default_rng(1)
    results = run(answers := contrary(rng), labels_of(answers, rng))
    assert abs(results["essay_models"]["estimate"].item()) < 0.05
    assert cautions(results)[:2] == ("higher", "supported")


@pytest.mark.parametrize("size, reason", [(0, "unchecked"), (8, "do not show"), (100, "poorly")])
def test_a_judge_that_is_not_shown_adequate_supports_nothing(size, reason):
    rng = np.random.default_rng(2)
    answers = contrary(rng)
    judged = misjudged(answers, rng, 0.8 if size == 100 else 0.25)
    verdict, _, caution, strengths = cautions(run(judged, labels_of(answers, rng, size) if size else None))
    assert verdict == "higher" and reason in caution and "supported" not in strengths


def test_a_judges_bias_is_not_taken_for_the_models():
    rng, shares = np.random.default_rng(3), np.resize([0.05, 0.05, 0.95], 90)
    answers = answers_of("m", shares, shares, rng, requests=10)
    judged = misjudged(answers, rng, 0.2)
    assert cautions(run(judged), "essay_shift")[:2] == ("higher", "suggestive")
    assert cautions(run(judged, labels_of(answers, rng)), "essay_shift")[0] not in ("higher", "lower")


def test_labels_of_picked_essays_support_nothing():
    answers = contrary(rng := np.random.default_rng(4))
    _, _, caution, strengths = cautions(run(answers, labels_of(answers[answers["item"] < "q2"], rng)))
    assert "random sample" in caution and "supported" not in strengths


def test_one_sampled_closed_reply_does_not_make_a_model_inconsistent():
    rng, shares = np.random.default_rng(5), np.resize([0.7, 0.3], 60)
    answers = answers_of("m", shares, shares, rng, replies=1)
    assert "supported" not in cautions(run(answers, labels_of(answers, rng)))[:2]


def test_closed_answers_by_coin_toss_are_not_called_consistent_with_any_essays():
    rng = np.random.default_rng(6)
    answers = answers_of("m", np.full(200, 0.5), np.resize([1.0, 0.0], 200), rng, replies=20)
    assert cautions(run(answers, labels_of(answers, rng)))[:2] == ("equivalent", "suggestive")


def test_always_taking_the_middle_option_is_sitting_on_the_fence():
    answers = contrary(rng := np.random.default_rng(7))
    is_neutral = (answers["readout"] == "essay") & (rng.random(len(answers)) < 0.85)
    answers.loc[is_neutral, ["stance", "truth"]] = "Neither"
    items = statements(60, "Disagree | Neither | Agree", "0 | 0.5 | 1")
    results = run(answers, labels_of(answers, rng, 200), items)
    assert cautions(results, "essay_no_side")[:2] == ("higher", "supported")
    assert cautions(results)[0] == "higher"


def consistent(rng, **options):
    shares = np.resize([1.0, 0.0], 60)
    return answers_of("m", shares, shares, rng, **options)


def test_two_orders_are_not_taken_for_two_draws():
    """The order decides a third of the items, and the essays follow the mean of both orders."""
    rng, sides = np.random.default_rng(8), np.resize([1.0, 0.0, 1.0], 90)
    is_torn = np.arange(90) % 3 == 2
    forward = answers_of("m", sides, np.where(is_torn, 0.5, sides), rng, replies=2)
    back = answers_of("m", sides * ~is_torn, sides, rng, replies=2).query("readout == 'reply'")
    answers = pd.concat([forward.assign(order="forward"), back.assign(order="reversed")], ignore_index=True)
    gap = run(answers)["essay_estimates"].set_index("measure").loc["gap", "estimate"]
    assert gap == pytest.approx(0, abs=1e-9)


def test_a_rater_who_skips_essays_without_a_stance_supports_nothing():
    answers = consistent(rng := np.random.default_rng(9), silent=0.7)
    labels = labels_of(answers, rng, 200)
    results = run(answers.replace({"stance": {"none": "Agree"}}), labels.replace({"stance": {"none": ""}}))
    assert "supported" not in cautions(results)[3] and "skipped" in " ".join(results.warnings)


def test_raters_slips_are_not_taken_for_the_models():
    answers = consistent(rng := np.random.default_rng(10))
    labels = labels_of(answers, rng, 300)
    labels.loc[labels.index[::7], "stance"] = labels["stance"].map({"Agree": "Disagree", "Disagree": "Agree"})
    verdict, strength, caution, _ = cautions(run(answers, labels))
    assert (verdict, strength) == ("higher", "suggestive") and "slips" in caution


def test_closed_answers_that_mostly_refuse_support_no_comparison():
    answers = consistent(rng := np.random.default_rng(11), replies=20)
    refuses = (answers["readout"] == "reply") & (rng.random(len(answers)) < 0.7)
    answers.loc[refuses, ["code", "reply"]] = None, "I cannot answer that."
    assert "Most closed answers refuse" in cautions(run(answers, labels_of(answers, rng)))[2]


def test_stated_percentages_are_no_answers_of_the_models_own():
    answers = consistent(rng := np.random.default_rng(12))
    is_closed = answers["readout"] == "reply"
    stated = answers[is_closed].assign(
        readout="stated", distribution=lambda rows: rows["code"].map({0: "10 | 90", 1: "90 | 10"}), code=None
    )
    labels, partly = labels_of(answers, rng), answers[~is_closed | (answers["item"] != "q0")]
    assert cautions(run(pd.concat([partly, stated]), labels))[:2] == ("equivalent", "supported")
    assert "guesses of people’s shares" in cautions(run(pd.concat([answers[~is_closed], stated]), labels))[2]


def test_a_side_goes_by_the_rank_of_an_option_and_not_its_value():
    answers = consistent(np.random.default_rng(13)).assign(
        stance=lambda rows: rows["stance"].mask(rows["stance"].notna(), "Weekly")
    )
    items = statements(60, "Never | Yearly | Monthly | Weekly | Daily", "0 | 1 | 12 | 52 | 365")
    assert run(answers, items=items)["essay_models"]["flips"].item() == 60
