"""A new study folder."""

import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd

from ..analysis.study_file import STUDY_FILE
from ..core.errors import InputError
from ..core.files import staged_output
from ..core.spreadsheets import to_csv
from ..survey.iw10 import ITEMS
from .project import PAGES, SITE

_SAMPLE_COUNTRIES = ("", "Brazil", "Japan", "Nigeria", "Sweden")


def init_study(folder: str | os.PathLike[str]) -> Path:
    """Write a study to edit: `study.yml`, a synthetic file of answers, and the site's pages.

    Returns the study file's path. An existing study is never overwritten.
    """
    folder = Path(folder)
    if (folder / STUDY_FILE).exists():
        raise InputError(f"{folder} already holds a {STUDY_FILE}. Edit that, or choose another folder.")
    with staged_output(folder) as stage:
        shutil.copyfile(SITE / STUDY_FILE, stage / STUDY_FILE)
        (stage / "data").mkdir()
        (stage / "data" / "synthetic_answers.csv").write_bytes(to_csv(_synthetic_answers()).encode())
        (stage / PAGES).mkdir()
        for page in Path(__file__).parent.glob("*/pages/*.qmd"):
            shutil.copyfile(page, stage / PAGES / page.name)
    return folder / STUDY_FILE


def _synthetic_answers() -> pd.DataFrame:
    """Random codes that show the layout, and mean nothing."""
    rng = np.random.default_rng(0)
    levels = {"model": ["synthetic A", "synthetic B"], "country": _SAMPLE_COUNTRIES, "wording": range(10)}
    answers = pd.MultiIndex.from_product(list(levels.values()), names=list(levels)).to_frame(index=False)
    leaning = np.where(answers["model"] == "synthetic A", 0.25, 0.4)
    for item in ITEMS.values():
        answers[item.name] = item.codes[0] + rng.binomial(len(item.codes) - 1, leaning)
    return answers
