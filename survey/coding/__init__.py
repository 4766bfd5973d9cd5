"""The one reader of replies. Start at `reading.py`."""

from .outcome import STATUSES, Coded, Reading
from .reading import code_reply, read_reply, read_shares
from .reasoning import strip_reasoning
from .refusals import is_refusal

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
