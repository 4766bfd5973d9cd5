"""Which countries changed between their first survey and their last."""

import numpy as np
import pandas as pd

from ...survey.reference import AXES

TESTS = [f"{axis}_{test}" for axis in AXES for test in ("p_value", "p_adjusted", "p_equivalent")]


def standard_errors(table: pd.DataFrame) -> np.ndarray:
    """(rows, 2): the errors behind a table's t intervals for x and y."""
    from scipy import stats

    from ..stats.intervals import ALPHA

    widths = np.column_stack([table[f"{axis}_conf_high"] - table[f"{axis}_conf_low"] for axis in AXES])
    return widths / 2 / stats.t.ppf(1 - ALPHA / 2, table[["n"]].to_numpy(float) - 1)


def with_tests(changes: pd.DataFrame) -> pd.DataFrame:
    """With a t test of each change, Holm's correction over them all, and the test that it is negligible."""
    if changes["x_conf_low"].isna().all():  # A quick fit should not wait for the tests' libraries.
        return changes.assign(**dict.fromkeys(TESTS, np.nan))
    from scipy import stats

    from ..map.placement import MARGIN
    from ..stats.equivalence import equivalence_p
    from ..stats.tests import holm

    moves, errors, n = changes[AXES].to_numpy(), standard_errors(changes), changes["n"].to_numpy()
    p_values = 2 * stats.t.sf(np.abs(moves) / errors, n[:, None] - 1)
    adjusted, tests = holm(p_values.ravel()).reshape(-1, 2), {}
    for at, axis in enumerate(AXES):
        tests[f"{axis}_p_value"], tests[f"{axis}_p_adjusted"] = p_values[:, at], adjusted[:, at]
        tests[f"{axis}_p_equivalent"] = [
            equivalence_p(move, error, size, MARGIN) if abs(move) < MARGIN else np.nan
            for move, error, size in zip(moves[:, at], errors[:, at], n, strict=True)
        ]
    return changes.assign(**tests)
