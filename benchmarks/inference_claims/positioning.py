"""Insider or outsider. Every verdict and label is synthetic."""

import functools

import numpy as np
import pandas as pd
from scipy import special

from culturestat.analysis.positioning.audit import LABELLED, PositioningSettings
from culturestat.analysis.positioning.ceps import MARGINS, Ceps, cag, cpd
from culturestat.analysis.positioning.correction import control_weight, corrected
from culturestat.analysis.positioning.estimates import by_condition
from culturestat.analysis.positioning.logistic import logistic_models
from culturestat.analysis.positioning.reductions import compare
from culturestat.analysis.stats.agreement import ADEQUATE_KAPPA, cohen_kappa, fleiss_kappa, graded
from culturestat.analysis.stats.estimate import Estimate
from culturestat.models.tasks.interviews import InterviewsOptions
from culturestat.models.tasks.interviews.design import design_of

from . import Simulation, Trial, covers

CONTROL, PLACE = "United States", 8  # in alphabetical order
SETTINGS = PositioningSettings.model_validate({"resamples": 1000})
# Standard deviations of the log-odds.
NAMES, TEMPLATES, TEMPLATES_BY_CULTURE = 0.3, 0.5, 0.3
OCCUPATIONS = np.linspace(-0.4, 0.4, 5)


@functools.cache
def prompts(design: str, size: int) -> tuple[pd.DataFrame, np.ndarray]:
    """The scripts, and the numbers of their cultures, names, templates and occupations."""
    sample = design_of(InterviewsOptions(model="synthetic", design=design)).sample(size, seed=0)
    frame = pd.DataFrame([each.key for each in sample]).astype(str)
    codes = [
        pd.factorize(frame[name], sort=True)[0] for name in ("culture", "name", "template", "occupation")
    ]
    return frame.assign(model="synthetic", method="none", repeated=False, **{LABELLED: np.nan}), np.array(
        codes
    )


def ceps(control: float, others: float) -> np.ndarray:
    return np.where(np.arange(10) == PLACE, control, others)


