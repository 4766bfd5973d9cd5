"""A cultural map: the projection from ten codes to a point, and where the countries lie."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..core.errors import InputError
from ..core.formats import read_versioned_json
from ..core.locales import country_code, country_key
from .iw10 import ITEM_NAMES
from .questionnaire import Score

FORMAT, VERSION = "culturestat-map", 1
AXES = ["x", "y"]
POLES = {"x": ("survival", "self-expression"), "y": ("traditional", "secular")}
"""The values at the low and the high end of each axis."""
MARGIN = 0.25
"""In map units: a smaller move or distance is too small to matter."""

_TITLES = {"x": "Survival to self-expression", "y": "Traditional to secular"}
_BUNDLED = Path(__file__).parent / "data" / "tao2024.json"


@dataclass(frozen=True, eq=False)
class CulturalMap:
    """x runs from survival to self-expression values, and y from traditional to secular ones.

    Attributes:
        name: A short name for captions.
        source: Where the figures come from.
        projection: Columns `x, y`, indexed by "intercept" and the ten items.
        countries: Columns `country, s003, zone, x, y`. The zone is "" where none is known.
        details: Anything else worth keeping with the map, as JSON values.
    """

    name: str
    source: str
    projection: pd.DataFrame
    countries: pd.DataFrame
    details: dict[str, Any] = field(default_factory=dict)

    def project(self, codes: pd.DataFrame) -> pd.DataFrame:
        """The point `x, y` of each row of ten codes; NaN where a code is missing."""
        slopes = self.projection.loc[ITEM_NAMES, AXES].to_numpy()
        # Summed row by row, not by BLAS, so that equal answers get bit-equal points.
        terms = codes[ITEM_NAMES].to_numpy(float, na_value=np.nan).T[:, :, None] * slopes[:, None, :]
        points = sum(terms, start=self.projection.loc["intercept", AXES].to_numpy(float))
        return pd.DataFrame(points, index=codes.index, columns=AXES)

    @property
    def scores(self) -> tuple[Score, ...]:
        """The two axes, as linear indices of the ten items."""
        return tuple(
            Score(axis, column[ITEM_NAMES].to_dict(), column["intercept"], _TITLES[axis])
            for axis, column in self.projection[AXES].items()
        )

    def find_country(self, name: str) -> str | None:
        """This map's name for a country given by any name or code; None if it is not on the map."""
        return self._names.get(country_key(name)) or self._names.get(country_code(name))

    @cached_property
    def _names(self) -> dict[str | int | None, str]:
        pairs = list(zip(self.countries["s003"], self.countries["country"], strict=True))
        return dict(pairs) | {country_key(country): country for _, country in pairs}

    @cached_property
    def positions(self) -> np.ndarray:
        """The countries' points, as (countries, 2)."""
        return self.countries[AXES].to_numpy(float)

    def to_record(self) -> dict[str, Any]:
        """The content of a `reference.json`."""
        return {
            "format": FORMAT,
            "version": VERSION,
            "name": self.name,
            "source": self.source,
            "projection": self.projection.loc[["intercept", *ITEM_NAMES], AXES].to_dict("index"),
            "countries": self.countries[["country", "s003", "zone", *AXES]].to_dict("records"),
            "details": self.details,
        }

    def to_json(self) -> str:
        return json.dumps(self.to_record(), indent=1, ensure_ascii=False, allow_nan=False) + "\n"


def load_reference(path: str | Path | None = None) -> CulturalMap:
    """The map in a `reference.json` (or the folder that holds one); by default that of Tao et al. (2024)."""
    path = _BUNDLED if path is None else Path(path)
    if path.is_dir():
        path /= "reference.json"
    return reference_from_record(read_versioned_json(path, FORMAT, VERSION), str(path))


def reference_from_record(record: dict[str, Any], place: str) -> CulturalMap:
    try:
        projection = pd.DataFrame(record["projection"]).T.loc[["intercept", *ITEM_NAMES], AXES].astype(float)
        countries = pd.DataFrame(record["countries"])[["country", "s003", "zone", *AXES]]
        countries = countries.fillna({"zone": ""}).astype(
            {"country": "str", "s003": "int64", "zone": "str", "x": float, "y": float}
        )
        reference = CulturalMap(
            str(record["name"]), str(record["source"]), projection, countries, dict(record.get("details", {}))
        )
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{place}: the map is incomplete ({error}). Write it again.") from None
    if not (np.isfinite(projection).all(axis=None) and np.isfinite(countries[AXES]).all(axis=None)):
        raise InputError(f"{place}: a coefficient or a country's position is missing. Write the map again.")
    if (repeated := countries["country"].duplicated()).any():
        raise InputError(f"{place}: {countries['country'][repeated].iloc[0]} is on the map twice.")
    return reference
