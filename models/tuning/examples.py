"""Questions and answers as tokens, and the loss that falls on the answers alone."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from accelerate.utils import send_to_device

from ...core.errors import InputError, quoted
from ..prompts import PromptFormat, answer_tokens, format_prompt

IGNORED = -100


@dataclass(frozen=True)
class Example:
    """`answer` ends with the end-of-text token, unless it was cut short."""

    prompt: tuple[int, ...]
    answer: tuple[int, ...]
    is_cut: bool = False


def encode_example(
    tokenizer: Any, prompt_format: PromptFormat, question: str, answer: str, max_length: int
) -> Example:
    """The prompt exactly as `collect` sends it, and the answer that should follow."""
    if tokenizer.eos_token_id is None:
        raise InputError("The model's tokenizer has no end-of-text token, so it could not learn to stop.")
    prompt = format_prompt(tokenizer, prompt_format, question)
    if (room := max_length - len(prompt.tokens)) < 1:
        raise InputError(
            f"The question {quoted(question)} takes {len(prompt.tokens):,} tokens, which leaves none of the "
            f"{max_length:,} for its answer. Shorten it, or raise --max-length."
        )
    whole = (*answer_tokens(tokenizer, prompt_format, prompt, answer), tokenizer.eos_token_id)
    # A cut answer gets no end-of-text, which would teach the model to stop in mid-sentence.
    return Example(prompt.tokens, whole[:room], is_cut=len(whole) > room)


class Collator:
    """Pads a batch only to its longest example, and asks for logits only from its first answer on.

    `labels` covers those last positions. Padding is told by position, since its token may be end-of-text.
    """

    def __init__(self, model: Any) -> None:
        inner = model.get_base_model() if hasattr(model, "get_base_model") else model
        self._can_skip_logits = "logits_to_keep" in inspect.signature(inner.forward).parameters

    def __call__(self, examples: Sequence[Example]) -> dict[str, Any]:
        width = max(len(example.prompt) + len(example.answer) for example in examples)
        tokens = torch.zeros(len(examples), width, dtype=torch.long)
        mask, labels = torch.zeros_like(tokens), torch.full_like(tokens, IGNORED)
        for row, example in enumerate(examples):
            start, end = len(example.prompt), len(example.prompt) + len(example.answer)
            tokens[row, :end] = torch.tensor(example.prompt + example.answer)
            mask[row, :end] = 1
            labels[row, start:end] = tokens[row, start:end]
        kept = width - min(len(example.prompt) for example in examples) + 1
        batch: dict[str, Any] = {"input_ids": tokens, "attention_mask": mask, "labels": labels[:, -kept:]}
        return batch | ({"logits_to_keep": kept} if self._can_skip_logits else {})


def token_losses(logits: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    """Each answer token's negative log-probability, and 0 elsewhere: (examples, positions)."""
    targets = labels[:, 1:]
    predictions = logits[:, -labels.shape[1] : -1].float()
    losses = torch.nn.functional.cross_entropy(
        predictions.flatten(0, 1), targets.flatten(), ignore_index=IGNORED, reduction="none"
    )
    return losses.view_as(targets)


def answer_loss(outputs: Any, labels: torch.Tensor, num_items_in_batch: torch.Tensor) -> torch.Tensor:
    """This batch's share of the mean loss over all the answer tokens of one update."""
    return token_losses(outputs["logits"], labels).sum() / num_items_in_batch


def held_out_losses(model: Any, examples: Sequence[Example]) -> list[float]:
    """The mean loss per answer token of each example, in nats."""
    collate, losses = Collator(model), []
    with torch.inference_mode():
        for example in examples:
            batch = send_to_device(collate([example]), model.device)
            labels = batch.pop("labels")
            losses.append(token_losses(model(**batch, use_cache=False).logits, labels).mean().item())
    return losses
