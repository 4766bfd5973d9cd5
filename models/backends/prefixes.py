"""Reading many prompts in batches, with each shared beginning read only once."""

import inspect
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from transformers.cache_utils import Cache, DynamicCache, DynamicLayer, DynamicSlidingWindowLayer

Tokens = tuple[int, ...]

_SHORTEST_SHARED = 6  # Sharing fewer tokens saves less than the extra pass costs.
_CACHE = ("cache", "past_key_values")  # Its name depends on the release of transformers.
_POSITIONS_FROM_MASK = {"bloom", "mpt"}


@dataclass(frozen=True)
class Past:
    """The attention keys and values of a text, in pieces of shape [layer, 2, head, token, width]."""

    pieces: tuple[torch.Tensor, ...] = ()

    def __len__(self) -> int:
        return sum(piece.shape[3] for piece in self.pieces)


class _InPlaceLayer(DynamicLayer):
    """A cache layer that writes into its batch's buffer, where the usual one copies itself at each token."""

    def __init__(self, batch: "Batch", index: int) -> None:
        super().__init__()
        self.is_initialized = True
        self._buffer = batch.buffer[index]
        self.view(len(batch.mask), batch.used)

    def view(self, rows: int, tokens: int) -> None:
        self.keys, self.values = self._buffer[:, :rows, :, :tokens]

    def update(self, keys: torch.Tensor, values: torch.Tensor, *_: Any, **__: Any) -> tuple[Any, Any]:
        start = self.keys.shape[2]
        self.view(len(keys), start + keys.shape[2])
        self.keys[:, :, start:], self.values[:, :, start:] = keys, values
        return self.keys, self.values


class Batch:
    """Rows that go on from their pasts. Those are padded on the left, so no row has a gap inside.

    A reader has one batch at a time: the next takes over its memory.
    """

    def __init__(self, reader: "Reader", pasts: Sequence[Past], room: int) -> None:
        self.reader = reader
        self.used = max(map(len, pasts))
        layers, _, heads, _, width = reader.sample.shape
        self.buffer = reader.scratch(layers, 2, len(pasts), heads, self.used + room, width)
        self.mask = torch.ones(len(pasts), self.used + room, dtype=torch.long, device=reader.device)
        for row, past in enumerate(pasts):
            start = self.used - len(past)
            self.mask[row, :start] = 0
            self.buffer[:, :, row, :, :start] = 0
            for piece in past.pieces:
                self.buffer[:, :, row, :, start : start + piece.shape[3]] = piece
                start += piece.shape[3]
        self.cache = Cache(layers=[_InPlaceLayer(self, index) for index in range(layers)])

    def feed(self, tokens: Sequence[Tokens], columns: Sequence[int]) -> torch.Tensor:
        """Read more tokens in each row, padded on the right, and give the logits after these columns."""
        width, device = max(map(len, tokens)), self.reader.device
        padded = torch.tensor([row + row[-1:] * (width - len(row)) for row in tokens], device=device)
        lengths = torch.tensor([[len(row)] for row in tokens], device=device)
        offsets = torch.arange(width, device=device).minimum(lengths - 1)
        positions = self.mask[:, : self.used].sum(1, keepdim=True) + offsets
        self.used += width
        kept = torch.tensor(columns, device=device)
        optional = {"position_ids": positions, "logits_to_keep": kept} | dict.fromkeys(_CACHE, self.cache)
        logits = self.reader.model(
            input_ids=padded,
            attention_mask=self.mask[:, : self.used],
            use_cache=True,
            **{name: value for name, value in optional.items() if name in self.reader.accepts},
        ).logits
        return (logits if "logits_to_keep" in self.reader.accepts else logits[:, kept]).float()

    def keep(self, rows: Sequence[int]) -> list[int]:
        """Drop all other rows by moving the last ones into their places. Gives the new order."""
        staying = set(rows)
        movers = (row for row in rows if row >= len(rows))
        order = [row if row in staying else next(movers) for row in range(len(rows))]
        for target, source in enumerate(order):
            if target != source:
                self.buffer[:, :, target, :, : self.used] = self.buffer[:, :, source, :, : self.used]
        self.mask = self.mask[order]
        for layer in self.cache.layers:
            layer.view(len(order), self.used)
        return order


