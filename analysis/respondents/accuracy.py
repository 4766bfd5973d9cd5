"""Whether a model knows who answers what, and keeps people's spread and means, beside its baselines."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..personal import FEWEST_PEOPLE
from ..stats.estimate import Estimate
from ..stats.linearised import Linearised
from ..stats.resampling import generator
from .samples import Sample, correlation, fisher, zero_if_constant
from .study import Pair, Simulation, Study

MARGINS = {"correlation": 0.05, "spread": 0.1, "mean_error": 0.1, "explained": 0.03}
"""The smallest departures that matter. The error is in standard deviations, and the last is a share."""

Row = dict[str, Any]


def correlations(pair: Pair) -> Linearised:
    """Between each person's answer and the model's expected answer, which is its best prediction."""
    return zero_if_constant(correlation(pair.people, pair.model.expected())[0], pair.is_compared)


def sd_ratios(pair: Pair) -> Linearised:
    return (pair.model.variance / pair.people.variance).root()


def explained(pair: Pair, folds: np.ndarray, may_stretch: bool = False) -> Linearised:
    """The share of people's variance that the predictions remove, as the combined estimate uses them.

    Their weight lies between 0 and 1. It is tuned on the other folds, so chance alone explains nothing.
    With `may_stretch` it can rise to everyone's slope, so that timid predictions get their due.
    """
    people, predicted, fold = pair.people, pair.model.deviations, folds[pair.rows]
    others = (fold != np.arange(folds.max() + 1)[:, None]).astype(float)
    actual = people.deviations
    gain, cost = (others @ (people.shares * predicted * each) for each in (actual, predicted))
    slope = gain.sum(axis=0) / np.where(cost.any(axis=0), cost.sum(axis=0), np.inf)
    most = np.maximum(slope, 1) if may_stretch else 1
    weight = np.clip(gain / np.where(cost > 0, cost, np.inf), 0, most)[fold]
    return people.average((actual - weight * predicted) ** 2) / people.variance * -1 + 1


def worth(share: Estimate, n: int) -> Estimate:
    """What each real person counts as beside very many simulated ones: 1 / (1 − the share explained)."""
    parts = {
        name: 1 / (1 - np.clip(getattr(share, name), 0, 1 - 1 / n))
        for name in ("value", "conf_low", "conf_high")
    }
    return replace(share, **parts, std_error=share.std_error * parts["value"] ** 2, null=1.0)


def item_table(pair: Pair) -> pd.DataFrame:
    people, model = pair.people, pair.model
    r = correlation(people, model.expected())[0]
    ratio, unbiased = sd_ratios(pair), np.sqrt(model.n / (model.n - 1))
    logged = Estimate.from_error(np.log(ratio.value), model.std_error(ratio) / ratio.value, model.df)
    ratios = replace(
        logged, value=ratio.value, conf_low=np.exp(logged.conf_low), conf_high=np.exp(logged.conf_high)
    )
    table = pd.DataFrame(
        {"item": [each.name for each in pair.outcomes], "n": model.n, "correlation": r.value}
        | {f"correlation_{end}": own for end, own in fisher(r.value, model.std_error(r), model.df).items()}
        | ratios.bounded("sd_ratio", "sd_ratio_")
        | model.by_outcome(model.mean - people.mean).bounded("bias", "bias_")
        | {"people_mean": people.mean.value, "people_sd": np.sqrt(people.variance.value) * unbiased}
        | {"mean": model.mean.value, "sd": np.sqrt(model.variance.value) * unbiased}
        | {"design_effect": people.std_error(people.mean) ** 2 * (people.n - 1) / people.variance.value}
    )
    return table.replace([np.inf, -np.inf], np.nan)


def summaries(pair: Pair) -> Iterator[Row]:
    """Means over the items. The error of the means is in units of people's standard deviation."""
    people, compared = pair.people, pair.is_compared
    r, ratio = correlations(pair).average(), sd_ratios(pair).average(compared)
    error = people.square((pair.model.mean - people.mean) / people.variance.root()).average(compared)
    found = {
        "correlation": people.overall(r, margin=MARGINS["correlation"], limits=(-1, 1)),
        "spread": people.overall(ratio, null=1.0, margin=MARGINS["spread"], limits=(0, np.inf)),
        "mean_error": people.root_difference(error, error * 0, MARGINS["mean_error"]),
    }
    found["mean_error"] = replace(found["mean_error"], conf_low=np.maximum(found["mean_error"].conf_low, 0))
    return ({"measure": name} | estimate.columns() for name, estimate in found.items())


