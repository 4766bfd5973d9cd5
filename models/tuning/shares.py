"""The loss toward people's shares of the options, with an item's populations packed into one sequence."""

import contextlib
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import torch
import transformers
from accelerate.utils import send_to_device

from ..backends.packed_model import longest_packable
from ..backends.packing import pack
from ..backends.prefixes import Tokens
from .examples import Collator, Example
from .showings import Showing


class ShareCollator:
    """Packs the prompts if the model allows that, and otherwise gives each a row of its own.

    The batch's `terms` list every token of every label: its row among the logits, the token, and its weight.
    """

    def __init__(self, model: Any) -> None:
        self._longest = longest_packable(model.config)
        self._dtype, self._pad = model.dtype, Collator(model)

    def __call__(self, examples: Sequence[Showing]) -> dict[str, Any]:
        targets = [target for example in examples for target in example.targets]
        # A text holds all of a label but its last token, which is only predicted. Its value is the place
        # from which the label's first token is predicted.
        starts = {t.prompt + label[:-1]: len(t.prompt) - 1 for t in targets for label in t.labels}
        is_packable = max(target.length for target in targets) <= self._longest
        batch, rows = self._packed(starts) if is_packable else self._padded(starts)
        terms = [
            (row, token, share / len(targets))
            for target in targets
            for label, share in zip(target.labels, target.shares, strict=True)
            for row, token in zip(rows[target.prompt + label[:-1]], label, strict=True)
        ]
        entropy = -sum(share * math.log(share) for t in targets for share in t.shares if share) / len(targets)
        batch["terms"] = [*map(torch.tensor, zip(*terms, strict=True)), torch.tensor(entropy)]
        return batch | {"among_all_tokens": any(example.among_all_tokens for example in examples)}

    def _packed(self, starts: dict[Tokens, int]) -> tuple[dict[str, Any], dict[Tokens, list[int]]]:
        packed = pack(starts)
        places = {text: packed.places[text][start:] for text, start in starts.items()}
        kept = sorted({place for own in places.values() for place in own})
        row_of = {place: row for row, place in enumerate(kept)}
        batch = {
            "input_ids": packed.tokens[None],
            "position_ids": packed.positions[None],
            "attention_mask": packed.mask(self._dtype),
            "logits_to_keep": torch.tensor(kept),
            "positions": len(kept),
        }
        return batch, {text: [row_of[place] for place in own] for text, own in places.items()}

    def _padded(self, starts: dict[Tokens, int]) -> tuple[dict[str, Any], dict[Tokens, list[int]]]:
        batch = self._pad([Example(text[: start + 1], text[start + 1 :]) for text, start in starts.items()])
        positions = batch.pop("labels").shape[1]
        skipped = batch["input_ids"].shape[1] - positions
        rows = {
            text: [number * positions + place - skipped for place in range(start, len(text))]
            for number, (text, start) in enumerate(starts.items())
        }
        return batch | {"positions": positions}, rows


def share_loss(model: Any, batch: dict[str, Any]) -> torch.Tensor:
    """The mean over the cells of KL(people ‖ softmax of the labels' logits).

    Among all tokens, it also holds minus the logarithm of the labels' total probability.
    """
    inputs = dict(batch)
    (rows, tokens, weights, entropy), positions = inputs.pop("terms"), inputs.pop("positions")
    with contextlib.ExitStack() as stack:
        if not inputs.pop("among_all_tokens"):
            kept, tokens = tokens.unique(return_inverse=True)
            stack.enter_context(_only_these_logits(model, kept))
        logits = model(**inputs, use_cache=False)["logits"][:, -positions:].flatten(0, 1)
    return -(weights * logits.float().log_softmax(-1)[rows, tokens]).sum() - entropy


@contextlib.contextmanager
def _only_these_logits(model: Any, tokens: torch.Tensor) -> Iterator[None]:
    head = getattr(model, "module", model).get_output_embeddings()
    weight, bias = head.weight[tokens], None if head.bias is None else head.bias[tokens]
    usual, head.forward = head.forward, lambda hidden: torch.nn.functional.linear(hidden, weight, bias)
    try:
        yield
    finally:
        head.forward = usual


def mean_share_loss(model: Any, examples: Iterable[Showing]) -> float:
    """Among the labels only, as the tests are."""
    collate, total, cells = ShareCollator(model), 0.0, 0
    for example in examples:
        batch = send_to_device(collate([Showing(example.targets)]), model.device)
        total += len(example.targets) * share_loss(model, batch).item()
        cells += len(example.targets)
    return total / cells


class ShareTrainer(transformers.Trainer):
    def compute_loss(self, model: Any, inputs: dict[str, Any], *_: Any, **__: Any) -> torch.Tensor:
        return share_loss(model, inputs)