class Reader:
    """A model whose attention cache can be cut up and shared between rows."""

    def __init__(self, model: Any, sample: torch.Tensor, accepts: set[str]) -> None:
        self.model, self.sample, self.accepts, self.device = model, sample, accepts, sample.device
        self.bytes_per_token = sample.numel() * sample.element_size()
        # A CPU pays for every padded token and likes its caches; a GPU wants few, large passes.
        self._least_tokens, self._most_tokens = (128, 768) if self.device.type == "cpu" else (2048, 4096)
        self._scratch = sample.new_empty(0)

    def scratch(self, *shape: int) -> torch.Tensor:
        """Memory for a batch. On a CPU fresh pages are slow, so it is reused; on a GPU torch sees to that."""
        if self.device.type != "cpu":
            return self.sample.new_empty(shape)
        if len(self._scratch) < math.prod(shape):
            self._scratch = self.sample.new_empty(math.prod(shape))
        return self._scratch[: math.prod(shape)].view(shape)

    @classmethod
    def of(cls, model: Any) -> "Reader | None":
        """None for a model with another kind of memory, such as a state-space model."""
        inner = model.get_base_model() if hasattr(model, "get_base_model") else model
        accepts = set(inspect.signature(inner.forward).parameters)
        knows_positions = "position_ids" in accepts or inner.config.model_type in _POSITIONS_FROM_MASK
        adds_tokens = getattr(getattr(model, "active_peft_config", None), "is_prompt_learning", False)
        if accepts.isdisjoint(_CACHE) or not knows_positions or adds_tokens:
            return None
        token = torch.zeros(1, 1, dtype=torch.long, device=inner.device)
        output = inner(input_ids=token, attention_mask=torch.ones_like(token), use_cache=True)
        cache: Any = next((output[name] for name in _CACHE if name in output), None)
        if type(cache) is not DynamicCache or any(
            type(layer) not in (DynamicLayer, DynamicSlidingWindowLayer) or layer.keys is None
            for layer in cache.layers
        ):
            return None
        if len({part.shape for layer in cache.layers for part in (layer.keys, layer.values)}) != 1:
            return None
        return cls(
            inner, torch.stack([torch.cat([each.keys, each.values]) for each in cache.layers]), accepts
        )

    def read(self, prompts: Sequence[Tokens]) -> tuple[list[Past], torch.Tensor]:
        """Each prompt's past, and the logits of the token that follows it."""
        pasts: dict[Tokens, Past] = {(): Past()}
        logits: dict[Tokens, torch.Tensor] = {}
        for level in prefix_tree(prompts):
            texts = list(level)
            news = [text[len(level[text]) :] for text in texts]
            for rows in self.similar_lengths(news):
                ends = sorted({len(news[row]) - 1 for row in rows})
                batch = Batch(self, [pasts[level[texts[row]]] for row in rows], ends[-1] + 1)
                start = batch.used
                found = batch.feed([news[row] for row in rows], ends)
                for place, row in enumerate(rows):
                    piece = batch.buffer[:, :, place, :, start : start + len(news[row])].clone()
                    pasts[texts[row]] = Past((*pasts[level[texts[row]]].pieces, piece))
                    logits[texts[row]] = found[place, ends.index(len(news[row]) - 1)].clone()
        return [pasts[prompt] for prompt in prompts], torch.stack([logits[prompt] for prompt in prompts])

    def similar_lengths(self, texts: Sequence[Tokens], most_rows: int = 4096) -> Iterator[list[int]]:
        """The texts' positions, in groups that need little padding."""
        group: list[int] = []
        tokens = 0
        for index in sorted(range(len(texts)), key=lambda index: len(texts[index])):
            length = len(texts[index])
            padded = length * (len(group) + 1)
            is_wasteful = padded > self._least_tokens and padded > 1.08 * (tokens + length)
            if group and (is_wasteful or padded > self._most_tokens or len(group) == most_rows):
                yield group
                group, tokens = [], 0
            group.append(index)
            tokens += length
        if group:
            yield group


def prefix_tree(prompts: Sequence[Tokens]) -> list[dict[Tokens, Tokens]]:
    """The prompts and the beginnings that they share, each with the beginning that it extends, by depth."""
    whole = set(prompts)
    pairs = itertools.pairwise(sorted(whole))
    shared = {first[: shared_length(first, second)] for first, second in pairs}
    levels: list[dict[Tokens, Tokens]] = []
    path: list[Tokens] = [()]
    for text in sorted((whole | shared) - {()}):
        while text[: len(path[-1])] != path[-1]:
            path.pop()
        if text in whole or len(text) - len(path[-1]) >= _SHORTEST_SHARED:
            if len(levels) < len(path):
                levels.append({})
            levels[len(path) - 1][text] = path[-1]
            path.append(text)
    return levels


def shared_length(first: Tokens, second: Tokens) -> int:
    """How many tokens the two begin with in common."""
    differing = (index for index, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))
