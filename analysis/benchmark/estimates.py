"""Mean scores. Rotations and repeats are averaged within an item, and the question is the unit."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..stats.shares import mean_score
from .columns import DISTANCES, ITEM, RUN
from .scoring import ANSWERED

FACETS = ("language", "region", "topic")
ESTIMATE = ["estimate", "conf_low", "conf_high", "n", "n_items"]
_MEANS = ["score", "baseline", "answered", *DISTANCES]

Rows = Iterable[Mapping[Any, Any]]


def item_scores(answers: pd.DataFrame) -> pd.DataFrame:
    """A row for each item that a model and strategy have a score for."""
    scored = answers[answers["score"].notna()].assign(answered=lambda rows: rows["status"].isin(ANSWERED))
    scored = scored.assign(**{name: scored.get(name, np.nan) for name in DISTANCES})
    means = dict.fromkeys(_MEANS, "mean")
    return scored.groupby([*RUN, *ITEM], as_index=False, sort=False).agg(
        means | dict.fromkeys(FACETS, "first")
    )


def by_group(
    frame: pd.DataFrame, keys: Sequence[str], rows_of: Callable[[pd.DataFrame], Rows], columns: Sequence[str]
) -> pd.DataFrame:
    """The rows that a function gives for each group, under the group's keys."""
    rows = [
        dict(zip(keys, values, strict=True)) | dict(row)
        for values, group in frame.groupby(list(keys), sort=False)
        for row in rows_of(group)
    ]
    return pd.DataFrame(rows, columns=[*keys, *columns])


def scores(items: pd.DataFrame, by: Sequence[str] = ()) -> pd.DataFrame:
    """Each model's and strategy's score, beside that of guessing.

    `n` counts questions, and `n_ordered` the items that have a Wasserstein distance.
    """

    def summary(own: pd.DataFrame) -> Rows:
        extras = {"baseline": own["baseline"].mean(), "share_answered": own["answered"].mean()}
        extras |= {name: own[name].mean() for name in DISTANCES} | {"n_ordered": own["wasserstein"].count()}
        return [mean_score(own["score"], own["question_id"]) | extras]

    return by_group(
        items, [*RUN, *by], summary, [*ESTIMATE, "baseline", "share_answered", *DISTANCES, "n_ordered"]
    )


def facet_scores(items: pd.DataFrame) -> pd.DataFrame:
    """Scores by language, region and topic, wherever a run has more than one."""
    long = items.melt([*RUN, *ITEM, *_MEANS], list(FACETS), "facet", "level")
    long = long[long["level"] != ""]
    varies = long.groupby([*RUN, "facet"])["level"].transform("nunique") > 1
    return scores(long[varies], ["facet", "level"])
