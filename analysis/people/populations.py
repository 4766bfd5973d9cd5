"""The populations that a grouping makes, and weighted sums within them."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...core.errors import InputError, listing, quoted
from ...core.progress import log
from ...survey.answer_cells import JOINT
from ..frames import commonest_spelling, natural_key
from ..survey.tables import MOST_GROUPS

EVERYONE = "everyone"


@dataclass(frozen=True)
class Populations:
    """`member` is each respondent's position in `names`, and −1 for someone in none."""

    attribute: str
    names: np.ndarray
    member: np.ndarray
    weights: np.ndarray

    def total(self, among: np.ndarray, values: np.ndarray | None = None) -> np.ndarray:
        """In each population, the sum of `values` over these respondents, or else their number."""
        among = among & (self.member >= 0)
        return np.bincount(self.member[among], None if values is None else values[among], len(self.names))

    def sizes(self, among: np.ndarray) -> pd.DataFrame:
        """`population, attribute, n, respondents, weight`, where n is Kish's (Σw)² / Σw²."""
        weight, squares = self.total(among, self.weights), self.total(among, self.weights**2)
        respondents = self.total(among)
        n = np.divide(weight**2, squares, out=np.zeros(len(weight)), where=respondents > 0)
        # Equal weights give the number of respondents, not one that rounding has put just below it.
        n = np.where(np.isclose(n, respondents, rtol=1e-9, atol=0), respondents, n)
        columns = {"population": self.names, "attribute": self.attribute, "n": n}
        return pd.DataFrame(columns | {"respondents": respondents, "weight": weight})

    def mean(self, values: np.ndarray) -> np.ndarray:
        """The weighted mean of the values that are not NaN."""
        known = values == values
        with np.errstate(invalid="ignore"):
            return self.total(known, self.weights * values) / self.total(known, self.weights)


def populations_of(groups: dict[str, pd.Categorical], weights: np.ndarray) -> Populations:
    """A population for each combination of the groups that somebody belongs to."""
    if not groups:
        return Populations("", np.array([EVERYONE], object), np.zeros(len(weights), int), weights)
    tidied = [_tidied(own) for own in groups.values()]
    codes = pd.DataFrame({at: own.codes for at, own in enumerate(tidied)})
    placed = codes[(codes >= 0).all(axis=1)]
    combinations = placed.groupby(list(codes))
    if not 0 < combinations.ngroups <= MOST_GROUPS:
        raise _unusable(list(groups), combinations.ngroups)
    first = placed.drop_duplicates().sort_values(list(codes)).to_numpy()
    names = [JOINT.join(own.categories[code] for own, code in zip(tidied, row, strict=True)) for row in first]
    member = combinations.ngroup().reindex(codes.index, fill_value=-1).to_numpy()
    return Populations(JOINT.join(groups), np.array(names, object), member, weights)


def _tidied(groups: pd.Categorical) -> pd.Categorical:
    """With one spelling of each name, in natural order, and NaN for no group."""
    used = groups.remove_unused_categories()
    if used.categories.map(_likeness).has_duplicates:
        typed = pd.Series(used).astype("str")
        unified = commonest_spelling(typed, _likeness)
        log.warning(
            "%s were read as other spellings of a group.",
            listing(map(quoted, typed[typed != unified].unique())),
        )
        used = pd.Categorical(unified)
    return used.set_categories(sorted(filter(None, used.categories), key=natural_key))


def _likeness(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().rstrip(".").split())


def _unusable(columns: Sequence[str], count: int) -> InputError:
    if not count:
        return InputError(f"--by: no respondent has a value in {listing(columns)}. Group by other columns.")
    return InputError(
        f"--by: {listing(columns)} would make {count:,} populations, and the limit is {MOST_GROUPS:,}. Put a "
        "number in bands with --bands, use fewer columns, or choose some countries with --countries."
    )
