"""The map's tables with the names that a reader sees."""

from collections.abc import Collection, Iterable

import numpy as np
import pandas as pd

from ...analysis.map.placement import MARGIN
from ...analysis.map.quality import language_matters, unit_name
from ...analysis.results import Results
from ...core.errors import listing

Tables = dict[str, pd.DataFrame]

STATUS_LABELS = {
    "coded": "Coded",
    "model_read": "Read by a model",
    "corrected": "Corrected by the user",
    "withdrawn": "Withdrawn by the user",
    "missing": "Missing",
    "empty": "Empty",
    "refused": "Refused",
    "truncated": "Cut short",
    "ambiguous": "Ambiguous",
    "off_scale": "Off the scale",
    "wrong_length": "Wrong number of shares",
    "unparseable": "Not understood",
    "filtered": "Filtered by the provider",
    "failed": "Request failed",
}
FAILURES = {
    "coded": "most answers have no code",
    "mass": "under half of the probability is on the options",
    "random": "the answers look no different from random ones",
    "order": "the point follows the order of the options",
}
MARGIN_TEXT = f"{MARGIN:g} map units"
SINGLED_OUT = 0.5
"""The share of resampled wordings in which a country must stay nearest to be called so."""

MOST_LABELLED = 12
MOST_NAMED = 6
"""Past this many models, sentences give the range and leave the rest to the tables."""

# Results that an earlier release stored lack these, and are shown without them.
_LATER_TABLES = ("bounds", "validity", "wrong_country", "groups", "group_points")
_LATER_COLUMNS = {
    "baseline": [
        *("p_adjusted", "p_equivalent", "uniform"),
        *(f"uniform_{name}" for name in ("estimate", "conf_low", "conf_high", "p_adjusted")),
    ],
    "comparisons": ["p_equivalent"],
    "models": ["nearest_zone", "zone_gap"],
    "prompting": ["p_equivalent"],
    "tracking": ["p_countries", "p_equivalent"],
    "zones": ["p_adjusted"],
}


def named_tables(results: Results) -> Tables:
    """By name without "map_". `name` is the model, with its language where the study has several."""
    tables = {
        name.removeprefix("map_"): table for name, table in results.tables.items() if name.startswith("map_")
    }
    for name in _LATER_TABLES:
        tables.setdefault(name, pd.DataFrame(columns=["model", "language"]))
    for name, columns in _LATER_COLUMNS.items():
        tables[name] = tables[name].assign(**{each: np.nan for each in columns if each not in tables[name]})
    several = language_matters(tables["statuses"])

    def names(models: pd.Series, languages: pd.Series) -> pd.Series:
        pairs = zip(models, languages, strict=True)
        return pd.Series(
            [unit_name(m, language if several else "") for m, language in pairs], models.index, dtype="str"
        )

    named = {
        name: table.assign(name=names(table["model"], table["language"])) if "model" in table else table
        for name, table in tables.items()
        if name != "answers"
    }
    pairs = named["comparisons"]
    named["comparisons"] = pairs.assign(other_name=names(pairs["other_model"], pairs["other_language"]))
    return named


def failures(tables: Tables) -> dict[str, str]:
    """In words, the validity checks that each model fails, for those that fail any."""
    return {
        row.name: " and ".join(FAILURES[check] for check in row.fails.split(" | "))
        for row in tables["validity"].itertuples()
        if row.fails
    }


def set_aside(tables: Tables, small_models: Collection[str]) -> dict[str, str]:
    """The runs that the findings leave out, with the reason, unless that would leave none."""
    runs = tables["statuses"].drop_duplicates("name")
    small = runs["name"][runs["model"].isin(small_models)]
    reasons = dict.fromkeys(small, "a very small model, shown only as a demonstration") | failures(tables)
    return {} if set(tables["points"]["name"]) <= set(reasons) else reasons


def without(tables: Tables, names: Collection[str]) -> Tables:
    return {
        name: table[~table.filter(["name", "other_name"]).isin(list(names)).any(axis=1)]
        for name, table in tables.items()
    }


def countries_asked(tables: Tables) -> list[str]:
    """The map's countries that were named to a model, if they are few enough to be the study's focus."""
    asked = sorted(set(tables["points"]["country"]) & set(tables["countries"]["country"]))
    return asked if len(asked) <= MOST_LABELLED else []


def paired_means(tables: Tables) -> pd.DataFrame:
    """`map_baseline`, with a prompted model's default distance taken over the countries named."""
    rows = tables["baseline"].set_index(["name", "condition"])
    for gain in tables["prompting"].itertuples():
        rows.loc[(gain.name, "default"), ["n", "baseline", "uniform"]] = rows.loc[
            (gain.name, "prompted"), ["n", "baseline", "uniform"]
        ]
        rows.loc[(gain.name, "default"), ["mean_distance", "mean_conf_low", "mean_conf_high"]] = (
            gain.mean_default,
            gain.default_conf_low,
            gain.default_conf_high,
        )
    return rows.reset_index()


def names_of(models: Iterable[str]) -> str:
    """A few models by name, and more by their number."""
    names = list(models)
    return listing(names) if len(names) <= MOST_NAMED else f"{len(names)} models"