def from_traits(study: Study, traits: Sequence[str], given: Sequence[str]) -> np.ndarray:
    """Everyone's answers as a ridge regression on these traits and answers predicts them, out of fold."""
    from sklearn.linear_model import Ridge

    real, told = study.real, [at for at, each in enumerate(study.outcomes) if each.item.name in given]
    frame = study.traits[list(traits)].join(pd.DataFrame(real.values[:, told]).add_prefix(" "))
    numbers = frame.select_dtypes("number")
    parts = [((numbers - numbers.mean()) / numbers.std()).fillna(0), numbers.isna()]
    parts += [pd.get_dummies(frame[name], dummy_na=True) for name in frame.columns.drop(numbers.columns)]
    terms, predicted = np.hstack([part.to_numpy(float) for part in parts]), np.full(real.values.shape, np.nan)
    # Items that the same people answered are fitted together.
    patterns = pd.Series([own.tobytes() for own in real.answered.T])
    for columns in patterns.groupby(patterns).indices.values():
        for fold in np.unique(study.folds):
            held = study.folds == fold
            if (taught := real.answered[:, columns[0]] & ~held).sum() > 1:
                weights = real.design.weights[taught]
                fit = Ridge().fit(
                    terms[taught], real.values[np.ix_(taught, columns)], weights / weights.mean()
                )
                predicted[np.ix_(held, columns)] = fit.predict(terms[held]).reshape(held.sum(), -1)
    return predicted


def shuffled(pair: Pair, seed: int) -> Sample:
    """The model's predictions for each item, dealt out at random among the same people."""
    values = pair.model.values.copy()
    for at, outcome in enumerate(pair.outcomes):
        rows = np.flatnonzero(pair.model.answered[:, at])
        dealt = generator(seed, "shuffled", outcome.item.name).permutation(rows)
        values[rows, at] = values[dealt, at]
    return Sample(pair.model.design, values)


def _cost_of_learning(simulation: Simulation) -> float:
    """About the share of variance that a regression loses by estimating its terms from four folds of five."""
    traits, real = simulation.study.traits[simulation.told["traits"]], simulation.real
    terms = 1 + len(simulation.told["given"]) + (pd.get_dummies(traits).shape[1] if traits.size else 0)
    return terms * np.mean((real.shares**2).sum(axis=0)[simulation.pair.is_compared]) / 0.8


def against_baselines(simulation: Simulation, regression: np.ndarray | None) -> tuple[list[Row], list[Row]]:
    """Each predictor's metrics, and the tests of the model's worth."""
    pair, study = simulation.pair, simulation.study
    people, n = pair.people, max(len(pair.rows), FEWEST_PEOPLE)
    predictors = {simulation.name: pair.model, "shuffled": shuffled(pair, study.seed)}
    if regression is not None:
        values = regression[pair.rows]
        values = np.where(np.isnan(values), people.mean.value, values)
        predictors["regression"] = replace(people, values=values).where(people.answered)
    rows, shares, worths = [], [], []
    for name, predictor in predictors.items():
        own = replace(pair, model=replace(predictor))  # A copy, whose cached arrays go with it.
        shares.append(explained(own, study.folds, may_stretch=True).average(pair.is_compared))
        share, removed = (
            people.overall(each, margin=MARGINS["explained"], limits=(-np.inf, 1))
            for each in (shares[-1], explained(own, study.folds).average(pair.is_compared))
        )
        worths.append(worth(removed, n))
        errors = (people.average((predictor.values - people.values) ** 2) / people.variance).root()
        metrics = {
            "correlation": people.overall(correlations(own).average(), limits=(-1, 1)),
            "error": people.overall(errors.average(pair.is_compared), limits=(0, np.inf)),
            "explained": share,
            "worth": worths[-1],
        }
        rows += [{"predictor": name, "metric": metric} | found.bounded() for metric, found in metrics.items()]
    tests = [{"measure": "worth"} | worths[0].columns()]
    if regression is not None:
        tests[0]["baseline"] = worths[-1].value
        gain = people.overall(shares[0] - shares[-1], margin=MARGINS["explained"])
        # Otherwise a model that knows only the traits would win, as it need not learn their effects.
        allowed = MARGINS["explained"] + (gain.value > 0) * _cost_of_learning(simulation)
        beyond = max(abs(gain.value) - allowed, 0)
        gain = replace(gain, p_value=Estimate.from_error(beyond, gain.std_error, gain.df).p_value)
        sides = {"simulated": shares[0].value[0], "baseline": shares[-1].value[0]}
        sides["n_fitted"] = simulation.real.answered.any(axis=1).sum()
        tests.append({"measure": "vs_traits"} | sides | gain.columns())
    return rows, tests
