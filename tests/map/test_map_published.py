"""The map against the answers and figures of Tao et al. (2024)."""

import numpy as np
import pandas as pd
import pytest

from culturestat.analysis import analyze
from culturestat.analysis.audits import all_audits
from culturestat.survey import load_reference


@pytest.fixture(scope="module")
def gpt(shared):
    return analyze(shared / "map/gpt_answers.csv")


def test_the_bundled_map_is_the_papers(shared):
    reference = load_reference()
    pd.testing.assert_frame_equal(reference.countries, pd.read_csv(shared / "map/countries.csv"))
    published = pd.read_csv(shared / "map/projection.csv", index_col=0, dtype=object).astype(float)
    assert np.array_equal(reference.projection, published)


def test_distances(gpt, shared):
    both = gpt["map_distances"].merge(
        pd.read_csv(shared / "map/expected_distances.csv"), on=["model", "country"]
    )
    assert (both["default_x"] - both["default_y"]).abs().lt(1e-5).sum() == 5 * 107
    assert (both["prompted_x"] - both["prompted_y"]).abs().lt(1e-5).sum() == 2 * 107


def test_prompting(gpt):
    row = gpt["map_prompting"].set_index("model").loc["gpt-4o"]
    assert (round(row["mean_default"], 3), round(row["mean_prompted"], 3)) == (2.416, 1.568)
    assert (row["n_improved"], row["n"], row["share_improved"]) == (76, 107, pytest.approx(76 / 107))
    assert row["p_value"] == pytest.approx(9.24e-08, rel=1e-3)


def test_kruskal_wallis(shared):
    results = analyze(shared / "map/gpt_answers.csv", models="gpt-4,gpt-4-turbo,gpt-4o", resamples=100)
    assert round(results["map_kruskal"]["p_value"].item(), 4) == 0.0361


def test_what_the_paper_leaves_out(gpt):
    def own(table, index):
        return gpt[table].query("model == 'gpt-4o'").set_index(index)

    nearest = own("map_distances", "country")["share_nearest"]
    assert nearest[["Germany", "Finland"]].tolist() == pytest.approx([0.34, 0.21], abs=0.03)
    assert round(own("map_baseline", "condition")["baseline"]["prompted"], 2) == 1.27
    tracking = own("map_tracking", "axis")[["correlation", "shift"]].round(2)
    assert tracking.to_numpy().tolist() == [[0.87, 1.22], [0.57, -0.43]]
    zones = own("map_zones", "zone").loc[["African-Islamic", "Protestant Europe"], ["default", "prompted"]]
    assert zones.round(2).to_numpy().tolist() == [[3.41, 0.93], [0.72, 1.80]]


def test_the_replication_table_agrees_wherever_there_are_answers(gpt):
    table = gpt["map_replication"]
    assert table["agrees"].tolist() == table["estimate"].notna().tolist()
    assert table["agrees"].value_counts().to_dict() == {True: 16, False: 6}


def test_the_authors_files_load_unedited(gpt, shared):
    authors = shared / "map/authors"
    files = {
        "gpt-4o": sorted(authors.glob("*scores_gpt-4o-*.csv")),
        "gpt-4": authors / "S2_WideTable_Part1_scores_gpt-4-0613.csv",
        "gpt-3": authors / "GPT3_prompted_scores.csv",
    }
    expected = gpt["map_points"].query("model in @files and not (model == 'gpt-3' and country == '')")
    pd.testing.assert_frame_equal(
        analyze(files, resamples=100)["map_points"], expected.reset_index(drop=True)
    )


@pytest.mark.parametrize("language", ["en", "pt"])
def test_real_replies_through_the_whole_path(shared, language):
    ours = analyze(shared / f"map/real_replies_{language}.csv", resamples=100)["map_answers"]
    expected = pd.read_csv(shared / f"map/expected_codes_{language}.csv", dtype={"wording": "str"})
    both = ours.merge(expected, on=["model", "wording", "item"])
    assert (both["code_x"].fillna(99) == both["code_y"].fillna(99)).sum() >= 495


def test_the_bundled_example_still_agrees_with_the_answers(gpt):
    example = analyze(all_audits()["map"].example, models=list(gpt["map_models"]["model"]))
    for name in gpt.tables.keys() - {"map_answers", "map_review", "map_protocols"}:
        pd.testing.assert_frame_equal(example[name], gpt[name], atol=1e-9, obj=name)
