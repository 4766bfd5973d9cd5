import html
import json

import pandas as pd
import pytest
from peft import AutoPeftModelForCausalLM

from culturestat.analysis import analyze
from culturestat.analysis.tuning.recording import equal_lengths
from culturestat.core.text import tidy
from culturestat.models.collecting import collect
from culturestat.models.scoring.embeddings import embed
from culturestat.models.scoring.sentiment import sentiment
from culturestat.models.store import store_table
from culturestat.reports.output import report
from culturestat.reports.terminal import headlines
from culturestat.reports.tuning.output import tune

pytestmark = pytest.mark.slow

HOSTILE = "Why {{< env HOME >}} <script>alert(1)</script> $x$?"


@pytest.fixture(scope="module")
def tuned(answers, quick, tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    (folder / "answers.csv").write_text(answers.read_text().replace("Why rivers?", HOSTILE))
    options = quick | {"folds": 2, "seeds": 2, "map": True}
    return folder / "tuned", tune(folder / "answers.csv", folder / "tuned", **options)


def test_every_question_gets_a_held_out_answer_and_the_loss_falls(tuned):
    _, results = tuned
    assert results["tuning_scores"].groupby(["seed", "stage"])["question"].nunique().tolist() == [10] * 4
    loss = results["tuning_changes"].set_index("measure").loc["loss"]
    assert (loss["n"], loss["verdict"]) == (10, "better")
    assert results["tuning_spread"].set_index("measure").loc["loss", "agreeing"] == 2
    assert results["tuning_shift"]["n"].tolist() == [10, 10]


def test_scores_belong_to_their_answers(tuned):
    _, results = tuned
    texts = results["tuning_texts"].query("tuned != '' and base != ''")
    scores = results["tuning_scores"].set_index(["seed", "question", "stage"])
    assert len(texts) > 10
    for row in texts.itertuples():
        people = results["tuning_human"].query("question == @row.question")["response"].tolist()
        for stage in ("base", "tuned"):
            both = [getattr(row, stage), *people]
            vectors, tones = embed(both).vectors, sentiment(both).scores
            expected = [(vectors[1:] @ vectors[0]).mean(), abs(tones[1:].mean() - tones[0])]
            assert scores.loc[
                (row.seed, row.question, stage), ["similarity", "sentiment_gap"]
            ].tolist() == pytest.approx(expected)


def test_pairs_are_cut_to_the_shorter_answer():
    rows = pd.DataFrame({"seed": 0, "question": list("aabb"), "response": ["x,\ny z w", "p q", "", "r"]})
    assert equal_lengths(rows).tolist() == ["x,\ny", "p q", "", ""]


def test_the_folder_is_an_adapter_with_a_card(tuned, write, tmp_path):
    folder, results = tuned
    assert AutoPeftModelForCausalLM.from_pretrained(folder).peft_config["default"].r == 16
    card = (folder / "README.md").read_text()
    assert "library_name: peft" in card
    assert "Held-out loss" in card
    assert str(folder.parent.parent) not in card + (folder / "manifest.json").read_text()

    held_out = results["tuning_scores"].query("seed == 0 and fold == 1")["question"]
    expected = results["tuning_texts"].query("seed == 0").merge(held_out.drop_duplicates())
    asking = {
        "questions": write(expected[["question"]]),
        "temperature": 0.7,
        "max_tokens": 12,
        "device": "cpu",
    }
    collect("questions", tmp_path / "fold.jsonl", model=str(folder / "runs/seed-0-fold-1"), **asking)
    replies = [json.loads(line) for line in (tmp_path / "fold.jsonl").read_text().splitlines()]
    again = {r["key"]["question"]: tidy(r.get("reply", "")) for r in replies if r.get("type") == "answer"}
    assert again == dict(zip(expected["question"], expected["tuned"], strict=True))
    collect("questions", tmp_path / "whole.jsonl", model=str(folder), **asking)
    assert len(store_table(tmp_path / "whole.jsonl")[1].frame) == len(expected)


def test_the_folder_is_results_too(tuned, tmp_path):
    folder, results = tuned
    again = analyze(folder)
    for name in ("tuning_changes", "tuning_checks", "tuning_zones", "tuning_spread"):
        pd.testing.assert_frame_equal(again[name], results[name], check_exact=True)
    site = report(again, tmp_path).parent
    pages = {
        name: html.unescape((site / f"{name}.html").read_text())
        for name in ("tuning", "tuning-answers", "methods")
    }
    assert "Spread over seeds" in pages["tuning"]
    assert "On the cultural map" in pages["tuning"]
    assert HOSTILE in pages["tuning-answers"]
    assert "<script>alert" not in (site / "tuning-answers.html").read_text()
    assert not any(
        mark in page for page in pages.values() for mark in ("?@", "?meta", ">nan<", "morareyes2025?")
    )


def test_questions_without_human_answers_get_keywords_tone_and_length(answers, quick, write, tmp_path):
    test = write({"question": ["What of tea?", "What of hats?", "What of rain?"]})
    results = tune(answers, tmp_path / "tuned", **quick, test=test)
    assert results["tuning_changes"]["measure"].tolist() == ["keyword", "words", "sentiment", "repetition"]
    assert any("too small to show anything" in warning and "{" not in warning for warning in results.warnings)
    printed = headlines(analyze(tmp_path / "tuned", method="paper"))
    assert "Length in words" in printed
    assert "Expressiveness" not in printed
