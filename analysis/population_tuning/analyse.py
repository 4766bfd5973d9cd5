"""From each cell's scores to gains, verdicts and side effects. Batteries are the unit of evidence."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from ...core.errors import counted
from ...models.tuning.options import VALIDATION_LOSS
from ...models.tuning.splits import SPLITS
from ...survey.reference import AXES
from ..audit_data import AuditData
from ..map.placement import distance
from ..settings import Settings
from ..stats.batteries import FEW_CLUSTERS
from ..stats.clusters import clustered_mean
from ..stats.columns import stacked
from ..stats.estimate import ESTIMATE, Estimate
from ..stats.paired import compare_pairs
from ..stats.tests import with_holm
from ..tuning.analyse import Tables, by_experiment, ordinary_loss
from ..tuning.changes import MOST_TEXT_COST, clearly_costs
from .audit import AUDIT
from .scoring import BASELINES, MODELS, REWORDED, WRONG, Scorer, shuffled_names_p

DIFFERENCE = [*ESTIMATE, "n", "n_clusters", "p_value"]
ADDED = ["base", "added", "added_conf_low", "added_conf_high", "added_p_value"]
TOLD_ANOTHER = f"tuned{WRONG}"
_DIRECTIONS = {"higher": "better", "lower": "worse", "undecided": "unclear"}
_GAINS = [
    *(("tuned", name) for name in ("base", "base_scaled", *BASELINES)),
    *((TOLD_ANOTHER, name) for name in ("base_scaled", "uniform")),
]
SPLIT_NAMES = {
    "cells": "held-out cells",
    "populations": "held-out populations",
    "items": "held-out batteries",
    "file": "the test file",
    "file_items": "the test file's untrained items",
}
MOST_ASKING_COST = 0.02
"""In similarity. An adapter that loses more in another order or wording has learned its prompts."""
COSTS = ("tuning_order_costs", "tuning_wording_costs")
OTHER_ORDERS = {"reversed": "reversed", "untrained": "in an order that training never used"}
_PEOPLE = ["people_x", "people_y"]


def analyse(data: AuditData, settings: Settings) -> AuditData:
    needed = [name for name in AUDIT.data_tables if name != "tuning_map_points"]
    found = by_experiment(data, needed, lambda own: _one_experiment(Scorer(own, settings)), _warnings)
    found.facts["logarithm"] = "natural" if settings.method == "paper" else "base 2"
    return found


def _one_experiment(scorer: Scorer) -> Tables:
    data, forward = scorer.data, scorer.scores("forward")
    costs = _in_other_ways(scorer, forward) | {"tuning_ordinary_loss": ordinary_loss(data["tuning_passages"])}
    # Only an adapter that was taught to give a label has a share of its probability on the labels.
    answers = data["tuning_predictions"].reindex(columns=["stage", "option_mass"])
    mass = answers.groupby("stage")["option_mass"].mean().add_suffix("_mass")
    tables = main_tables(scorer, forward, harm(costs)) | costs
    tables |= {
        "tuning_populations": populations(forward),
        "tuning_epochs": _epochs(data["tuning_updates"]),
        "tuning_readout": pd.DataFrame([{"temperature": scorer.temperature, **mass}]),
    }
    if len(scorer.seeds) > 1:
        tables["tuning_ladder_seeds"] = pd.concat(_one_seed(scorer, seed) for seed in scorer.seeds)
    if len(data.get("tuning_map_points", ())):
        places = map_places(data["tuning_map_points"], scorer.trained_populations)
        tables |= {"tuning_map_places": places, "tuning_map_moves": map_moves(places)}
    return {name: table for name, table in tables.items() if len(table)}


def harm(tables: Tables) -> str:
    """Why one experiment's adapter cannot be said to have learned anything: "damaged", "fragile" or ""."""
    if clearly_costs(tables["tuning_ordinary_loss"], MOST_TEXT_COST).any():
        return "damaged"
    costs = (tables[name] for name in COSTS if len(tables.get(name, ())))
    return "fragile" if any(clearly_costs(each, MOST_ASKING_COST).any() for each in costs) else ""


