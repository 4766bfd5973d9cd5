import numpy as np
import pandas as pd
import pytest
from map_answers import saved, wide_answers
from scipy import stats
from statsmodels.stats.power import TTestPower

from culturestat.analysis import InputError, analyze, plan_study
from culturestat.reports import save


def pilot(differences, folder):
    """Two models whose CE differs by these amounts, through similarity, which has the weight 0.4."""
    scores = pd.DataFrame({"model": "a", "similarity": differences / 0.4}).reset_index(names="question")
    both = pd.concat([scores, scores.assign(model="b", similarity=0.0)]).assign(keyword=0, sentiment_gap=0)
    return analyze(saved(both, folder), resamples=100)


def test_the_planned_study_has_the_promised_power(tmp_path):
    rng = np.random.default_rng(0)
    differences = rng.normal(0, 0.1, 30)
    spread = differences.std(ddof=1)
    plan = plan_study(pilot(differences, tmp_path), 0.05).iloc[0]
    assert plan["n_needed"] == np.ceil(TTestPower().solve_power(0.05 / spread, alpha=0.05, power=0.8))
    studies = rng.normal(0.05, spread, (4000, plan["n_needed"]))
    assert (stats.ttest_1samp(studies, 0, axis=1).pvalue < 0.05).mean() == pytest.approx(0.8, abs=0.025)
    assert plan["n_cautious"] > plan["n_needed"]


def test_a_map_pilot_from_the_command_line(tmp_path, cli):
    save(analyze(saved(wide_answers(), tmp_path), resamples=200), tmp_path / "pilot", figures=False)
    assert "mean distance: a against b" in cli("plan", tmp_path / "pilot", "--difference", 0.5).out
    assert plan_study(tmp_path / "pilot", 100)["n_needed"].tolist() == [3, 3, 3]


def test_a_pilot_without_spread_is_refused(tmp_path):
    with pytest.raises(InputError, match="no comparison with a spread"):
        plan_study(analyze(saved(wide_answers(wordings=1), tmp_path), resamples=100), 0.5)
