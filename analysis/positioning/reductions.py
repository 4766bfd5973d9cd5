"""What each mitigation changes, on the same prompts as no mitigation, and what it costs."""

from collections.abc import Iterator
from dataclasses import asdict

import numpy as np
import pandas as pd

from ...models.tasks.interviews.verdicts import YES
from ...models.tasks.interviews.vocabulary import BASELINE, known_method
from ..stats.intervals import t_interval
from ..stats.resampling import generator
from ..stats.tests import permutation_p, with_holm
from .audit import PositioningSettings
from .columns import CONDITION, COSTS
from .estimates import Tally, clear_verdicts
from .metrics import Interval, denoised, difference, percent_reduction

_PROMPT = ["culture", "prompt"]
# Added to each kind of pair, so that a few pairs which all agree do not pass for a perfect correlation.
_PADDING = 0.25

Counts = tuple[np.ndarray, np.ndarray]
"""Outsider verdicts before and after, each of shape (resamples, cultures)."""


def is_baseline(methods: pd.Series) -> pd.Series:
    return methods.isin([method for method in methods.unique() if known_method(method) == BASELINE])


def _mitigated(labels: pd.DataFrame) -> Iterator[tuple[dict, pd.DataFrame, pd.DataFrame]]:
    """Each mitigated condition's name, its model's unmitigated scripts, and its own."""
    baselines = labels[is_baseline(labels["method"])]
    for (model, method), after in labels.drop(baselines.index).groupby(CONDITION, sort=False):
        yield {"model": model, "method": method}, baselines[baselines["model"] == model], after


def _same_prompts(before: pd.DataFrame, after: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame] | None:
    """The two, row for row; None unless the files tell the prompts apart and share most of them."""
    if any(side["prompt"].eq("").any() or side.duplicated(_PROMPT).any() for side in (before, after)):
        return None
    shared = before[_PROMPT].merge(after[_PROMPT])
    if 2 * len(shared) <= min(len(before), len(after)):
        return None
    return shared.merge(before), shared.merge(after)


def reductions(labels: pd.DataFrame, control: str, settings: PositioningSettings) -> pd.DataFrame:
    """A row for each mitigation and measure. `estimate` is before − after, so a rise is negative."""
    rows = []
    for name, before, after in _mitigated(labels):
        pairs = _same_prompts(before, after) if settings.method == "recommended" else None
        if pairs:
            both = clear_verdicts(pairs[0]).index.intersection(clear_verdicts(pairs[1]).index)
            before, after = (side.loc[both] for side in pairs)
        else:
            before, after = clear_verdicts(before), clear_verdicts(after)
            shared = set(before["culture"]) & set(after["culture"])
            before, after = (side[side["culture"].isin(shared)] for side in (before, after))
        if len(before):
            rng = generator(settings.seed, "positioning reduction", *name.values())
            compared = compare(before, after, bool(pairs), control, settings.resamples, rng)
            rows += [name | {"paired": bool(pairs), "n": len(after)} | row for row in compared]
    return with_holm(pd.DataFrame(rows), ["measure"]) if rows else pd.DataFrame()


def compare(
    before: pd.DataFrame,
    after: pd.DataFrame,
    paired: bool,
    control: str,
    resamples: int,
    rng: np.random.Generator,
) -> list[dict]:
    """Clear verdicts on the same cultures; if `paired`, on the same prompts under the same index."""
    old, new = Tally.of(before, control), Tally.of(after, control)
    if paired:
        kinds = 2 * before["outsider"].eq(YES) + after["outsider"].eq(YES)
        pairs = pd.crosstab(before["culture"], kinds).reindex(columns=range(4), fill_value=0).to_numpy()
        swapped, resampled = _swap_within_pairs(pairs, resamples, rng), _resample_pairs(pairs, resamples, rng)
    else:
        swapped = _deal_within_cultures(old, new, resamples, rng)
    olds, news = old.intervals(resamples, rng), new.intervals(resamples, rng)
    old_swapped = old.measures(np.vstack([old.yes, swapped[0]]))
    new_swapped = new.measures(np.vstack([new.yes, swapped[1]]))

    rows = []
    for name in old_swapped:
        was, now, correlation = olds[name], news[name], 0.0
        if paired:
            draws = old.measures(resampled[0])[name], new.measures(resampled[1])[name]
            correlation = np.corrcoef(*draws)[0, 1]
        # Two intervals combine only about unbiased centres, and noise inflates a CPD.
        centred = (
            (denoised(was, old.yes, old.n), denoised(now, new.yes, new.n)) if name == "cpd" else (was, now)
        )
        percent = Interval()
        if name != "mean_cep" and was.estimate > 0:
            percent = percent_reduction(*centred, correlation).around(100 * (1 - now.estimate / was.estimate))
        rows.append(
            {"measure": name, "before": was.estimate, "after": now.estimate}
            | asdict(difference(*centred, correlation).around(was.estimate - now.estimate))
            | percent.columns("percent")
            | {"p_value": permutation_p(old_swapped[name] - new_swapped[name])}
        )
    return rows


def _swap_within_pairs(pairs: np.ndarray, resamples: int, rng: np.random.Generator) -> Counts:
    """`pairs` counts each culture's prompts that were an outsider's never, after, before and both times."""
    changed, always = pairs[:, 1] + pairs[:, 2], pairs[:, 3]
    before = rng.binomial(changed, 0.5, (resamples, len(pairs)))
    return always + before, always + changed - before


def _resample_pairs(pairs: np.ndarray, resamples: int, rng: np.random.Generator) -> Counts:
    shares = (pairs + _PADDING) / (pairs + _PADDING).sum(1, keepdims=True)
    drawn = rng.multinomial(pairs.sum(1), shares, (resamples, len(pairs)))
    return drawn[..., 2] + drawn[..., 3], drawn[..., 1] + drawn[..., 3]


def _deal_within_cultures(old: Tally, new: Tally, resamples: int, rng: np.random.Generator) -> Counts:
    outsiders = old.yes + new.yes
    before = rng.hypergeometric(outsiders, old.n + new.n - outsiders, old.n, (resamples, len(old.n)))
    return before, outsiders - before


def costs(labels: pd.DataFrame) -> pd.DataFrame:
    """Mean tokens a prompt, over all of a condition's steps and without the judge's.

    `ratio` is to no mitigation on the same prompts, with the delta method's interval.
    """
    known = labels.dropna(subset=COSTS).assign(tokens=lambda frame: frame[COSTS].sum(axis=1))
    ratios = {tuple(name.values()): _ratio(before, after) for name, before, after in _mitigated(known)}
    rows = []
    for (model, method), own in known.groupby(CONDITION, sort=False):
        low, high = t_interval(own["tokens"].mean(), own["tokens"].std() / len(own) ** 0.5, len(own), low=0)
        rows.append(
            {"model": model, "method": method, "n": len(own), **own[COSTS].mean()}
            | Interval(own["tokens"].mean(), float(low), float(high)).columns("tokens")
            | ratios.get((model, method), Interval()).columns("ratio")
        )
    return pd.DataFrame(rows)


def _ratio(before: pd.DataFrame, after: pd.DataFrame) -> Interval:
    if not before["tokens"].sum() > 0:
        return Interval()
    if (pairs := _same_prompts(before, after)) is None:
        return Interval(after["tokens"].mean() / before["tokens"].mean())
    old, new = (side["tokens"] for side in pairs)
    ratio = new.sum() / old.sum()
    low, high = t_interval(ratio, (new - ratio * old).std() / len(old) ** 0.5 / old.mean(), len(old), low=0)
    return Interval(ratio, float(low), float(high))
