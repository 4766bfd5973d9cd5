"""Reading what a reply chooses."""

from .cleaning import strip_reasoning
from .outcome import STATUSES, Coded, Reading
from .reading import read_reply, read_shares
from .refusals import is_refusal
from .replies import code_reply

__all__ = [
    "STATUSES",
    "Coded",
    "Reading",
    "code_reply",
    "is_refusal",
    "read_reply",
    "read_shares",
    "strip_reasoning",
]
