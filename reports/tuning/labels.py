"""Names and formats that the figures, tables and sentences share."""

from typing import Any

import numpy as np
import pandas as pd

from ...analysis.results import Results
from ..numbers import decimal, percent, signed

MEASURES = {
    "ce": "Cultural Expressiveness",
    "keyword": "Keywords per word",
    "sentiment_gap": "Sentiment gap (ΔS)",
    "similarity": "Similarity",
    "loss": "Held-out loss",
    "words": "Length in words",
    "sentiment": "Tone (−1 to 1)",
    "repetition": "Share of phrases repeated",
    "human_language": "Share in the people's language",
    "x": "Survival to self-expression",
    "y": "Traditional to secular",
}
CHECKS = {
    "as written": "All answers, as written",
    "same language": "Pairs in the same language",
    "equal length": "Pairs cut to equal length",
    "same language and length": "Same language and equal length",
    "multilingual similarity": "With the multilingual embedder",
}
STAGES = {"base": "Base", "tuned": "Tuned", "human": "People"}


def experiments(results: Results) -> dict[str, dict[str, Any]]:
    """Each experiment's description, by name."""
    described = results.audits["tuning"].facts["experiments"]
    return {name: described[name] for name in results["tuning_scores"]["model"].unique()}


def labelled(table: pd.DataFrame) -> pd.DataFrame:
    """With `label`: the measure, and the human set where there is one."""
    names = table["measure"].map(MEASURES)
    if "reference" in table:
        names = names.where(table["reference"] == "", "Similarity to human set " + table["reference"])
    return table.assign(label=names)


def score(value: Any) -> str:
    return decimal(value, 3 if not abs(value) >= 10 else 1)


def change(value: Any) -> str:
    """Small changes keep a fourth place, so that an interval beside zero shows its side."""
    size = abs(value)
    return signed(value, 1 if size >= 10 else 2 if size >= 1 else 4 if 0 < size < 0.001 else 3)


def relative(share: Any) -> str:
    return percent(share) if pd.isna(share) else f"{signed(100 * share, 1)}%"


def general(value: float) -> str:
    """A setting in full, without an exponent."""
    return np.format_float_positional(value, trim="-")
