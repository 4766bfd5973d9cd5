"""Choosing respondents, and accounting for every row that is left out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...core.errors import InputError, counted, listing
from ..iw10 import ITEM_NAMES
from .countries import name_of
from .releases import ABSENT, MISSING
from .repeats import doubled_countries, repeated_surveys

FIRST_WAVE = 5
SCORED, INCOMPLETE, REPEATED = "scored", "an answer is missing", "survey given twice"
NOT_CHOSEN = ("country not chosen", "wave not chosen", "year not chosen")
UNDATED = ("country is missing", "wave is missing", "year is missing")
BAD_WEIGHTS = ("weight is missing", "weight is zero", "weight is negative")
OUTCOMES = (*NOT_CHOSEN, *UNDATED, REPEATED, *BAD_WEIGHTS, INCOMPLETE, SCORED)
"""What can become of a row. The first that applies is counted."""

_WEIGHTS_APART = 3
_OUTSIZE_WEIGHT = 100


@dataclass(frozen=True)
class Selection:
    """None means all, except that with neither waves nor years the waves are the fifth and later."""

    waves: frozenset[int] | None = None
    years: frozenset[int] | None = None
    countries: frozenset[int] | None = None


def outcomes(respondents: pd.DataFrame, selection: Selection, is_incomplete: np.ndarray) -> pd.Categorical:
    """What becomes of each row, as one of OUTCOMES."""
    country, wave, year, weight = (
        respondents[name].to_numpy() for name in ("s003", "wave", "year", "weight")
    )
    _check_available(selection, country, wave, year)
    by_default = selection.waves is None and selection.years is None
    applies = [
        _unchosen(country, selection.countries),
        (wave > ABSENT) & (wave < FIRST_WAVE) if by_default else _unchosen(wave, selection.waves),
        _unchosen(year, selection.years),
        country == MISSING,
        wave == MISSING,
        year == MISSING,
    ]
    applies += [
        repeated_surveys(respondents, among=~np.any(applies, axis=0)),
        ~np.isfinite(weight),
        weight == 0,
        weight < 0,
        is_incomplete,
    ]
    codes = np.select(applies, np.arange(len(applies), dtype=np.int8), np.int8(len(applies)))
    return pd.Categorical.from_codes(codes, OUTCOMES)


def _unchosen(values: np.ndarray, chosen: frozenset[int] | None) -> np.ndarray:
    return np.zeros(len(values), bool) if chosen is None else ~np.isin(values, list(chosen))


def _check_available(selection: Selection, country: np.ndarray, wave: np.ndarray, year: np.ndarray) -> None:
    if selection.countries and (lacking := selection.countries - set(pd.unique(country))):
        raise InputError(f"--countries: the files have nobody in {listing(sorted(map(name_of, lacking)))}.")
    for what, values, chosen in (("wave", wave, selection.waves), ("year", year, selection.years)):
        present = sorted(pd.unique(values)) if chosen else []
        if ABSENT in present:
            raise InputError(f"--{what}s: a file has no {what} column. Name it with --columns {what}=NAME.")
        if chosen and not chosen & set(present):
            held = listing((value for value in present if value > ABSENT), 20) or "none"
            raise InputError(f"--{what}s: the files have none of those. Their {what}s are {held}.")


def count_rows(
    respondents: pd.DataFrame, file_names: list[str], name: Callable[[int], str] = name_of
) -> pd.DataFrame:
    """`file, s003, country, wave, year, outcome, n`, where n sums to the number of rows in the files."""
    keys = ["file", "s003", "wave", "year", "outcome"]
    rows = respondents.groupby(keys, observed=True).size().reset_index(name="n")
    rows.insert(2, "country", rows["s003"].map(name).astype("str"))
    unknown = {key: rows[key].where(rows[key] > ABSENT).astype("Int64") for key in ("s003", "wave", "year")}
    return rows.assign(
        file=[file_names[index] for index in rows["file"]], outcome=rows["outcome"].astype("str"), **unknown
    )


def dropped_countries(rows: pd.DataFrame, sample: pd.DataFrame) -> pd.DataFrame:
    """`s003, country, n, reason` for each country in the files that gets no point."""
    scored = rows.loc[rows["outcome"] == SCORED, "s003"]
    dropped = []
    for code, own in rows[~rows["s003"].isin(scored)].groupby("s003"):
        reason = max(own["outcome"], key=OUTCOMES.index)
        if reason == INCOMPLETE:
            reason = _why_incomplete(sample[sample["s003"] == code])
        dropped.append((code, name_of(code), own["n"].sum(), reason))
    columns = {"s003": "int64", "country": "str", "n": "int64", "reason": "str"}
    return pd.DataFrame(dropped, columns=list(columns)).astype(columns)


def _why_incomplete(respondents: pd.DataFrame) -> str:
    never = [item.upper() for item in ITEM_NAMES if respondents[item].isna().all()]
    return f"no answer to {listing(never, 10)}" if never else "nobody answered all ten items"


def row_warnings(rows: pd.DataFrame) -> list[str]:
    """A sentence for each file and each fault that cost it rows."""
    warnings = []
    faulty = rows[rows["outcome"].isin([*UNDATED, REPEATED, *BAD_WEIGHTS])]
    for (file, outcome), own in faulty.groupby(["file", "outcome"], sort=False):
        countries = listing(filter(None, own["country"].unique()), 5)
        where = f" (in {countries})" if countries else ""
        cause = "the same survey is given twice" if outcome == REPEATED else f"the {outcome}"
        fix = " Correct the weights, or ignore them with --no-weights." if outcome in BAD_WEIGHTS else ""
        warnings.append(f"{file}: {counted(own['n'].sum(), 'row')}{where} left out because {cause}.{fix}")
    return warnings


def sample_warnings(
    sample: pd.DataFrame, file_names: Sequence[str], name: Callable[[int], str] = name_of
) -> Iterator[str]:
    if doubled := doubled_countries(sample):
        where = listing(filter(None, map(name, doubled)), 5) or listing(file_names)
        yield (
            f"Every respondent of a survey in {where} appears at least twice. "
            "If the same survey is in one file twice, remove the copy: it makes the intervals too narrow."
        )
    weights, files = sample["weight"], sample["file"]
    if weights.max() > _OUTSIZE_WEIGHT * weights.median():
        yield (
            f"The largest weight, {weights.max():g} in {file_names[files[weights.idxmax()]]}, is over "
            f"{_OUTSIZE_WEIGHT} times the median. If it is a code for a missing weight, make it negative."
        )
    means = weights.groupby(files).mean()
    if means.max() > _WEIGHTS_APART * means.min():
        yield (
            f"The weights average {means.max():,.2f} in {file_names[means.idxmax()]} and {means.min():,.2f} "
            f"in {file_names[means.idxmin()]}, so the first counts for far more. Put them on one scale."
        )


def nobody_left(rows: pd.DataFrame, sample: pd.DataFrame) -> InputError:
    totals = rows.groupby("outcome")["n"].sum().sort_values(ascending=False)
    account = "; ".join(f"{outcome}: {counted(n, 'row')}" for outcome, n in totals.items())
    last = max(totals.index, key=OUTCOMES.index)
    if last == INCOMPLETE:
        fix = f"The map needs all ten items, and here there is {_why_incomplete(sample)}."
        fix = fix.replace("there is nobody", "nobody")
    elif last in BAD_WEIGHTS:
        fix = "Name the right column with --columns weight=NAME, or ignore the weights with --no-weights."
    elif last in NOT_CHOSEN:
        fix = (
            f"Choose others with --waves, --years or --countries; the default is wave {FIRST_WAVE} and later."
        )
    else:
        fix = "Fill that column in, or name the right one with --columns."
    return InputError(f"{listing(rows['file'].unique())}: no respondent is left ({account}). {fix}")
