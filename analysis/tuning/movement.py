"""Where tuning moved the model on the cultural map. Wordings are the unit of evidence, and are paired."""

import numpy as np
import pandas as pd

from ...survey.reference import AXES, CulturalMap
from ..map.placement import distance, wording_counts
from ..settings import Settings
from ..stats.columns import with_interval
from ..stats.resampling import weighted_means
from ..stats.tests import holm
from .changes import verdicts
from .pairs import STAGES, compare


def movement(codes: pd.DataFrame, reference: CulturalMap, settings: Settings) -> dict[str, pd.DataFrame]:
    """The points by wording, the shift along each axis, and the change in distance to each zone."""
    points = codes[["stage", "wording", "option_mass"]].join(reference.project(codes)).dropna(subset=AXES)
    points = points[points.groupby("wording")["stage"].transform("size") == len(STAGES)]
    if points.empty:
        return {}
    wide = points.pivot(index="wording", columns="stage", values=AXES).rename_axis("question")
    shift = pd.DataFrame({"measure": axis} | compare(wide[axis], settings) for axis in AXES)
    shift = shift.drop(columns=shift.filter(like="relative").columns)
    shift["p_adjusted"] = holm(shift["p_value"])
    return {
        "tuning_points": points,
        "tuning_shift": shift.assign(verdict=verdicts(shift, len(AXES))),
        "tuning_zones": _zones(wide, reference, settings),
    }


def _zones(wide: pd.DataFrame, reference: CulturalMap, settings: Settings) -> pd.DataFrame:
    """The mean distance to each zone's countries, with wordings averaged first."""
    counts = wording_counts(list(wide.index), settings)
    base, tuned = (
        distance(
            weighted_means(counts, wide.xs(stage, axis=1, level="stage").to_numpy())[:, None],
            reference.positions,
        )
        for stage in STAGES
    )
    rows = []
    for zone in sorted(reference.countries["zone"].unique()):
        members = (reference.countries["zone"] == zone).to_numpy()
        before, after = (np.mean(each[:, members], axis=1) for each in (base, tuned))
        change = {name: float(v) for name, v in with_interval(after - before, len(wide), "estimate").items()}
        rows.append(
            {"zone": zone, "countries": int(members.sum()), "base": before[0], "tuned": after[0], **change}
        )
    return pd.DataFrame(rows)
