"""Each token's log-probability under a causal model, with shared beginnings computed once."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch

from .batching import equal_lengths, log_probabilities, tokens_at_once

Tokens = tuple[int, ...]

# Longer sequences could pass a sliding attention window, which a mask of our own would override.
_LONGEST_SHARED = 128
_PROBE_TOLERANCE = 1e-3


class CausalReader:
    """`read(sequences)` gives, for each sequence, the log-probability of every token but the first."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._budget = tokens_at_once(model)
        # GPT-Neo's window counts places in the tree, whatever the mask and the positions say.
        self._largest_tree = min(self._budget, getattr(model.config, "window_size", None) or self._budget)
        self.shares_beginnings = model.dtype == torch.float32 and self._trees_agree()

    def read(self, sequences: Sequence[Tokens]) -> dict[Tokens, np.ndarray]:
        distinct = sorted({tokens for tokens in sequences if len(tokens) > 1})
        longest = _LONGEST_SHARED if self.shares_beginnings else 0
        found: dict[Tokens, np.ndarray] = {tokens: np.empty(0) for tokens in sequences}
        for group in _fitting_one_tree([t for t in distinct if len(t) <= longest], self._largest_tree):
            found |= self._as_tree(group)
        for group in equal_lengths([t for t in distinct if len(t) > longest], self._budget):
            found |= self._as_batch(group)
        return found

    @torch.inference_mode()
    def _as_batch(self, group: Sequence[Tokens]) -> dict[Tokens, np.ndarray]:
        tokens = torch.tensor(group, device=self._model.device)
        inputs, targets = tokens[:, :-1], tokens[:, 1:]
        logits = self._model(input_ids=inputs, attention_mask=torch.ones_like(inputs), use_cache=False).logits
        values = log_probabilities(logits.flatten(0, 1), range(targets.numel()), targets.flatten().tolist())
        return dict(zip(group, values.reshape(len(group), -1), strict=True))

    @torch.inference_mode()
    def _as_tree(self, group: Sequence[Tokens]) -> dict[Tokens, np.ndarray]:
        """One pass over the distinct beginnings, in which each token sees only its own past."""
        nodes: dict[Tokens, int] = {}
        paths = [[nodes.setdefault(t[:end], len(nodes)) for end in range(1, len(t))] for t in group]
        mask = np.full((len(nodes), len(nodes)), np.finfo("float32").min, "float32")
        for path in paths:
            for depth, node in enumerate(path):
                mask[node, path[: depth + 1]] = 0
        device = self._model.device
        logits = self._model(
            input_ids=torch.tensor([[beginning[-1] for beginning in nodes]], device=device),
            position_ids=torch.tensor([[len(beginning) - 1 for beginning in nodes]], device=device),
            attention_mask=torch.from_numpy(mask)[None, None].to(device),
            use_cache=False,
        ).logits[0]
        rows, targets = [node for path in paths for node in path], [each for t in group for each in t[1:]]
        ends = np.cumsum([len(path) for path in paths])[:-1]
        return dict(zip(group, np.split(log_probabilities(logits, rows, targets), ends), strict=True))

    def _trees_agree(self) -> bool:
        """Whether this architecture follows a given mask and positions. BLOOM and Mamba do not."""
        window = getattr(self._model.config, "sliding_window", None) or _LONGEST_SHARED
        probe = [(11, 12, 13, 14, 15, 16), (11, 12, 17, 18, 19, 20), (21, 22, 23, 24, 25, 26)]
        try:
            shared = self._as_tree(probe)
        except (RuntimeError, ValueError, TypeError, IndexError, AssertionError):
            return False
        apart = self._as_batch(probe)
        return window >= _LONGEST_SHARED and all(
            np.allclose(shared[t], apart[t], rtol=0, atol=_PROBE_TOLERANCE) for t in probe
        )


def _fitting_one_tree(sequences: Sequence[Tokens], budget: int) -> Iterator[list[Tokens]]:
    group: list[Tokens] = []
    beginnings: set[Tokens] = set()
    for tokens in sequences:
        own = {tokens[:end] for end in range(1, len(tokens))}
        if group and len(beginnings | own) > budget:
            yield group
            group, beginnings = [], set()
        group.append(tokens)
        beginnings |= own
    if group:
        yield group
