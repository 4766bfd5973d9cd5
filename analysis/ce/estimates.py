"""Each model's components, as estimated and in every bootstrap resample of the questions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy import stats

from ..stats.columns import with_interval
from ..stats.resampling import generator, observed_and_resampled, weighted_means, weighted_medians
from ..stats.tests import TIE_DECIMALS
from .audit import ExpressivenessSettings
from .components import missing_as_zero


@dataclass(frozen=True)
class ScoringChoices:
    """What must be decided on the way from answers' scores to a model's."""

    missing: Literal["left out", "zero", "shared questions"] = "left out"
    gap: Literal["mean", "median", "signed median"] = "mean"
    gap_scale: float = 1
    similarity: str = "similarity"


METHODS = {"recommended": ScoringChoices(), "paper": ScoringChoices("zero", "signed median")}


def counted_scores(components: pd.DataFrame, choices: ScoringChoices) -> pd.DataFrame:
    """`every_question`'s rows under a rule for missing answers. A row that does not count is NaN."""
    marked = components.assign(answered=components["similarity"].notna())
    if choices.missing == "zero":
        return missing_as_zero(marked)
    if choices.missing == "shared questions":
        unshared = ~marked.groupby("question")["answered"].transform("all")
        marked.loc[unshared, ["keyword", "sentiment", "sentiment_gap", "similarity", "check_similarity"]] = (
            np.nan
        )
    return marked


def by_question(scores: pd.DataFrame, values: pd.Series) -> np.ndarray:
    """One value for each of `every_question`'s rows, as (questions, models)."""
    return values.to_numpy(float).reshape(scores["model"].nunique(), -1).T


def question_counts(questions: int, settings: ExpressivenessSettings) -> np.ndarray:
    """How often each question counts: once in the first row, and as drawn in each later one."""
    return observed_and_resampled(questions, settings.resamples, generator(settings.seed, "ce questions"))


def model_terms(scores: pd.DataFrame, choices: ScoringChoices, counts: np.ndarray) -> np.ndarray:
    """What the weights multiply, keyword, 1 − ΔS and similarity, as (rows of counts, models, 3)."""
    if choices.gap == "signed median":
        signed = by_question(scores, scores["human_sentiment"] - scores["sentiment"])
        gap = np.abs(weighted_medians(counts, signed))
    else:
        summary = weighted_medians if choices.gap == "median" else weighted_means
        gap = summary(counts, by_question(scores, scores["sentiment_gap"]))
    keyword, similarity = (
        weighted_means(counts, by_question(scores, scores[column]))
        for column in ("keyword", choices.similarity)
    )
    return np.stack([keyword, 1 - choices.gap_scale * gap, similarity], axis=-1)


def ranks(scores: np.ndarray) -> np.ndarray:
    """1 for the highest score along the last axis. Tied models share the better rank, and NaN comes last."""
    return stats.rankdata(-np.round(np.nan_to_num(scores, nan=-9), TIE_DECIMALS), "min", axis=-1).astype(int)


@dataclass(frozen=True)
class Estimates:
    """`terms[0]` is the estimate, (models, 3), and each later row a resample under that row of `counts`."""

    scores: pd.DataFrame
    choices: ScoringChoices
    counts: np.ndarray
    terms: np.ndarray

    @classmethod
    def of(cls, components: pd.DataFrame, choices: ScoringChoices, counts: np.ndarray) -> "Estimates":
        scores = counted_scores(components, choices)
        return cls(scores, choices, counts, model_terms(scores, choices, counts))

    @property
    def models(self) -> np.ndarray:
        return np.asarray(self.scores["model"].unique(), object)

    @property
    def questions(self) -> np.ndarray:
        return np.asarray(self.scores["question"].unique(), object)

    @property
    def n(self) -> np.ndarray:
        """The number of questions behind each model's estimate."""
        return np.isfinite(self.wide("similarity")).sum(axis=0)

    @property
    def uses_median(self) -> bool:
        return self.choices.gap != "mean"

    @property
    def resampled(self) -> np.ndarray:
        """The resamples in which every model has a score; none unless each has two questions to draw from."""
        draws = self.terms[1:]
        return draws[np.isfinite(draws).all(axis=(1, 2)) & (self.n.min() >= 2)]

    def wide(self, column: str) -> np.ndarray:
        return by_question(self.scores, self.scores[column])

    def ce(self, weights: Sequence[float]) -> dict[str, np.ndarray]:
        """The columns `ce, conf_low, conf_high, rank`."""
        values = self.terms @ np.array(weights)
        columns = with_interval(values, self.n, "ce", low=-1, high=1, percentile=self.uses_median)
        return columns | {"rank": ranks(values[0])}
