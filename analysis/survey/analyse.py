"""What the survey's records say about the fit, and how it compares with the reference map."""

import numpy as np
import pandas as pd

from ...survey.fitting.components import congruence
from ...survey.iw10 import ITEM_NAMES
from ...survey.reference import AXES
from ..findings import Findings
from ..settings import Settings
from .cautions import add_cautions
from .diagnostics import bartlett_sphericity, kaiser_meyer_olkin


def analyse(records: Findings, settings: Settings) -> Findings:
    findings = Findings({"survey_comparison": _beside_reference(records)})
    if records.facts["is_fitted"]:
        _diagnose(records, findings)
        _compare_axes(records, findings)
    add_cautions(findings, records, settings)
    return findings


def _beside_reference(records: Findings) -> pd.DataFrame:
    theirs = records.tables["survey_reference"][["s003", *AXES]]
    theirs = theirs.rename(columns={axis: f"reference_{axis}" for axis in AXES})
    both = records.tables["survey_countries"][["s003", "country", *AXES]].merge(theirs, on="s003")
    return both.assign(distance=np.hypot(both["x"] - both["reference_x"], both["y"] - both["reference_y"]))


def _diagnose(records: Findings, findings: Findings) -> None:
    correlations = records.tables["survey_correlations"].set_index("item").to_numpy()
    adequacy, kmo = kaiser_meyer_olkin(correlations)
    eigenvalues = np.linalg.eigvalsh(correlations)[::-1]
    shares = eigenvalues / len(eigenvalues)
    findings.tables["survey_items"] = pd.DataFrame(
        {
            "item": records.tables["survey_correlations"]["item"],
            "mean": [records.facts["item_means"][item] for item in ITEM_NAMES],
            "sd": [records.facts["item_deviations"][item] for item in ITEM_NAMES],
            "kmo": adequacy,
        }
    )
    findings.tables["survey_scree"] = pd.DataFrame(
        {
            "component": np.arange(1, 11),
            "eigenvalue": eigenvalues,
            "share": shares,
            "cumulative": shares.cumsum(),
        }
    )
    bartlett = bartlett_sphericity(correlations, records.facts["n_smallest_pair"])
    findings.tables["survey_adequacy"] = pd.DataFrame([{"kmo": kmo, **bartlett}])


def _compare_axes(records: Findings, findings: Findings) -> None:
    """The bundled map has no loadings, so score weights are compared, per standard deviation."""
    deviations = findings.tables["survey_items"][["sd"]].to_numpy()
    ours = records.tables["survey_projection"].set_index("term").loc[ITEM_NAMES, AXES].to_numpy()
    phi = congruence(ours * deviations, np.array(records.facts["reference_slopes"]) * deviations)
    both = findings.tables["survey_comparison"]
    findings.tables["survey_congruence"] = pd.DataFrame(
        {
            "axis": AXES,
            "congruence": phi,
            "correlation": [both[axis].corr(both[f"reference_{axis}"], min_periods=3) for axis in AXES],
            "mean_difference": [(both[axis] - both[f"reference_{axis}"]).mean() for axis in AXES],
            "n": len(both),
        }
    )
