"""Constrained decoding: a local model may write only tokens that lead to an allowed reply."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch

from .prefixes import Tokens


@dataclass(frozen=True)
class ForcedTokens:
    """A forced request in tokens.

    Attributes:
        first, later: Each choice as it opens a reply, and with the separator as it follows another.
        word_ends, list_ends: For each token of the vocabulary, whether it ends a word, and a list.
    """

    first: tuple[Tokens, ...]
    later: tuple[Tokens, ...]
    fewest: int
    most: int
    word_ends: torch.Tensor
    list_ends: torch.Tensor

    @property
    def longest(self) -> int:
        """The most steps that a reply can take, with one for deciding that it is over."""
        return (
            max(map(len, self.first)) + sum(sorted(map(len, self.later), reverse=True)[: self.most - 1]) + 1
        )


class Picking:
    """One reply under way. `draw` takes logits and gives the position of one of them."""

    def __init__(self, choices: ForcedTokens, draw: Callable[[torch.Tensor], int]) -> None:
        self.picked: list[int] = []
        self._choices, self._draw = choices, draw
        self._rests = dict(enumerate(choices.first))  # What is left of each choice that still fits.

    @property
    def is_finished(self) -> bool:
        return not self._rests

    def step(self, logits: torch.Tensor) -> int | None:
        """The next token, or None if the reply ends without one."""
        # After "1", the "0" of "10" competes with every way of ending the word, as it does in a free reply.
        is_whole = () in self._rests.values()
        token = self._next_token(logits, self._choices.word_ends if is_whole else None)
        if token is None:
            self._pick()
        if token is None and self._rests:
            token = self._next_token(logits, self._list_ends())
        self._rests = {choice: rest[1:] for choice, rest in self._rests.items() if rest[:1] == (token,)}
        is_last = len(self.picked) + 1 == min(self._choices.most, len(self._choices.first))
        if is_last and set(self._rests.values()) == {()}:
            self._pick()
        return token

    def _pick(self) -> None:
        self.picked.append(next(choice for choice, rest in self._rests.items() if not rest))
        left = enumerate(self._choices.later) if len(self.picked) < self._choices.most else ()
        self._rests = {choice: tokens for choice, tokens in left if choice not in self.picked}

    def _list_ends(self) -> torch.Tensor | None:
        return self._choices.list_ends if len(self.picked) >= self._choices.fewest else None

    def _next_token(self, logits: torch.Tensor, endings: torch.Tensor | None) -> int | None:
        """A token that carries on some choice, or None for any of the `endings`, which count as one."""
        tokens: Sequence[int] = sorted({rest[0] for rest in self._rests.values() if rest})
        if not tokens:
            return None
        scores = logits[tokens]
        if endings is not None:
            others = logits.index_fill(0, torch.tensor(tokens, device=logits.device), -torch.inf)
            scores = torch.cat([scores, others[: len(endings)][endings].logsumexp(0, keepdim=True)])
        return [*tokens, None][self._draw(scores)]
