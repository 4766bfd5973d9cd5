"""From a user's downloads to one checked sample of respondents, with the map's ten items."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from ...core.errors import InputError, did_you_mean, quoted
from ..iw10 import ITEM_NAMES
from .archives import SurveyFile
from .opened import OpenFile
from .opening import distinct_names, open_all, rows_by_download, without_codebooks
from .releases import Layout, check_items, find_header, recognise
from .respondents import FileContent, check_country, read_respondents, with_weight
from .selection import (
    INCOMPLETE,
    SCORED,
    Selection,
    count_rows,
    dropped_countries,
    nobody_left,
    outcomes,
    row_warnings,
    sample_warnings,
)


@dataclass(frozen=True)
class Microdata:
    """The respondents who count, and an account of all the others.

    Attributes:
        sample: `s003, year, wave, weight, group` and the ten items, with NaN for a missing answer.
        downloads: The number of rows in each file that was given.
        files: `file, release, n`.
        checks: For each file and item, how many answers there are, and how many are missing or derived.
        rows: What became of the rows of each file, country, wave and year.
        dropped: The countries that get no point, and why.
    """

    sample: pd.DataFrame
    downloads: dict[Path, int]
    files: pd.DataFrame
    checks: pd.DataFrame
    rows: pd.DataFrame
    dropped: pd.DataFrame
    warnings: list[str]


def read_microdata(
    paths: Sequence[Path],
    selection: Selection,
    mapping: Mapping[str, str],
    group_by: str | None = None,
    use_weights: bool = True,
) -> Microdata:
    """Read, check and merge survey files. `mapping` gives the header for any of `releases.MAPPABLE`."""
    only_country = min(selection.countries) if selection.countries and len(selection.countries) == 1 else None
    with open_all(paths, mapping) as opened:
        found = [recognise(each.headers, mapping, each.path.name) for _, each in opened]
        kept = without_codebooks(opened, [layout.is_survey for layout in found])
        layouts = {
            at: _completed(opened[at][1], found[at], group_by, use_weights, only_country) for at in kept
        }
        contents = [read_respondents(opened[at][1], layouts[at], only_country) for at in kept]
    return _merge([opened[at][0] for at in kept], contents, selection)


def _completed(
    file: OpenFile, layout: Layout, group_by: str | None, use_weights: bool, only_country: int | None
) -> Layout:
    """The checked layout with the grouping column, and with a weight only if it is wanted."""
    name = file.path.name
    check_items(layout, file.headers, name)
    if only_country is None:
        check_country(layout, name)
    headers = with_weight(layout, use_weights, name).headers
    if group_by is not None:
        group = find_header(file.headers, group_by, name) or layout.headers.get(group_by.lower())
        if group is None:
            hint = did_you_mean(group_by, file.headers)
            raise InputError(f"{name} has no column {quoted(group_by)} to group by.{hint}")
        headers = headers | {"group": group}
    return replace(layout, headers=headers)


def _merge(files: Sequence[SurveyFile], contents: Sequence[FileContent], selection: Selection) -> Microdata:
    names, sizes = distinct_names(files), [len(content.respondents) for content in contents]
    everyone = pd.concat([content.respondents for content in contents], ignore_index=True)
    everyone["file"] = np.repeat(np.arange(len(contents), dtype=np.int16), sizes)
    is_incomplete = np.isnan(sum(everyone[item].to_numpy() for item in ITEM_NAMES))
    everyone["outcome"] = outcomes(everyone, selection, is_incomplete)

    rows = count_rows(everyone, names)
    sample = everyone[everyone["outcome"].isin([SCORED, INCOMPLETE])]
    if not (rows["outcome"] == SCORED).any():
        raise nobody_left(rows, sample)
    warnings = [warning for content in contents for warning in content.warnings] + row_warnings(rows)
    warnings += sample_warnings(sample, names)
    checks = pd.concat(
        {name: each.checks for name, each in zip(names, contents, strict=True)}, names=["file"]
    )
    return Microdata(
        sample=sample.drop(columns=["file", "outcome", "pattern"]).reset_index(drop=True),
        downloads=rows_by_download(files, sizes),
        files=pd.DataFrame({"file": names, "release": [each.release for each in contents], "n": sizes}),
        checks=checks.reset_index("file").reset_index(drop=True),
        rows=rows,
        dropped=dropped_countries(rows, sample),
        warnings=warnings,
    )
