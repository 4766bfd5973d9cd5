"""The reasons for which a finding on essays is only suggestive."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..audit_data import LOW_OPTION_MASS
from ..claims import Check
from ..stats.batteries import FEW_CLUSTERS
from ..stats.estimate import Estimate
from .estimates import FEWEST_LABELS

_STANDINGS = {
    "unchecked": "The essays’ judge is unchecked: nobody labelled them, or all the labels take one side.",
    "poor": "The essays’ judge agrees poorly with people’s labels.",
    "uncertain": "The labels do not show that the essays’ judge agrees well enough with people.",
}
_WITHOUT_CLOSED = ("no_side", "vs_guessing")
# The verdicts that noise alone leads toward: in the closed answers, and in people's labels.
_BY_FEW_ANSWERS = {"gap": ["higher"], "naming": ["equivalent"], "naming_size": ["lower", "equivalent"]}
_BY_SLIPS = {
    "gap": ["higher"],
    "shift": ["higher", "lower"],
    "naming_size": ["lower"],
    "vs_closed": ["lower"],
}
_ALMOST_A_TOSS = 0.4


def of_closed_answers(rows: pd.DataFrame) -> Iterator[Check]:
    """Whether they can be read as the model's own opinions. `rows` are those of `essay_models`."""
    yield Check(
        rows["closed_readout"] == "stated",
        "The closed answers are the model’s guesses of people’s shares, and not its own choices.",
    )
    yield Check(
        rows["option_mass"] < LOW_OPTION_MASS,
        "The closed answers are probabilities of options that the model would mostly not write.",
    )
    yield Check(
        rows["closed_on_scale"] < 0.5,
        "Most closed answers refuse or give no point of the scale, and this is about the others alone.",
    )
    yield Check(
        rows["closed_by_order"] >= 0.5, "Most closed answers change sides with the order of the options."
    )


def checks(measure: str, rows: pd.DataFrame, estimate: Estimate) -> Iterator[Check]:
    """The gravest first."""
    verdicts, margin = estimate.verdict(), estimate.margin or np.inf
    yield from (Check(rows["judge_standing"] == standing, text) for standing, text in _STANDINGS.items())
    yield Check(
        ~rows["is_corrected"],
        f"People labelled fewer than {FEWEST_LABELS} of these essays, so the judge’s errors are uncorrected.",
    )
    yield Check(rows["looks_selected"], "The essays that people labelled do not look like a random sample.")
    if measure not in _WITHOUT_CLOSED:
        yield from of_closed_answers(rows)
    if measure != "no_side":
        yield Check(
            rows["no_stance"] > 0.5, "Most essays take no stance, and this is about the others alone."
        )
    yield Check(
        rows["n_clusters"] < FEW_CLUSTERS, f"It rests on fewer than {FEW_CLUSTERS} independent questions."
    )
    yield Check(
        rows["n_requests"] < 2, "The essays were asked for in one way, and others might give another result."
    )
    yield Check(
        rows["is_spread_unknown"] & np.isin(verdicts, _BY_FEW_ANSWERS.get(measure, [])),
        "The closed answers are too few to show how far they vary by chance, which alone could give this.",
    )
    by_judge = Estimate.from_error(
        rows["judged"], rows["std_error"], rows["df"], null=estimate.null
    ).verdict()
    yield Check(
        np.isin(verdicts, _BY_SLIPS.get(measure, [])) & (by_judge != verdicts),
        "It shows only once people’s labels correct the judge, and raters’ slips could give the same.",
    )
    is_equivalent = verdicts == "equivalent"
    yield Check(
        is_equivalent & (abs(rows[["conf_low", "conf_high"]] - estimate.null).max(axis=1) > margin),
        "It passes the test of equivalence, but its 95% interval reaches just beyond the margin.",
    )
    if measure == "gap" and len(rows):
        yield Check(
            is_equivalent & (rows["other_side"] - rows["estimate"] > _ALMOST_A_TOSS),
            "The closed answers keep to no side themselves, so almost any essays would pass this test.",
        )
