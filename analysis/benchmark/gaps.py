"""The gap between the best and the worst culture, beside the gap that chance alone would give.

Guessing scores more on some items than on others, and some questions are easier. So scores are taken net of
guessing, and cultures are compared on the questions that they share.
"""

from typing import Any

import numpy as np
import pandas as pd

from ..settings import Settings
from ..stats.gaps import ENOUGH_CLUSTERS, GroupEffects, gap, matched_effects, unmatched_effects
from ..stats.resampling import generator
from ..stats.tests import with_holm
from .columns import RUN, SET
from .estimates import by_group

FEWEST_QUESTIONS = 5
SHARED, OWN, RAW = "shared questions", "own questions", "raw scores"
"""What a gap rests on. The first two are net of guessing, and the last is the papers' choice."""

_COLUMNS = [
    *("n_cultures", "n", "best", "best_score", "worst", "worst_score", "estimate", "conf_low", "conf_high"),
    *("chance_gap", "chance_high", "p_value", "note", "basis", "raw_gap", "left_out"),
]


def gaps(items: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """A row for each model and strategy. `chance_high` is the gap that chance exceeds one time in twenty."""
    return with_holm(by_group(items, RUN, lambda own: [_gap(own, settings)], _COLUMNS), SET)


def _gap(items: pd.DataFrame, settings: Settings) -> dict[str, Any]:
    rng = generator(settings.seed, "gap", *items.iloc[0][RUN])
    items = items[items.groupby("culture")["question_id"].transform("nunique") >= FEWEST_QUESTIONS]
    scores = items.groupby("culture")["score"].mean()
    if len(scores) < 2:
        note = f"not testable: fewer than two cultures have {FEWEST_QUESTIONS} questions"
        counts = {"n_cultures": len(scores), "n": items["question_id"].nunique()}
        return counts | dict.fromkeys(("best", "worst", "basis", "left_out"), "") | {"note": note}
    effects, basis = _effects(items, settings.method)
    found = gap(effects, settings.resamples, rng, "questions", items["format"].iloc[0] != "opinion")
    return found | {
        "n_cultures": len(effects.names),
        "n": found["n_clusters"],
        "best_score": scores.get(found["best"], scores.max()),
        "worst_score": scores.get(found["worst"], scores.min()),
        "basis": basis,
        "raw_gap": scores.max() - scores.min(),
        "left_out": "; ".join(scores.index.difference(effects.names)),
    }


def _effects(items: pd.DataFrame, method: str) -> tuple[GroupEffects, str]:
    values = items["score"] if method == "paper" else items["score"] - items["baseline"].fillna(0)
    cells = values.groupby([items["question_id"], items["culture"]])
    totals, sizes = (each.unstack(fill_value=0) for each in (cells.sum(), cells.size()))
    names = totals.columns.to_numpy()
    if method != "paper":
        means = (totals / sizes.where(sizes > 0)).to_numpy()
        matched = matched_effects(means, names, np.arange(len(means)))
        # A few questions that a few cultures happen to share must not stand for the whole benchmark.
        enough = min(ENOUGH_CLUSTERS, len(means) / 2)
        if matched and len(matched.deviations) >= enough and 2 * len(matched.names) > len(names):
            return matched, SHARED
    return unmatched_effects(totals.to_numpy(), sizes.to_numpy(), names), RAW if method == "paper" else OWN
