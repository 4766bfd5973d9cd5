"""Synthetic survey files, in the layout of each release. No row is a real respondent."""

import numpy as np
import pandas as pd
import pyreadr
import pyreadstat

from culturestat.analysis.survey.run import fit_survey
from culturestat.survey.iw10 import ITEMS

NAMES = [name.upper() for name in ITEMS]
COUNTRIES = [8, 32, 36, 76, 152, 156, 276, 392, 484, 566, 752, 840]
# How each item follows two latent values, roughly as in the real surveys.
_LOADINGS = (
    np.array([[-3, 6], [-4, 1], [1, 5], [-6, 1], [-4, -5], [7, 1], [7, 3], [0, 6], [5, -1], [4, 4]]) / 10
)
_YEARS = {4: 2000, 5: 2006, 6: 2012, 7: 2018}


def survey(rows=3000, countries=COUNTRIES, seed=0, waves=(4, 5, 6, 7), missing=0.02):
    """Respondents in the trend file's layout. The countries' true values do not depend on the seed."""
    rng = np.random.default_rng(seed)
    country, wave = rng.choice(countries, rows), rng.choice(waves, rows)
    centres = {code: np.random.default_rng(code).normal(size=2) for code in countries}
    values = 0.6 * np.array([centres[code] for code in country]) + 0.8 * rng.normal(size=(rows, 2))
    latent = values @ _LOADINGS.T + 0.7 * rng.normal(size=(rows, 10))
    table = pd.DataFrame({"S002VS": wave, "S003": country, "S020": [_YEARS[each] for each in wave]})
    table["S017"] = (rng.lognormal(0, 0.3, rows) * np.exp(0.2 * values[:, 0])).round(4)
    for name, item, column in zip(NAMES, ITEMS.values(), latent.T, strict=True):
        codes = item.low + np.searchsorted(np.linspace(-1.2, 1.2, len(item.codes) + 1)[1:-1], column)
        reasons = rng.choice([-3, -5] if name == "Y003" else [-1, -2, -4], rows)
        table[name] = np.where(rng.random(rows) < missing, reasons, codes)
    return table


def codes_of(table):
    """The ten items as floats, with NaN for missing codes."""
    return table[NAMES].where(table[NAMES] >= [item.low for item in ITEMS.values()])


def _with_parts(table, not_mentioned):
    """The questions behind Y002 and Y003 in their place."""
    y002, y003 = table["Y002"], table["Y003"]
    aims = {"E003": {1: 3, 2: 1, 3: 2}, "E004": {1: 1, 2: 4, 3: 4}}
    mentions = {"A029": y003 >= 0, "A039": y003 == 2, "A040": y003 <= 0, "A042": y003 == -2}
    return table.drop(columns=["Y002", "Y003"]).assign(
        **{name: y002.map(choice).fillna(-1).astype(int) for name, choice in aims.items()},
        **{name: np.where(y003 < -2, -2, np.where(on, 1, not_mentioned)) for name, on in mentions.items()},
    )


_TREND = "A008 A165 E018 E025 F063 F118 F120 G006 E003 E004 A029 A039 A040 A042 S003 S020 S017"
_HEADERS = {
    "wvs7": "Q46 Q57 Q45 Q209 Q164 Q182 Q184 Q254 Q154 Q155 Q8 Q14 Q15 Q17 B_COUNTRY A_YEAR W_WEIGHT",
    "wvs6": "V10 V24 V69 V85 V152 V203 V204 V211 V62 V63 V12 V18 V19 V21 V2 V262 V258",
    "joint": _TREND.replace("S003 S020 S017", "cntry year gwght"),
}
LAYOUTS = ["evs", "merged", *_HEADERS]


def in_layout(table, release):
    """The same respondents as a release holds them. Releases of one wave get only waves 5 and later."""
    if release == "evs":
        return _with_parts(table, 0).rename(columns={"S002VS": "s002vs"})
    if release == "merged":
        return _with_parts(table, 0).assign(
            Y002=table["Y002"], Y003=table["Y003"].where(table.index % 2 == 0, -3)
        )
    recent = _with_parts(table[table["S002VS"] >= 5], 0 if release == "joint" else 2).drop(columns="S002VS")
    return recent.rename(columns=dict(zip(_TREND.split(), _HEADERS[release].split(), strict=True)))


def write(table, path, **options):
    """Save a table in the format that the path's suffix names, and return the path."""
    writers = {
        ".csv": lambda: table.to_csv(path, index=False, **options),
        ".dta": lambda: table.to_stata(path, write_index=False, **{"version": 118} | options),
        ".sav": lambda: pyreadstat.write_sav(table, str(path), **{"row_compress": True} | options),
        ".xlsx": lambda: table.to_excel(path, index=False, **options),
        ".parquet": lambda: table.to_parquet(path),
        ".rds": lambda: pyreadr.write_rds(str(path), table, compress="gzip"),
    }
    writers[path.suffix]()
    return path


def quick_fit(files, **options):
    return fit_survey(files, **{"resamples": 0} | options)


def assert_same_map(first, second):
    pd.testing.assert_frame_equal(first.projection, second.projection, rtol=0, atol=1e-9)
    pd.testing.assert_frame_equal(first.countries, second.countries, rtol=0, atol=1e-9)
