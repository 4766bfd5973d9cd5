"""Whether a researcher would get the same regression from simulated respondents as from the real ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ...core.errors import InputError, quoted
from ...survey.design import Design
from ..personal import FEWEST_PEOPLE
from ..stats.estimate import Estimate
from ..stats.linearised import Linearised
from ..stats.resampling import generator
from .formulas import Formula
from .outcomes import Outcome
from .study import Simulation, Study


def _variables(outcomes: Sequence[Outcome], values: np.ndarray) -> dict[str, np.ndarray | pd.Categorical]:
    """Each item as one column: its code or, where its options have no order, the option."""
    found: dict[str, np.ndarray | pd.Categorical] = {}
    for at, (_, item, option) in enumerate(outcomes):
        if option is None:
            found[item.name] = values[:, at]
        elif item.picks[-1] == 1 and item.name not in found:
            own = values[:, at : at + len(item.on_scale)]
            codes = np.where(np.isnan(own[:, 0]), -1, own.argmax(axis=1))
            found[item.name] = pd.Categorical.from_codes(
                codes, pd.Index([item.options[at] for at in item.on_scale])
            )
    return found


def formulas(study: Study, texts: Sequence[str]) -> list[Formula]:
    """The user's, or else each item on the traits."""
    if not texts:
        traits = [name for name in study.data.facts.get("traits", ()) if study.traits[name].nunique() > 1]
        return [Formula.on(each.name, traits) for each in study.outcomes if traits]
    variables = [*_variables(study.outcomes, study.real.values), *study.traits]
    return [
        Formula.parse(text, [each.name for each in study.outcomes], variables)
        for text in dict.fromkeys(texts)
    ]


@dataclass(frozen=True, eq=False)
class Regressors:
    """One source's predictors. Design matrices are slow to build, and most items share theirs."""

    frame: pd.DataFrame
    _built: dict[object, pd.DataFrame] = field(default_factory=dict)

    @classmethod
    def of_people(cls, study: Study) -> "Regressors":
        return cls(pd.DataFrame(_variables(study.outcomes, study.real.values) | dict(study.traits.items())))

    def simulated(self, simulation: Simulation) -> "Regressors":
        """With the model's answers to the items that it answered: one draw each, as in a data set."""
        found = _variables(simulation.outcomes, simulation.simulated.values)
        for name, chances in simulation.chances.items():
            item, rng = (
                simulation.study.questionnaire.items[name],
                generator(simulation.study.seed, "draws", name),
            )
            drawn = (chances.cumsum(axis=1)[:, :-1] < rng.random((len(chances), 1))).sum(axis=1)
            drawn = np.where(np.isnan(chances[:, 0]), -1, drawn)
            if isinstance(own := found[name], pd.Categorical):
                found[name] = pd.Categorical.from_codes(drawn, own.categories)
            else:
                found[name] = np.where(drawn < 0, own, np.array(list(item.on_scale.values()))[drawn])
        return Regressors(pd.DataFrame(dict(self.frame.items()) | found))

    def terms(self, formula: Formula, rows: np.ndarray) -> pd.DataFrame:
        key = (formula.right, *formula.variables, rows.tobytes())
        if key not in self._built:
            self._built.clear()
            self._built[key] = formula.terms(self.frame[rows])
        return self._built[key]


def can_be_shown(terms: pd.DataFrame) -> np.ndarray:
    """A term that few people have would give their answers away."""
    return np.array(
        [
            (own != pd.Series(own).mode()[0]).sum() >= FEWEST_PEOPLE or np.ptp(own) == 0
            for own in terms.to_numpy().T
        ]
    )


def _fit(answers: np.ndarray, terms: pd.DataFrame, design: Design) -> tuple[Linearised, np.ndarray]:
    """The coefficients, and how far each answer pulls them. They are NaN where the terms are collinear."""
    from statsmodels.regression.linear_model import WLS

    matrix = terms.to_numpy()
    if np.isnan(answers).any() or np.linalg.matrix_rank(matrix) < matrix.shape[1]:
        return Linearised(np.full(matrix.shape[1], np.nan), matrix * 0), matrix * 0
    fit = WLS(answers, matrix, design.weights).fit()
    pull = matrix * design.weights[:, None] @ fit.normalized_cov_params
    return Linearised(fit.params, pull * fit.resid[:, None]), pull


def compared(
    simulation: Simulation, chosen: Sequence[Formula], real: Regressors, is_own: bool
) -> Iterator[pd.DataFrame]:
    """Each formula's coefficients in both sources, on the same people. `is_own` marks the user's formulas."""
    study, simulated = simulation.study, real.simulated(simulation) if is_own else real
    names = [each.name for each in study.outcomes]
    for formula in chosen:
        theirs = study.real.values[:, names.index(formula.outcome)]
        own, noise, rows = theirs * np.nan, np.zeros(len(theirs)), ~np.isnan(theirs)
        if formula.outcome in simulation.names:
            at = simulation.names.index(formula.outcome)
            own, noise = simulation.simulated.values[:, at], simulation.simulated.full_noise()[:, at]
            rows &= ~np.isnan(own) & simulated.frame[list(formula.variables)].notna().all(axis=1).to_numpy()
        elif not is_own:
            continue
        rows &= formula.usable(real.frame, rows)
        terms = real.terms(formula, rows) if rows.any() else pd.DataFrame()
        if rows.sum() < terms.shape[1] + FEWEST_PEOPLE:
            if is_own:
                raise InputError(
                    f"--formula {quoted(formula.text)}: too few people ({rows.sum()}) have a real and a"
                    " simulated answer and every predictor. Use fewer terms, or more people."
                )
            continue
        design = study.real.design.part(rows)
        people, _ = _fit(theirs[rows], terms, design)
        model, pull = _fit(
            own[rows], simulated.terms(formula, rows).reindex(columns=terms.columns, fill_value=0), design
        )
        df = max(design.df() - terms.shape[1] + 1, 0)
        variances = [design.variance(each.influence) for each in (people, model, model - people)]
        variances[1] += noise[rows] @ pull**2
        first, second, gap = (
            Estimate.from_error(each.value, np.sqrt(variance), df)
            for each, variance in zip((people, model, model - people), variances, strict=True)
        )
        yield pd.DataFrame(
            {"item": formula.outcome, "formula": formula.text, "term": terms.columns, "n": rows.sum()}
            | first.bounded("people", "people_")
            | {"people_std_error": first.std_error, "estimate": second.value, "std_error": second.std_error}
            | {"conf_low": second.conf_low, "conf_high": second.conf_high}
            | gap.columns("difference", "difference_")
        )[can_be_shown(terms)]
