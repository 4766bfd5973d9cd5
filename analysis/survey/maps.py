"""The `reference.json` that a survey gives."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ...core.errors import counted, listing
from ...survey.reference import CulturalMap
from .changes import standard_errors

_COLUMNS = ["country", "s003", "zone", "x", "y"]


def fitted_map(tables: Mapping[str, pd.DataFrame], facts: Mapping[str, Any]) -> CulturalMap:
    files, countries = listing(tables["survey_files"]["file"]), tables["survey_countries"]
    details = {name: facts[name] for name in ("method", "n_respondents", "n_scored", "item_means")}
    return CulturalMap(
        name=f"the map fitted from {files}",
        source=(
            f"Fitted with culturestat by the {facts['method']} method, from {facts['n_respondents']:,} "
            f"respondents in {files}; {counted(len(countries), 'country', 'countries')} have a point."
        ),
        projection=tables["survey_projection"].set_index("term").rename_axis(None),
        countries=countries[_COLUMNS],
        details=_with_errors(details, countries),
    )


def extended_map(base: CulturalMap, tables: Mapping[str, pd.DataFrame]) -> CulturalMap:
    """`base` with the same axes, and with the survey's countries where the survey puts them."""
    files, placed = listing(tables["survey_files"]["file"]), tables["survey_countries"]
    others = base.countries[~base.countries["s003"].isin(placed["s003"])]
    names = listing(placed["country"], 3)
    return CulturalMap(
        name=f"{base.name}, with {names} placed from {files}",
        source=f"{base.source} The position of {names} comes instead from the respondents in {files}.",
        projection=base.projection,
        countries=pd.concat([others, placed[_COLUMNS]]).sort_values("s003", ignore_index=True),
        details=_with_errors(base.details, placed)
        | {"placed": sorted({*base.details.get("placed", ()), *placed["s003"].tolist()})},
    )


def _with_errors(details: Mapping[str, Any], countries: pd.DataFrame) -> dict[str, Any]:
    """With these countries' standard errors in place of any earlier ones, for the map audit's intervals."""
    others = dict(details)
    codes = countries["s003"].astype("str")
    errors = {code: own for code, own in others.pop("standard_errors", {}).items() if code not in set(codes)}
    if len(known := countries.dropna(subset=["x_conf_low", "y_conf_low"])):
        errors |= dict(zip(codes[known.index], standard_errors(known).tolist(), strict=True))
    return others | {"standard_errors": errors} if errors else others


def as_named_on(base: CulturalMap, table: pd.DataFrame) -> pd.DataFrame:
    """The table with the names and zones that `base` gives its countries, which a user may have edited."""
    own = base.countries.drop_duplicates("s003").set_index("s003")
    return table.assign(
        **{
            name: table["s003"].map(own[name]).fillna(table[name]).astype("str")
            for name in ("country", "zone")
        }
    )
