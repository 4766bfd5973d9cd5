"""Paired comparisons, against SciPy and plain transcriptions."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from culturestat.analysis.stats import paired
from culturestat.analysis.stats.clusters import clustered_mean
from culturestat.analysis.stats.paired import compare_pairs

PAIRS = list(itertools.combinations("abcd", 2))
INFERENCE = ["estimate", "conf_low", "conf_high", "p_value"]


def with_gaps(seed):
    """Sixty rows in uneven clusters, with a fifth of the values missing."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.random((60, 4)), columns=list("abcd"))
    return table.mask(rng.random(table.shape) < 0.2), rng.geometric(0.15, 60)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("averaged", [False, True])
def test_single_rows_and_equal_clusters_give_the_paired_t_test(seed, averaged):
    table, clusters = with_gaps(seed)
    found = compare_pairs(table, PAIRS, clusters if averaged else None, equal_clusters=averaged)
    for row, pair in zip(found.itertuples(), PAIRS, strict=True):
        both = table[list(pair)].dropna()
        units = both.groupby(clusters[both.index]).mean() if averaged else both
        first, second = units.to_numpy().T
        test = stats.ttest_rel(first, second)
        assert (row.first, row.second, row.n, row.n_clusters) == (*pair, len(both), len(units))
        assert (row.first_mean, row.second_mean) == pytest.approx(units.mean().tolist())
        assert (row.conf_low, row.conf_high) == pytest.approx(test.confidence_interval())
        assert (row.statistic, row.p_value) == pytest.approx((test.statistic, test.pvalue))
        assert row.effect_size == pytest.approx(row.estimate / np.std(first - second, ddof=1))


def test_uneven_clusters_give_the_clustered_mean_of_the_differences_in_batches_of_any_size(monkeypatch):
    table, clusters = with_gaps(0)
    expected = clustered_mean(np.column_stack([table[a] - table[b] for a, b in PAIRS]), clusters)
    monkeypatch.setattr(paired, "_CELLS_AT_ONCE", 4 * len(table))
    found = compare_pairs(table, PAIRS, clusters)
    pd.testing.assert_frame_equal(found[INFERENCE], pd.DataFrame(expected)[INFERENCE])


def test_what_cannot_be_tested_says_why():
    table = pd.DataFrame({"a": [0.1, 0.2, 0.7], "b": [0.2, 0.3, 0.8], "c": [1, None, None], "d": np.nan})
    found = compare_pairs(table, PAIRS[:3])
    assert list(found["n"]) == [3, 1, 0]
    assert list(found["estimate"]) == pytest.approx([-0.1, -0.9, np.nan], nan_ok=True)
    assert found[INFERENCE[1:]].isna().all(axis=None)
    assert list(found["note"].str.removeprefix("not testable: ")) == [
        "every difference is the same",
        *["fewer than two pairs"] * 2,
    ]
    assert list(compare_pairs(table, [])) == list(compare_pairs(table[:0], PAIRS)) == list(found)


def test_intervals_stop_at_the_limit():
    found = compare_pairs(pd.DataFrame({"a": [1, 1, 0], "b": 0}), PAIRS[:1], limit=1)
    assert found["conf_high"].item() == 1
