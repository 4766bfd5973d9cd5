"""The tables that say what a report was made from."""

from typing import Any

import pandas as pd

from ..analysis.results import Results
from .blocks import Block, Column, TableBlock
from .numbers import plain


def provenance_blocks(results: Results) -> dict[str, Block | None]:
    inputs = pd.DataFrame(results.inputs, columns=["file", "kind", "rows", "sha256"])
    settings = [(name.replace("_", " "), _setting(value)) for name, value in results.settings.items()]
    return {
        "tbl-inputs": TableBlock(
            inputs,
            [
                Column("file", "File"),
                Column("kind", "Kind"),
                Column("rows", "Rows"),
                Column("sha256", "SHA-256"),
            ],
            "The files behind these results.",
        ),
        "tbl-settings": TableBlock(
            pd.DataFrame([pair for pair in settings if pair[1]], columns=["setting", "value"]),
            [Column("setting", "Setting"), Column("value", "Value")],
            "The settings in force, defaults included.",
        ),
        "tbl-versions": TableBlock(
            pd.DataFrame(results.versions.items(), columns=["software", "version"]),
            [Column("software", "Software"), Column("version", "Version")],
            "The software installed when the statistics were computed.",
        ),
    }


def _setting(value: Any) -> str:
    if isinstance(value, dict):
        return (
            f"{value['file']} (SHA-256 {value['sha256']})"
            if value.get("sha256")
            else str(value.get("file", value))
        )
    if isinstance(value, list):
        return ", ".join(map(_setting, value))
    return "" if value is None else plain(value) if isinstance(value, bool) else str(value)
