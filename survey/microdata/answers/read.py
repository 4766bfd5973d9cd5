"""From a user's files to the respondents who count, with their groups and answers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from ....core.countries import country_code, country_key
from ....core.errors import InputError, counted, did_you_mean, listing, quoted
from ...questionnaire import Item
from ..archives import SurveyFile
from ..countries import name_of
from ..opening import distinct_names, open_all, rows_by_download, without_codebooks
from ..releases import ABSENT, MISSING, WAVE_COLUMNS
from ..respondents import check_country, with_weight
from ..selection import SCORED, Selection, count_rows, nobody_left, outcomes, row_warnings, sample_warnings
from .groups import Grouping
from .items import Answers
from .respondents import FileAnswers, Located, check_groups, locate, read_answers, with_design

COUNTED = "counted"
_UNLISTED = 100_000
"""Countries that have no code are numbered from here."""


@dataclass(frozen=True)
class ToRead:
    """What is to be read. `countries` are as the user typed them, and `mapping` is that of `--columns`."""

    items: Mapping[str, Item]
    grouping: Grouping
    selection: Selection
    countries: Sequence[str]
    mapping: Mapping[str, str]
    use_weights: bool


@dataclass(frozen=True)
class Respondents:
    """Those who count, and an account of all the others.

    Attributes:
        frame: `file, s003, year, weight`, indexed by the position among the rows of all files.
        groups: For each `--by` column, each respondent's group, and "" for none.
        located: Where each file keeps the items.
        rows: What became of the rows of each file, country, wave and year.
    """

    frame: pd.DataFrame
    groups: dict[str, pd.Categorical]
    located: dict[str, Located]
    contents: list[FileAnswers]
    downloads: dict[Path, int]
    rows: pd.DataFrame
    warnings: list[str]

    def answers(self, item: str) -> Answers:
        return Answers.joined([each.answers[item] for each in self.contents], self.frame.index.to_numpy())


def read_questionnaire_answers(paths: Sequence[Path], request: ToRead) -> Respondents:
    items, names = request.items, list(dict.fromkeys(name for by in request.grouping.by for name in by))
    expect = dict.fromkeys(names, ()) | {item.name: item.aliases for item in items.values()}
    with open_all(paths, request.mapping, expect, several=items) as opened:
        found = [locate(each, items.values(), names or ["country"], request.mapping) for _, each in opened]
        kept = without_codebooks(opened, [each.has_items for each in found])
        is_placed = all("country" in found[at].layout.headers for at in kept) or len(request.countries) == 1
        names = names or ["country"] * is_placed
        located = [_checked(found[at], request, names) for at in kept]
        contents = [read_answers(each, items, request.grouping) for each in located]
    return _merge([opened[at][0] for at in kept], located, contents, request, names)


def _checked(located: Located, request: ToRead, groups: Sequence[str]) -> Located:
    file, items = located.file, list(request.items)
    if not located.has_items:
        raise InputError(
            f"{file.path.name} has no column for any item of the questionnaire ({listing(items, 4)})."
            f"{did_you_mean(items[0], file.headers)} Its columns are "
            f"{listing(map(quoted, filter(None, file.headers)))}. Name them with --columns {items[0]}=NAME."
        )
    check_groups(located)
    needs_country = bool(request.countries) or any(map(located.is_country, groups))
    if needs_country and len(request.countries) != 1:
        check_country(located.layout, file.path.name)
    waves, years = request.selection.waves, request.selection.years
    needed = ["country"] * needs_country + ["year"] * bool(years) + [*WAVE_COLUMNS] * bool(waves)
    layout = with_weight(located.layout, request.use_weights, file.path.name)
    return with_design(Located(file, layout, located.items, located.groups), needed)


def _merge(
    files: Sequence[SurveyFile],
    located: Sequence[Located],
    contents: list[FileAnswers],
    request: ToRead,
    groups: Sequence[str],
) -> Respondents:
    names, sizes = distinct_names(files), [len(each.respondents) for each in contents]
    everyone = pd.concat([each.respondents for each in contents], ignore_index=True)
    everyone["file"] = np.repeat(np.arange(len(contents), dtype=np.int16), sizes)
    everyone["s003"], countries = _countries(contents, request.countries)
    chosen = frozenset(_chosen_country(name, countries) for name in request.countries)
    selection = Selection(request.selection.waves, request.selection.years, chosen or None)
    everyone["outcome"] = outcomes(everyone, selection, np.zeros(len(everyone), bool))

    rows = count_rows(everyone, names, countries.__getitem__).drop(columns="s003")
    frame = everyone[everyone["outcome"] == SCORED]
    if frame.empty:
        raise nobody_left(rows, frame)
    named = {
        name: pd.Categorical(everyone["s003"].map(countries))
        if all(each.is_country(name) for each in located)
        else _joined([each.groups.get(name, each.countries) for each in contents])
        for name in groups
    }
    warnings = [*_lacking(located, names), *(text for each in contents for text in each.warnings)]
    return Respondents(
        frame=frame[["file", "s003", "year", "weight"]],
        groups={name: own.take(frame.index.to_numpy()) for name, own in named.items()},
        located=dict(zip(names, located, strict=True)),
        contents=contents,
        downloads=rows_by_download(files, sizes),
        rows=rows.replace({"outcome": {SCORED: COUNTED}}),
        warnings=[*warnings, *row_warnings(rows), *sample_warnings(frame, names, countries.__getitem__)],
    )


def _joined(parts: Sequence[pd.Categorical]) -> pd.Categorical:
    return union_categoricals([part.rename_categories(part.categories.astype("str")) for part in parts])


def _countries(contents: Sequence[FileAnswers], chosen: Sequence[str]) -> tuple[np.ndarray, dict[int, str]]:
    """Each row's country as a number, and each number's name, which is its commonest spelling."""
    only = name_of(code) if chosen and (code := country_code(chosen[0])) else "".join(chosen[:1])
    typed = _joined(
        [
            pd.Categorical([only]).repeat(len(each.respondents)) if each.countries is None else each.countries
            for each in contents
        ]
    )
    unlisted: dict[str, int] = {}
    codes = {
        name: (None if name.isdecimal() else country_code(name))
        or _UNLISTED + unlisted.setdefault(country_key(name), len(unlisted))
        for name in typed.categories
    }
    numbers = np.array([codes[name] if name else MISSING for name in typed.categories], np.int32)[typed.codes]
    is_unplaced = np.repeat(
        [each.countries is None for each in contents], [len(e.respondents) for e in contents]
    )
    commonest_last = (
        typed.value_counts().sort_index(key=lambda i: i.astype("str")).sort_values(kind="stable").index
    )
    names = {MISSING: "", ABSENT: ""} | {codes[name]: name for name in commonest_last if name}
    return np.where(is_unplaced & (numbers == MISSING), ABSENT, numbers), names


def _chosen_country(typed: str, countries: Mapping[int, str]) -> int:
    by_name = {country_key(name): code for code, name in countries.items() if name}
    code = by_name.get(country_key(typed)) or country_code(typed)
    if not code or code not in countries:
        hint = (
            did_you_mean(typed, countries.values())
            or f" They hold {listing(filter(None, countries.values()))}."
        )
        raise InputError(f"--countries: the files have nobody in {quoted(typed)}.{hint}")
    return code


def _lacking(located: Sequence[Located], names: Sequence[str]) -> Iterator[str]:
    for each, name in zip(located, names, strict=True):
        if lacking := [item for item, columns in each.items.items() if not columns.headers]:
            yield (
                f"{name} has no column for {counted(len(lacking), 'item')}: {listing(lacking)}. If it has "
                f"another name there, give it with --columns {lacking[0]}=NAME."
            )
