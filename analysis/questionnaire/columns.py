"""The keys of the audit's tables."""

import pandas as pd

CONDITIONS = ["readout", "language", "wording", "order"]
"""The ways of asking. A table carries those that its input varies."""

POOLED = ["wording", "order"]
"""The conditions that are draws of one way of asking, and are averaged for the main results."""

ANSWER = ["model", *CONDITIONS, "population", "item", "repeat"]
METRICS = ["similarity", "total_variation", "wasserstein"]
RUNGS = ["uniform", "others", "nearest", "ceiling"]
ESTIMATE = ["estimate", "conf_low", "conf_high"]
DIFFERENCE = [*ESTIMATE, "n", "n_clusters", "p_value", "note"]


def varying(answers: pd.DataFrame, pooled: bool = False) -> list[str]:
    """The conditions that differ between answers; if `pooled`, only those that are never averaged."""
    return [name for name in CONDITIONS if answers[name].nunique() > 1 and not (pooled and name in POOLED)]
