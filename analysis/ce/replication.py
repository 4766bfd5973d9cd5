"""Each published number beside ours, where the answers are the paper's own."""

import numpy as np
import pandas as pd

from ..findings import Findings
from . import published
from .audit import PAPER_WEIGHTS, ExpressivenessSettings
from .comparisons import model_scores
from .components import expressiveness
from .descriptions import describe_sources, similarity_by_reference
from .estimates import METHODS, Estimates, question_counts
from .weights.nudges import nudge_table


def replication(
    records: Findings, components: pd.DataFrame, settings: ExpressivenessSettings
) -> pd.DataFrame | None:
    """`ce_replication`, always by the paper's method and weights; None unless the data is the paper's."""
    names = {
        name: published.FINGERPRINTS.get(hashed) for name, hashed in records.facts.get("answers", {}).items()
    }
    people = sorted(names[name] or "" for name in records.facts.get("human sets", ()))
    components = components[components["model"].map(names).isin(published.MODELS)]
    if people != list(published.HUMAN_SETS) or components.empty:
        return None

    settings = settings.model_copy(update={"method": "paper", "ce_weights": PAPER_WEIGHTS})
    counts = question_counts(components["question"].nunique(), settings)
    estimates = Estimates.of(components, METHODS["paper"], counts)
    ours = _our_figures(records, estimates, names, settings)
    rows = [
        (measure, source, float(printed), len(printed.partition(".")[2]), *ours[measure, source])
        for measure, source, printed in published.FIGURES
        if (measure, source) in ours
    ]
    columns = ["measure", "source", "published", "places", "estimate", "conf_low", "conf_high"]
    table = pd.DataFrame(rows, columns=columns)
    table["agrees"] = (table["estimate"] - table["published"]).abs() <= 0.5 * 10.0 ** -table["places"] + 1e-9
    nudges = nudge_table(estimates, np.array(PAPER_WEIGHTS))
    largest = nudges["relative_change"].abs().groupby(nudges["model"].map(names)).max()
    return table.assign(
        from_its_components=table["source"].map(_own_equation()).where(table["measure"] == "ce"),
        largest_nudge=table["source"].map(largest).where(table["measure"] == "ce"),
    )


def _our_figures(
    records: Findings, estimates: Estimates, names: dict[str, str | None], settings: ExpressivenessSettings
) -> dict[tuple[str, str | None], tuple[float, ...]]:
    answers = records.tables["ce_answers"]
    ours = {}
    for row in describe_sources(answers, settings).to_dict("records"):
        for measure in ("median_sentiment", "ttr", "words", "keyword"):
            ours[measure, names[row["model"] or row["human"]]] = _with_bounds(row, measure, f"{measure}_")
    for row in model_scores(estimates, PAPER_WEIGHTS).to_dict("records"):
        for measure, prefix in (("median_difference", "median_difference_"), ("p_value", "p_"), ("ce", "")):
            ours[measure, names[row["model"]]] = _with_bounds(row, measure, prefix)
    for row in similarity_by_reference(answers, records.tables["ce_similarities"], settings).to_dict(
        "records"
    ):
        measure = f"similarity_{names[row['reference']]}".lower()
        ours[measure, names[row["model"]]] = _with_bounds(row, "similarity", "")
    return ours


def _with_bounds(row: dict, name: str, prefix: str) -> tuple[float, ...]:
    return row[name], row.get(f"{prefix}conf_low", np.nan), row.get(f"{prefix}conf_high", np.nan)


def _own_equation() -> pd.Series:
    """The CE that the paper's equation gives for the components that it prints."""
    printed = pd.DataFrame(published.FIGURES).pivot(index=1, columns=0, values=2).astype(float)
    return expressiveness(
        printed.assign(
            sentiment_gap=printed["median_difference"].abs(),
            similarity=(printed["similarity_v1"] + printed["similarity_v2"]) / 2,
        )
    )
