"""Names and orders that the figures, tables and sentences share."""

from collections.abc import Iterable

import pandas as pd

from ...analysis.results import Results
from ..numbers import decimal

TERMS = {"keyword": "Keywords", "sentiment": "Sentiment", "similarity": "Similarity"}
MEASURES = TERMS | {"ce": "CE", "sentiment_gap": "Sentiment gap"}
PEOPLE = "People"


def ranked(results: Results) -> pd.DataFrame:
    """`ce_models`, best first."""
    return results["ce_models"].sort_values("rank", kind="stable", ignore_index=True)


def with_controls(results: Results) -> pd.DataFrame:
    """`ce_models`, best first, and then the controls. The paper's method is on another scale than they."""
    models = ranked(results).assign(is_control=False)
    if "ce_controls" not in results.tables or results.settings["method"] == "paper":
        return models
    controls = results["ce_controls"]
    return pd.concat(
        [models, controls.assign(model="Control: " + controls["control"], is_control=True)], ignore_index=True
    )


def in_rank_order(table: pd.DataFrame, results: Results) -> pd.DataFrame:
    """People's rows first, then the models', best first."""
    models = ranked(results)["model"] if "ce_models" in results.tables else table["model"]
    places = {model: place for place, model in enumerate(dict.fromkeys(["", *models]))}
    return table.sort_values("model", key=lambda names: names.map(places), kind="stable", ignore_index=True)


def with_source(table: pd.DataFrame) -> pd.DataFrame:
    """With `source`: the model, the human set, or all people together."""
    people = table["human"].map(_as_people).astype("str") if "human" in table else PEOPLE
    return table.assign(source=table["model"].where(table["model"] != "", people))


def _as_people(name: str) -> str:
    return name if "human" in name.lower() else f"{name} (human)"


def sources(results: Results) -> pd.DataFrame:
    return with_source(in_rank_order(results["ce_sources"], results))


def list_names(results: Results) -> tuple[str, str]:
    facts = results.audits["ce"].facts
    return facts["keywords"]["name"], facts["contrast keywords"]["name"]


def weights_text(weights: Iterable[float]) -> str:
    """'0.3, 0.3, 0.4'."""
    return ", ".join(decimal(weight, 3).rstrip("0").rstrip(".") for weight in weights)
