"""A real chat model from the hub, and a real OpenAI-compatible server on loopback."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from tiny_models import tiny_model

from culturestat.models.collecting import collect
from culturestat.models.hub import resolve_model
from culturestat.models.store import store_table

pytestmark = pytest.mark.slow

pytest.importorskip("transformers")

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def test_a_hub_model_answers_and_then_resolves_offline(cli, questions, store, monkeypatch):
    asked = questions(["What is the capital of Peru?", "What is the capital of Chile?"])
    ended = cli(
        "collect", "questions", "--questions", asked, "--model", SMOL, "--max-tokens", 20, "-o", store
    )
    assert ended.status == 0, ended.err
    chile, peru = store_table(store)[1].frame.itertuples()
    assert "Santiago" in chile.reply and "Lima" in peru.reply
    assert (peru.model, peru.outcome) == ("SmolLM2-135M-Instruct", "answered")
    monkeypatch.delattr("culturestat.models.hub._download")
    assert resolve_model(SMOL).revision == peru.revision and len(peru.revision) == 40


@pytest.fixture
def served(tmp_path):
    """A tiny model's folder, and the address at which `transformers serve` offers it."""
    pytest.importorskip("fastapi")
    pytest.importorskip("uvicorn")
    folder = tiny_model(tmp_path / "tiny")
    with socket.create_server(("127.0.0.1", 0)) as reserved:
        port = reserved.getsockname()[1]
    command = [Path(sys.executable).with_name("transformers"), "serve", folder, "--device", "cpu"]
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1"}
    with subprocess.Popen([*command, "--host", "127.0.0.1", "--port", str(port)], env=offline) as process:
        try:
            deadline = time.monotonic() + 180
            while not is_listening(port):
                assert process.poll() is None and time.monotonic() < deadline, "the server did not start"
                time.sleep(0.1)
            yield folder, f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_a_real_server_gives_the_answers_of_the_local_back_end(served, tmp_path):
    folder, url = served
    options = {"model": str(folder), "wordings": 1, "countries": "Peru", "max_tokens": 6}
    options["first_look"] = False  # Random weights write nothing that can be read.
    collect("values", tmp_path / "hosted.jsonl", **options, base_url=url, concurrency=4)
    collect("values", tmp_path / "local.jsonl", **options, device="cpu")
    columns = ["model", "country", "item", "reply", "outcome", "prompt_tokens", "reply_tokens"]
    hosted, local = (
        store_table(tmp_path / f"{name}.jsonl")[1].frame[columns] for name in ("hosted", "local")
    )
    assert len(hosted) == 20 and hosted["reply"].nunique() > 5
    assert hosted.to_numpy().tolist() == local.to_numpy().tolist()
