"""The results of a study, and the folder that stores them."""

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from ..core.errors import InputError, did_you_mean, quoted
from ..core.files import finish_moves
from ..core.formats import read_versioned_json
from ..core.old_pandas import as_pandas_3
from ..core.provenance import package_versions
from ..core.spreadsheets import unguard, write_csv
from .audit_data import Note
from .findings import FINDINGS, audit_findings, findings_table, notebook_html
from .migrations import migrated
from .settings import Settings

FORMAT, VERSION = "culturestat-results", 1
MANIFEST = "manifest.json"
SUMMARY_TABLES = "summary tables"
"""The fact that lists an audit's tables where it has no records, and so cannot be analysed again."""


@dataclass
class AuditSummary:
    """An audit's facts and notes. Those of `measure` stand apart, since analysing again cannot redo them."""

    facts: dict[str, Any] = field(default_factory=dict)
    measure_notes: list[Note] = field(default_factory=list)
    analyse_notes: list[Note] = field(default_factory=list)

    @property
    def notes(self) -> list[Note]:
        return [*self.measure_notes, *self.analyse_notes]

    @property
    def warnings(self) -> list[str]:
        return [note.text for note in self.notes if note.level == "warning"]


@dataclass(repr=False)
class Results:
    """What `analyze` returns. A notebook shows its main findings, and `results["map_points"]` is a table.

    Attributes:
        tables: Every table by name, at full precision. `results["findings"]` is made from them, and has a
            row for every claim that was tested.
        audits: The facts and notes of each audit that ran.
        settings: The settings in force. A file appears as its name and hash.
        inputs: The name, SHA-256 hash, kind and number of rows of each file that was read.
        publication: The title, authors and styles, from the study file.
        study_folder: Where the study file lies, if there was one. It is not stored.
        analysed_with: The settings with the paths of their files. It is not stored.
        withheld: In the results that `published` gives, sentences on what they lack. Otherwise None.
    """

    tables: dict[str, pd.DataFrame]
    audits: dict[str, AuditSummary]
    settings: dict[str, Any]
    inputs: list[dict[str, Any]]
    publication: dict[str, Any] = field(default_factory=dict)
    study_folder: Path | None = None
    versions: dict[str, str] = field(default_factory=package_versions)
    analysed_with: Settings | None = None
    withheld: list[str] | None = None

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name == FINDINGS:
            with as_pandas_3():
                return findings_table(audit_findings(self))
        if name not in self.tables:
            raise KeyError(f"There is no table {quoted(name)}.{did_you_mean(name, self.tables)}")
        return self.tables[name]

    def __repr__(self) -> str:
        return f"Results(tables={list(self.tables)})"

    def _repr_html_(self) -> str:
        with as_pandas_3():
            return notebook_html(self)

    @property
    def warnings(self) -> list[str]:
        """What a reader must know before quoting these results."""
        return list(dict.fromkeys(text for audit in self.audits.values() for text in audit.warnings))


def write_results(results: Results, folder: Path) -> None:
    """Write the tables and the manifest into a folder from `staged_output`."""
    (folder / "tables").mkdir(parents=True, exist_ok=True)
    for name, table in results.tables.items():
        write_csv(table, folder / "tables" / f"{name}.csv")
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "seed": results.settings.get("seed"),
        "settings": results.settings,
        "inputs": results.inputs,
        "versions": results.versions,
        "publication": results.publication,
        "audits": {name: asdict(summary) for name, summary in results.audits.items()},
        "tables": {
            name: {column: _stored_type(values) for column, values in table.items()}
            for name, table in results.tables.items()
        },
    }
    text = json.dumps(manifest, indent=1, ensure_ascii=False, allow_nan=False)
    (folder / MANIFEST).write_bytes(f"{text}\n".encode())


def _stored_type(values: pd.Series) -> str:
    return str(values.dtype) if values.dtype.kind in "biuf" else "str"


def load_results(folder: str | os.PathLike[str]) -> Results:
    """The results that `analyze` or `report` wrote to a folder, with every number as it was."""
    folder = Path(folder)
    finish_moves(folder)
    if not (folder / MANIFEST).is_file():
        raise InputError(
            f"{folder} is not a results folder, as it has no {MANIFEST}. Give the folder that analyze or"
            " report wrote."
        )
    manifest = read_versioned_json(folder / MANIFEST, FORMAT, VERSION)
    try:
        audits = {
            name: AuditSummary(
                stored["facts"],
                [Note(**note) for note in stored["measure_notes"]],
                [Note(**note) for note in stored["analyse_notes"]],
            )
            for name, stored in manifest["audits"].items()
        }
        tables = {name: _load_table(folder, name, types) for name, types in manifest["tables"].items()}
        return Results(
            migrated(tables),
            audits,
            manifest["settings"],
            manifest["inputs"],
            manifest["publication"],
            versions=manifest["versions"],
        )
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{folder / MANIFEST} is incomplete ({error}). Run the analysis again.") from None


def _load_table(folder: Path, name: str, types: dict[str, str]) -> pd.DataFrame:
    path = folder / "tables" / f"{name}.csv"
    if not name.isidentifier():
        raise InputError(f"{folder / MANIFEST}: {quoted(name)} is not a table name.")
    if not types:
        return pd.DataFrame()
    # pandas 2 would round the last digits of a number while it reads the file.
    floats = {column: kind for column, kind in types.items() if kind == "float64"}
    try:
        table = pd.read_csv(
            path,
            dtype=types | dict.fromkeys(floats, "object"),
            keep_default_na=False,
            na_values={column: [""] for column, kind in types.items() if kind != "str"},
            skip_blank_lines=False,
        )
        table = table.rename(columns=unguard)[list(types)].astype(floats)
    except (OSError, ValueError, KeyError) as error:
        raise InputError(
            f"{path} is missing or has been changed ({error}). Run the analysis again."
        ) from None
    texts = [column for column, kind in types.items() if kind == "str"]
    return table.assign(**{column: table[column].map(unguard).astype("str") for column in texts})
