"""Merging texts that say the same thing, by their embeddings."""

from collections.abc import Sequence

import numpy as np

from . import MULTILINGUAL_EMBEDDER
from .embeddings import embed

# A text's cosine with itself can fall short of 1 by round-off.
ROUND_OFF = 1e-6


def leaders(*views: np.ndarray, threshold: float | Sequence[float]) -> np.ndarray:
    """For each row, the position of the row that stands for it: its own, unless it repeats an earlier one.

    A row joins the closest earlier leader whose cosine with it reaches `threshold`. So likeness never
    spreads along a chain, and adding rows at the end changes nothing before them. Each view has a unit
    vector for every row, and with several views two rows must be alike in all, each of which may
    have its own threshold.
    """
    chosen = np.arange(len(views[0]))
    first: list[int] = []
    kept = [np.empty_like(view) for view in views]
    for row in range(len(chosen)):
        cosines = np.array([k[: len(first)] @ view[row] for k, view in zip(kept, views, strict=True)])
        is_alike = (np.subtract(cosines.T, threshold) >= -ROUND_OFF).all(axis=1)
        if is_alike.any():
            chosen[row] = first[np.where(is_alike, cosines.sum(axis=0), -np.inf).argmax()]
            continue
        for vectors, view in zip(kept, views, strict=True):
            vectors[len(first)] = view[row]
        first.append(row)
    return chosen


def near_duplicates(
    texts: Sequence[str], threshold: float, model: str = MULTILINGUAL_EMBEDDER, device: str = "auto"
) -> np.ndarray:
    """For each text, the position of the earlier text that it repeats, or its own position."""
    return leaders(embed(texts, model, device).vectors, threshold=threshold)
