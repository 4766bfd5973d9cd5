"""The ranked findings on tuning toward written answers: two for each experiment."""

import pandas as pd

from ...analysis.results import Results
from ..blocks import Finding, Strength
from . import sentences
from .labels import experiments

_LOSS = {
    "better": "Tuning made {} better at predicting people’s words.",
    "worse": "Tuning made {} worse at predicting people’s words.",
}


def findings(results: Results) -> list[Finding]:
    found = []
    for model in experiments(results):
        own = {
            name.removeprefix("tuning_"): table[table["model"] == model]
            for name in ("tuning_changes", "tuning_checks", "tuning_spread", "tuning_shift")
            if (table := results.tables.get(name)) is not None
        }
        losses = own["changes"][own["changes"]["measure"] == "loss"]
        found += [_score(model, own), *(_loss(model, row) for _, row in losses.iterrows())]
    return found


def _strength(row: pd.Series) -> Strength:
    return "supported" if row["verdict"] in ("better", "worse") else "cannot tell"


def _score(model: str, own: dict[str, pd.DataFrame]) -> Finding:
    row, strength = own["changes"].iloc[0], _strength(own["changes"].iloc[0])
    claim, *evidence = sentences.main_finding(model, own["changes"])
    caution, details = "The intervals cover the questions, for the adapters that were trained.", evidence[1:]
    if "checks" in own and len(own["checks"]):
        fixed = own["checks"].query("check == 'same language and length'").iloc[0]
        if row["verdict"] == "better" and fixed["verdict"] != "better":
            strength, caution = "suggestive", "The gain may be only a change of language or length."
            details.append(sentences.held_fixed(model, fixed))
        else:
            details += sentences.check_finding(model, own["changes"], own["checks"])
    details += sentences.seed_finding(model, own["spread"]) if "spread" in own else []
    details += sentences.map_finding(model, own["shift"]) if "shift" in own else []
    return Finding(claim, "".join(evidence[:1]), strength, caution, 1, ["fig-tuning-changes"], details)


def _loss(model: str, row: pd.Series) -> Finding:
    unclear = "The data cannot tell whether tuning made {} better at predicting people’s words."
    return Finding(
        _LOSS.get(row["verdict"], unclear).format(model),
        f"Its loss on held-out human answers, in nats per token, went {sentences.from_to(row)}.",
        _strength(row),
        "Predicting people’s words does not by itself make a model’s own answers better.",
        rank=3,
        see=["tbl-tuning-scores"],
    )
