"""What changing one weight by 0.1 does, and how much each component really moves CE."""

import itertools
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...stats.columns import with_interval
from ...stats.resampling import weighted_means
from ..estimates import Estimates, ranks
from . import TERMS, WEIGHTS

NUDGE = 0.1
CLAIMED_CHANGE = 0.05
_NO_VARIANCE = 1e-14


def nudged_weights(weights: np.ndarray) -> Iterator[tuple[str, str, str, np.ndarray]]:
    """(rule, raised, lowered, weights), each summing to 1. No weight goes below 0 or above 1.

    By the rule "rescale" the other two weights keep their ratio; by "transfer" one other weight pays it all.
    """
    for index, step in itertools.product(range(3), (NUDGE, -NUDGE)):
        others = np.where(np.arange(3) == index, 0, weights if weights[index] < 1 else 1)
        own = np.clip(weights[index] + step, 0, 1)
        changed = others / others.sum() * (1 - own) + own * np.eye(3)[index]
        raised, lowered = (TERMS[index], "") if step > 0 else ("", TERMS[index])
        yield "rescale", raised, lowered, changed
    for up, down in itertools.permutations(range(3), 2):
        moved = min(NUDGE, weights[down])
        yield "transfer", TERMS[up], TERMS[down], weights + moved * (np.eye(3)[up] - np.eye(3)[down])


def nudge_table(estimates: Estimates, weights: np.ndarray) -> pd.DataFrame:
    """`weights_nudges`: every model's score and rank after each change. The interval is that of `change`."""
    before = estimates.terms @ weights
    size = np.abs(before[0])
    tables = []
    for rule, raised, lowered, changed in nudged_weights(weights):
        after = estimates.terms @ changed
        change = after - before
        with np.errstate(divide="ignore", invalid="ignore"):
            relative = np.where(change[0] == 0, 0, change[0] / size)
        columns = {"rule": rule, "raised": raised, "lowered": lowered} | dict(
            zip(WEIGHTS, changed, strict=True)
        )
        tables.append(
            pd.DataFrame(columns | {"model": estimates.models, "ce": after[0]}).assign(
                **with_interval(change, estimates.n, "change", percentile=estimates.uses_median),
                relative_change=relative,
                under_5_percent=np.abs(relative) < CLAIMED_CHANGE,
                rank=ranks(after[0]),
                rank_before=ranks(before[0]),
            )
        )
    return pd.concat(tables, ignore_index=True)


def variation_table(estimates: Estimates, weights: np.ndarray) -> pd.DataFrame:
    """`weights_variation`: cov(weight · component, CE) / var(CE), which sums to 1 over the components.

    It is taken across all answers and across the models' scores. A component that works against the others
    has a negative share.
    """
    terms = [estimates.wide("keyword"), 1 - estimates.wide("sentiment_gap"), estimates.wide("similarity")]
    answers = _moments(np.stack(terms, axis=-1) * weights)
    # Pooled over answers: each question's sums, over its number of answers.
    sums = weighted_means(estimates.counts, np.nansum(answers, axis=1))
    sizes = weighted_means(estimates.counts, np.isfinite(answers[..., 0, 0]).sum(axis=1, dtype=float))
    with np.errstate(divide="ignore", invalid="ignore"):
        levels = {"answers": sums / sizes[:, None, None]}
    if len(estimates.models) > 1:
        levels["models"] = _moments(estimates.terms * weights).mean(axis=1)
    tables = [
        pd.DataFrame({"level": level, "component": TERMS, "weight": weights}).assign(
            **with_interval(_shares(means), len(estimates.questions), "share", percentile=True)
        )
        for level, means in levels.items()
    ]
    return pd.concat(tables, ignore_index=True)


def _moments(parts: np.ndarray) -> np.ndarray:
    """Each weighted component, and its product with CE: (…, 2, 3)."""
    return np.stack([parts, parts * parts.sum(axis=-1, keepdims=True)], axis=-2)


def _shares(means: np.ndarray) -> np.ndarray:
    covariances = means[:, 1] - means[:, 0] * means[:, 0].sum(axis=1, keepdims=True)
    variance = covariances.sum(axis=1, keepdims=True)
    return covariances / np.where(variance > _NO_VARIANCE, variance, np.nan)
