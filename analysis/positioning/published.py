"""The paper's CPD and CAG beside those that our formulas give from its own CEPs."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from ..stats.replication import agrees
from . import metrics

CONTROL = "United States"
PLACES, WITHIN = 2, 1.1
"""The paper's cells and its summaries are each rounded by up to half a unit of the last place."""


def replication() -> pd.DataFrame:
    paper = json.loads(Path(__file__).with_name("wan2026.json").read_bytes())
    printed = pd.DataFrame(paper["rows"])
    ceps = np.array(printed["cep"].tolist())
    table = pd.DataFrame(
        {
            "table": printed["table"],
            "paper_model": printed["model"],
            "method": printed["method"],
            "mean_cep": metrics.mean_cep(ceps),
            "published_cpd": printed["cpd"],
            "cpd": metrics.cpd(ceps),
            "published_cag": printed["cag"],
            "cag": metrics.cag(ceps, paper["cultures"].index(CONTROL)),
        }
    )
    cpd, cag = (agrees(table[name], table[f"published_{name}"], PLACES, WITHIN) for name in ("cpd", "cag"))
    return table.assign(agrees=cpd & cag)
