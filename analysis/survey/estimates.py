"""Loadings and points, for the sample and for its bootstrap resamples."""

import functools
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...survey.fitting.bootstrap import resampled_sums
from ...survey.fitting.components import Fit, NoMap, fit_components
from ...survey.fitting.moments import Sample
from ...survey.fitting.points import mean_points, score_totals
from ..stats.resampling import generator
from .options import SurveyOptions

LEVELS = {"countries": ["s003"], "paths": ["s003", "year"], "groups": ["s003", "group"]}


@dataclass(frozen=True)
class Draws:
    """`loadings` is (resamples, 10, 2). Each level of `points` has the columns x and y for each resample."""

    loadings: np.ndarray
    points: dict[str, pd.DataFrame]
    n_failed: int


def locate(cells: pd.DataFrame, scored: np.ndarray, projections: np.ndarray) -> dict[str, pd.DataFrame]:
    """The points at each level, under each projection."""
    totals = score_totals(scored, projections)
    return {level: mean_points(cells, totals, by) for level, by in LEVELS.items()}


def bootstrap(sample: Sample, fit: Fit | None, projection: np.ndarray, options: SurveyOptions) -> Draws:
    """Every resample is fitted anew. Without a `fit`, the map is someone else's, and stays as it is."""
    streams = functools.partial(generator, options.seed, "survey")
    loadings, batches, n_failed = [], [], 0
    for sums in resampled_sums(sample, options.method, options.resamples, streams, refit=fit is not None):
        projections = np.tile(projection, (len(sums.plain), 1, 1))
        if fit is not None:
            refits = [
                _refit(*each, options.method, fit) for each in zip(sums.weighted, sums.plain, strict=True)
            ]
            loadings += [each.loadings for each in refits if each]
            projections = np.array([each.projection if each else projection for each in refits])
            # A resample that defines no map scores nobody.
            sums.scored[:, [each is None for each in refits]] = 0
            n_failed += refits.count(None)
        batches.append(locate(sample.cells, sums.scored, projections))
    points = {level: pd.concat([batch[level] for batch in batches], axis=1) for level in LEVELS}
    if options.design_effect == 1:
        return Draws(np.array(loadings), points, n_failed)
    stretch = np.sqrt(options.design_effect)
    for table in points.values():
        for axis in (0, 1):
            table.iloc[:, axis::2] = _stretched(table.iloc[:, axis::2].T.to_numpy(), stretch).T
    return Draws(_stretched(np.array(loadings), stretch), points, n_failed)


def _stretched(draws: np.ndarray, factor: float) -> np.ndarray:
    """Draws along axis 0, moved so many times as far from their mean."""
    present = np.isfinite(draws)
    mean = np.where(present, draws, 0).sum(axis=0) / np.maximum(present.sum(axis=0), 1)
    return mean + factor * (draws - mean)


def _refit(weighted: np.ndarray, plain: np.ndarray, method: str, like: Fit) -> Fit | None:
    try:
        return fit_components(weighted, plain, method, like)
    except NoMap:
        return None
