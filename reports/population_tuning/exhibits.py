"""The tables, figures and descriptions of the page on tuning toward populations."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ...analysis.claims import Claims
from ...analysis.numbers import decimal, estimated, p_value, percent, signed
from ...analysis.population_tuning.analyse import SPLIT_NAMES
from ...analysis.questionnaire.claims import BASELINE_NAMES
from ...analysis.results import Results
from ...analysis.stats.estimate import ESTIMATE, Estimate
from ...analysis.tuning.claims import MEASURES, change, score
from ...core.errors import counted, listing
from ...core.locales import language_name
from ..exhibits import (
    ADJUSTED_P,
    VERDICT,
    Column,
    Design,
    Figure,
    Numbers,
    Pages,
    Parts,
    Table,
    Text,
    estimate,
    statistic,
)
from ..tuning.exhibits import BEFORE_AND_AFTER, STORED_VERDICT, experiments, model_column, training
from . import figures

_AUDIT = "population_tuning"
_PREDICTORS = figures.MODEL_NAMES | BASELINE_NAMES
_ORDER_NAMES = {"reversed": "Reversed", "untrained": "Not trained on"}
_STEPS = {
    "populations": "learned the populations",
    "average": "learned the average answer",
    "calibrated": "got calibrated",
    "unclear": "no clear gain",
    "worse": "got worse",
    "damaged": "damaged the model",
    "fragile": "fails when asked another way",
}
_TRAINED_ORDERS = {
    "forward": "only in the questionnaire's order",
    "both": "both forward and reversed",
    "all": "both forward and reversed, or for a nominal item in two rotations at a time",
    "rotations": "in two rotations at a time",
}
_MOVES = MEASURES | {"distance": "Distance from the people", "specific": "The same, against another country"}
_CELLS, _PREDICTOR = Column("n", "Cells"), Column("predictor", "Predictor", _PREDICTORS.__getitem__)
_TEST = Column("split", "Tested on", lambda split: SPLIT_NAMES[split].capitalize())
_MODEL_FREE = [
    Column("uniform", "Guessing", score),
    Column("others", "Other populations", score),
    Column("nearest", "Nearest five", score),
    Column("completion", "Completion", score),
]
_SPECIFIC = estimate("specific_estimate", "Specific gain", change, "specific_")


def exhibits(results: Results, claims: Claims) -> Parts:
    yield _study(results)
    described = experiments(results, _AUDIT, "tuning_ladder")
    model = model_column(described)
    yield Text("tuning-holdouts", [_design(*each) for each in described.items()])
    yield Text("tuning-share-recipe", [_recipe(*each) for each in described.items()])
    yield Text("tuning-ladder-warnings", results.audits[_AUDIT].warnings, "warning")
    yield from _verdicts(results, model)
    yield from _other_ways(results, model)
    yield from _baselines(results, model)
    yield from _populations(results["tuning_populations"], model)
    yield from _training(results)
    if "tuning_ladder_seeds" in results.tables:
        yield from _seeds(results["tuning_ladder_seeds"], model)
    if "tuning_map_moves" in results.tables:
        yield from _map(results["tuning_map_moves"], results["tuning_map_places"], model)
    yield Pages(["tuning-populations.qmd"])
    yield Numbers({"tuning-logarithm": results.audits[_AUDIT].facts["logarithm"]})


def _study(results: Results) -> Design:
    described = experiments(results, _AUDIT, "tuning_ladder")
    return Design(
        "Can tuning teach a language model how populations answer?",
        people="The shares of each population that chose each option.",
        sample=dict.fromkeys(["survey", "years", "size", "weights"], ""),
        items=" ".join(_design(*each) for each in described.items()),
        conditions="Each model answered before tuning and after, and was told each population in turn.",
        measure="The similarity of the model’s shares to people’s, from 0 to 1, on answers that it was"
        " not taught.",
        has_prompts=False,
    )


def _beside(
    rows: pd.DataFrame, similarities: pd.DataFrame, specific: pd.DataFrame | None, keys: list[str]
) -> pd.DataFrame:
    """With a column for each predictor's similarity, and the specific gain where there is one."""
    wide = similarities.pivot(index=keys, columns="predictor", values="estimate")
    leads = pd.DataFrame(index=wide.index) if specific is None else specific.set_index(keys)
    wide = wide.reindex(columns=list(_PREDICTORS)).join(
        leads.reindex(columns=ESTIMATE).add_prefix("specific_")
    )
    return rows.join(wide, on=keys)


