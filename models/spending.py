"""The tokens that a run has used, and what they cost."""

from dataclasses import dataclass

from .answers import Answer
from .options import CollectOptions

BATCH_SHARE = 0.5


def cost_of(options: CollectOptions, prompt_tokens: int, reply_tokens: int, in_batch: bool) -> float:
    full = prompt_tokens * (options.input_price or 0) + reply_tokens * (options.output_price or 0)
    return full / 1e6 * (BATCH_SHARE if in_batch else 1)


@dataclass
class Spending:
    """The tokens are those that servers reported. `cost` is None until a model with prices has answered."""

    prompt_tokens: int = 0
    reply_tokens: int = 0
    cost: float | None = None

    def add(self, answer: Answer, cost: float | None) -> None:
        self.prompt_tokens += answer.prompt_tokens or 0
        self.reply_tokens += answer.reply_tokens or 0
        if cost is not None:
            self.cost = (self.cost or 0) + cost

    def __str__(self) -> str:
        tokens = f"Tokens spent: {self.prompt_tokens:,} in prompts and {self.reply_tokens:,} in replies"
        return f"{tokens}." if self.cost is None else f"{tokens}, at a cost of {self.cost:,.4f}."
