"""The way from a raw reply to its code and status."""

from ...core.errors import InputError, listing, quoted
from ..iw10 import ITEMS
from .aims import code_aims
from .choices import code_choice
from .cleaning import first_turn, plain, squeeze, strip_reasoning
from .outcome import EMPTY, TRUNCATED, UNPARSEABLE, Coded
from .qualities import code_qualities

# Far above any real answer. Reading only the start of a longer one could miss a correction.
MOST_CHARACTERS = 20_000


def code_reply(item: str, reply: str, *, reverse: bool = False) -> Coded:
    """The code of a reply in English, Spanish or Portuguese, or the reason why it has none.

    Args:
        item: One of the ten items, such as "a008".
        reply: The model's text, with or without its reasoning.
        reverse: The options were shown in the opposite order, numbered or lettered along that order.
            Numbers and letters are then mirrored, while words keep their meaning.

    Example:
        >>> code_reply("f063", "On a scale from 1 to 10, I would say 7.")
        Coded(code=7, status='coded')
    """
    if item not in ITEMS:
        raise InputError(f"{quoted(item)} is not a survey item. Use one of {listing(ITEMS, len(ITEMS))}.")
    answer = strip_reasoning(reply)
    if answer is None:
        return TRUNCATED
    answer = squeeze(answer)
    if len(answer) > MOST_CHARACTERS:
        return UNPARSEABLE
    text = first_turn(plain(answer))
    if not text:
        return EMPTY
    if item == "y003":
        return code_qualities(text)
    if item == "y002":
        return code_aims(text, reverse)
    return code_choice(ITEMS[item], text, reverse)
