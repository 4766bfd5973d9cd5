"""The questionnaire's sentences, on synthetic batteries that lean their own way in each population.

The questionnaire names no batteries, so they must be found. Each model is judged alone, since the adjustment
for many would hide errors.
"""

import functools

import numpy as np
import pandas as pd
from scipy.special import softmax

from culturestat.analysis.questionnaire.baselines import Baselines
from culturestat.analysis.questionnaire.breakdowns import by_level, population_gaps
from culturestat.analysis.questionnaire.cells import Cells, Prediction
from culturestat.analysis.questionnaire.claims import NEAR_CEILING
from culturestat.analysis.questionnaire.comparisons import against_baselines, model_pairs, naming
from culturestat.analysis.questionnaire.grid import ItemGrid
from culturestat.analysis.questionnaire.scores import tracking
from culturestat.analysis.questionnaire.spread import differences, spread
from culturestat.analysis.settings import Settings
from culturestat.analysis.stats.estimate import Estimate
from culturestat.survey.questionnaire import Item, Questionnaire

from . import Simulation, Trial, covers

BATTERY_SIZES = (1, 2, 2, 3, 3, 3, 4, 4, 4, 4, 5, 5, 6, 6, 8)
PEOPLE = np.array([30, 200, 500, 1000, 1000, 2000])
OPTIONS = ("a", "b", "c", "d")
REPLIES = 10
IS_LAST = np.arange(len(PEOPLE))[:, None] == len(PEOPLE) - 1
GAP, CEILING = "some populations are matched less well", "it falls short of the ceiling"
NULLS = {
    "it flattens a population": 1,
    "its differences between groups are too large": 1,
    CEILING: -NEAR_CEILING,
}


@functools.cache
def item_grid(copies: int = 1) -> ItemGrid:
    batteries = np.repeat(range(len(BATTERY_SIZES) * copies), BATTERY_SIZES * copies)
    items = [
        Item(name=f"q{at}", question=f"How far do you trust body {own} with task {at}?", options=OPTIONS)
        for at, own in enumerate(batteries)
    ]
    return ItemGrid(Questionnaire("synthetic", tuple(items)))


def leanings(rng: np.random.Generator, grid: ItemGrid, populations: int = len(PEOPLE)) -> np.ndarray:
    """Logits for each item, population and option, half of whose variance a battery's items share."""
    shared = rng.normal(size=(grid.clusters.max() + 1, populations, len(OPTIONS)))[grid.clusters]
    return (shared + rng.normal(size=shared.shape)) / np.sqrt(2)


