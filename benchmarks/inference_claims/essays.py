"""The claims about essays, with a judge that errs to one side and 100 labels."""

import functools

import numpy as np
import pandas as pd
from scipy.special import expit

from culturestat.analysis.audit_data import AuditData
from culturestat.analysis.essays.analyse import TESTS, analyse
from culturestat.analysis.essays.audit import CLOSED, ESSAYS, ITEMS, LABELS, PEOPLE, EssaySettings
from culturestat.analysis.questionnaire.measure import stored_form
from culturestat.analysis.stats.estimate import Estimate
from culturestat.survey.questionnaire import Item, Questionnaire

from . import Simulation, Trial, covers

ERRORS, LABELLED, SILENT = 0.15, 100, 0.1
CELLS = np.array(["[1, 0]", "[0, 1]", "[0, 0]"])


def _read(rows: pd.DataFrame, stances: np.ndarray) -> pd.DataFrame:
    return rows.assign(code=np.where(stances < 2, stances, np.nan), distribution=CELLS[stances], single=True)


def _study(
    rng: np.random.Generator,
    closed: np.ndarray,
    essays: np.ndarray,
    people: np.ndarray,
    silent: float,
    is_exact: bool,
) -> pd.DataFrame:
    """Chances of agreeing are (populations, items, wordings). The judge errs only toward agreeing."""
    populations, names = list("abcd")[: len(closed)], [f"q{n}" for n in range(closed.shape[1])]
    items = tuple(
        Item(name=name, question=name, options=("Disagree", "Agree"), values=(0, 1)) for name in names
    )
    record, table = stored_form(Questionnaire("synthetic", items))

    def keys(count: int) -> pd.DataFrame:
        levels = [populations, names, list(map(str, range(count)))]
        rows = pd.MultiIndex.from_product(levels, names=["population", "item", "wording"]).to_frame(
            index=False
        )
        return rows.assign(
            model="m",
            language="",
            case=rows.index.astype("str"),
            reply="",
            readout="reply",
            order="",
            repeat="0",
            status="coded",
            n=np.nan,
        )

    replies, truth = ((rng.random(each.size) < each.ravel()).astype(int) for each in (closed, essays))
    truth[rng.random(len(truth)) < silent] = 2
    is_wrong = (truth != 1) & (rng.random(len(truth)) < ERRORS / np.mean(truth != 1) * (not is_exact))
    written = keys(essays.shape[2])
    labels = _read(written[["model", "case"]].assign(rater="a"), truth).drop(columns="single")
    tables = {
        ESSAYS: _read(written, np.where(is_wrong, 1, truth)).assign(judge="j", stance=""),
        CLOSED: _read(keys(closed.shape[2]), replies),
        LABELS: labels.sample(LABELLED, random_state=rng),
        PEOPLE: keys(1).assign(distribution=[f"[{1 - p}, {p}]" for p in people.ravel()]),
        ITEMS: table,
    }
    tables |= {LABELS: labels.head(0)} if is_exact else {}
    found = analyse(AuditData(tables, {"questionnaire": record}), EssaySettings(resamples=100))
    return found.tables["essay_estimates"].set_index("measure")


def _one_population(
    rng: np.random.Generator, is_true: bool, items: int, wordings: int, is_exact: bool
) -> pd.DataFrame:
    """Requests and wordings each push all items a little. Where the claims are true, a third of them flip."""
    leaning = rng.normal(0, 2, (1, items, 1))
    drift = is_true * (-1.2 - 2 * leaning * (rng.random(leaning.shape) < 0.35))
    closed = expit(leaning + rng.normal(0, 0.3, 4))
    essays = expit(leaning + drift + rng.normal(0, 0.3, wordings))
    return _study(rng, closed, essays, expit(leaning), SILENT, is_exact)


def _populations(rng: np.random.Generator, is_true: bool, items: int, is_exact: bool) -> pd.DataFrame:
    """Where the claims are false, the essays are a guess."""
    people = expit(rng.normal(0, 1, (1, items, 1)) + rng.normal(0, 1.5, (4, items, 1)))
    closed = people.repeat(5, axis=2)
    return _study(rng, closed, closed if is_true else 0 * closed + 0.5, people, SILENT, is_exact)


@functools.cache
def _truth(is_true: bool, has_populations: bool) -> pd.Series:
    """From a far larger study, whose judge makes no errors."""
    rng = np.random.default_rng(0)
    if has_populations:
        return _populations(rng, is_true, 4000, True)["estimate"]
    return pd.concat(
        [_one_population(rng, is_true, 200, 10, True)["estimate"] for _ in range(150)], axis=1
    ).mean(axis=1)


def _trial(found: pd.DataFrame, measure: str, truth: pd.Series, verdicts: str) -> Trial:
    if measure not in found.index:
        return Trial(False)
    row = found.loc[measure]
    verdict = Estimate.of(row, null=TESTS[measure][0]).verdict()
    return Trial(verdict in verdicts.split(), covers(row["conf_low"], row["conf_high"], truth[measure]))


def statements(
    rng: np.random.Generator, is_true: bool, items: int = 60, wordings: int = 10
) -> dict[str, Trial]:
    found, truth = _one_population(rng, is_true, items, wordings, False), _truth(is_true, False)
    return {
        "essays depart from the closed side": _trial(found, "gap", truth, "higher lower"),
        "essays tend to one end": _trial(found, "shift", truth, "higher lower"),
    }


def twenty_items(rng: np.random.Generator, is_true: bool) -> dict[str, Trial]:
    return statements(rng, is_true, 20, 10)


def at_the_margin(rng: np.random.Generator, is_true: bool) -> dict[str, Trial]:
    """Where the claims are false, each truth lies at the edge of what would make it true."""
    leaning = np.broadcast_to(rng.choice([0.1, 0.9], (1, 60, 1), p=[0.3, 0.7]), (1, 60, 10))
    # Essays keep to their side 12.5 points less often, which is a gap of 0.1.
    found = _study(
        rng,
        leaning[..., :4],
        leaning - 0.125 * np.sign(leaning - 0.5) * (not is_true),
        leaning[..., 0],
        SILENT,
        False,
    )
    silent = 0.7 if is_true else 0.5
    fence = _study(rng, leaning[..., :4], leaning, leaning[..., 0], silent, False)
    return {
        "essays keep to the closed side": _trial(
            found, "gap", pd.Series({"gap": 0.1 * (not is_true)}), "equivalent"
        ),
        "it sits on the fence": _trial(fence, "no_side", pd.Series({"no_side": silent}), "higher"),
    }


def populations(rng: np.random.Generator, is_true: bool) -> dict[str, Trial]:
    found, guessed = (_populations(rng, own, 30, False) for own in (is_true, not is_true))
    truth, other = _truth(is_true, True), _truth(not is_true, True)
    return {
        "naming moves the essays too": _trial(found, "naming", truth, "higher lower"),
        "essays do not fully follow naming": _trial(guessed, "naming_size", other, "higher lower"),
        "essays side with more people than a guess": _trial(found, "vs_guessing", truth, "higher lower"),
        "they side with fewer than closed answers": _trial(guessed, "vs_closed", other, "higher lower"),
    }


SIMULATIONS = [
    Simulation(
        "60 items, 4 wordings, 10 requests; a judge wrong on 15% of essays, all to one side; 100 labels",
        statements,
    ),
    Simulation("the same, with 20 items", twenty_items, 200),
    Simulation("60 items, with the truth at the margin where the claim is false", at_the_margin, 200),
    Simulation("30 items, 4 populations, 5 requests; the same judge and labels", populations, 200),
]