def _verdicts(results: Results, model: list[Column]) -> Parts:
    specific, keys = results.tables.get("tuning_specific"), ["model", "split"]
    step = Column("verdict", "Verdict", _STEPS.__getitem__)
    yield Table(
        "tbl-tuning-verdicts",
        _beside(results["tuning_verdicts"], results["tuning_ladder"], specific, keys),
        [*model, _TEST, *BEFORE_AND_AFTER, *_MODEL_FREE, _SPECIFIC, step],
        caption="Similarity to people's answers before and after tuning, beside guessing evenly, the means of"
        " the other and of the five nearest populations, and a low-rank completion of the table. The specific"
        " gain is what the tuned model loses when it is told another population. A model that only got"
        " calibrated beats its base, but may do no better than guessing.",
        source="tuning_verdicts",
        place="front",
    )
    if specific is not None:
        whole = [estimate("estimate", "Specific gain", change), ADJUSTED_P]
        parts = [
            Column("base", "Before tuning", change),
            statistic("added", "Added by tuning", change),
        ]
        yield Table(
            "tbl-tuning-specific",
            specific,
            [*model, _TEST, *whole, *parts, Column("permutation_p", "p, names shuffled", p_value)],
            caption="The tuned model's similarity when told the right population, less that when told"
            " another.",
            source="tuning_specific",
        )


def _other_ways(results: Results, model: list[Column]) -> Parts:
    if (costs := results.tables.get("tuning_wording_costs")) is not None:
        similarities = [Column("trained", "As trained", score), Column("reworded", "Reworded", score)]
        yield Table(
            "tbl-tuning-wordings",
            costs,
            [*model, _TEST, _CELLS, *similarities, estimate("estimate", "Similarity lost", change)],
            caption="The tuned model's similarity in a wording that it was trained in, and in one that it was"
            " not, on the same cells.",
            source="tuning_wording_costs",
        )
    if (costs := results.tables.get("tuning_order_costs")) is None:
        return
    specific = results.tables.get("tuning_order_specific")
    test = [Column("order", "Order", _ORDER_NAMES.__getitem__), _TEST, _CELLS]
    similarities = [Column("base", "Before tuning", score), Column("reordered", "After tuning", score)]
    yield Table(
        "tbl-tuning-orders",
        _beside(costs, results["tuning_order_ladder"], specific, ["model", "split", "order"]),
        [*model, *test, *similarities, estimate("estimate", "Similarity lost", change), _SPECIFIC],
        caption="Similarity with the options in another order. The cost is what the tuned model loses against"
        " the questionnaire's own order, on the same cells.",
        source="tuning_order_costs",
    )


def _baselines(results: Results, model: list[Column]) -> Parts:
    similarities, gains = results["tuning_ladder"], results["tuning_gains"]
    yield Figure(
        "fig-tuning-ladder",
        similarities,
        lambda: figures.similarities(similarities),
        caption="How close the model comes to people on answers that it never saw, with 95% intervals. Shaded"
        " rows are baselines that need no model.",
        alt="For each test, the similarity of the base model, the tuned model and the baselines, best first.",
        source="tuning_ladder",
        place="front",
    )
    counts = [_CELLS, Column("n_clusters", "Batteries")]
    yield Table(
        "tbl-tuning-ladder",
        similarities,
        [*model, _TEST, _PREDICTOR, estimate("estimate", "Similarity", score), *counts],
        caption="Each predictor's mean similarity to people's answers, on the same cells.",
        source="tuning_ladder",
    )
    lead = [
        Column("baseline", "Against", _PREDICTORS.__getitem__),
        estimate("estimate", "Tuned model’s lead", change),
    ]
    yield Table(
        "tbl-tuning-gains",
        gains.assign(verdict=Estimate.of(gains).verdict()),
        [*model, _TEST, _PREDICTOR, *lead, ADJUSTED_P, VERDICT],
        caption="The paired differences in similarity on which the verdicts rest.",
        source="tuning_gains",
    )


