"""From the answers of the map and the questionnaire to the `robustness_*` tables."""

import pandas as pd

from ...core.errors import listing
from ..audit_data import AuditData
from ..settings import Settings
from ..stats.estimate import Estimate
from ..stats.tests import with_holm
from . import conclusions
from .answers import QUESTIONNAIRE, under_several_conditions
from .effects import COLUMNS, effects, position_or_content
from .variance import variance_shares

_EFFECT = ["model", "study", "factor", "n_levels", *COLUMNS]
_DETAILS = ["share_first", "share_last", "changed", "note"]
_FIRST_PLACE = ["first_place", "first_place_conf_low", "first_place_conf_high"]


def analyse(data: AuditData, settings: Settings) -> AuditData:
    if not (models := list(under_several_conditions(data))):
        return AuditData()
    moved = pd.DataFrame(
        [row for each in models for row in effects(each)], columns=[*_EFFECT, *_DETAILS, *_FIRST_PLACE]
    )
    tables = {
        "effects": with_holm(moved.astype({"p_value": float}), ["factor"]),
        "variance": pd.concat(map(variance_shares, models), ignore_index=True),
    }
    if positions := list(filter(None, map(position_or_content, models))):
        tables["position"] = with_holm(pd.DataFrame(positions))

    estimates: list[pd.DataFrame] = []
    if grids := [each.grid for each in models if each.study == QUESTIONNAIRE]:
        estimates += conclusions.of_questionnaire(data.tables, grids[0], settings)
    if "map_protocols" in data.tables:
        estimates += conclusions.of_map(data.tables)
        tables["map"] = conclusions.map_moves(data.tables)
    curve = conclusions.specifications(estimates)
    tables["specifications"] = curve[curve["model"].isin(moved["model"])].reset_index(drop=True)
    tables["conclusions"] = conclusions.verdicts(tables["specifications"])

    output = AuditData({f"robustness_{name}": table for name, table in tables.items() if len(table)})
    _add_warnings(output)
    return output


def _add_warnings(output: AuditData) -> None:
    if (position := output.tables.get("robustness_position")) is not None:
        models = position["model"][Estimate.of(position).verdict() == "higher"].unique()
        if len(models):
            output.warn(
                f"The answers of {listing(models)} follow the position of an option more than its content. "
                "They should not be read as opinions."
            )
    moved = output.tables["robustness_effects"]
    for (factor, note), own in moved[moved["n"] == 0].groupby(["factor", "note"]):
        reason = str(note).removeprefix("not testable: ")
        output.warn(f"The effect of the {factor} is unknown for {listing(own['model'].unique())}: {reason}.")
