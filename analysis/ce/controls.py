"""Each model beside its controls: a non-answer, an answer to another question, and another person."""

import pandas as pd

from ..stats.paired import compare_pairs
from ..stats.tests import with_holm
from .audit import MARGIN, ExpressivenessSettings
from .components import expressiveness
from .control_answers import CONSTANT
from .descriptions import summary

OTHER_PERSON = "another person"
_COLUMNS = ["model", "control", "n", "ce", "control_ce", "estimate", "conf_low", "conf_high", "p_value"]


def control_scores(
    recorded: pd.DataFrame | None, pairs: pd.DataFrame | None, settings: ExpressivenessSettings
) -> pd.DataFrame:
    """Each control's components and CE on each question. Of the constant answers, the higher scoring stays.

    `recorded` is `ce_control_answers`, and `pairs` are the `single_comparisons`.
    """
    parts = []
    if recorded is not None:
        scores = recorded.assign(ce=expressiveness(recorded, settings.ce_weights))
        best = scores[scores["control"] == CONSTANT].groupby("answer")["ce"].mean().idxmax()
        parts.append(scores[scores["answer"].isin(["", best])])
    if pairs is not None:
        parts.append(pairs[pairs["model"] == ""].assign(control=OTHER_PERSON, answer=""))
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()


def control_levels(controls: pd.DataFrame, settings: ExpressivenessSettings) -> pd.DataFrame:
    """`ce_controls`. Another question's answer is averaged over the models."""
    table = summary(controls.assign(difference=0.0, check_similarity=0.0), ["control", "answer"], settings)
    return table.loc[:, ~table.columns.str.startswith(("difference", "check_similarity"))]


def against_controls(
    scores: pd.DataFrame, controls: pd.DataFrame, pairs: pd.DataFrame | None
) -> pd.DataFrame:
    """`ce_against_controls`: each model's lead over each control, on the questions that both have.

    Beside another person, the model is scored as people are: against one person at a time.
    """
    tables = []
    for model, own in scores.groupby("model", sort=False):
        for control, theirs in controls[controls["model"].isin(["", model])].groupby("control", sort=False):
            ours = pairs[pairs["model"] == model] if control == OTHER_PERSON and pairs is not None else own
            both = pd.DataFrame({"ce": _by_question(ours), "control_ce": _by_question(theirs)})
            found = compare_pairs(both, [("ce", "control_ce")], limit=2, margin=MARGIN)
            tables.append(found.assign(model=model, control=control))
    if not tables:
        return pd.DataFrame()
    table = pd.concat(tables, ignore_index=True).rename(
        columns={"first_mean": "ce", "second_mean": "control_ce"}
    )
    return with_holm(
        table.loc[table["n"] > 0, [*_COLUMNS, "p_equivalent", "note"]].reset_index(drop=True), ["control"]
    )


def _by_question(rows: pd.DataFrame) -> pd.Series:
    return rows.groupby("question")["ce"].mean()
