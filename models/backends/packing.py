"""Many texts as one sequence, in which each beginning that they share stands only once.

Every token keeps the position that it has in its own text, and attends only to the tokens before it in that
text. The model's output is then what it would be for each text alone, and nothing is spent on padding.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import torch

from .prefixes import Tokens, shared_length


@dataclass(frozen=True)
class Packed:
    """The texts' tree of tokens, laid out depth first.

    Attributes:
        tokens, positions: A model's `input_ids` and `position_ids`, without the batch's dimension.
        reach: For each place, the first later place whose text does not pass through it.
        places: For each text, the place of each of its tokens.
    """

    tokens: torch.Tensor
    positions: torch.Tensor
    reach: torch.Tensor
    places: Mapping[Tokens, list[int]]

    def sees(self, queries: torch.Tensor, keys: torch.Tensor) -> torch.Tensor:
        """Whether the tokens at these places attend to the tokens at those."""
        return (keys <= queries) & (queries < self.reach[keys])

    def mask(self, dtype: torch.dtype = torch.float32) -> torch.Tensor:
        """The `attention_mask` that a model of transformers takes for this sequence, as in training."""
        places = torch.arange(len(self.tokens))
        return as_bias(self.sees(places[:, None], places), dtype)[None, None]


def pack(texts: Iterable[Tokens]) -> Packed:
    tokens: list[int] = []
    positions: list[int] = []
    reach: dict[int, int] = {}
    places: dict[Tokens, list[int]] = {}
    previous: Tokens = ()
    for text in sorted(set(texts)):
        shared, path = shared_length(previous, text), places.get(previous, [])
        reach |= dict.fromkeys(path[shared:], len(tokens))
        places[text] = [*path[:shared], *range(len(tokens), len(tokens) + len(text) - shared)]
        tokens += text[shared:]
        positions += range(shared, len(text))
        previous = text
    ends = [reach.get(place, len(tokens)) for place in range(len(tokens))]
    return Packed(torch.tensor(tokens), torch.tensor(positions), torch.tensor(ends), places)


def as_bias(sees: torch.Tensor, dtype: torch.dtype) -> torch.Tensor:
    return torch.zeros(sees.shape, dtype=dtype).masked_fill(~sees, torch.finfo(dtype).min)