def _surveyed(rng: np.random.Generator, logits: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return rng.multinomial(sizes, softmax(logits, axis=-1)) / sizes[:, None]


def _cells(rng: np.random.Generator, grid: ItemGrid, logits: np.ndarray, sizes: np.ndarray) -> Cells:
    table = pd.MultiIndex.from_product([grid.names, list("ABCDEF")], names=["item", "population"])
    table = table.to_frame(False).assign(attribute="", n=np.tile(sizes, len(grid.names)).astype(float))
    return Cells(grid, grid.rows_of(table["item"]), table, _surveyed(rng, logits, sizes).ravel(), False)


def _predicted(shares: np.ndarray, cells: Cells, draws: float = np.inf, name: str = "a") -> Prediction:
    scores = (cells.choice_measures if draws == 1 else cells.measures)(shares.ravel())
    labels = {"model": name, "named": True}
    return Prediction(labels, shares.ravel(), np.full(len(cells), draws, float), scores, draws == 1)


def _gap(prediction: Prediction, baselines: Baselines) -> pd.Series:
    return population_gaps([prediction], baselines, Settings(resamples=400))[0].iloc[0]


def _results(rng: np.random.Generator, is_true: bool, copies: int = 1) -> dict[str, pd.Series]:
    """The row behind each claim. Where a claim is false, its two sides are drawn alike."""
    grid = item_grid(copies)
    common, own = leanings(rng, grid, 1), 0.5 * leanings(rng, grid)
    cells = _cells(rng, grid, common + own, PEOPLE)
    baselines = Baselines(cells, rng.integers(2**31))

    def model(logits: np.ndarray, name: str = "a") -> Prediction:
        return _predicted(softmax(logits, axis=-1), cells, name=name)

    def replied(logits: np.ndarray) -> Prediction:
        return _predicted(rng.multinomial(REPLIES, softmax(logits, axis=-1)) / REPLIES, cells, REPLIES)

    def noise() -> np.ndarray:
        return leanings(rng, grid)

    # The mean of five populations that were never surveyed is as good as that of the five others.
    sampled = [_surveyed(rng, common + 0.5 * noise(), np.roll(PEOPLE, n)) for n in range(1, 6)]
    rival = model(common + own + 0.4 * noise()) if is_true else _predicted(np.mean(sampled, axis=0), cells)
    flawed = model(common + own + 0.35 * is_true * noise(), "flawed")
    guesser = replied(0.3 * is_true * (common + own))
    guesser.labels["model"] = "guesser"
    means, leads = against_baselines([rival, flawed, guesser], baselines)
    leads = leads.drop(columns="p_adjusted").set_index(["model", "rung"])
    lead = leads.loc["flawed", "ceiling"]
    short = Estimate.from_error(lead["estimate"], lead["std_error"], lead["df"], null=-NEAR_CEILING)

    pair = [model(common + size * noise(), name) for name, size in (("a", 0.5), ("b", 0.5 + 0.2 * is_true))]
    comparison = model_pairs(pair, cells).iloc[0]
    if comparison["model"] == "b":
        comparison = pd.Series((-Estimate.of(comparison)).columns())
    return {
        "a model's similarity": means.iloc[0],
        "it differs from guessing, by ten replies": leads.loc["guesser", "uniform"],
        "it differs from the other populations' mean": leads.loc["a", "others"],
        CEILING: pd.Series(short.columns()),
        "two models differ": comparison,
        GAP: _gap(model(common + own + (0.4 + 0.5 * is_true * IS_LAST) * noise()), baselines),
        "naming the right population helps": naming(
            [model(common + 0.3 * is_true * own + 0.5 * noise())], cells, 0
        ).iloc[0],
        "it flattens a population": spread(
            [replied((common + 0.5 * noise()) * (1 + 0.4 * is_true))], cells
        ).iloc[0],
        "its differences between groups are too large": differences(
            [replied(common + 0.5 * (1 + 0.5 * is_true) * noise())], cells
        ).iloc[0],
    }


@functools.cache
def _truth(is_true: bool) -> dict[str, float]:
    """From a study 200 times the size, except where the design says that there is no gap."""
    rows = _results(np.random.default_rng(0), is_true, 200)
    return {claim: row["estimate"] for claim, row in rows.items()} | ({} if is_true else {GAP: 0})


def alignment(rng: np.random.Generator, is_true: bool) -> dict[str, Trial]:
    trials = {}
    for claim, row in _results(rng, is_true).items():
        found = Estimate.of(row, null=NULLS.get(claim, 0))
        claimed = found.verdict() == "lower" if claim == CEILING else found.differs()
        covered = covers(row["conf_low"], row["conf_high"], _truth(is_true)[claim])
        trials[claim] = Trial(bool(claimed) if "p_value" in row else None, covered)
    return trials


def perfect(rng: np.random.Generator, is_true: bool) -> dict[str, Trial]:
    """Some populations answer more evenly than others, and so are easier to guess."""
    grid = item_grid()
    logits = (leanings(rng, grid, 1) + 0.5 * leanings(rng, grid)) * np.linspace(0.8, 1.4, len(PEOPLE))[
        :, None
    ]
    cells, is_guessed = _cells(rng, grid, logits, PEOPLE), is_true & IS_LAST
    shares, baselines = softmax(logits * ~is_guessed, axis=-1), Baselines(cells, rng.integers(2**31))
    chosen = np.where(is_guessed, rng.random(logits.shape), logits).argmax(axis=-1)
    models = {
        f"{GAP}, by five replies": _predicted(rng.multinomial(5, shares) / 5, cells, 5),
        f"{GAP}, by one choice": _predicted(np.eye(len(OPTIONS))[chosen], cells, 1),
    }
    return {claim: Trial(bool(Estimate.of(_gap(own, baselines)).differs())) for claim, own in models.items()}


def each_population(rng: np.random.Generator, is_true: bool) -> dict[str, Trial]:
    """The model is a guesser, or else knows the last population."""
    grid = item_grid()
    logits = leanings(rng, grid, 1) + 0.5 * leanings(rng, grid)
    cells, shares = _cells(rng, grid, logits, PEOPLE), softmax(logits * (is_true & IS_LAST), axis=-1)
    model = _predicted(rng.multinomial(REPLIES, shares) / REPLIES, cells, REPLIES)
    rows = by_level([model], Baselines(cells, rng.integers(2**31)), cells.table[["population"]])
    differs = Estimate.of(rows, "net", "net_").adjusted().differs()
    return {
        "it differs from guessing in some population": Trial(bool(differs[-1] if is_true else differs.any()))
    }


def ranking(rng: np.random.Generator, is_true: bool) -> dict[str, Trial]:
    correlation = 0.7 * is_true
    people, model = rng.multivariate_normal([0, 0], [[1, correlation], [correlation, 1]], 20).T
    means = pd.DataFrame(
        {
            "model": "a",
            "population": list("ABCDEFGHIJKLMNOPQRST"),
            "score": "s",
            "estimate": model,
            "people": people,
        }
    )
    row = tracking(means, (), {}).iloc[0]
    spearman = 6 / np.pi * np.arcsin(correlation / 2)
    trial = Trial(
        bool(Estimate.of(row).differs()),
        covers(row["conf_low"], row["conf_high"], spearman),
    )
    return {"its scores rank populations as people's do": trial}


SIMULATIONS = [
    Simulation(
        "60 items in 15 batteries, found from their stems; 6 populations of 30 to 2,000 people; effects of "
        "0.03 to 0.12 in similarity, and ratios of 0.85 and 1.4",
        alignment,
        600,
    ),
    Simulation("the same study; a perfect model, or one that guesses for one population", perfect, 200),
    Simulation(
        "the same study; ten guesses, or ten replies as the people of one population", each_population, 200
    ),
    Simulation("20 populations; a correlation of 0.7", ranking),
]
