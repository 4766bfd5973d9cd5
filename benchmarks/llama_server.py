"""llama.cpp's server on loopback as a baseline, with the same model in the same 32 bits."""

import contextlib
import json
import os
import re
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

HOW_TO_GET = (
    "llama-server was not found. Install llama.cpp with conda or Homebrew, or from its releases. Then put"
    " llama-server on the PATH, or name it in the environment variable LLAMA_SERVER."
)
_TOKENS_A_SLOT = 512


def find_server() -> str | None:
    return shutil.which(os.environ.get("LLAMA_SERVER") or "llama-server")


def write_gguf(folder: Path, path: Path) -> None:
    """Write a SmolLM2 model in llama.cpp's format."""
    import gguf
    from safetensors.torch import load_file

    config = json.loads((folder / "config.json").read_bytes())
    heads, key_heads = config["num_attention_heads"], config["num_key_value_heads"]
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_file_type(gguf.LlamaFileType.ALL_F32)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(key_heads)
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)
    writer.add_add_bos_token(False)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in load_file(folder / "model.safetensors").items():
        weight = tensor.float()
        # llama.cpp rotates neighbouring dimensions of a head, and transformers its two halves.
        if count := {"q_proj": heads, "k_proj": key_heads}.get(name.split(".")[-2]):
            weight = weight.unflatten(0, (count, 2, -1)).transpose(1, 2).flatten(0, 2)
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), weight.numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@contextlib.contextmanager
def serving(program: str, model: Path, slots: int, threads: int, *flags: str) -> Iterator[int]:
    """Run the server, and give its port."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {"--model": model, "--host": "127.0.0.1", "--port": port, "--threads": threads}
    settings |= {"--parallel": slots, "--ctx-size": slots * _TOKENS_A_SLOT}
    command = [
        program,
        "--offline",
        "--cache-prompt",
        *(str(x) for pair in settings.items() for x in pair),
        *flags,
    ]
    log = model.with_suffix(".log")
    with log.open("wb") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            while not _is_ready(port):
                if server.poll() is not None:
                    raise SystemExit(f"llama-server stopped:\n{log.read_text(errors='replace')[-2000:]}")
                time.sleep(0.1)
            yield port
        finally:
            server.terminate()


def processor_features(model: Path) -> str:
    """What the last server of this model said that it was built for. Without AVX2, say, it is slower."""
    found = re.search(r"CPU : (.*)", model.with_suffix(".log").read_text(errors="replace"))
    return ", ".join(re.findall(r"(\w+) = 1", found[1])) if found else "features that it does not name"


def call(port: int, route: str, body: Any = None) -> Any:
    with contextlib.closing(HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        connection.request("GET" if body is None else "POST", route, body and json.dumps(body))
        response = connection.getresponse()
        if response.status != 200:
            raise OSError(f"llama-server answered {response.status}: {response.read()!r}")
        return json.load(response)


def _is_ready(port: int) -> bool:
    try:
        return call(port, "/health").get("status") == "ok"
    except OSError:
        return False
