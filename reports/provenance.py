"""The tables that say what a report was made from."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

import pandas as pd

from ..analysis.results import Results
from ..core.errors import listing
from .blocks import Block, Column, Listing, TableBlock, table_if_any
from .contents import Chapter
from .numbers import plain


def provenance_blocks(results: Results, parts: Sequence[Chapter]) -> dict[str, Block | None]:
    inputs = pd.DataFrame(results.inputs, columns=["file", "kind", "rows", "sha256"])
    settings = [(name.replace("_", " "), _setting(value)) for name, value in results.settings.items()]
    aside = [(c.audit.title, run, reason) for c in parts for run, reason in c.content.set_aside.items()]
    return {
        "tbl-set-aside": table_if_any(
            pd.DataFrame(aside, columns=["audit", "run", "reason"]),
            [Column("audit", "Audit"), Column("run", "Run"), Column("reason", "Reason")],
            "The runs that the findings leave out.",
        ),
        "tbl-collected": _collected(_asked(results)),
        "prompts": _prompts(_collections(results)),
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


def models_named(parts: Sequence[Chapter]) -> list[str]:
    """The models in the headline tables."""
    tables = [chapter.content.blocks.get(chapter.content.headline) for chapter in parts]
    frames = [table.frame for table in tables if isinstance(table, TableBlock)]
    return [str(name) for frame in frames for name in frame.get("model", frame.get("name", ()))]


def _days(days: Sequence[str]) -> str:
    ends = sorted(map(date.fromisoformat, days))
    return " to ".join(dict.fromkeys(f"{day.day} {day:%B %Y}" for day in ends[:1] + ends[-1:]))


def _collections(results: Results) -> dict[str, Any]:
    return {entry["file"]: entry["collection"] for entry in results.inputs if "collection" in entry}


def _asked(results: Results) -> pd.DataFrame:
    return pd.DataFrame([model for each in _collections(results).values() for model in each["models"]])


def when_asked(results: Results) -> str:
    if (asked := _asked(results)).empty or not (when := _days(list(asked["days"].explode().dropna()))):
        return ""
    names = list(asked["name"].unique())
    who = listing(names) if len(names) <= 3 else f"{len(names)} models"
    return (
        f"We asked {who} {'from' if ' to ' in when else 'on'} {when}. The supplement gives the prompts, and "
        "each model’s identifier, revision and decoding settings."
    )


def _collected(asked: pd.DataFrame) -> TableBlock | None:
    if asked.empty:
        return None
    rows = asked.assign(
        name=asked["name"].mask(asked["judged"] != "", asked["name"] + " (judge)"),
        days=asked["days"].map(_days),
        decoding=[
            "; ".join(f"{name.replace('_', ' ')}: {_setting(value)}" for name, value in each.items())
            for each in asked["decoding"]
        ],
    )
    labels = {"name": "Model", "id": "Identifier", "revision": "Revision", "back_end": "Run through"}
    labels |= {"days": "Asked", "decoding": "Settings"}
    columns = [Column(name, label) for name, label in labels.items()]
    return table_if_any(rows[list(labels)].drop_duplicates(), columns, "The models that were asked.")


def _prompts(collections: Mapping[str, Any]) -> Listing | None:
    """A message that an earlier prompt holds too is not printed again."""
    entries: list[tuple[str, list[tuple[str, str]]]] = []
    printed: set[str] = set()
    for file, collection in collections.items():
        for messages in collection["prompts"]:
            if fresh := [(role.capitalize(), text) for role, text in messages if text not in printed]:
                rest = " (otherwise as before)" if len(fresh) < len(messages) else ""
                entries.append((f"Prompt {len(entries) + 1}, from {file}{rest}", fresh))
                printed |= {text for _, text in messages}
        if collection["more"]:
            entries.append((f"Further items and ways of asking are only in {file}.", []))
    return Listing(entries) if entries else None


def _setting(value: Any) -> str:
    if isinstance(value, dict) and "sha256" in value:
        return f"{value['file']} (SHA-256 {value['sha256']})" if value["sha256"] else value["file"]
    if isinstance(value, list):
        return ", ".join(map(_setting, value))
    return "" if value is None else plain(value) if isinstance(value, bool) else str(value)
