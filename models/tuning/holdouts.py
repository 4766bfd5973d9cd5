"""Which of people's cells are trained on, and which are held out. A cell is one item in one population."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from ...core.errors import InputError, counted, did_you_mean, listing, quoted
from .options import HoldoutOptions

TRAINING, VALIDATION, UNUSED = "training", "validation", "unused"
SPLITS = ("cells", "populations", "items", "file", "file_items")
"""The test parts: single cells, whole populations, whole batteries, and the cells of `--test`, on items
that were trained on and on others."""

_PAIR = 2
"""A held-out cell is compared with the answer for another held-out population, so they come two or more."""
_FEWEST_TRAINED_POPULATIONS = 2
_FEWEST_TRAINED_ITEMS = 5


def assign_parts(cells: pd.DataFrame, untrained: Collection[str], options: HoldoutOptions) -> pd.Series:
    """The part of each row of `item, population, battery`. The items `untrained` never train."""
    cells = cells.sort_values(["item", "population"])
    rng = np.random.default_rng(options.seed)
    in_populations = cells["population"].isin(_held_out_populations(cells, options, rng))
    in_batteries = cells["battery"].isin(_held_out_batteries(cells, options, rng))
    parts = pd.Series(TRAINING, cells.index, dtype="str")
    parts[cells["item"].isin(untrained)] = UNUSED
    parts[in_populations & (parts == TRAINING)] = "populations"
    parts[in_batteries] = "items"
    parts[in_batteries & in_populations] = UNUSED

    parts[_some_cells(cells[parts == TRAINING], options.test_share, _PAIR, rng)] = "cells"
    # Every item costs a pass through the model after each epoch, so validation takes more cells of fewer.
    left = cells[parts == TRAINING]
    parts[_some_cells(left, options.validation_share, _cells_to_validate(left), rng)] = VALIDATION
    _refuse_too_few(cells, parts, options)
    return parts.sort_index()


def _held_out_populations(
    cells: pd.DataFrame, options: HoldoutOptions, rng: np.random.Generator
) -> Sequence[str]:
    names = sorted(cells["population"].unique())
    shuffled = list(rng.permutation(names))
    if options.test_populations:
        return _named(options.test_populations, names, "--test-populations")
    if not options.population_share:
        return []
    count = max(round(options.population_share * len(names)), _PAIR)
    if len(names) - count < _FEWEST_TRAINED_POPULATIONS + _PAIR:
        raise InputError(
            f"There are too few populations to hold out {count} of {len(names)} whole, and single cells of"
            " the rest. Add populations, or hold out none whole with --population-share 0."
        )
    return shuffled[:count]


def _held_out_batteries(
    cells: pd.DataFrame, options: HoldoutOptions, rng: np.random.Generator
) -> Sequence[str]:
    """Batteries in random order, passing over any that would take more than its share of the items."""
    sizes = cells.groupby("battery")["item"].nunique()
    shuffled = list(rng.permutation(sizes.index))
    if options.test_batteries:
        return _named(options.test_batteries, list(sizes.index), "--test-batteries")
    if not options.battery_share:
        return []
    if len(sizes) < 2 * _PAIR:
        raise InputError(
            f"There are too few batteries to hold out two: the items are in {listing(sizes.index)}. Divide"
            ' them further in the column "battery", or hold out none with --battery-share 0.'
        )
    room = options.battery_share * sizes.sum()
    chosen: list[str] = []
    for name in shuffled:
        # No battery may be most of the test, or the interval over batteries would rest on one.
        if sizes[name] <= min(room - sizes[chosen].sum(), room / _PAIR):
            chosen.append(name)
    return chosen if len(chosen) >= _PAIR else sorted(shuffled, key=sizes.get)[:_PAIR]


def _named(given: Sequence[str], known: Sequence[str], flag: str) -> Sequence[str]:
    for name in given:
        if name not in known:
            hint = did_you_mean(name, known) or f" There are {listing(known, 8)}."
            raise InputError(f"{flag}: the people's answers have no {quoted(name)}.{hint}")
    if len(set(given)) < _PAIR:
        raise InputError(f"{flag} needs at least two names, since one alone can be compared with nothing.")
    return given


def _cells_to_validate(cells: pd.DataFrame) -> int:
    return max(cells["population"].nunique() // 5, 1)


def _some_cells(cells: pd.DataFrame, share: float, fewest: int, rng: np.random.Generator) -> list[int]:
    """About this share of the cells: of each item none or at least `fewest`, and never its last two."""
    by_item = [own.index for _, own in cells.groupby("item")]
    chosen: list[int] = []
    owed = 0.0
    for at in rng.permutation(len(by_item)):
        own = by_item[at]
        owed += share * len(own)
        count = min(round(owed), len(own) - _FEWEST_TRAINED_POPULATIONS)
        if count >= fewest:
            chosen += list(rng.choice(own, count, replace=False))
            owed -= count
    return chosen


def _refuse_too_few(cells: pd.DataFrame, parts: pd.Series, options: HoldoutOptions) -> None:
    trained = cells[parts == TRAINING]
    items, populations = trained["item"].nunique(), trained["population"].nunique()
    if items < _FEWEST_TRAINED_ITEMS or populations < _FEWEST_TRAINED_POPULATIONS:
        raise InputError(
            f"Only {counted(items, 'item')} in {counted(populations, 'population')} would be left to train"
            f" on, and tuning needs {_FEWEST_TRAINED_ITEMS} in {_FEWEST_TRAINED_POPULATIONS}. Add more, or"
            " hold out fewer."
        )
    for part, share, flag in (
        ("cells", options.test_share, "--test-share"),
        (VALIDATION, options.validation_share, "--validation-share"),
    ):
        if share and not (parts == part).any():
            raise InputError(
                f"With {counted(populations, 'population')} and {counted(items, 'item')}, {flag} {share:g}"
                f" holds out no cell. Add populations or raise it, or do without by giving {flag} 0."
            )
    if not parts.isin(SPLITS).any() and not options.test:
        raise InputError("Nothing is held out, so nothing could be tested. Raise a share, or give --test.")
