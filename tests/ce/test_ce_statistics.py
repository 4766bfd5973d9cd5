"""The statistics, from synthetic component scores, against plain formulas and other libraries."""

import numpy as np
import pandas as pd
import pingouin
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.multitest import multipletests

from culturestat.analysis.stats.resampling import weighted_medians
from culturestat.core.errors import InputError
from culturestat.core.spreadsheets import to_csv

HEADER = "model,question,keyword,sentiment_gap,similarity\n"


def with_ce(scores):
    return scores.assign(
        ce=0.3 * scores["keyword"] + 0.3 * (1 - scores["sentiment_gap"]) + 0.4 * scores["similarity"]
    )


def test_scores_intervals_and_tests(run, synthetic):
    scores = with_ce(synthetic(questions=60).drop(index=[3, 70, 71]))
    results = run(scores, resamples=4000)
    wide = scores.pivot(index="question", columns="model", values="ce")
    for row in results["ce_models"].itertuples():
        own = scores[scores["model"] == row.model]
        assert (row.n, row.n_missing, row.ce) == pytest.approx((len(own), 60 - len(own), own["ce"].mean()))
        classical = stats.ttest_1samp(own["ce"], 0).confidence_interval()
        assert (row.conf_low, row.conf_high) == pytest.approx(classical, abs=0.003)
        signed = stats.wilcoxon(own["human_sentiment"] - own["sentiment"], method="asymptotic")
        assert row.p_value == pytest.approx(signed.pvalue)

    pairs = results["ce_pairs"]
    paired = [
        stats.ttest_rel(wide[row.model], wide[row.other], nan_policy="omit") for row in pairs.itertuples()
    ]
    np.testing.assert_allclose(pairs["statistic"], [test.statistic for test in paired])
    np.testing.assert_allclose(
        pairs["p_adjusted"], multipletests([t.pvalue for t in paired], method="holm")[1]
    )

    tests = results["ce_tests"].query("measure == 'ce'").set_index("test")
    friedman = pingouin.friedman(wide.dropna()).iloc[0]
    assert tests.loc["Friedman", ["statistic", "effect_size"]].tolist() == pytest.approx(
        [friedman["Q"], friedman["W"]]
    )
    assert tests.loc["Kruskal-Wallis", "p_value"] == pytest.approx(
        stats.kruskal(*wide.T.values, nan_policy="omit")[1]
    )


def test_the_papers_method_fills_with_zeros_and_takes_the_signed_median(run):
    text = (
        "model,question,keyword,sentiment,human_sentiment,similarity\n"
        "a,1,0.3,0.9,-0.5,0.6\na,2,0,-0.9,0.5,0.3\nb,3,0,0,0.2,0.1\n"
    )
    a = run(text, method="paper")["ce_models"].iloc[0]
    assert a[["n", "keyword", "sentiment_gap", "similarity"]].tolist() == pytest.approx([3, 0.1, 0.2, 0.3])
    a = run(text)["ce_models"].iloc[0]
    assert a[["n", "keyword", "sentiment_gap", "similarity"]].tolist() == pytest.approx([2, 0.15, 1.4, 0.45])


@pytest.mark.parametrize("method", ["recommended", "paper"])
def test_our_own_scores_file_can_be_read_back(run, synthetic, method):
    scores = synthetic().drop(index=[3, 40])
    again = run(to_csv(run(scores, method="paper")["ce_scores"]), method=method)
    pd.testing.assert_frame_equal(again["ce_models"], run(scores, method=method)["ce_models"])


def test_the_order_of_rows_changes_no_table(run, synthetic):
    scores = synthetic()
    first, second = (
        run(scores),
        run(scores.sample(frac=1, random_state=1).sort_values("model", kind="stable")),
    )
    assert {name: to_csv(table) for name, table in first.tables.items()} == {
        name: to_csv(table) for name, table in second.tables.items()
    }
    assert not run(scores, seed=1)["ce_models"].equals(first["ce_models"])


@given(
    st.lists(st.tuples(st.integers(0, 3), st.sampled_from([np.nan, -1, 0, 0.5, 2])), min_size=1, max_size=9)
)
def test_a_weighted_median_is_the_median_of_the_repeated_values(pairs):
    counts, values = np.array(pairs).T
    expected = pd.Series(np.repeat(values, counts.astype(int))).dropna().median()
    np.testing.assert_equal(weighted_medians(counts[None], values[:, None])[0, 0], expected)


def test_one_question_gives_scores_without_intervals(run, synthetic):
    results = run(synthetic(questions=1))
    assert results["ce_models"]["ce"].notna().all()
    assert results["ce_models"][["conf_low", "p_value"]].isna().all(axis=None)
    assert results["ce_tests"]["p_value"].isna().all()
    assert results["weights_ranks"]["share_with_noise"].isna().all()
    assert "only one question" in results.warnings[0]


def test_identical_models_are_not_testable(run, synthetic):
    one = synthetic(models=1)
    results = run(pd.concat([one, one.assign(model="twin"), one.assign(model="triplet")]))
    assert results["ce_models"]["rank"].tolist() == [1, 1, 1]
    assert results["ce_pairs"]["note"].str.startswith("not testable").all()
    np.testing.assert_allclose(results["weights_ranks"][["share", "share_with_noise"]], 1 / 3)


def test_a_row_that_lacks_a_component_is_a_missing_answer(run):
    results = run(HEADER + "a,1,0.1,0.5,0.3\na,2,0.9,,0.9\nb,1,,,\n")
    assert results["ce_models"][["model", "n", "keyword"]].values.tolist() == [["a", 1, 0.1]]
    assert "input.csv, row 3" in results.warnings[0]
    assert 'no scored answer from "b"' in results.warnings[1]


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        (HEADER + "a,1,11,0.5,0.3\n", {}, "row 2, column keyword: 11 is not between 0 and 1"),
        (HEADER + "a,1,0.1,-0.5,0.3\n", {}, "column sentiment_gap: -0.5 is not between 0 and 2"),
        (HEADER + "a,1,0.1,0.5,\n", {}, "column similarity: it is empty"),
        (HEADER + "a,1,0.1,0.5,0.3\na,1,0.2,0.5,0.3\n", {}, "row 3: .* already has other scores"),
        (HEADER + "a,1,0.1,0.5,0.3\n", {"method": "paper"}, "need sentiment and human_sentiment"),
        (HEADER[:-1] + ",sentiment,human_sentiment\na,1,0,0.5,0.3,1,-1\n", {}, "is not the distance"),
        (HEADER + "a,1,0.1,0.5,0.3\n", {"ce_weights": "0.5,0.5,0.5"}, "must sum to 1"),
        (HEADER + "a,1,0.1,0.5,0.3\n", {"grid_step": 0.5}, "No three weights"),
        ("model,question,rating\na,1,3\n", {}, "Ratings need the answers"),
    ],
)
def test_bad_scores_and_settings_name_the_cause(run, text, settings, message):
    with pytest.raises(InputError, match=message):
        run(text, **settings)
