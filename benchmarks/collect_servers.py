"""Replies, forced choices and probabilities from real servers, against the same model in this process.

llama.cpp's server is needed. Ollama is tried too if it is on the PATH, on a free port and with a model folder
of its own. Both get SmolLM2-135M in 32 bits.
"""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import llama_server
import pandas as pd

from culturestat.models import collect
from culturestat.models.hub import resolve_model
from culturestat.models.store import store_table

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
DESIGN = {"countries": "Peru", "wordings": 1, "readout": "reply,forced,probabilities", "first_look": False}
CHAT = (
    "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n"
)


def answers(store: Path, **model: object) -> pd.DataFrame:
    collect("values", store, **DESIGN, **model)
    return store_table(store)[1].frame.set_index(["readout", "country", "item"]).sort_index()


def compare(name: str, served: pd.DataFrame, local: pd.DataFrame) -> None:
    for readout, rows in served.groupby(level="readout"):
        print(f"{name}, {readout}: {rows['outcome'].value_counts().to_dict()}")
    is_same = served.loc["reply", "reply"] == local.loc["reply", "reply"]
    print(f"{name}: {is_same.sum()} of {len(is_same)} replies are word for word the local ones")
    cells = zip(
        served.loc["probabilities", "probabilities"], local.loc["probabilities", "probabilities"], strict=True
    )
    pairs = [(json.loads(theirs), json.loads(ours)) for theirs, ours in cells if theirs]
    gaps = [max(abs(theirs[option] - ours[option]) for option in ours) for theirs, ours in pairs]
    print(f"{name}: an item's options differ in probability by {pd.Series(gaps).median():.4f} at the median,")
    print(f"  and by {max(gaps):.4f} at most, over {len(gaps)} prompts")


@contextlib.contextmanager
def ollama_serving(program: str, model: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    own = {"OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_NO_CLOUD": "1", "HOME": str(model.parent)}
    quiet = {"env": os.environ | own, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    recipe = model.with_name("Modelfile")
    recipe.write_text(f'FROM {model}\nTEMPLATE """{CHAT}"""\nPARAMETER num_thread 1\nPARAMETER num_ctx 512\n')
    with subprocess.Popen([program, "serve"], **quiet) as server:
        try:
            while subprocess.run([program, "list"], **quiet).returncode and server.poll() is None:
                time.sleep(0.5)
            subprocess.run([program, "create", "smol", "-f", recipe], check=True, **quiet)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def main() -> None:
    if not (program := llama_server.find_server()):
        raise SystemExit(llama_server.HOW_TO_GET)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        local = answers(folder / "local.jsonl", model=MODEL, device="cpu")
        llama_server.write_gguf(resolve_model(MODEL).folder, weights := folder / "smol.gguf")
        with llama_server.serving(program, weights, slots=4, threads=1) as port:
            reached = {"model": "llamacpp:smol", "base_url": f"http://127.0.0.1:{port}", "concurrency": 4}
            compare("llama.cpp", answers(folder / "llama.jsonl", **reached), local)
            slot = llama_server.call(port, "/slots")[0]["params"]
            print("llama.cpp applied", {name: slot[name] for name in ("top_k", "top_p", "min_p")})
        if program := shutil.which("ollama"):
            with ollama_serving(program, weights) as url:
                reached = {"model": "ollama:smol", "base_url": url, "concurrency": 1}
                compare("Ollama", answers(folder / "ollama.jsonl", **reached), local)


if __name__ == "__main__":
    main()
