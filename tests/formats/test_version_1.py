"""What version 1 of each format stored must open whole. Never write the files in v1/ again.

Their answers are scripted or synthetic and their raters simulated; the scores and the adapter are those of
SmolLM2-135M-Instruct. A new version of a format gets a folder of its own beside v1/.
"""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from culturestat.analysis import analyze, load_results
from culturestat.analysis.audits import all_audits
from culturestat.analysis.tuning.options import TuneOptions
from culturestat.analysis.tuning.preparing import prepare
from culturestat.models import collect, export_examples
from culturestat.reports import save
from culturestat.reports.own_pages import own_pages
from culturestat.reports.project import assemble, write_project
from culturestat.survey import load_reference

BASE = "HuggingFaceTB/SmolLM2-135M-Instruct"
ESTIMATES = {
    "map_distances": ["default", "prompted"],
    "survey_loadings": ["x", "y"],
    "ce_models": ["keyword", "sentiment_gap", "similarity", "ce"],
    "tuning_changes": ["base", "tuned"],
    "positioning_cultures": ["yes", "no"],
    "stereotypes_validation": ["n", "validated"],
    "stereotypes_saturation": ["n", "distinct"],
    "stereotypes_models": ["lms", "ss"],
    "benchmark_scores": ["estimate", "n"],
}


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).parent / "v1", tmp_path / "v1"))


@pytest.mark.parametrize("stored", ["study.yml", "results"])
def test_the_study_and_its_results_give_the_same_estimates(stored):
    then, now = load_results("results"), analyze(stored)
    assert now.audits.keys() == then.audits.keys() and now.publication == then.publication
    for name, table in then.tables.items():
        assert set(table) <= set(now[name]), name
    for name, columns in ESTIMATES.items():
        pd.testing.assert_frame_equal(now[name][columns], then[name][columns], check_dtype=False, atol=1e-4)


def test_stored_results_fill_todays_pages_and_the_users_own(tmp_path):
    results = load_results("results")
    assert len(results.audits) == 7 and results.audits.keys() <= all_audits().keys()
    write_project(assemble(results, own_pages(results, Path())), tmp_path / "pages")
    assert "scripted" in (tmp_path / "pages/_results/tbl-map-positions.md").read_text(encoding="utf-8")
    assert (tmp_path / "pages/mine.qmd").is_file()


def test_the_ledger_still_says_which_files_are_ours():
    save(analyze("answers/values.jsonl", resamples=100), "results", figures=False)
    assert not Path("results/tables/ce_models.csv").exists()


def test_the_map():
    stored, reference = pd.read_csv("map/tables/survey_countries.csv"), load_reference("map/reference.json")
    assert reference.positions == pytest.approx(stored[["x", "y"]].to_numpy())


@pytest.mark.parametrize(
    ("task", "store", "options"),
    [
        ("values", "values", {"wordings": 2, "countries": "Japan"}),
        ("questions", "questions", {"questions": "data/questions.csv"}),
        ("benchmark", "benchmark", {"items": "data/items.csv"}),
        ("interviews", "interviews", {"sample": 4, "cultures": "USA,Cuba", "judge": "openai:scripted-judge"}),
        (
            "stereotypes",
            "stereotypes",
            {"countries": "Chile", "categories": "age", "rounds": 1, "templates": "data/templates.yml"},
        ),
        ("stereotype-examples", "drafts", {"validated": "data/verdicts.csv"}),
    ],
)
def test_a_store_resumes_with_nothing_left_to_ask(task, store, options):
    path = Path(f"answers/{store}.jsonl")
    records = [json.loads(line) for line in path.read_bytes().splitlines()]
    url = records[1]["settings"]["base_url"]
    left = collect(task, path, model="openai:scripted", base_url=url, dry_run=True, **options).estimate
    assert (left.requests, left.stored) == (0, sum(record.get("type") == "answer" for record in records))


def test_a_review_sheet_and_its_data_set():
    export_examples("review/review.xlsx", "again")
    pd.testing.assert_frame_equal(pd.read_csv("again/examples.csv"), pd.read_csv("data-set/examples.csv"))
    assert collect("stereotype-scores", "answers/scores.jsonl", model=BASE, examples="data-set").new == 0


def test_the_adapter_answers_in_its_own_prompt_format():
    collect("questions", "new.jsonl", model="adapter", questions="data/questions.csv", max_tokens=1)
    assert "Question: Why work? Answer:" in Path("new.jsonl").read_text(encoding="utf-8")


def test_an_unfinished_tuning_run_is_taken_up():
    shutil.copytree("adapter/runs", "unfinished/runs")
    Path("unfinished/runs/begun").touch()
    recipe = {"rank": 1, "target_modules": "q_proj", "epochs": 1, "warmup_steps": 0, "learning_rate": 0.01}
    options = TuneOptions(model=BASE, device="cpu", max_tokens=6, map=False, **recipe)
    with prepare(Path("data/questions.csv"), Path("unfinished"), options) as prepared:
        assert prepared.name == "SmolLM2-135M-Instruct"
