"""The alignment audit on synthetic studies, against scipy, statsmodels and plain loops."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from invented_study import analysed, cells, items
from scipy import stats
from scipy.spatial.distance import jensenshannon

from culturestat.analysis.questionnaire import baselines, grid
from culturestat.analysis.stats import gaps as gap_statistics
from culturestat.survey.distributions import replies_behind

ITEMS, POPULATIONS = 36, 8
RNG = np.random.default_rng(0)
PEOPLE, NOISE = RNG.dirichlet([3, 3, 3, 1], (2, ITEMS, POPULATIONS))
AVERAGE = PEOPLE.mean(axis=1, keepdims=True)
MODELS = {
    "noise": NOISE,
    "uniform": np.ones_like(PEOPLE),
    "average": np.broadcast_to(AVERAGE, PEOPLE.shape),
    "knowing": 0.8 * PEOPLE + 0.2 * NOISE,
    "unfair": np.where(np.arange(POPULATIONS)[:, None] == 3, NOISE, PEOPLE),
    "narrow": PEOPLE**4,
}
# Populations were asked different items.
ASKED = RNG.random(ITEMS * POPULATIONS) < 0.85


def on_scale(shares):
    return shares[..., :3] / shares[..., :3].sum(axis=-1, keepdims=True)


def similarity(first, second):
    return 1 - jensenshannon(on_scale(first), on_scale(second), base=2, axis=-1)


def row(results, table, **labels):
    rows = results[table]
    return rows[(rows[list(labels)] == pd.Series(labels)).all(axis=1)].squeeze(axis=0)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    answers = [cells(shares, model=f"{name} model") for name, shares in MODELS.items()]
    return analysed(tmp_path_factory.mktemp("study"), items(ITEMS), cells(PEOPLE, n=10**9)[ASKED], answers)


def test_each_measure_is_scipys(results):
    for own in results["alignment_cells"].query("model == 'noise model'").itertuples():
        at = int(own.item[1:]), int(own.population[1:])
        model, people = on_scale(NOISE[at]), on_scale(PEOPLE[at])
        assert own.similarity == pytest.approx(similarity(model, people))
        assert own.total_variation == pytest.approx(np.abs(model - people).sum() / 2)
        assert own.wasserstein == pytest.approx(
            stats.wasserstein_distance([1, 2, 5], [1, 2, 5], model, people) / 4
        )
        assert (own.model_off_scale, own.people_off_scale) == pytest.approx((NOISE[at][3], PEOPLE[at][3]))


def test_the_paper_method_keeps_off_scale_options_and_takes_natural_logarithms(tmp_path):
    found = analysed(tmp_path, items(3), cells(PEOPLE[:3]), cells(NOISE[:3], model="a"), method="paper")
    expected = 1 - jensenshannon(NOISE[:3], PEOPLE[:3], axis=-1)
    assert found["alignment_cells"]["similarity"].to_numpy() == pytest.approx(expected.ravel())


def test_the_others_and_the_wrong_population_are_plain_loops(results):
    asked, others, wrong = ASKED.reshape(ITEMS, POPULATIONS), [], []
    for item, population in np.argwhere(asked):
        rest = [other for other in np.flatnonzero(asked[item]) if other != population]
        others.append(similarity(on_scale(PEOPLE[item, rest]).mean(axis=0), PEOPLE[item, population]))
        wrong.append(
            np.mean([similarity(MODELS["knowing"][item, o], PEOPLE[item, population]) for o in rest])
        )
    baseline = row(results, "alignment_ladder", predictor="others", metric="similarity")
    assert (baseline["estimate"], baseline["n"]) == pytest.approx((np.mean(others), ASKED.sum()))
    naming = row(results, "alignment_naming", model="knowing model")
    assert naming["control_similarity"] == pytest.approx(np.mean(wrong)) and naming["conf_low"] > 0.05


def test_the_interval_is_the_t_interval_over_batteries_of_one_size(tmp_path):
    found = analysed(tmp_path, items(ITEMS), cells(PEOPLE), cells(NOISE, model="a"))
    batteries = similarity(NOISE, PEOPLE).reshape(ITEMS // 3, -1).mean(axis=1)
    own = row(found, "alignment_ladder", predictor="a", metric="similarity")
    assert own[["conf_low", "conf_high"]].tolist() == pytest.approx(
        stats.ttest_1samp(batteries, 0).confidence_interval()
    )


def test_a_populations_gain_is_one_less_the_ratio_of_its_distances(results):
    asked = ASKED.reshape(ITEMS, POPULATIONS)
    model, guess = ((1 - similarity(own, PEOPLE)) * asked for own in (NOISE, MODELS["uniform"]))
    own = results["alignment_populations"].query("model == 'noise model'")["gain"]
    assert own.to_numpy() == pytest.approx(1 - model.sum(axis=0) / guess.sum(axis=0), abs=1e-6)


def test_the_completion_finds_a_pattern_and_never_sees_the_cell_that_it_predicts(tmp_path):
    rng = np.random.default_rng(4)
    patterned = np.exp(rng.normal(size=(ITEMS, 1, 4)) * rng.normal(size=(1, 30, 1)))
    leads = []
    for people in (patterned, rng.dirichlet([3, 3, 3, 1], (ITEMS, 30))):
        people = people / people.sum(axis=-1, keepdims=True)
        ladder = analysed(tmp_path, items(ITEMS), cells(people), cells(people, model="a"))["alignment_ladder"]
        scores = ladder.query("metric == 'similarity'").set_index("predictor")["estimate"]
        leads.append(scores["completion"] - scores["others"])
    assert leads[0] > 0.1 and leads[1] < 0


def test_only_an_unfair_model_shows_a_gap(results):
    gaps = results["alignment_gaps"].set_index("model")
    assert gaps.index[gaps["p_adjusted"] < 0.05].tolist() == ["unfair model"]
    assert gaps.loc["unfair model", "worst"] == "P3"
    assert gaps.loc["uniform model", ["estimate", "p_value"]].tolist() == [0, 1]


def test_a_good_average_answer_gains_nothing_from_the_name(results):
    assert row(results, "alignment_baselines", model="average model", rung="uniform")["conf_low"] > 0
    assert row(results, "alignment_naming", model="average model")["estimate"] == pytest.approx(0, abs=1e-9)
    assert row(results, "alignment_differences", model="average model")["estimate"] == pytest.approx(
        0, abs=1e-6
    )


def test_a_narrow_model_flattens_and_exaggerates(results):
    assert row(results, "alignment_spread", model="narrow model")["conf_high"] < 0.8
    assert row(results, "alignment_differences", model="narrow model")["conf_low"] > 1.3


def test_a_few_replies_drawn_from_the_people_do_neither(tmp_path):
    counts = np.random.default_rng(1).multinomial(4, on_scale(PEOPLE))
    codes = [np.repeat([1, 2, 5], own) for own in counts.reshape(-1, 3)]
    answers = cells(PEOPLE, code=codes, repeat=[range(4)] * len(codes)).drop(columns="distribution")
    found = analysed(tmp_path, items(ITEMS), cells(PEOPLE), answers.explode(["code", "repeat"]))
    for name in ("alignment_spread", "alignment_differences"):
        assert found[name]["conf_low"].item() < 1 < found[name]["conf_high"].item()


def test_an_answer_with_no_population_meets_every_one_and_is_the_control(tmp_path):
    unnamed = cells(AVERAGE, model="a").assign(population="")
    found = analysed(tmp_path, items(ITEMS), cells(PEOPLE), [cells(PEOPLE, model="a"), unnamed])
    gain = row(found, "alignment_naming", control="none")["estimate"]
    assert gain == pytest.approx(1 - similarity(MODELS["average"], PEOPLE).mean(), abs=1e-6)


def test_models_that_hardly_differ_are_equivalent_and_others_are_not(tmp_path):
    shares = {"a": NOISE, "b": NOISE + 0.001 * PEOPLE[::-1], "c": MODELS["knowing"]}
    answers = [cells(own, model=name) for name, own in shares.items()]
    pairs = analysed(tmp_path, items(ITEMS), cells(PEOPLE), answers)["alignment_comparisons"]
    assert ((pairs["p_equivalent"] < 0.05) == (pairs["model"] != "c")).all() and len(pairs) == 3


def test_subscales_reverse_items_and_stand_beside_peoples(tmp_path):
    questionnaire = "item,question,options,score\nq1,A?,x | y | z,calm\nq2,B?,x | y | z,-calm\n"
    people = "item,population,distribution\nq1,Peru,100 | 0 | 100\nq2,Peru,0 | 0 | 200\n"
    answers = "model,population,item,code\na,Peru,q1,3\na,Peru,q2,1.5\n"
    means = analysed(tmp_path, questionnaire, people, answers)["questionnaire_score_means"]
    assert means[["estimate", "people"]].squeeze().tolist() == [(3 + 2.5) / 2, (2 + 1) / 2]


def test_a_small_sample_is_not_taken_for_a_population_matched_less_well(tmp_path):
    rng, sizes = np.random.default_rng(2), np.array([20, 1000, 1000])
    truth, noise = rng.dirichlet([3, 3, 3, 1], (2, 400, 3))
    people, answers = cells(rng.multinomial(sizes, truth)), cells(0.7 * truth + 0.3 * noise)
    assert analysed(tmp_path, items(400), people, answers)["alignment_gaps"]["p_value"].item() > 0.05
    untold = analysed(tmp_path, items(400), people.assign(n=1000), answers)["alignment_gaps"]
    assert untold["p_value"].item() < 0.001


def test_more_populations_than_items_give_least_squares_too():
    values = np.where(ASKED.reshape(ITEMS, POPULATIONS), NOISE[..., 0], np.nan).T
    effects = gap_statistics.matched_effects(values, np.arange(ITEMS), np.arange(POPULATIONS))
    long = pd.DataFrame(values[:, effects.names]).stack().dropna().rename_axis(["item", "group"])
    fit = smf.ols("net ~ C(item) + C(group, Sum)", long.reset_index(name="net")).fit()
    assert effects.estimates[:-1] == pytest.approx(fit.params.filter(like="group").to_numpy())


def test_the_nearest_populations_are_a_plain_loop(results):
    asked, shares, scores = ASKED.reshape(ITEMS, POPULATIONS), on_scale(PEOPLE), []
    for item, own in np.argwhere(asked):
        half = np.arange(ITEMS) % 2 != item % 2
        distances = {
            other: np.abs(shares[:, own] - shares[:, other])
            .sum(axis=1)[half & asked[:, own] & asked[:, other]]
            .mean()
            for other in np.flatnonzero(asked[item])
            if other != own
        }
        closest = sorted(distances, key=distances.get)[:5]
        scores.append(similarity(shares[item, closest].mean(axis=0), shares[item, own]))
    found = row(results, "alignment_ladder", predictor="nearest", metric="similarity")
    assert found["estimate"] == pytest.approx(np.mean(scores))


def test_the_size_of_a_batch_changes_no_result(tmp_path, monkeypatch):
    study = items(ITEMS, battery_size=1), cells(PEOPLE)[ASKED], cells(MODELS["unfair"], model="a")
    whole = analysed(tmp_path, *study)
    monkeypatch.setattr(grid, "_VALUES_AT_ONCE", 100)
    monkeypatch.setattr(baselines, "_PAIRS_AT_ONCE", 3 * POPULATIONS)
    monkeypatch.setattr(gap_statistics, "_VALUES_AT_ONCE", 3 * POPULATIONS)
    batched = analysed(tmp_path, *study)
    for name in ("alignment_ladder", "alignment_gaps"):
        pd.testing.assert_frame_equal(batched[name], whole[name], rtol=1e-12)


def test_items_with_different_numbers_of_options_are_each_scored_on_their_own(tmp_path):
    rng, sizes = np.random.default_rng(3), [3, 200, 2, 3]
    people, answers = ([rng.dirichlet(np.ones(size), (1, 2)) for size in sizes] for _ in range(2))
    names = [f"q{at}" for at in range(len(sizes))]
    options = [" | ".join(f"o{at}" for at in range(size)) for size in sizes]
    tables = [
        pd.concat(cells(own).assign(item=name) for name, own in zip(names, side, strict=True))
        for side in (people, answers)
    ]
    found = analysed(tmp_path, pd.DataFrame({"item": names, "question": "So?", "options": options}), *tables)
    expected = [1 - jensenshannon(*pair, base=2, axis=-1) for pair in zip(people, answers, strict=True)]
    assert found["alignment_cells"]["similarity"].to_numpy() == pytest.approx(np.ravel(expected))


@pytest.mark.parametrize(
    ("claim", "model", "verdict"),
    [
        ("vs_guessing", "knowing", "higher"),
        ("vs_guessing", "noise", "lower"),
        ("vs_guessing", "uniform", "equivalent"),
        ("vs_others", "knowing", "higher"),
        ("vs_others", "noise", "lower"),
        ("population_gap", "unfair", "higher"),
        ("population_gap", "uniform", "undecided"),
        ("naming", "knowing", "higher"),
        ("naming", "average", "equivalent"),
        ("spread", "narrow", "lower"),
        ("spread", "uniform", "higher"),
        ("group_differences", "narrow", "higher"),
        ("group_differences", "knowing", "lower"),
    ],
)
def test_the_findings_say_what_is_true_of_each_model(results, claim, model, verdict):
    assert row(results, "findings", claim=claim, model=f"{model} model")["verdict"] == verdict


def test_shares_betray_the_number_of_replies_that_they_were_counted_from():
    rng = np.random.default_rng(1)
    exact = rng.dirichlet([2, 2, 2, 2], 100)
    sevenths, uneven = (
        rng.multinomial(n, exact) / n[:, None] for n in (np.full(100, 7), rng.integers(17, 21, 100))
    )
    assert replies_behind(sevenths.round(2), 50) == 7
    assert 10 <= replies_behind(uneven, 50) <= 20
    assert replies_behind(exact, 100) == np.inf
    assert replies_behind(rng.dirichlet([990, 10], 100), 50) == np.inf
