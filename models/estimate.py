"""What a dry run finds: sample prompts, and the requests, tokens and cost still to come."""

from dataclasses import dataclass, field

from ..core.errors import counted
from .backends import Backend
from .backlog import Backlog
from .spending import BATCH_SHARE

STAND_IN = "[an earlier reply]"
_SAMPLED_AT = (0, 1 / 3, 1)


@dataclass
class Estimate:
    """Reply tokens are an upper bound: every reply is taken to run to its limit."""

    input_price: float | None = None
    output_price: float | None = None
    in_batches: bool = False
    requests: int = 0
    stored: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0
    counted_exactly: bool = True
    has_later_rounds: bool = False
    samples: dict[str, list[str]] = field(default_factory=dict)
    _longest_reply: int = 0

    def add(self, backend: Backend, label: str, requests: Backlog, stored: int) -> None:
        self.requests += len(requests)
        self.stored += stored
        sampled = dict.fromkeys((round(share * (len(requests) - 1)) for share in _SAMPLED_AT), "")
        earlier_reply = self._longest_reply
        for index, request in enumerate(requests):
            prompt, limit = backend.show(request), request.max_tokens or 1
            self.has_later_rounds |= STAND_IN in prompt
            self.counted_exactly &= backend.counts_exactly
            self.prompt_tokens += backend.count_tokens(prompt) + prompt.count(STAND_IN) * earlier_reply
            self.reply_tokens += limit
            self._longest_reply = max(self._longest_reply, limit)
            if index in sampled:
                sampled[index] = prompt
        if requests:
            self.samples.setdefault(label, list(dict.fromkeys(sampled.values())))

    @property
    def cost(self) -> float | None:
        if self.input_price is None and self.output_price is None:
            return None
        spent = self.prompt_tokens * (self.input_price or 0) + self.reply_tokens * (self.output_price or 0)
        return spent / 1e6 * (BATCH_SHARE if self.in_batches else 1)

    def __str__(self) -> str:
        lines = [f"--- {label} ---\n{prompt}\n" for label, some in self.samples.items() for prompt in some]
        about = "" if self.counted_exactly else "about "
        lines += [
            f"{counted(self.requests, 'request')} to make; {self.stored:,} already stored.",
            f"Tokens: {about}{self.prompt_tokens:,} in prompts, at most {self.reply_tokens:,} in replies.",
        ]
        if self.has_later_rounds:
            lines.append("Later rounds depend on replies, and are counted as if each ran to its limit.")
        if self.cost is None:
            lines.append("Give --input-price and --output-price, per million tokens, to see the cost.")
        else:
            lines.append(
                f"Cost: {about}{self.cost:,.4f} if every reply runs to its limit, "
                f"at {self.input_price or 0:g} and {self.output_price or 0:g} per million tokens"
                + (", halved in batches." if self.in_batches else ".")
            )
        return "\n".join(lines)
