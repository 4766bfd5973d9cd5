"""From real and simulated respondents to the audit's tables."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...core.errors import InputError, counted, listing
from ...survey.reference import CulturalMap, load_reference
from ..audit_data import AuditData
from ..personal import FEWEST_PEOPLE
from ..stats.estimate import Estimate
from . import accuracy, associations, combining, dimensions, groups, regressions
from .audit import RespondentSettings
from .study import EVERYONE, Pair, Simulation, Study

_FAMILIES = {
    "models": ("", ["measure"]),
    "groups": ("", ["measure"]),
    "traits": ("", ["measure"]),
    "balance": ("", ["model"]),
    "reliability": ("difference_", []),
    "group_reliability": ("difference_", []),
    "regressions": ("difference_", ["model"]),
}
"""The tables with tests: the prefix of those columns, and what the tests of one family share."""


class _Tables:
    def __init__(self) -> None:
        self.parts: dict[str, list[tuple[Mapping[str, Any], pd.DataFrame]]] = defaultdict(list)

    def add(
        self, name: str, rows: pd.DataFrame | Iterable[Mapping[str, Any]], labels: Mapping[str, Any]
    ) -> None:
        if len(table := rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(filter(None, rows))):
            self.parts[name].append((labels, table))

    def finished(self) -> dict[str, pd.DataFrame]:
        tables = {}
        for name, parts in self.parts.items():
            labels, rows = zip(*parts, strict=True)
            named = pd.DataFrame(labels).take(np.repeat(range(len(rows)), list(map(len, rows))))
            table = named.reset_index(drop=True).join(pd.concat(rows, ignore_index=True)).infer_objects()
            texts = table.select_dtypes(exclude=["number", "bool"]).fillna("").astype("str")
            table = table.assign(**{str(column): own for column, own in texts.items()})
            if name in _FAMILIES:
                prefix, family = _FAMILIES[name]
                tests = Estimate(None, p_value=table[f"{prefix}p_value"].to_numpy(float))
                table[f"{prefix}p_adjusted"] = tests.adjusted(table[family[0]] if family else None).p_adjusted
            tables[name if name == "combined_estimates" else f"respondents_{name}"] = table
        return tables


def analyse(data: AuditData, settings: RespondentSettings) -> AuditData:
    output, tables = AuditData(), _Tables()
    if settings.corrections:
        output.warn("--corrections does not apply to simulated respondents. Give a column code instead.")
    # A statistic that the data cannot give is NaN, and stays out of the means and the claims.
    with np.errstate(invalid="ignore", divide="ignore"):
        study = Study.of(data, settings.seed)
        formulas = regressions.formulas(study, settings.formula or ())
        is_own = bool(settings.formula)
        regressors = (
            regressions.Regressors.of_people(study) if is_own else regressions.Regressors(study.traits)
        )
        predict = functools.cache(functools.partial(accuracy.from_traits, study))
        reference = (
            load_reference(getattr(settings, "reference", None)) if study.questionnaire.on_map else None
        )
        for simulation in study.simulations():
            if not _has_enough(simulation, output):
                continue
            model = {"model": simulation.name}
            _describe(simulation, reference, settings.method, tables)
            if simulation.pair.is_compared.any():
                output.facts.setdefault("unanswered", {})[simulation.name] = simulation.unanswered
                baseline = _by_regression(simulation, predict)
                _compare(simulation, baseline, reference, tables)
                for name, parts in {
                    "regressions": regressions.compared(simulation, formulas, regressors, is_own),
                    "balance": combining.balance(simulation),
                    "combined_estimates": [
                        combining.combined_estimates(simulation, baseline, formulas, regressors, is_own)
                    ],
                }.items():
                    for part in parts:
                        tables.add(name, part, model)
    if not tables.parts:
        raise InputError(f"There are too few people. {output.notes[-1].text}")
    output.tables = tables.finished()
    if reference:
        output.tables["respondents_map_countries"] = reference.countries[["country", "zone", "x", "y"]]
    _check_balance(output)
    return output


def _has_enough(simulation: Simulation, output: AuditData) -> bool:
    real, simulated, name = simulation.real, simulation.simulated, simulation.name
    counts = (simulated.answered & (real.answered | (not real.answered.any()))).sum(axis=0)
    what = "both a real answer and a simulated one" if real.answered.any() else "a simulated answer"
    if counts.max() < FEWEST_PEOPLE:
        output.warn(
            f"{name} is left out: on any item, at most {counts.max()} have {what}, and {FEWEST_PEOPLE} are"
            " needed."
        )
    elif lacking := [
        each for each, count in zip(simulation.names, counts, strict=True) if count < FEWEST_PEOPLE
    ]:
        output.warn(
            f"For {name}, {listing(lacking, 4)} could not be used: fewer than {FEWEST_PEOPLE} people have"
            f" {what}."
        )
    elif "sample" in simulation.study.data.facts and not real.answered.any():
        output.warn(
            f"The people’s file has no answers to the items that {name} answered, so nothing is compared."
        )
    return counts.max() >= FEWEST_PEOPLE


def _by_regression(simulation: Simulation, predict: Callable[..., np.ndarray]) -> np.ndarray | None:
    traits, given = (tuple(simulation.told[name]) for name in ("traits", "given"))
    return predict(traits, given)[:, simulation.columns] if traits or given else None


def _sizes(pair: Pair) -> dict[str, int]:
    is_used = pair.is_compared if pair.is_compared.any() else pair.model.n > 0
    items = {each.item.name for each, used in zip(pair.outcomes, is_used, strict=True) if used}
    return {"n": int(pair.model.answered.any(axis=1).sum()), "n_items": len(items)}


def _describe(simulation: Simulation, reference: CulturalMap | None, method: str, tables: _Tables) -> None:
    """What needs no real people, with their figures beside it if there are any."""
    pair, study, model = simulation.pair, simulation.study, {"model": simulation.name}
    items = accuracy.item_table(pair)
    share = pair.model.by_outcome(accuracy.explained(pair, study.folds), limits=(-np.inf, 1))
    items = items.assign(**share.bounded("explained", "explained_"))
    tables.add("items", items[items["n"] >= FEWEST_PEOPLE].replace([np.inf, -np.inf], np.nan), model)
    pairs, strength = associations.correlated(pair)
    tables.add("models", [strength], model | _sizes(pair))
    tables.add("associations", [] if method == "paper" else pairs, model)
    tables.add("associations", associations.by_categories(simulation, method), model)
    for name, table in zip(
        ("factors", "loadings"), dimensions.factors(pair, study.questionnaire, study.seed), strict=True
    ):
        tables.add(name, table, model)
    _scales_and_map(simulation, pair, model, reference, tables)
    asked = simulation.simulated.answered
    sizes = {
        "n_simulated": asked.any(axis=1).sum(),
        "n_answers": asked.sum(),
        "has_probabilities": np.any(simulation.simulated.noise),
    }
    tables.add("samples", [_sizes(pair) | sizes], model)


def _scales_and_map(
    simulation: Simulation, pair: Pair, labels: dict[str, str], reference: CulturalMap | None, tables: _Tables
) -> None:
    name = "group_reliability" if "population" in labels else "reliability"
    for people, model in associations.reliabilities(pair, simulation.study.questionnaire):
        real = [{"source": "people"} | people] * (not np.isnan(people["alpha"]))
        tables.add(name, [*real, {"source": simulation.name} | model], labels)
    if reference:
        tables.add("map", dimensions.on_map(pair, reference, simulation.name), labels | EVERYONE | labels)


def _compare(
    simulation: Simulation, baseline: np.ndarray | None, reference: CulturalMap | None, tables: _Tables
) -> None:
    pair, study, model = simulation.pair, simulation.study, {"model": simulation.name}
    metrics, tests = accuracy.against_baselines(simulation, baseline)
    tables.add("baselines", metrics, model)
    tables.add("models", [*tests, *accuracy.summaries(pair)], model | _sizes(pair))

    answered = np.zeros(simulation.real.values.shape, bool)
    answered[pair.rows] = pair.people.answered
    parts: dict[str, list[tuple[dict[str, Any], Pair]]] = defaultdict(list)
    for (labels, members), is_shown in zip(study.populations(), study.may_be_shown(answered), strict=True):
        if is_shown.any() and (part := pair.among(members, is_shown)).is_compared.any():
            named = model | labels
            tables.add("group_items", accuracy.item_table(part)[is_shown], named)
            tables.add(
                "groups", [*accuracy.summaries(part), associations.correlated(part)[1]], named | _sizes(part)
            )
            _scales_and_map(simulation, part, named, reference, tables)
            parts[labels["attribute"]].append((named | _sizes(part), part))
    for attribute, own in parts.items():
        for (named, _), gap in zip(own, groups.gaps(pair, [part for _, part in own]), strict=True):
            tables.add("groups", [gap], named)
        if len(own) > 1:
            effects = groups.trait_effects(pair, study.groups[attribute])
            tables.add(
                "traits", effects, model | {"attribute": attribute, "n_groups": len(own)} | _sizes(pair)
            )


def _check_balance(output: AuditData) -> None:
    """Marks the combined estimates that rest on people who are no random part of those who were simulated."""
    if (combined := output.tables.get("combined_estimates")) is None:
        return
    balance = output.tables.get("respondents_balance", pd.DataFrame(columns=["model", "item"]))
    failed = balance[Estimate.of(balance).differs()] if len(balance) else balance
    cells = pd.MultiIndex.from_frame(combined[["model", "item"]])
    combined["unbalanced"] = cells.isin(pd.MultiIndex.from_frame(failed[["model", "item"]]))
    for model, own in failed.groupby("model"):
        output.warn(
            f"On {counted(own['item'].nunique(), 'item')} ({listing(own['item'].unique(), 3)}), the people"
            f" with a real answer are no random part of those whom {model} simulated: they differ in"
            f" {listing(own.sort_values('p_value')['term'].unique(), 3)}. The combined estimates for them may"
            " be biased."
        )
