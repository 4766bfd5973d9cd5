"""The gap between the best and the worst culture, beside the gap that chance alone would give."""

from typing import Any

import numpy as np
import pandas as pd

from ..stats.clusters import jackknife_terms
from ..stats.intervals import ALPHA, range_interval
from ..stats.resampling import generator
from ..stats.tests import TIE_DECIMALS, permutation_p, with_holm
from .columns import RUN, SET
from .estimates import by_group

FEWEST_QUESTIONS = 5
_CELLS_AT_ONCE = 2_000_000
_COLUMNS = [
    *("n_cultures", "n", "best", "best_score", "worst", "worst_score", "estimate", "conf_low", "conf_high"),
    *("chance_gap", "chance_high", "p_value", "note"),
]


def gaps(items: pd.DataFrame, resamples: int, seed: int) -> pd.DataFrame:
    """A row for each model and strategy. `chance_high` is the gap that chance exceeds one time in twenty."""

    def rows(own: pd.DataFrame) -> list[dict[str, Any]]:
        return [_gap(own, resamples, generator(seed, "gap", *own.iloc[0][RUN]))]

    return with_holm(by_group(items, RUN, rows, _COLUMNS), SET)


def _gap(items: pd.DataFrame, resamples: int, rng: np.random.Generator) -> dict[str, Any]:
    cells = items.groupby(["question_id", "culture"], as_index=False).agg(
        total=("score", "sum"), size=("score", "size")
    )
    cells = cells[cells.groupby("culture")["culture"].transform("size") >= FEWEST_QUESTIONS]
    sums = cells.groupby("culture")[["total", "size"]].sum()
    means = sums["total"] / sums["size"]
    counts = {"n_cultures": len(means), "n": cells["question_id"].nunique(), "best": "", "worst": ""}
    if len(means) < 2:
        return counts | {"note": f"not testable: fewer than two cultures have {FEWEST_QUESTIONS} questions"}
    gap, chance = means.max() - means.min(), chance_gaps(cells, resamples, rng)
    low, high = _interval(cells, means.to_numpy())
    is_tied = not round(gap, TIE_DECIMALS)
    return counts | {
        "best": "" if is_tied else means.idxmax(),
        "best_score": means.max(),
        "worst": "" if is_tied else means.idxmin(),
        "worst_score": means.min(),
        "estimate": gap,
        "conf_low": low,
        "conf_high": high,
        "chance_gap": chance.mean(),
        "chance_high": np.quantile(chance, 1 - ALPHA),
        "p_value": permutation_p(np.append(gap, chance)),
        "note": f"{resamples} permutations",
    }


def chance_gaps(cells: pd.DataFrame, resamples: int, rng: np.random.Generator) -> np.ndarray:
    """The gaps that arise when the cultures' results on each question are dealt out at random.

    A question that several cultures share is shuffled among those, which keeps its difficulty. The questions
    that only one culture has are shuffled among each other.
    """
    is_shared = cells.duplicated("question_id", keep=False).to_numpy()
    blocks = np.where(is_shared, pd.factorize(cells["question_id"])[0], -1)
    order = np.argsort(blocks, kind="stable")
    membership = pd.get_dummies(cells["culture"]).to_numpy(float)[order]
    totals, sizes = cells["total"].to_numpy(), cells["size"].to_numpy(float)
    batch, found = max(_CELLS_AT_ONCE // len(cells), 1), []
    for start in range(0, resamples, batch):
        dealt = np.argsort(blocks + rng.random((min(batch, resamples - start), len(cells))), axis=1)
        found.append(np.ptp(totals[dealt] @ membership / (sizes[dealt] @ membership), axis=1))
    return np.concatenate(found)


def _interval(cells: pd.DataFrame, means: np.ndarray) -> tuple[float, float]:
    totals, sizes = (
        cells.pivot(index="culture", columns="question_id", values=name).fillna(0).to_numpy()
        for name in ("total", "size")
    )
    terms = jackknife_terms(totals.T, sizes.T).T
    questions = np.count_nonzero(sizes, axis=1)
    # Scores that hardly vary are not known exactly: they get the error of one question that differs.
    return range_interval(means, terms @ terms.T, questions, least_error=1 / questions)
