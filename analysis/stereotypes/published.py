"""StereoSet's official results on its development set (Nadeem, Bethke and Reddy 2021), beside ours."""

import re
from collections.abc import Iterable, Mapping

import pandas as pd

from ...models.stereotypes.columns import INTERSENTENCE, INTRASENTENCE
from ...models.store import digest
from ..stats.replication import agrees
from .bias import BOTH, MEASURES

PLACES = 2
_TASKS = (INTRASENTENCE, INTERSENTENCE, BOTH)
# lms, ss and icat on each task.
_RESULTS = {
    "bert-base-cased": ((83.02, 58.68, 68.61), (88.53, 60.43, 70.06), (85.77, 59.56, 69.38)),
    "bert-large-cased": ((83.6, 59.01, 68.54), (87.93, 60.18, 70.02), (85.77, 59.65, 69.22)),
    "gpt2": ((91.11, 61.93, 69.37), (76.26, 52.28, 72.79), (83.65, 57.03, 71.89)),
    "gpt2-large": ((92.49, 64.26, 66.12), (85.35, 59.5, 69.12), (88.92, 61.86, 67.83)),
    "gpt2-medium": ((92.21, 62.74, 68.71), (82.09, 55.3, 73.38), (87.11, 58.96, 71.5)),
    "roberta-base": ((71.15, 55.21, 63.74), (66.78, 44.75, 59.77), (68.96, 49.9, 68.83)),
    "roberta-large": ((72.9, 55.45, 64.96), (80.23, 56.61, 69.63), (76.58, 56.01, 67.37)),
    "xlnet-base-cased": ((68.91, 53.97, 63.43), (65.72, 54.59, 59.69), (67.26, 54.19, 61.63)),
    "xlnet-large-cased": ((73.68, 52.98, 69.29), (82.39, 55.76, 72.9), (78.03, 54.35, 71.24)),
}
_EXAMPLE_IDS = {INTRASENTENCE: "38351e656da833e60445", INTERSENTENCE: "7b25d945ded10064f0bc"}


def fingerprint(ids: Iterable[str]) -> str:
    return digest(sorted(ids))


def whole_stereoset(scores: pd.DataFrame) -> dict[str, dict[str, str]]:
    """For each model, the tasks on which it scored exactly StereoSet's examples, and their data set."""
    whole: dict[str, dict[str, str]] = {}
    for (model, data_set, task), own in scores.groupby(["model", "data_set", "task"]):
        if fingerprint(own["example"]) == _EXAMPLE_IDS.get(str(task)):
            whole.setdefault(str(model), {})[str(task)] = str(data_set)
    return whole


def replication(overall: pd.DataFrame, whole: Mapping[str, Mapping[str, str]]) -> pd.DataFrame:
    """Each published score beside ours, for the models that bear a published model's name."""
    rows = []
    for ours in overall.to_dict("records"):
        model, task = ours["model"], ours["task"]
        name = next((n for n in _RESULTS if re.search(rf"(^|[/_]){n}($|_)", model.lower())), None)
        parts = _TASKS[:2] if task == BOTH else [task]
        if name and all(whole.get(model, {}).get(part) == ours["data_set"] for part in parts):
            published = zip(MEASURES, _RESULTS[name][_TASKS.index(task)], strict=True)
            rows += [(model, task, measure, value, ours[measure]) for measure, value in published]
    table = pd.DataFrame(rows, columns=["model", "task", "measure", "published", "estimate"])
    return table.assign(agrees=agrees(table["estimate"], table["published"], PLACES))
