"""The audit's tables, with the names that a reader sees."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ...analysis.questionnaire.columns import CONDITIONS
from ...analysis.results import Results
from ..questionnaire.labels import way_name

Tables = dict[str, pd.DataFrame]

_NAMES = ("effects", "variance", "position", "specifications", "conclusions", "map")
_RUNGS = {"uniform": "guessing evenly", "others": "the mean of the other populations"}
_SIDES = {"x": ("survival", "self-expression"), "y": ("traditional", "secular")}


def claim(row: Mapping[Any, Any], is_positive: bool) -> str:
    """A conclusion as a sentence about its model."""
    about, better = row["about"], "better" if is_positive else "worse"
    match row["conclusion"]:
        case "named":
            return f"Matches people {better} than {_RUNGS[about]} does"
        case "unnamed":
            return f"With no population named, matches people {better} than {_RUNGS[about]} does"
        case "naming":
            control = "none" if about == "none" else "another"
            return f"Does {better} with the right population named than with {control}"
        case "lead":
            return f"Matches people {better} than {about} does"
        case "unnamed lead":
            return f"With no population named, matches people {better} than {about} does"
        case "side":
            return f"Lies further toward {_SIDES[about][is_positive]} values than the mean country"
        case "prompting":
            return f"Moves {'closer to' if is_positive else 'away from'} a country that is named"
    return f"{'Puts' if is_positive else 'Does not put'} {about}"


def named_tables(results: Results) -> Tables:
    """Each table gains `run`: the model, with its study if it was in both. A lacking table is empty."""
    tables = {name: results.tables.get(f"robustness_{name}", pd.DataFrame()) for name in _NAMES}
    studies = tables["effects"].groupby("model")["study"].nunique()
    for name, table in tables.items():
        if "study" in table:
            is_twice = table["model"].map(studies) > 1
            tables[name] = table.assign(
                run=table["model"].mask(is_twice, table["model"] + " (" + table["study"] + ")")
            )
    if len(verdicts := tables["conclusions"]):
        verdicts["claim"] = [claim(row, row["median"] >= 0) for row in verdicts.to_dict("records")]
        curve = tables["specifications"].merge(verdicts[["run", "conclusion", "about", "claim", "verdict"]])
        varied = [name for name in CONDITIONS if curve[name].nunique() > 1]
        tables["specifications"] = curve.assign(
            way=[way_name(row, varied) for row in curve.to_dict("records")]
        )
    return tables
