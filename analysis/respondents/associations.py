"""Whether items go together, and scales hold together, as they do in people."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ...survey.questionnaire import Questionnaire
from ..personal import FEWEST_PEOPLE
from ..stats.estimate import Estimate
from ..stats.linearised import Linearised
from .accuracy import Row
from .samples import Sample, correlation, covariance, fisher, zero_if_constant
from .study import Pair, Simulation

MARGIN = 0.05
_AT_ONCE = 48
_MOST_CATEGORIES = {"recommended": 10, "paper": 100}
"""A numeric item with more distinct answers is cut into fifths for Cramér's V."""


def correlated(pair: Pair) -> tuple[pd.DataFrame, Row]:
    """Each pair of ordered items' correlation in both sources, and the root mean square of those."""
    ordered = [at for at, each in enumerate(pair.outcomes) if each.option is None and pair.model.n[at]]
    names, size = np.array([pair.outcomes[at].name for at in ordered], object), len(pair.rows)
    whole = pair.people[ordered], pair.model[ordered]
    squares, count, pieces = [Linearised(np.zeros(1), np.zeros((size, 1)))] * 2, 0, []
    has_people = pair.is_compared.any()
    for at, later in _blocks(len(ordered)):
        rows = np.flatnonzero(whole[1].answered[:, at])
        people, model = (each[[at, *later]].part(rows) for each in whole)
        (theirs, _), (own, n) = (correlation(each[:1], each[1:]) for each in (people, model))
        is_kept = (n >= FEWEST_PEOPLE) & ~(has_people & np.isnan(theirs.value))
        sides = theirs[is_kept], zero_if_constant(own, is_kept)[is_kept]
        errors = [model.std_error(each) for each in (*sides, sides[1] - sides[0])]
        for side, (r, error) in enumerate(zip(sides, errors, strict=False)):
            squares[side] += r.through(r.value**2 - error**2, 2 * r.value).total().widened(rows, size)
        count += is_kept.sum()
        df = np.minimum(whole[1].df[at], np.minimum(whole[1].df[later], n - 1))[is_kept]
        labels = np.full(len(df), names[at]), names[later][is_kept]
        pieces.append((*labels, n[is_kept], df, sides[0].value, own.value[is_kept], *errors))
    if not count:
        return pd.DataFrame(), {}
    first, second, n, df, in_people, in_model, *errors = map(np.concatenate, zip(*pieces, strict=True))
    table = pd.DataFrame(
        {"item_a": first, "item_b": second, "measure": "correlation", "n": n, "people": in_people}
        | {f"people_{end}": bound for end, bound in fisher(in_people, errors[0], df).items()}
        | {"estimate": in_model}
        | fisher(in_model, errors[1], df)
        | Estimate.from_error(in_model - in_people, errors[2], df).bounded("difference", "difference_")
    )
    real, simulated = squares[0] * (1 / count if has_people else np.nan), squares[1] * (1 / count)
    sizes = {"people": real.root().value[0], "simulated": simulated.root().value[0]}
    return table, {"measure": "associations"} | sizes | pair.model.root_difference(
        simulated, real, MARGIN
    ).columns()


def _blocks(count: int) -> Iterator[tuple[int, np.ndarray]]:
    """Each column with the later ones, a few at a time, which keeps a large study's memory down."""
    for at in range(count):
        for start in range(at + 1, count, _AT_ONCE):
            yield at, np.arange(start, min(start + _AT_ONCE, count))


def by_categories(simulation: Simulation, method: str) -> pd.DataFrame:
    """Cramér's V, for the pairs with an unordered item.

    With the paper's method it is for every pair, and the first item is the person's own (Argyle et al. 2023).
    """
    pair, is_papers = simulation.pair, method == "paper"
    unordered = {each.item.name for each in pair.outcomes if each.option is not None}
    if not (is_papers or unordered):
        return pd.DataFrame()
    found, model = dict(_categories(simulation, _MOST_CATEGORIES[method])), pair.model
    is_papers, rows = is_papers and bool(pair.is_compared.any()), []
    for a, b in (itertools.permutations if is_papers else itertools.combinations)(found, 2):
        both = found[a][1].any(axis=1) & found[b][1].any(axis=1)
        if both.sum() >= FEWEST_PEOPLE and (method == "paper" or unordered & {a, b}):
            weights = model.design.weights * both
            theirs = cramers_v(found[a][0], found[b][0], weights)
            own = cramers_v(found[a][0 if is_papers else 1], found[b][1], weights)
            parts = [(each.value[0], model.std_error(each)[0]) for each in (theirs, own, own - theirs)]
            rows.append((a, b, both.sum(), model.design.df(both), *itertools.chain(*parts)))
    if not rows:
        return pd.DataFrame()
    first, second, n, df, *numbers = map(np.array, zip(*rows, strict=True))
    people, simulated = (
        Estimate.from_error(numbers[at], numbers[at + 1], df, limits=(0, 1)) for at in (0, 2)
    )
    return pd.DataFrame(
        {"item_a": first, "item_b": second, "measure": "cramers_v", "n": n}
        | people.bounded("people", "people_")
        | simulated.bounded()
        | Estimate.from_error(numbers[4], numbers[5], df).bounded("difference", "difference_")
    )


