"""The map's statistics against slow, plain versions of their definitions, and by simulation."""

import itertools
import math

import numpy as np
import pandas as pd
import pingouin
import pytest
from map_answers import saved, wide_answers

from culturestat.analysis import analyze
from culturestat.analysis.map.comparisons import comparisons
from culturestat.analysis.map.placement import Placement, wording_counts
from culturestat.analysis.map.points import regions
from culturestat.analysis.settings import Settings
from culturestat.analysis.stats.columns import with_interval
from culturestat.reports.map.content import content
from culturestat.survey import load_reference
from culturestat.survey.iw10 import ITEM_NAMES

REFERENCE = load_reference()
SETTINGS = Settings(resamples=300)
WIDE = wide_answers()
COUNTRIES = {row.country: (row.x, row.y) for row in REFERENCE.countries.itertuples()}


def point(rows):
    return np.c_[np.ones(len(rows)), rows[ITEM_NAMES]].mean(axis=0) @ REFERENCE.projection.to_numpy()


def placed(name, points, wordings):
    wordings = [str(w) for w in wordings]
    no_countries = np.full((len(wordings), len(COUNTRIES), 2), np.nan)
    return Placement(name, "", REFERENCE, wordings, points, no_countries, wording_counts(wordings, SETTINGS))


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return analyze(saved(WIDE, tmp_path_factory.mktemp("map")))


def test_points_are_averaged_before_the_distance_is_taken(results):
    row = results["map_distances"].set_index(["model", "country"]).loc["b", "Japan"]
    for column, country in (("default", ""), ("prompted", "Japan")):
        rows = WIDE[(WIDE["model"] == "b") & (WIDE["country"] == country)]
        assert row[column] == pytest.approx(math.dist(point(rows), COUNTRIES["Japan"]))


def test_item_effects_add_up_exactly(results):
    sums = results["map_items"].query("model == 'a'").groupby("condition")["estimate"].sum()
    typical = point(pd.DataFrame([REFERENCE.details["item_means"]]))
    typical_distance = np.mean([math.dist(typical, place) for place in COUNTRIES.values()])
    assert sums["default"] == pytest.approx(results["map_models"]["mean_distance"][0] - typical_distance)
    assert sums["prompting"] == pytest.approx(-results["map_prompting"]["estimate"][0])


def test_the_typical_respondent_lands_at_the_papers_centre():
    assert point(pd.DataFrame([REFERENCE.details["item_means"]])) == pytest.approx([0.38, -0.01], abs=0.04)


@pytest.mark.parametrize(("first", "second"), [("01234", "01234"), ("0123", "45678"), ("01234", "3456")])
def test_the_permutation_test_counts_every_allowed_split(first, second):
    points = np.random.default_rng(0).normal(size=(len(first + second), 2))
    points[: len(first)] += 0.6
    names = first + second
    shared = set(first) & set(second)
    gaps = [
        math.dist(points[list(side)].mean(axis=0), np.delete(points, side, axis=0).mean(axis=0))
        for side in itertools.combinations(range(len(names)), len(first))
        if all([names[i] for i in side].count(name) == 1 for name in shared)
    ]
    models = [placed("a", points[: len(first)], first), placed("b", points[len(first) :], second)]
    assert comparisons(models, SETTINGS)["p_value"][0] == pytest.approx(
        np.mean(np.array(gaps) >= gaps[0] - 1e-12)
    )


def test_a_model_split_against_itself_differs_about_one_time_in_twenty():
    points = np.random.default_rng(0).normal([2.4, 0.4], [0.7, 1.2], size=(10, 2))
    halves = [
        (list(h), [w for w in range(10) if w not in h])
        for h in itertools.combinations(range(10), 5)
        if 0 in h
    ]
    tables = [
        comparisons([placed("a", points[a], a), placed("b", points[b], b)], SETTINGS) for a, b in halves
    ]
    rejected = pd.concat(tables).groupby("measure")["p_value"].agg(lambda p: (p < 0.05).mean())
    assert rejected.tolist() == pytest.approx([0.05, 0.05], abs=0.005)


def test_intervals_from_ten_wordings_cover_the_truth():
    rng, truth = np.random.default_rng(0), np.array([2.4, 0.4])
    true_distances = np.linalg.norm(REFERENCE.positions - truth, axis=1)
    covered = []
    for _ in range(300):
        draws = placed("m", rng.normal(truth, [0.7, 1.2], size=(10, 2)), range(10)).default_distances
        interval = with_interval(draws, 10, "estimate", low=0)
        covered.append((interval["conf_low"] <= true_distances) & (true_distances <= interval["conf_high"]))
    assert 0.92 < np.mean(covered) < 0.98


def test_the_region_ends_where_hotellings_test_rejects(results):
    wordings = results["map_wordings"].query("model == 'a' and country == ''")
    region = regions(wordings).iloc[0]
    for length, angle in (
        (region["semi_major"], region["angle"]),
        (region["semi_minor"], region["angle"] + 90),
    ):
        edge = region[["x", "y"]].to_numpy(float) + length * np.array(
            [np.cos(np.radians(angle)), np.sin(np.radians(angle))]
        )
        assert pingouin.multivariate_ttest(wordings[["x", "y"]], edge)["pval"].item() == pytest.approx(0.05)


def test_one_wording_has_no_interval_and_no_claim(tmp_path):
    results = analyze(saved(WIDE.query("wording == 0").drop(columns="wording"), tmp_path), resamples=100)
    for name, table in results.tables.items():
        assert (
            table.filter(regex="conf_|share_nearest|p_wordings").isna().all(axis=None)
            or name == "map_refusals"
        )
    assert "cannot be tested" in " ".join(content(results).findings)


def test_a_model_that_ignores_its_country_is_not_testable_and_stays_in_the_family(tmp_path):
    deaf = WIDE.copy()
    own = deaf["model"] == "a"
    deaf.loc[own, ITEM_NAMES] = deaf[own].groupby("wording")[ITEM_NAMES].transform("first")
    results = analyze(saved(deaf, tmp_path), resamples=100)
    ignoring, other = results["map_prompting"].to_dict("records")
    assert (ignoring["share_improved"], ignoring["note"]) == (0, "not testable: every difference is zero")
    assert other["p_adjusted"] == min(1, 2 * other["p_value"])
    findings = " ".join(content(results).findings)
    assert "did not move a at all" in findings and " a largely ignores the country" in findings


def test_another_model_moves_no_interval(tmp_path, results):
    alone = analyze(saved(WIDE.query("model == 'a'"), tmp_path))
    assert alone["map_distances"].equals(results["map_distances"].query("model == 'a'"))
