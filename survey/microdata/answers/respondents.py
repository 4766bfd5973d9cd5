"""One file's respondents, with their groups and their answers to a questionnaire."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ....core.errors import InputError, did_you_mean, quoted
from ....core.tables import Table
from ...questionnaire import Item
from ..opened import OpenFile
from ..releases import (
    ASKED,
    DESIGN,
    LABELS,
    MAPPABLE,
    OWN_NAMES,
    WAVE_COLUMNS,
    Layout,
    harmless_codes,
    recognise_by_marks,
    source_of,
)
from ..repeats import patterns_of
from ..respondents import dates_and_weights
from .cells import RecordedColumn
from .columns import Headers, ItemColumns, columns_of
from .groups import Grouping, country_names, group_names
from .items import AnswerReader, Answers, hides_options

_SYNONYMS = {"gender": "sex"}
_FEWEST_PATTERNS, _DISTINCT_SHARE = 50, 0.25


@dataclass(frozen=True)
class Located:
    """Where a file keeps what is asked of it. A `--by` column is in `groups`, by the name that was given."""

    file: OpenFile
    layout: Layout
    items: dict[str, ItemColumns]
    groups: dict[str, str | None]

    @property
    def is_release(self) -> bool:
        return self.layout.release is not OWN_NAMES

    @property
    def has_items(self) -> bool:
        return any(columns.headers for columns in self.items.values())

    def is_country(self, group: str) -> bool:
        return group == "country" or self.groups[group] == self.layout.headers.get("country", "")


def locate(
    file: OpenFile, items: Collection[Item], groups: Sequence[str], mapping: Mapping[str, str]
) -> Located:
    headers = Headers(file.headers, file.path.name)
    parts = [part for item in items for part in (*source_of(item).ranks, *source_of(item).mentions)]
    wanted = {*DESIGN, *ASKED, *parts, *(item.name for item in items), *(_SYNONYMS.get(g, g) for g in groups)}
    ours = {name: header for name, header in mapping.items() if name in MAPPABLE}
    layout = recognise_by_marks(file.headers, ours, wanted, file.path.name)

    def column(group: str) -> str | None:
        known = layout.headers.get(_SYNONYMS.get(group, group))
        own = headers.find(mapping.get(group, "")) or (known if group in DESIGN else None)
        return own or headers.find(group) or known

    found = {item.name: columns_of(item, headers, layout, mapping) for item in items}
    return Located(file, layout, found, {group: column(group) for group in groups})


def check_groups(located: Located) -> None:
    for group, header in located.groups.items():
        if header is None and group != "country" and not (group == "wave" and _has_waves(located)):
            hint = did_you_mean(group, located.file.headers)
            raise InputError(
                f"{located.file.path.name} has no column {quoted(group)} to group by.{hint} Correct --by, or "
                f"name the column with --columns {group}=NAME."
            )


def _has_waves(located: Located) -> bool:
    return bool(located.layout.release.wave or located.layout.headers.keys() & set(WAVE_COLUMNS))


def with_design(located: Located, needed: Collection[str]) -> Located:
    """Outside the known releases, a column called "wave" or "year" may mean anything, so it is not read."""
    unread = () if located.is_release else {*DESIGN, *ASKED} - {"weight", *needed}
    headers = {name: header for name, header in located.layout.headers.items() if name not in unread}
    return replace(located, layout=replace(located.layout, headers=headers))


@dataclass(frozen=True)
class FileAnswers:
    """`respondents` has `year, wave, weight, pattern`, and `countries` and `groups` have a name for each."""

    respondents: pd.DataFrame
    countries: pd.Categorical | None
    groups: dict[str, pd.Categorical]
    answers: dict[str, Answers]
    warnings: list[str]
    notes: list[str]


def read_answers(located: Located, items: Mapping[str, Item], grouping: Grouping) -> FileAnswers:
    file, layout = located.file, located.layout
    held = [(header, items[name]) for name, columns in located.items.items() for header in columns.headers]
    telling = [layout.headers[name] for name in ASKED] if layout.headers.keys() >= set(ASKED) else []
    coded = [*(header for header, _ in held), *telling]
    design = [layout.headers[name] for name in DESIGN if name in layout.headers]
    hidden = {header for header, item in held if hides_options(file, header, item)}
    table = file.table(
        [*design, *filter(None, located.groups.values()), *coded], hidden, set(coded) - set(design)
    )

    reader, harmless = AnswerReader(file, table), harmless_codes(layout)
    answers = {
        name: reader.read(items[name], columns, harmless.get(columns.own or "", ()))
        for name, columns in located.items.items()
    }
    respondents = pd.DataFrame(dates_and_weights(table, layout), table.frame.index).reset_index(drop=True)
    respondents["pattern"] = _patterns(file, table, telling, answers)

    notes: list[str] = []
    countries = None
    if header := layout.headers.get("country"):
        own = next((labels for name, labels in grouping.labels.items() if located.is_country(name)), {})
        countries = country_names(
            RecordedColumn.of(table, header, file.variable(header)), own, located.is_release, notes
        )
    groups = {
        name: group_names(_group_column(located, table, name, respondents), name, grouping, notes)
        for name in located.groups
        if not located.is_country(name)
    }
    return FileAnswers(respondents, countries, groups, answers, reader.warnings, notes)


def _group_column(located: Located, table: Table, name: str, respondents: pd.DataFrame) -> RecordedColumn:
    header = located.groups[name]
    if header is None or (name == "wave" and located.is_release):
        return RecordedColumn.of(Table(table.path, respondents), "wave", located.file.variable(""))
    variable = located.file.variable(header)
    ours = next((own for own in LABELS if located.layout.release.headers.get(own) == header.upper()), None)
    return RecordedColumn.of(
        table, header, replace(variable, labels=LABELS[ours]) if ours and not variable.labels else variable
    )


def _patterns(
    file: OpenFile, table: Table, telling: Sequence[str], answers: Mapping[str, Answers]
) -> np.ndarray:
    """A number for each row's answers, by which a survey that is given twice is known."""
    if telling:
        columns = (RecordedColumn.of(table, header, file.variable(header)) for header in telling)
        return patterns_of(
            column.by_row([cell.number if 0 < cell.number < 16 else 0 for cell in column.cells])
            for column in columns
        )
    patterns = np.zeros(len(table.frame), np.uint32)
    for each in answers.values():
        patterns = patterns * np.uint32(1_000_003) + (np.maximum(each.state, -1).astype(np.int16) + 1).astype(
            np.uint32
        )
    if len(pd.unique(patterns)) >= max(_FEWEST_PATTERNS, _DISTINCT_SHARE * len(patterns)):
        return patterns
    # On a few items any two surveys look alike, so no row is given a twin.
    return np.random.default_rng(list(str(file.path).encode())).integers(
        2**32, size=len(patterns), dtype=np.uint32
    )
