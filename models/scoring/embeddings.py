"""Texts as unit vectors, by any embedder that sentence-transformers can load."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...core.errors import require_models_extra
from ..devices import choose_device
from ..hub import resolve_model
from . import EMBEDDER
from .cache import cached
from .running import batches, loading, too_long


@dataclass(frozen=True)
class Embeddings:
    """`vectors` has a row of length 1 for each text, so a dot product is a cosine."""

    vectors: np.ndarray
    truncated: np.ndarray
    revision: str


def embed(texts: Sequence[str], model: str = EMBEDDER, device: str = "auto") -> Embeddings:
    """Each text's embedding, from as many tokens as the model reads."""
    folder, revision = resolve_model(model)
    values = cached(
        f"embedding {revision}", texts, lambda new: _encode(new, folder, model, device), "Meaning"
    )
    if not values:
        return Embeddings(np.empty((0, 0)), np.empty(0, bool), revision)
    vectors = np.array([np.frombuffer(value, "<f4", offset=1) for value in values], float)
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    truncated = np.array([value[0] for value in values], bool)
    return Embeddings(vectors / np.where(lengths > 0, lengths, 1), truncated, revision)


def _encode(texts: list[str], folder: Path, name: str, device: str) -> Iterator[tuple[str, bytes]]:
    require_models_extra("Embedding texts", "sentence_transformers")
    import torch
    from sentence_transformers import SentenceTransformer

    from ..cpu_kernels import speed_up_linear_layers

    device = choose_device(device)
    with loading(name, "an embedder"):
        model = SentenceTransformer(str(folder), device=device, model_kwargs={"dtype": torch.float32})
    speed_up_linear_layers(model)
    for batch in batches(texts, device):
        vectors = model.encode(batch, batch_size=len(batch), show_progress_bar=False)
        cuts = too_long(model.tokenizer, batch, model.max_seq_length)
        for text, vector, cut in zip(batch, vectors, cuts, strict=True):
            yield text, bytes([cut]) + vector.astype("<f4").tobytes()