def main_tables(scorer: Scorer, forward: pd.DataFrame, harm: str = "") -> Tables:
    gains, specific = _gains(forward), _specific(forward)
    specific["permutation_p"] = [shuffled_names_p(scorer, split) for split in specific["split"]]
    return {
        "tuning_ladder": _similarities(forward),
        "tuning_specific": specific,
        "tuning_gains": gains,
        "tuning_verdicts": _verdicts(gains, specific, harm),
    }


def _in_other_ways(scorer: Scorer, forward: pd.DataFrame) -> Tables:
    """In an unseen wording or, for an adapter that was shown its options, in other orders."""
    if len(scorer.answered("tuned", REWORDED)[0]):
        costs = with_holm(_costs(forward, scorer.scores(REWORDED)))
        return {"tuning_wording_costs": costs.rename(columns={"forward": "trained", "reordered": REWORDED})}
    scores = {
        order: scorer.scores(order) for order in OTHER_ORDERS if len(scorer.answered("tuned", order)[0])
    }
    makers = {
        "tuning_order_ladder": _similarities,
        "tuning_order_specific": _specific,
        "tuning_order_costs": lambda other: with_holm(_costs(forward, other)),
    }
    return {
        name: pd.concat({order: make(each) for order, each in scores.items()}, names=["order"]).reset_index(0)
        for name, make in makers.items()
        if scores
    }


def _one_seed(scorer: Scorer, seed: int) -> pd.DataFrame:
    """`seed, split, tuned, specific`."""
    means = _similarities(scorer.scores("forward", [seed])).set_index(["split", "predictor"])["estimate"]
    wide = means.unstack(sort=False).reindex(columns=["tuned", TOLD_ANOTHER])
    table = wide.assign(seed=seed, specific=wide["tuned"] - wide[TOLD_ANOTHER]).reset_index()
    return table[["seed", "split", "tuned", "specific"]].rename_axis(columns=None)


