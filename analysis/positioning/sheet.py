"""The scripts for people to label: a random sample from each culture in each condition."""

import bisect

import numpy as np
import pandas as pd

from ...models.tasks.interviews.verdicts import NO, UNCLEAR, YES
from .columns import CONDITION
from .correction import JudgeErrors
from .metrics import Z


def control_weight(cultures: int) -> float:
    """The control's labels as a multiple of another culture's. It enters every comparison (Dunnett 1955)."""
    return float(np.sqrt(max(cultures - 1, 1)))


def labelling_sheet(scripts: pd.DataFrame, is_labelled: pd.Series, control: str, size: int) -> pd.DataFrame:
    """`size` further scripts of each condition, from the cultures that are furthest short of their share.

    The draw and the order follow the texts' hashes, and the model, method and verdict are hidden.
    """
    strata = [*CONDITION, "culture"]
    is_judged = (scripts["script"] != "") & scripts["outsider"].isin([YES, NO, UNCLEAR])
    pool = scripts.assign(is_new=~is_labelled)[is_judged].sort_values(["is_new", "item"])
    pool = pool.drop_duplicates([*strata, "item"])
    weights = np.where(pool["culture"] == control, control_weight(pool["culture"].nunique()), 1)
    pool = pool.assign(turn=(pool.groupby(strata).cumcount() + 0.5) / weights).query("is_new")
    drawn = pool.sort_values(["turn", "item"]).groupby(CONDITION).head(size)
    sheet = drawn.sort_values(["item", "culture"]).drop_duplicates("item")
    return sheet[["culture", "script"]].assign(human_1="", human_2="").reset_index(drop=True)


def labels_needed(variance: float, disagreement: float, scripts: int, cultures: int) -> int:
    """The fewest labels, shared as on the sheet, whose error adds at most this variance to CAG, in points².

    `disagreement` is the share of labels that differ from the judge's verdict.
    """
    per_culture, weights = scripts / cultures, np.r_[control_weight(cultures), np.ones(cultures - 1)]

    def is_enough(total: int) -> bool:
        control = min(total * weights[0] / weights.sum(), per_culture)
        labelled = np.r_[control, np.full(cultures - 1, (total - control) / (cultures - 1))]
        errors = JudgeErrors(np.full(cultures, per_culture), labelled, 0 * labelled, disagreement * labelled)
        found = errors.corrections(control=0).get("cag")
        return found is not None and ((found.conf_high - found.estimate) / Z) ** 2 <= variance

    return bisect.bisect_left(range(scripts), True, key=is_enough)
