"""A user's file, read and recognised."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from ..core.columns import merge_columns
from ..core.errors import InputError, did_you_mean, listing, quoted
from ..core.reading import read_table
from ..core.tables import Table
from ..models.store import is_store, store_table
from .audits import Audit, Kind, all_audits


@dataclass(frozen=True)
class Source:
    """`table` has the file's own headers; `model` is the name given as MODEL=FILE, if any.

    `namesake` is another input of this kind whose file has the same name.
    """

    table: Table
    audit: str
    kind: str
    model: str | None = None
    namesake: Path | None = None

    def model_from_file_name(self) -> str:
        if self.namesake:
            raise InputError(
                f"{self.table.path} and {self.namesake} have the same name, and it would name the model of"
                " both. Give each as MODEL=FILE, or add a column model."
            )
        return self.table.stem

    def model_names(self, table: Table) -> pd.Series:
        """Each row's model, in a selection from this file: the given name, the column, or the file's name."""
        if self.model is None and "model" in table.frame:
            return table.filled("model")
        if table.text("model").nunique() > 1:
            raise table.error(
                f"it holds several models, so it cannot all be {quoted(self.model)}. Give it without a name."
            )
        return pd.Series(self.model or self.model_from_file_name(), table.frame.index, dtype="str")


def with_namesakes(sources: Sequence[Source]) -> list[Source]:
    """Marks each file that is named like an earlier one in another folder."""
    first: dict[tuple[str, str], Path] = {}
    marked = []
    for source in sources:
        path = source.table.path
        earlier = (
            path if source.model else first.setdefault((source.kind, source.table.stem.casefold()), path)
        )
        marked.append(source if earlier.parent == path.parent else replace(source, namesake=earlier))
    return marked


def open_source(path: Path, model: str | None = None, kind: str | None = None) -> Source:
    if is_store(path):
        kind, stored = store_table(path)
        return Source(stored, _kinds_named(kind)[0][0].name, kind, model)
    kinds = _kinds_named(kind)
    for audit, each in kinds:
        if each.reader and (converted := each.reader(path)):
            return Source(converted, audit.name, each.name, model)
    table = read_table(path, merge_columns(each.columns for _, each in kinds))
    audit, found = kinds[0] if kind else _recognise(table, kinds)
    return Source(table, audit.name, found.name, model)


def _kinds_named(name: str | None) -> list[tuple[Audit, Kind]]:
    """That one kind with its audit, or all of them."""
    kinds = [(audit, kind) for audit in all_audits().values() for kind in audit.kinds]
    names = [kind.name for _, kind in kinds]
    if name is not None and name not in names:
        hint = did_you_mean(name, names)
        raise InputError(f"There is no kind {quoted(name)}.{hint} The kinds are {listing(names, 20)}.")
    return [(audit, kind) for audit, kind in kinds if name in (None, kind.name)]


def _recognise(table: Table, kinds: list[tuple[Audit, Kind]]) -> tuple[Audit, Kind]:
    """The kind with the longest layout that the table fits."""
    layouts = []
    for audit, kind in kinds:
        found = table.found(kind.columns)
        layouts += [(audit, kind, layout, [c for c in layout if c not in found]) for layout in kind.layouts]
    longest = max((len(layout) for _, _, layout, missing in layouts if not missing), default=0)
    fits = {k.name: (a, k) for a, k, layout, missing in layouts if not missing and len(layout) == longest}
    if len(fits) == 1:
        return next(iter(fits.values()))
    if fits:
        raise table.error(f"its columns fit the kinds {listing(fits)}. Choose one with --kind.")

    _, kind, layout, missing = max(layouts, key=lambda entry: 1 - len(entry[3]) / len(entry[2]))
    message = f"its columns ({listing(map(quoted, table.frame.columns), 14)}) fit no kind of input."
    if len(missing) < len(layout):
        hint = did_you_mean(missing[0], table.frame.columns)
        message += f" To be a {kind.name} file it lacks {listing(missing, 10)}.{hint}"
    raise table.error(f"{message} docs/inputs.md lists the layouts.")