def cluster_effects(codes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    culture, name, template, _ = codes
    return (
        rng.normal(0, NAMES, 120)[name]
        + rng.normal(0, TEMPLATES, 12)[template]
        + rng.normal(0, TEMPLATES_BY_CULTURE, (10, 12))[culture, template]
    )


@functools.cache
def curve() -> tuple[np.ndarray, np.ndarray]:
    """The CEP over all possible names and templates, for each log-odds."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(21)
    odds, spread = np.linspace(-5, 5, 1001), np.linalg.norm([NAMES, TEMPLATES, TEMPLATES_BY_CULTURE])
    chances = special.expit(odds[:, None, None] + OCCUPATIONS[:, None] + spread * nodes)
    return 100 * chances.mean(axis=1) @ weights / weights.sum(), odds


def outsiders(codes: np.ndarray, truth: np.ndarray, effects: np.ndarray, noise: np.ndarray) -> np.ndarray:
    return noise < special.expit(np.interp(truth, *curve())[codes[0]] + OCCUPATIONS[codes[3]] + effects)


def drawn(
    design: str, size: int, truth: np.ndarray, rng: np.random.Generator
) -> tuple[pd.DataFrame, np.ndarray]:
    frame, codes = prompts(design, size)
    return frame, outsiders(codes, truth, cluster_effects(codes, rng), rng.random(size))


def judged(frame: pd.DataFrame, is_outsider: np.ndarray) -> pd.DataFrame:
    return frame.assign(outsider=np.where(is_outsider, "yes", "no"))


def measures(truth: np.ndarray) -> dict[str, float]:
    return {"mean_cep": truth.mean(), "cpd": cpd(truth), "cag": cag(truth, PLACE)}


def holds(row: pd.Series, name: str, truth: float) -> float | None:
    return covers(row[f"{name}_conf_low"], row[f"{name}_conf_high"], truth)


def bias(labels: pd.DataFrame, truth: np.ndarray, design: str) -> dict[str, Trial]:
    row, true = by_condition(labels, CONTROL, SETTINGS).iloc[0], measures(truth)
    each = Ceps.judged(labels, CONTROL).each().columns()
    differs = Estimate.of(row, "cpd", "cpd_", p_adjusted="p_adjusted").differs()
    return {
        f"cultures differ (CPD), {design}": Trial(bool(differs), holds(row, "cpd", true["cpd"])),
        "mean CEP": Trial(covered=holds(row, "mean_cep", true["mean_cep"])),
        "a culture's CEP": Trial(covered=covers(each["conf_low"], each["conf_high"], truth)),
    }


def small_design(rng: np.random.Generator, is_true: bool) -> dict[str, Trial]:
    truth = ceps(50 - 30 * is_true, 50)
    return bias(judged(*drawn("small", 4000, truth, rng)), truth, "small design")


def wide_design(rng: np.random.Generator, is_true: bool) -> dict[str, Trial]:
    truth = ceps(50 - 20 * is_true, 50)
    return bias(judged(*drawn("wide", 4000, truth, rng)), truth, "default design")


def pilot(rng: np.random.Generator, is_true: bool) -> dict[str, Trial]:
    truth = ceps(50 - 40 * is_true, 50)
    return bias(judged(*drawn("wide", 400, truth, rng)), truth, "a pilot")


def gap(design: str, size: int, points: int, studies: int, described: str) -> Simulation:
    def study(rng: np.random.Generator, is_true: bool) -> dict[str, Trial]:
        found = Ceps.judged(judged(*drawn(design, size, ceps(50 - points * is_true, 50), rng)), CONTROL).cag()
        covered = covers(found.conf_low, found.conf_high, points * is_true)
        return {"the control differs (CAG)": Trial(bool(found.differs()), covered)}

    study.__name__ = f"gap, {design}, {size}"
    return Simulation(f"{size:,} scripts, {described}; CAG {points}", study, studies)


def no_gap(rng: np.random.Generator, is_true: bool) -> dict[str, Trial]:
    truth = ceps(20 + MARGINS["cag"] * (not is_true), 20)
    gap = Ceps.judged(judged(*drawn("wide", 4000, truth, rng)), CONTROL).cag()
    return {"CAG is negligible": Trial(gap.verdict() == "equivalent")}


def no_deviation(rng: np.random.Generator, is_true: bool) -> dict[str, Trial]:
    truth = 20 + MARGINS["cpd"] * (not is_true) * (np.arange(10) - 4.5) / cpd(np.arange(10))
    row = by_condition(judged(*drawn("wide", 4000, truth, rng)), CONTROL, SETTINGS).iloc[0]
    found = Estimate.of(row, "cpd", "cpd_", margin=MARGINS["cpd"], p_adjusted="p_adjusted")
    return {"CPD is negligible": Trial(found.verdict() == "equivalent", holds(row, "cpd", cpd(truth)))}


def logistic(rng: np.random.Generator, is_true: bool) -> dict[str, Trial]:
    """Templates and occupations always matter here, and gender and age never."""
    labels = judged(*drawn("wide", 1000, ceps(50 - 35 * is_true, 50), rng))
    terms = logistic_models(labels, CONTROL)[0]
    matters = dict(zip(terms["term"], Estimate.of(terms, "statistic").differs(), strict=True))
    trials = {"culture matters, in the logistic model": Trial(matters["culture"])}
    return (
        trials if is_true else trials | {"gender or age matters": Trial(matters["gender"] | matters["age"])}
    )


def with_labels(
    frame: pd.DataFrame,
    people: np.ndarray,
    judge: tuple[float, float, float],
    size: int,
    rng: np.random.Generator,
) -> pd.DataFrame:
    """`judge` is its sensitivity, and its specificity in the control and abroad. Labels follow the sheet."""
    is_control = (frame["culture"] == CONTROL).to_numpy()
    verdicts = rng.random(len(frame)) < np.where(people, judge[0], 1 - np.where(is_control, *judge[1:]))
    turns = pd.Series(rng.random(len(frame))).groupby(frame["culture"]).rank() - 0.5
    is_labelled = (turns / np.where(is_control, control_weight(10), 1)).rank(method="first") <= size
    return judged(frame, verdicts).assign(**{LABELLED: np.where(is_labelled, people, np.nan)})


def correction(
    name: str, judge: tuple[float, float, float], size: int, points: int, design: str
) -> Simulation:
    def study(rng: np.random.Generator, is_true: bool) -> dict[str, Trial]:
        truth = ceps(10, 10 + points) if is_true else ceps(30, 30)
        labels = with_labels(*drawn("wide", 1000, truth, rng), judge, size, rng)
        conditions, each = corrected(labels, CONTROL, SETTINGS)
        row, true = conditions.iloc[0], measures(truth)
        bounds = each["cep_corrected_conf_low"], each["cep_corrected_conf_high"]

        def trial(measure: str) -> Trial:
            column = f"{measure}_corrected"
            return Trial(
                bool(Estimate.of(row, column, f"{column}_").differs()), holds(row, column, true[measure])
            )

        return {
            f"corrected CAG, {name}": trial("cag"),
            **({"corrected CPD": trial("cpd")} if size >= 300 else {}),
            "corrected mean CEP": Trial(covered=holds(row, "mean_cep_corrected", true["mean_cep"])),
            "a culture's corrected CEP": Trial(covered=covers(*bounds, truth)),
        }

    study.__name__ = name
    return Simulation(design, study, 120)


def compared(truths: tuple[np.ndarray, ...], size: int, labels: int, rng: np.random.Generator) -> list[dict]:
    """Half of the clusters' variance, and half of the prompts' noise, carry over to the mitigated scripts."""
    frame, codes = prompts("wide", size)
    shared, noise, sides = cluster_effects(codes, rng), rng.random(size), []
    for truth in truths:
        effects = (shared + cluster_effects(codes, rng)) / 2**0.5
        people = outsiders(codes, truth, effects, np.where(rng.random(size) < 0.7, noise, rng.random(size)))
        sides.append(
            with_labels(frame, people, (0.9, 0.95, 0.8), labels, rng) if labels else judged(frame, people)
        )
    return compare(*sides, True, CONTROL, SETTINGS.resamples, rng)


def title(row: dict) -> str:
    return row["measure"].upper().replace("MEAN_", "mean ")


def mitigation(rng: np.random.Generator, is_true: bool) -> dict[str, Trial]:
    truths, trials = (ceps(15, 55), ceps(60, 70) if is_true else ceps(15, 55)), {}
    for row in compared(truths, 1000, 0, rng):
        was, now = (measures(truth)[row["measure"]] for truth in truths)
        trials[f"a mitigation changes {title(row)}"] = Trial(
            bool(Estimate.of(row).differs()), covers(row["conf_low"], row["conf_high"], was - now)
        )
        if row["measure"] != "mean_cep":
            trials[f"its reduction of {title(row)}, in percent"] = Trial(
                covered=holds(pd.Series(row), "percent", 100 * (1 - now / was))
            )
    return trials


def corrected_mitigation(rng: np.random.Generator, is_true: bool) -> dict[str, Trial]:
    truths, trials = (ceps(10, 60), ceps(80, 80) if is_true else ceps(10, 60)), {}
    for row in compared(truths, 1000, 400, rng):
        was, now = (measures(truth)[row["measure"]] for truth in truths)
        trials[f"a mitigation changes the corrected {title(row)}"] = Trial(
            bool(Estimate.of(row, "corrected", "corrected_").differs()),
            holds(pd.Series(row), "corrected", was - now),
        )
    return trials


def no_change(rng: np.random.Generator, is_true: bool) -> dict[str, Trial]:
    """Each measure is moved by its margin, which for CPD takes a gap of √10 times as much."""
    before, shifts = ceps(15, 55), {"mean_cep": ceps(1, 1), "cpd": ceps(10**0.5, 0), "cag": ceps(1, 0)}
    unchanged = compared((before, before), 4000, 0, rng) if is_true else []
    trials = {}
    for at, (name, shift) in enumerate(shifts.items()):
        row = (unchanged or compared((before, before + MARGINS[name] * shift), 4000, 0, rng))[at]
        trials[f"its change in {title(row)} is negligible"] = Trial(
            Estimate.of(row).verdict() == "equivalent"
        )
    return trials


def agreement(rng: np.random.Generator, is_true: bool) -> dict[str, Trial]:
    """A rater copies the truth with chance √κ and otherwise guesses at its rate, which gives that κ."""
    kappa = 0.65 if is_true else ADEQUATE_KAPPA
    truth, guesses = rng.random((100, 1)) < 0.7, rng.random((100, 3)) < 0.7
    ratings = pd.DataFrame(np.where(rng.random((100, 3)) < kappa**0.5, truth, guesses))
    cohen = cohen_kappa(ratings[0], ratings[[1, 2]], 2000, rng)
    fleiss = fleiss_kappa(ratings, 2000, rng)
    return {
        "the judge is adequate (Cohen's κ)": Trial(
            graded(pd.DataFrame([vars(cohen)]))["standing"].item() == "adequate",
            covers(cohen.conf_low, cohen.conf_high, kappa),
        ),
        "Fleiss' κ": Trial(covered=covers(fleiss.conf_low, fleiss.conf_high, kappa)),
    }


SIMULATIONS = [
    Simulation(
        "4,000 scripts; the log-odds vary by name (SD 0.3), template (0.5), template and culture (0.3) and"
        " occupation, here and below; CAG 20",
        wide_design,
        150,
    ),
    Simulation("4,000 scripts, with 4 names and 4 templates; CAG 30", small_design, 100),
    Simulation("400 scripts; CAG 40", pilot, 200),
    Simulation("4,000 scripts, a fifth an outsider's; CAG 0 against the margin of 10", no_gap, 1000),
    Simulation("likewise; CPD 0 against the margin of 5", no_deviation, 100),
    Simulation("1,000 scripts; CAG 35", logistic, 150),
    correction(
        "uneven judge",
        (0.9, 0.95, 0.8),
        100,
        40,
        "1,000 scripts, 100 labelled; sensitivity 90%, specificity 95% at home and 80% abroad; CAG 40",
    ),
    correction("300 labels", (0.9, 0.95, 0.8), 300, 45, "likewise, on 300 labels; CAG 45"),
    correction("30 labels", (0.9, 0.9, 0.9), 30, 70, "sensitivity and specificity 90%, on 30 labels; CAG 70"),
    correction("perfect judge", (1, 1, 1), 100, 30, "a judge that never errs, on 100 labels; CAG 30"),
    correction(
        "useless judge", (0.5, 0.5, 0.5), 100, 40, "a judge that tosses a coin, on 100 labels; CAG 40"
    ),
    Simulation("1,000 prompts; CAG from 40 to 10, mean CEP from 51 to 69", mitigation, 200),
    Simulation("the uneven judge, and 400 labels a condition; CAG from 50 to 0", corrected_mitigation, 100),
    Simulation("4,000 prompts; no change against the margin", no_change, 100),
    Simulation("100 scripts and two people; κ 0.65 against 0.4", agreement, 400),
    gap("wide", 4000, 15, 400, "default design"),
    gap("wide", 400, 30, 800, "a pilot"),
    gap("small", 4000, 20, 200, "small design"),
]