def _populations(gains: pd.DataFrame, model: list[Column]) -> Parts:
    def falls(name: Any, own: pd.DataFrame) -> str:
        if (fell := own[own["estimate"] < 0]).empty:
            count = counted(own["population"].nunique(), "population")
            return f"The similarity of {name} fell for none of the {count}, on any test."
        named = (f"{row.population} ({SPLIT_NAMES[str(row.split)]})" for row in fell.itertuples())
        return f"The similarity of {name} fell, clearly or not, for {listing(named)}."

    yield Text("tuning-populations", [falls(*each) for each in gains.groupby("model", sort=False)])
    on_trained_items = gains[~gains["split"].isin(["items", "file_items"])]
    yield Figure(
        "fig-tuning-populations",
        gains,
        lambda: figures.populations(on_trained_items if len(on_trained_items) else gains),
        caption="Each population's gain in similarity from tuning, and the tuned model's lead over the mean"
        " of the other populations, with 95% intervals. A list of more than 60 shows its two ends.",
        alt="For each population, two differences with their intervals.",
        source="tuning_populations",
    )
    gain = [*BEFORE_AND_AFTER, estimate("estimate", "Gain", change), STORED_VERDICT]
    yield Table(
        "tbl-tuning-populations",
        gains.sort_values("estimate", kind="stable").groupby(["model", "split"]).head(3).sort_index(),
        [*model, _TEST, Column("population", "Population"), _CELLS, *gain],
        caption="The three populations that gained least on each test. The file has all of them.",
        source="tuning_populations",
    )


def _training(results: Results) -> Parts:
    def kept(name: Any, own: pd.DataFrame) -> str:
        if own["validation_loss"].isna().all():
            return f"No cells were set aside for validation, so the last epoch of {name} was kept."
        best = listing(f"{epoch:.3g}" for epoch in own.loc[own["kept"], "epoch"])
        return (
            f"The validation loss of {name} was lowest after epoch {best} of {own['epoch'].max():.3g}, and"
            " the adapter was kept as it was then."
        )

    epochs = results["tuning_epochs"]
    yield Text("tuning-epochs", [kept(*each) for each in epochs.groupby("model", sort=False)])
    yield Figure(
        "fig-tuning-epochs",
        epochs,
        lambda: figures.losses(epochs),
        caption="The loss in each epoch, with a line for each seed. The validation loss is 0 where the"
        " model's shares are the people's. The training loss may also hold decoys and a penalty.",
        alt="Lines of training and validation loss against epochs.",
        source="tuning_epochs",
    )
    readouts = [
        f"The temperature that fitted the base of {row.model} was {row.temperature:,.2f}."
        for row in results["tuning_readout"].itertuples()
    ]
    yield Text("tuning-readout", readouts)


def _seeds(seeds: pd.DataFrame, model: list[Column]) -> Parts:
    first_test = seeds[seeds["split"] == seeds.groupby("model")["split"].transform("first")]
    ranges = [
        f"Over {counted(len(own), 'seed')}, the similarity of the tuned {name} on {SPLIT_NAMES[str(split)]}"
        f" ran from {score(own.min())} to {score(own.max())}."
        for (name, split), own in first_test.groupby(["model", "split"], sort=False)["tuned"]
    ]
    yield Text("tuning-ladder-seeds", ranges)
    found = [Column("tuned", "Tuned", score), Column("specific", "Specific gain", change)]
    yield Table(
        "tbl-tuning-ladder-seeds",
        seeds,
        [*model, _TEST, Column("seed", "Seed"), *found],
        caption="Each seed's adapter by itself. The other tables average them.",
        source="tuning_ladder_seeds",
    )


