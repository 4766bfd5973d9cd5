"""Reading replies to items, for every audit's measure step.

An audit's settings subclass `ReaderSettings`, and its `measured_with` names "reader". Its `measure` calls

    readings = read_replies([Reply(item_as_shown, text, language, outcome, readout), ...], settings)

and keeps each reading's status in its records. A reading whose status is in `READ` has a code. Its `analyse`
passes the statuses to `note_reading_model`, which says how many of them a model decided.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..survey.coding import Reading, read_reply, read_shares
from ..survey.questionnaire import Item
from .findings import Findings
from .settings import ReaderSettings

MODEL_READ = "model_read"
READ = ("coded", MODEL_READ)


@dataclass(frozen=True)
class Reply:
    """A model's text, with the item as it was shown. `outcome` and `readout` are those of the store."""

    item: Item
    text: str
    language: str = ""
    outcome: str = ""
    readout: str = ""


def read_replies(replies: Sequence[Reply], settings: ReaderSettings) -> list[Reading]:
    """A reading of each reply, in order. Each distinct case is read once."""
    readings = {reply: _by_rules(reply) for reply in dict.fromkeys(replies)}
    return [readings[reply] for reply in replies]


def _by_rules(reply: Reply) -> Reading:
    if reply.outcome in ("failed", "filtered"):
        return Reading(status=reply.outcome)
    if reply.readout == "stated":
        reading = read_shares(reply.item, reply.text, reply.language)
    else:
        reading = read_reply(reply.item, reply.text, reply.language, is_cut=reply.outcome == "truncated")
    if not (reading.chosen or reading.shares) and reply.outcome in ("truncated", "refused"):
        return Reading(status=reply.outcome)
    return reading


def note_reading_model(statuses: Iterable[str], findings: Findings) -> None:
    """Warn of the replies whose reading is a model's verdict."""
    if count := sum(status == MODEL_READ for status in statuses):
        findings.warn(f"A model read {count:,} of the replies. They have the status {MODEL_READ}.")
