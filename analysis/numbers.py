"""Numbers as a reader sees them. Nothing is rounded anywhere else."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

MISSING = "–"


def is_missing(value: Any) -> bool:
    return bool(pd.isna(value))


def plain(value: Any) -> str:
    """Text as it is, a count with separators, and a truth value as yes or no."""
    if is_missing(value):
        return MISSING
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return decimal(value, 0 if float(value).is_integer() else 2)
    return str(value)


def decimal(value: Any, places: int = 2) -> str:
    return MISSING if is_missing(value) else f"{value:z,.{places}f}".replace("-", "−").replace("inf", "∞")


def decimals(places: int) -> Callable[[Any], str]:
    return lambda value: decimal(value, places)


def signed(value: Any, places: int = 2) -> str:
    shown = decimal(value, places)
    return f"+{shown}" if not is_missing(value) and round(value, places) > 0 else shown


def score(value: Any) -> str:
    """A score that runs from 0 to 1, such as a similarity."""
    return decimal(value, 3)


def difference(value: Any) -> str:
    """Between two such scores."""
    return signed(value, 3)


def points(share: Any) -> str:
    """A share in percentage points."""
    return decimal(100 * share, 1)


def percent(share: Any, places: int = 0) -> str:
    """A share as a percentage that reads 0% or 100% only when it is."""
    if is_missing(share):
        return MISSING
    step = 10.0**-places
    if 1e-9 < 100 * share < step / 2:
        return f"<{decimal(step, places)}%"
    if 1e-9 < 100 * (1 - share) <= step / 2:
        return f">{decimal(100 - step, places)}%"
    return f"{decimal(100 * share, places)}%"


def p_value(p: Any) -> str:
    if is_missing(p):
        return "not testable"
    return "< 0.001" if p < 0.001 else decimal(p, 4 if 0.0495 <= p < 0.0505 else 3)


def p_equals(p: Any) -> str:
    """'p = 0.036' or 'p < 0.001', for a sentence."""
    shown = p_value(p)
    return shown if is_missing(p) else f"p {shown}" if shown.startswith("<") else f"p = {shown}"


def interval(low: Any, high: Any, show: Callable[[Any], str] = decimal) -> str:
    return f"[{show(low)}, {show(high)}]"


def with_interval(value: Any, low: Any, high: Any, show: Callable[[Any], str] = decimal) -> str:
    """'2.42 (95% CI 2.10 to 2.73)', for a sentence; the bare value where there is no interval."""
    return show(value) if is_missing(low) else f"{show(value)} (95% CI {show(low)} to {show(high)})"


def revision(identifier: str) -> str:
    """The start of a model's commit or hash. The manifest has the whole."""
    return identifier.removeprefix("sha256:")[:12]


def estimated(row: Mapping[Any, Any], show: Callable[[Any], str] = decimal) -> str:
    """`with_interval` for a row's `estimate`."""
    return with_interval(row["estimate"], row.get("conf_low"), row.get("conf_high"), show)


def agrees(ours: ArrayLike, published: ArrayLike, places: ArrayLike, within: float = 0.5) -> np.ndarray:
    """Whether our figure is the one that a paper prints.

    True where the two are `within` so many units of the last printed digit; false where ours is missing.

    Half a unit is what rounding alone can do, whichever way the paper rounded a tie.
    """
    gaps = np.abs(np.asarray(ours, float) - np.asarray(published, float))
    return gaps * 10.0 ** np.asarray(places, float) <= within + 1e-9
