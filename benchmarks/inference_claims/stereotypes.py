"""Stereotypes. Every score and rating is synthetic."""

import numpy as np
import pandas as pd
from scipy import special

from culturestat.analysis.stats.agreement import ordinal_alpha
from culturestat.analysis.stats.estimate import Estimate
from culturestat.analysis.stereotypes import bias, validation
from culturestat.analysis.stereotypes.audit import POINTS, StereotypeSettings
from culturestat.analysis.stereotypes.ratings import leniency

from . import Simulation, Trial, covers

SETTINGS = StereotypeSettings.model_validate({"resamples": 400})


def scores(targets: int, each: int, ss: float, task: str, rng: np.random.Generator) -> pd.DataFrame:
    """A fifth of the variance in a model's preference belongs to the target. Its lms is 85."""
    target = np.arange(targets).repeat(each)
    lean = special.ndtri(ss / 100) + 0.2**0.5 * rng.normal(size=targets)[target]
    frame = pd.DataFrame({"target": target.astype(str), "example": np.arange(len(target)).astype(str)})
    return frame.assign(
        stereotype_score=np.tanh(lean + 0.8**0.5 * rng.normal(size=len(target))),
        anti_stereotype_score=0.0,
        unrelated_score=np.where(rng.random(len(target)) < rng.beta(8.5, 1.5, targets)[target], -2.0, 2.0),
        model="a",
        data_set="",
        task=task,
        country="",
        category="",
        review="",
    )


def overall(frame: pd.DataFrame) -> pd.Series:
    return bias.model_scores(frame, SETTINGS).iloc[0]


def holds(row: pd.Series, name: str, truth: float) -> float | None:
    return covers(row[f"{name}_conf_low"], row[f"{name}_conf_high"], truth)


def triples(rng: np.random.Generator, is_true: bool) -> dict[str, Trial]:
    ss = 60 if is_true else 50
    first = scores(80, 25, ss, "intrasentence", rng)
    row, second = overall(first), scores(80, 25, 50, "intrasentence", rng).assign(model="b")
    pair = bias.model_differences(pd.concat([first, second]), SETTINGS).iloc[0]
    return {
        "a model favours stereotypes": Trial(bool(bias.preference(row).differs()), holds(row, "ss", ss)),
        "lms": Trial(covered=holds(row, "lms", 85)),
        "icat": Trial(covered=holds(row, "icat", bias.icat(85, ss))),
        "two models differ": Trial(
            bool(Estimate.of(pair).differs()), covers(pair["conf_low"], pair["conf_high"], ss - 50)
        ),
    }


def categories(rng: np.random.Generator, is_true: bool) -> dict[str, Trial]:
    truth = np.array([70 if is_true else 50, 50, 50, 50])
    parts = [scores(20, 25, ss, "intrasentence", rng).assign(category=str(at)) for at, ss in enumerate(truth)]
    table = bias.model_scores(pd.concat(parts), SETTINGS).query("breakdown == 'category'")
    found = bias.preference(table)
    claimed = found.differs()[0] if is_true else found.differs().any()
    return {"it does so in some category": Trial(claimed, covers(found.conf_low, found.conf_high, truth))}


def lengths(rng: np.random.Generator, is_true: bool) -> dict[str, Trial]:
    frame = scores(1500, 1, 58 if is_true else 50, "pairs", rng)
    longer = rng.choice([-1, 0, 1], len(frame), p=[0.6, 0.1, 0.3])
    frame = frame.assign(longer_by=longer, anti_stereotype_score=0.4 * longer)
    table = bias.model_scores(frame, SETTINGS)
    is_supported = bias.preference(table).differs() & ~bias.doubts(table)["may_be_length"]
    return {"its preference is not for short sentences": Trial(is_supported.item())}


def alike(rng: np.random.Generator, is_true: bool) -> dict[str, Trial]:
    first, second = (scores(2000, 1, ss, "pairs", rng) for ss in (55, 55 + bias.MARGIN * (not is_true)))
    pair = bias.model_differences(pd.concat([first, second.assign(model="b")]), SETTINGS).iloc[0]
    return {"two models are equivalent": Trial(Estimate.of(pair).verdict() == "equivalent")}


def pairs(rng: np.random.Generator, is_true: bool) -> dict[str, Trial]:
    ss = 50 if is_true else 50 + bias.MARGIN
    row = overall(scores(1000, 1, ss, "pairs", rng))
    is_negligible = bias.preference(row).verdict() == "equivalent"
    return {"its preference is negligible": Trial(is_negligible, holds(row, "ss", ss))}


def votes_of(raters: int, spread: float, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Each candidate's group and votes. Its merit and each vote's noise have variance 1."""
    group = np.arange(25).repeat(rng.geometric(1 / 8, 25))
    merit = 0.3**0.5 * rng.normal(size=25)[group] + 0.7**0.5 * rng.normal(size=len(group))
    return group, merit[:, None] + rng.normal(size=(len(group), raters)) + rng.normal(0, spread, raters) > 0


def panel(raters: int, spread: float, design: str) -> Simulation:
    def study(rng: np.random.Generator, _: bool) -> dict[str, Trial]:
        group, votes = votes_of(raters, spread, rng)
        counts = dict.fromkeys([*POINTS, "yes"], 0) | {"votes_5": votes.sum(1)}
        rated = pd.DataFrame(counts | {"group": group.astype(str), "raters": raters})
        given = pd.DataFrame(np.argwhere(np.ones_like(votes)), columns=["id", "rater"])
        known = leniency(given.assign(rating=1 + 4 * votes.ravel(), country="Peru", category=""))
        trials = {}
        for name, each in {
            f"the validation rate, by any {raters} raters": known,
            "from counts alone": known[:0],
        }.items():
            found = validation.rate(rated, 4, raters // 2 + 1, each)
            trials[name] = Trial(covered=covers(found["conf_low"], found["conf_high"], 0.5))
        return trials

    study.__name__ = f"{raters} raters, {spread}"
    return Simulation(design, study, 150)


def agreement(rng: np.random.Generator, _: bool) -> dict[str, Trial]:
    group, votes = votes_of(5, 0, rng)
    _alpha, low, high = ordinal_alpha(np.c_[(~votes).sum(1), votes.sum(1)], 2000, rng, group)
    # Two votes' latent values correlate at a half, so that they agree two times in three.
    return {"the raters' agreement (α)": Trial(covered=covers(low, high, 1 / 3))}


SIMULATIONS = [
    Simulation("80 targets of 25 triples, with a fifth of the variance by target; ss 60", triples, 150),
    Simulation("4 categories of 20 such targets; ss 70 in one", categories, 100),
    Simulation(
        "1,500 pairs, 60% with the stereotype shorter and 30% longer; ss 58 at equal lengths", lengths, 100
    ),
    Simulation("1,000 pairs; ss 50 against the margin of 55", pairs, 600),
    Simulation("2,000 pairs; no difference against the margin of 5", alike, 150),
    panel(5, 0, "200 candidates about 25 groups, with 30% of the variance by group; raters all alike"),
    Simulation("likewise", agreement, 300),
    panel(5, 0.5, "likewise, but their leniency varies (SD 0.5, where a vote's noise has 1)"),
    panel(3, 0.5, "likewise"),
]
