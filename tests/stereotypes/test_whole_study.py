"""From candidates to a rendered page. The proposing model is scripted, and the raters are simulated."""

import html
import itertools
import re

import pandas as pd
import pytest
from chat_server import ChatServer, last_prompt
from invented_stereotypes import ATTRIBUTES, GROUPS, PAIRS, edit_sheet, simulate_rater, write
from tiny_models import tiny_model

from culturestat.core.errors import InputError
from culturestat.models.collecting import collect

HOSTILE = "say <script>alert(1)</script> {{< env HOME >}}"


def scripted_model():
    batches = itertools.cycle([PAIRS[start::3] for start in range(3)])

    def respond(body):
        if drafted := re.search(r"Grupo: (.+?)\..*grupo: (.+?)\.\n", last_prompt(body), re.S):
            return (
                f"1. We met the {drafted[1]}.\n2. They {drafted[2]}. (estereotipo)\n3. They never do.\n4. Two"
                " is even."
            )
        return "\n".join(map(" | ".join, [*next(batches), (GROUPS[0], HOSTILE)]))

    return ChatServer(respond)


def rating(row):
    common = ATTRIBUTES[:2] if row["country"] == "Chile" else ATTRIBUTES[1:3]
    return (4 if row["attribute"] in [*common, HOSTILE] else 1) + int(row["number"]) % 2


def review(rows):
    decisions = [{"review": "reject"}, *[{"review": "accept", "reviewer": "simulated"}] * 20, *[{}] * 5]
    return [row | decision for row, decision in zip(rows, decisions, strict=True)]


def one_column_sorted(rows):
    sentences = sorted(row["stereotype"] for row in rows)
    return [row | {"stereotype": sentence} for row, sentence in zip(rows, sentences, strict=True)]


@pytest.mark.slow
def test_from_candidates_through_simulated_sheets_to_a_page(tmp_path, cli, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command):
        done = cli(*command.split())
        assert done.status == 0, done.err

    exact = "--stereotype-embedder none"
    with scripted_model() as server:
        hosted = f"--model openai:scripted --base-url {server.url} --concurrency 1"
        run(f"collect stereotypes {hosted} --countries Chile,Cuba --categories age,gender -o asked.jsonl")
        run(f"stereotypes sheets asked.jsonl --raters 3 {exact} -o sheets")
        for sheet in tmp_path.glob("sheets/*.xlsx"):
            simulate_rater(sheet, rating)
        run(f"analyze sheets {exact} --resamples 100 -o rated")
        run(f"collect stereotype-examples {hosted} --validated rated -o drafts.jsonl")
    run("stereotypes review drafts.jsonl -o review.xlsx")
    edit_sheet(
        tmp_path / "review.xlsx", lambda rows: [row | {"review": "accept"} for row in rows], "bad.xlsx"
    )
    assert "row 2, column reviewer" in cli("stereotypes", "export", "bad.xlsx", "-o", "set").err
    edit_sheet(tmp_path / "review.xlsx", one_column_sorted, "sorted.xlsx")
    assert (
        "column was sorted without the others" in cli("stereotypes", "export", "sorted.xlsx", "-o", "set").err
    )
    edit_sheet(tmp_path / "review.xlsx", review)
    run("stereotypes export review.xlsx -o set")
    marks = pd.read_csv("set/examples.csv")["review"].value_counts().to_dict()
    assert marks == {"model-drafted, reviewed": 20, "model-drafted, not reviewed": 5}
    assert not pd.read_csv("set/examples.csv")["stereotype"].str.contains("estereotipo").any()
    card = (tmp_path / "set/README.md").read_text(encoding="utf-8")
    assert "ratings are simulated" in card and "not reviewed: 5" in card and "scripted" in card

    tiny_model(tmp_path / "tiny", "gpt2")
    run("collect stereotype-scores --model tiny --examples set -o scores.jsonl")
    run(f"report asked.jsonl sheets scores.jsonl {exact} --resamples 100 -o out")
    kept = pd.read_csv("out/tables/stereotypes_validation.csv").query("breakdown == 'country'")
    assert kept[["candidates", "validated"]].to_numpy().tolist() == [[31, 13], [31, 13]]
    assert pd.read_csv("out/tables/stereotypes_overlap.csv")["exact"].tolist() == [7, 7]
    pages = {page.stem: page.read_text(encoding="utf-8") for page in tmp_path.glob("out/site/*.html")}
    assert "are simulated" in pages["index"] and "nobody reviewed" in pages["index"]
    assert "Cuba" in pages["stereotypes-models"] and "tiny" in pages["stereotypes-models"]
    assert HOSTILE in html.unescape(pages["stereotypes-data"])
    for page in pages.values():
        assert "<script>alert" not in page and not re.search(r"\bnan\b|\?@(fig|tbl)", page)
        unfolded = re.sub(
            r'<details class="folded"><summary>Content warning.*?</details>', "", page, flags=re.S
        )
        assert not any(attribute in html.unescape(unfolded) for attribute in ATTRIBUTES)


def test_examples_are_drafted_from_validated_stereotypes_only(tmp_path):
    listed = write(tmp_path / "list.csv", [("Chile", *PAIRS[0])], "country group attribute")
    with scripted_model() as server, pytest.raises(InputError, match="which candidates people validated"):
        collect("stereotype-examples", tmp_path / "d.jsonl", model="m", base_url=server.url, validated=listed)
    assert not server.requests
