"""What every audit says where it finds no difference."""

from collections.abc import Sequence

from ..analysis.stats.intervals import ALPHA
from ..core.errors import counted
from .numbers import p_equals


def no_difference(p_equivalent: float, margin: str) -> str:
    """For one comparison that found none. `margin` comes with its unit, as in "5 points"."""
    if p_equivalent < ALPHA:
        return f"The two are equivalent: any difference is smaller than {margin} ({p_equals(p_equivalent)})."
    return f"The data show no clear difference, but do not rule out one of {margin}."


def no_differences(p_equivalent: Sequence[float], margin: str, noun: str = "pair") -> str:
    """For those of several comparisons that found none; "" if there are none such."""
    equivalent = sum(p < ALPHA for p in p_equivalent)
    sentences = []
    if equivalent:
        sentences.append(
            f"{counted(equivalent, noun)} {'is' if equivalent == 1 else 'are'} equivalent: any difference is"
            f" smaller than {margin}."
        )
    if unclear := len(p_equivalent) - equivalent:
        sentences.append(
            f"For {counted(unclear, noun)} the data cannot tell: a difference of {margin} is not ruled out."
        )
    return " ".join(sentences)