def _categories(simulation: Simulation, most: int) -> Iterator[tuple[str, tuple[np.ndarray, np.ndarray]]]:
    """For each item of one choice, the real and the simulated chance of each category; 0 for no answer."""
    pair = simulation.pair
    for name, at in pd.Series(range(len(pair.outcomes))).groupby(
        [e.item.name for e in pair.outcomes], sort=False
    ):
        item, real, own = pair.outcomes[at.iloc[0]].item, pair.people.values[:, at], pair.model.values[:, at]
        if item.is_numeric:
            yield item.name, (_indicators(real, most), _indicators(own, most))
        elif name in simulation.chances:
            real = np.nan_to_num(real) if len(at) > 1 else real == list(item.on_scale.values())
            yield (
                item.name,
                (real * 1.0, np.nan_to_num(simulation.chances[item.name][pair.rows] + 0 * own[:, :1])),
            )


def _indicators(values: np.ndarray, most: int) -> np.ndarray:
    answers = pd.Series(values[:, 0])
    return pd.get_dummies(
        pd.qcut(answers, 5, duplicates="drop") if answers.nunique() > most else answers
    ).to_numpy(float)


def cramers_v(first: np.ndarray, second: np.ndarray, weights: np.ndarray) -> Linearised:
    """From each person's chances of the categories of two items, over the categories that occur."""
    shares = weights / weights.sum()
    first, second = (each[:, shares @ each > 0] for each in (first, second))
    if (freedom := min(first.shape[1], second.shape[1]) - 1) < 1:
        return Linearised(np.full(1, np.nan), np.zeros((len(weights), 1)))
    joint = (first * shares[:, None]).T @ second
    rows, columns = joint.sum(axis=1, keepdims=True), joint.sum(axis=0, keepdims=True)
    terms = joint**2 / rows / columns
    slopes = (
        2 * joint / rows / columns
        - terms.sum(1, keepdims=True) / rows
        - terms.sum(0, keepdims=True) / columns
    )
    influence = shares * ((first @ slopes) * second).sum(axis=1)
    return (Linearised(np.array([terms.sum() - 1]), influence[:, None]) * (1 / freedom)).root()


def alpha(sample: Sample, signs: np.ndarray) -> Linearised:
    """Cronbach's, from pairwise covariances. Answers that never vary have no reliability at all."""
    size, variances = len(signs), (sample.variance * (sample.n / (sample.n - 1))).total()
    total = variances
    for at in range(size - 1):
        total += (
            covariance(sample[at : at + 1], sample[at + 1 :]) * (2 * signs[at] * signs[at + 1 :])
        ).total()
    if not (sample.n.all() and variances.value[0]):
        return variances * (0 if sample.n.all() else np.nan)
    total = total * (1 if total.value[0] > 0 else np.nan)
    return (variances / total * -1 + 1) * (size / (size - 1))


def reliabilities(pair: Pair, questionnaire: Questionnaire) -> Iterator[tuple[Row, Row]]:
    """People's row and the model's, for each subscale with two items or more."""
    place = {each.name: at for at, each in enumerate(pair.outcomes) if pair.model.n[at] >= FEWEST_PEOPLE}
    for score in (score for score in questionnaire.scores if score.is_mean):
        if len(names := [name for name in score.weights if name in place]) < 2:
            continue
        people, model = (each[[place[name] for name in names]] for each in (pair.people, pair.model))
        theirs, own = (
            alpha(each, np.sign([score.weights[name] for name in names])) for each in (people, model)
        )
        labels: dict[str, Any] = {
            "score": score.name,
            "n_items": len(names),
            "n": model.answered.any(axis=1).sum(),
        }
        real, simulated = (model.overall(each, limits=(-np.inf, 1)) for each in (theirs, own))
        gap = model.overall(own - theirs, margin=MARGIN).columns("difference", "difference_")
        yield (
            labels | real.bounded("alpha"),
            labels | simulated.bounded("alpha") | {"people": real.value} | gap,
        )