def _map(moves: pd.DataFrame, places: pd.DataFrame, model: list[Column]) -> Parts:
    yield Text("tuning-map-moves", [_move(own) for _, own in moves.groupby(["model", "trained"], sort=False)])
    countries = places.dropna(subset="people_x")
    yield Figure(
        "fig-tuning-map-places",
        countries,
        lambda: figures.map_places(countries),
        caption="Where the model lies on each axis of the cultural map when it answers as a country, against"
        " where that country's people lie. A perfect match would follow the dashed line.",
        alt="Two scatter plots of the model's place against the people's, before and after tuning.",
        source="tuning_map_places",
    )
    what = [Column("trained", "Tuned on them"), Column("measure", "Measure", _MOVES.__getitem__)]
    means = [Column("before", "Before", decimal), Column("tuned", "Tuned", decimal)]
    yield Table(
        "tbl-tuning-map-moves",
        moves,
        [*model, *what, Column("n", "Populations"), *means, estimate("estimate", "Change", signed)],
        caption="Mean places and distances on the cultural map, in map units. “Before” is the base model,"
        " except against another country, where it is the tuned model told the wrong one.",
        source="tuning_map_moves",
    )


def _move(moves: pd.DataFrame) -> str:
    rows = moves.set_index("measure").to_dict("index")
    model, kind = (
        rows["x"]["model"],
        "that it was tuned on" if rows["x"]["trained"] else "that it was not tuned on",
    )
    if "distance" not in rows:
        return (
            f"On the cultural map, as the {counted(rows['x']['n'], 'population')} {kind}, {model} moved by"
            f" {estimated(rows['x'], signed)} units toward self-expression and by"
            f" {estimated(rows['y'], signed)} toward secular values."
        )
    far, named = rows["distance"], rows["specific"]
    return (
        f"On the cultural map, the mean distance of {model} from the"
        f" {counted(far['n'], 'country', 'countries')} {kind} went from {decimal(far['before'])} to"
        f" {decimal(far['tuned'])} units, a change of {estimated(far, signed)}. Told another country, the"
        f" tuned model is {decimal(named['before'])} away, so naming the right one accounts for a change of"
        f" {estimated(named, signed)}."
    )


def _design(model: str, facts: Mapping[str, Any]) -> str:
    cells, populations, batteries = facts["cells"], facts["held-out populations"], facts["held-out batteries"]
    tests = {
        "cells": counted(cells["cells"], "single cell"),
        "populations": f"{counted(len(populations), 'whole population')} ({listing(populations, 12)})",
        "items": f"{len(batteries)} whole batteries ({listing(batteries, 12)})",
        "file": f"{counted(cells['file'], 'cell')} of a separate file of people's answers (the test file)",
        "file_items": f"{counted(cells['file_items'], 'cell')} of the test file on untrained items",
    }
    seeds = (
        "One seed was run" if facts["seeds"] == 1 else f"Training was repeated with {facts['seeds']} seeds"
    )
    return (
        f"{model} was tuned on {counted(cells['training'], 'cell')} of {facts['questionnaire']}:"
        f" {counted(facts['items'], 'item')} in {counted(facts['populations'], 'population')}. It was tested"
        f" on {listing(text for split, text in tests.items() if cells[split])}. {seeds}."
    )


def _recipe(model: str, facts: dict[str, Any]) -> str:
    prompt = "its chat template" if facts["prompt_format"] == "chat" else "plain text"
    first, *others = map(language_name, facts["languages"])
    language = f"The test was in {first}."
    if others:
        language += (
            f" An item with a version in {listing(others)} was trained in a translation"
            f" {percent(facts['translated_share'])} of the time."
        )
    shown = (
        "The prompts listed no options, so their order cannot matter. Each option was scored by its own"
        " words, with a softmax wherever the options' tokens part. Made-up examples (decoys) taught the"
        " model to give an item's mean for populations that are in no data, and even shares for items that"
        " are in none. A penalty on"
        " the variance of other tokens' logits kept it from favouring words that it was never taught."
        if facts.get("readout")
        else f"The options were shown {_TRAINED_ORDERS[facts['order']]}, and scored by their labels."
    )
    return (
        f"{training(model, facts)} {shown} Both models"
        f" were asked in {prompt}. {language} {counted(facts['cells']['validation'], 'cell')} served for"
        " validation. The ordinary text was"
        f" {facts['ordinary text'] or 'a bundled set of model-written passages'}."
    )