def _by_split(scores: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each split's cells that every predictor has, without the predictors that have none."""
    for split in SPLITS:
        if len(own := scores[scores["split"] == split].dropna(axis=1, how="all").dropna()):
            yield split, own


def _similarities(scores: pd.DataFrame) -> pd.DataFrame:
    steps = []
    for split, own in _by_split(scores):
        names = [name for name in (*MODELS, *BASELINES) if name in own]
        means = clustered_mean(own[names], own["cluster"], 0, 1)
        steps.append(pd.DataFrame({"split": split, "predictor": names, **means}))
    return stacked(steps, ["split", "predictor", *ESTIMATE, "n", "n_clusters"])


def _gains(scores: pd.DataFrame) -> pd.DataFrame:
    """`predictor` less `baseline`. Each comparison is adjusted over the splits."""
    parts = [_differences(own, _GAINS).assign(split=split) for split, own in _by_split(scores)]
    table = stacked(parts, ["split", "first", "second", *DIFFERENCE])
    table = table.rename(columns={"first": "predictor", "second": "baseline"})
    return with_holm(table, ["predictor", "baseline"])


def _specific(scores: pd.DataFrame) -> pd.DataFrame:
    """The tuned model's lead over itself told another population, and how much of it tuning `added`.

    `base` is the same lead before tuning: that of the base model as it is or scaled, whichever is larger.
    """
    rows = []
    for split, own in _by_split(scores):
        if TOLD_ANOTHER in own:
            leads = pd.DataFrame({name: own[name] - own[name + WRONG] for name in MODELS[:3]})
            before = leads[["base", "base_scaled"]].mean().idxmax()
            whole = _differences(own, [("tuned", TOLD_ANOTHER)]).iloc[0][DIFFERENCE]
            added = _differences(leads.assign(cluster=own["cluster"]), [("tuned", before)]).iloc[0]
            rows.append(
                {"split": split, **whole, "base": leads[before].mean(), "added": added["estimate"]}
                | {f"added_{name}": added[name] for name in ("conf_low", "conf_high", "p_value")}
            )
    return with_holm(pd.DataFrame(rows, columns=["split", *DIFFERENCE, *ADDED]))


def _costs(forward: pd.DataFrame, other: pd.DataFrame) -> pd.DataFrame:
    """The tuned model's similarity as it was trained, less that when it is asked in the other way."""
    both = forward[["split", "cluster"]].assign(forward=forward["tuned"], other=other["tuned"]).dropna()
    parts = [_differences(own, [("forward", "other")]).assign(split=split) for split, own in _by_split(both)]
    table = stacked(parts, ["split", "first_mean", "second_mean", *DIFFERENCE])
    return table.rename(columns={"first_mean": "forward", "second_mean": "reordered"})


def populations(scores: pd.DataFrame) -> pd.DataFrame:
    """Each population's gain over the base model, and its lead over the mean of the others."""
    parts = []
    for split, cells in _by_split(scores):
        rows = []
        for name, own in cells.groupby("population"):
            gain, *leads = _differences(own, [("tuned", "base"), ("tuned", "others")]).to_dict("records")
            row = {"population": name, "base": gain["second_mean"], "tuned": gain["first_mean"]}
            row |= {column: gain[column] for column in DIFFERENCE}
            for lead in leads:
                row |= Estimate.of(lead).columns("over_others", "over_others_")
            rows.append(row)
        parts.append(with_holm(pd.DataFrame(rows).assign(split=split)))
    lead_columns = ["over_others", "over_others_conf_low", "over_others_conf_high"]
    table = stacked(parts, ["split", "population", "base", "tuned", *DIFFERENCE, "p_adjusted", *lead_columns])
    return table.assign(verdict=_direction(table))


def _direction(table: pd.DataFrame) -> pd.Series:
    return pd.Series(Estimate.of(table).verdict(), table.index).map(_DIRECTIONS).astype("str")


def leads_over(gained: pd.DataFrame, baseline: str) -> pd.DataFrame:
    return gained[(gained["predictor"] == "tuned") & (gained["baseline"] == baseline)]


def average_leads(gained: pd.DataFrame) -> pd.DataFrame:
    """Told another population, the model must beat two baselines, so the weaker of its leads decides."""
    rows = gained[gained["predictor"] == TOLD_ANOTHER]
    weaker_first = rows.assign(wins=_is_higher(rows)).sort_values(["wins", "estimate"], kind="stable")
    return weaker_first.drop_duplicates(_test_keys(rows)).sort_index()


def learned_leads(gained: pd.DataFrame, leads: pd.DataFrame) -> pd.DataFrame:
    """The specific gains, whose own test counts only if three others pass. `doubt` is the first to fail."""
    rescaled = leads[_test_keys(leads)].merge(leads_over(gained, "base_scaled"), how="left")
    passes = {
        "permutation": Estimate(1.0, p_value=leads["permutation_p"].to_numpy(float)).differs(),
        "added": Estimate.of(leads, "added", "added_", p_value=None).verdict() == "higher",
        # Mere sharpening changes the specific gain, so the model must also beat its rescaled self.
        "rescaled": _is_higher(rescaled),
    }
    doubt = np.select([~each for each in passes.values()], list(passes), "")
    is_overruled = (doubt != "") & Estimate.of(leads).differs()
    return leads.assign(doubt=doubt, p_adjusted=leads["p_adjusted"].mask(is_overruled))


def _is_higher(rows: pd.DataFrame) -> np.ndarray:
    return Estimate.of(rows).verdict() == "higher"


def _test_keys(rows: pd.DataFrame) -> list[str]:
    return [name for name in ("model", "split") if name in rows]


def _verdicts(gained: pd.DataFrame, leads: pd.DataFrame, harm: str) -> pd.DataFrame:
    """For each split, which of the three things happened, and in `verdict` the furthest or else the harm."""
    over_base = leads_over(gained, "base").reset_index(drop=True)
    splits = over_base["split"]
    steps = {
        "calibrated": over_base,
        "average": average_leads(gained),
        "populations": learned_leads(gained, leads),
    }
    happened = {step: splits.isin(rows["split"][_is_higher(rows)]) for step, rows in steps.items()}
    if harm:
        happened |= dict.fromkeys(["average", "populations"], pd.Series(False, splits.index))
    outcomes = {"worse": _direction(over_base) == "worse"} | dict(reversed(happened.items()))
    verdict = np.select(list(outcomes.values()), list(outcomes), "unclear")
    table = pd.DataFrame({"split": splits, "verdict": harm or verdict, **happened})
    for name in ("others", "nearest", "completion"):
        directions = _direction(leads_over(gained, name).set_index("split"))
        table[f"against_{name}"] = directions.reindex(splits).fillna("").to_numpy()
    return table


def _differences(cells: pd.DataFrame, pairs: Sequence[tuple[str, str]]) -> pd.DataFrame:
    present = [pair for pair in pairs if set(pair) <= set(cells)]
    names = list(dict.fromkeys(name for pair in present for name in pair))
    return compare_pairs(cells[names], present, cells["cluster"], limit=1)


def _epochs(updates: pd.DataFrame) -> pd.DataFrame:
    """Each epoch's mean training loss and its validation loss, and whether its adapter is the one `kept`."""
    by_epoch = updates.groupby(["seed", np.ceil(updates["epoch"]).rename("number")])
    table = by_epoch.agg(
        epoch=("epoch", "max"), loss=("loss", "mean"), validation_loss=(VALIDATION_LOSS, "last")
    )
    table = table.reset_index().drop(columns="number")
    preference = table[VALIDATION_LOSS].fillna(-table["epoch"])
    return table.assign(kept=preference.groupby(table["seed"]).rank(method="first") == 1)


def map_places(points: pd.DataFrame, trained: set[str]) -> pd.DataFrame:
    """A row for each population: `base_x` to `people_y`, with seeds averaged, and `trained`."""
    means = points.groupby(["stage", "population"])[[*AXES, *_PEOPLE]].mean()
    stages = [means.xs(stage)[AXES].add_prefix(f"{stage}_") for stage in ("base", "tuned")]
    places = pd.concat([*stages, means.xs("base")[_PEOPLE]], axis=1).reset_index()
    return places.assign(trained=places["population"].isin(trained))


def map_moves(places: pd.DataFrame) -> pd.DataFrame:
    """`tuned` less `before`, with populations as the unit of evidence.

    The measures are the two axes; the `distance` from a country's people; and as `specific`, that distance
    where `before` is the tuned model told each of the other countries.
    """
    rows = []
    for is_trained, own in places.groupby("trained"):
        measures = {axis: (own[f"tuned_{axis}"].to_numpy(), own[f"base_{axis}"].to_numpy()) for axis in AXES}
        if len(countries := own.dropna(subset=_PEOPLE)) > 1:
            base, tuned, people = (
                countries[[f"{stage}_x", f"{stage}_y"]].to_numpy() for stage in ("base", "tuned", "people")
            )
            right = distance(tuned, people)
            wrong = (distance(tuned[None], people[:, None]).sum(axis=1) - right) / (len(countries) - 1)
            measures |= {"distance": (right, distance(base, people)), "specific": (right, wrong)}
        for measure, (after, before) in measures.items():
            found = compare_pairs(pd.DataFrame({0: after, 1: before}), [(0, 1)]).iloc[0]
            means = {"before": found["second_mean"], "tuned": found["first_mean"]}
            rows.append({"trained": is_trained, "measure": measure, **means, **found[[*ESTIMATE, "n"]]})
    return pd.DataFrame(rows).sort_values("trained", ascending=False, kind="stable")


def _warnings(tables: Tables) -> Iterator[str]:
    for split, own in tables["tuning_ladder"].groupby("split", sort=False):
        name = SPLIT_NAMES[str(split)]
        if (count := own["n_clusters"].iloc[0]) < FEW_CLUSTERS:
            batteries = counted(count, "battery", "batteries")
            yield f"the test on {name} rests on {batteries}, so it can show little."
        if "tuned_wrong_population" not in set(own["predictor"]):
            yield f"no item has two populations in {name}, so what is specific to them cannot be tested."
