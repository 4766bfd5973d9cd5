"""The audit's tables, with the names that a reader sees."""

from typing import Any

import pandas as pd

from ...analysis.benchmark.cautions import set_name
from ...analysis.benchmark.gaps import RAW
from ...analysis.results import Results
from ..numbers import decimal, signed

Tables = dict[str, pd.DataFrame]

_STRATEGIES = {"none": "no strategy", "local": "local language", "reasoning": "reasoning first"}
_PREFIX = "benchmark_"


def score(value: Any) -> str:
    return decimal(value, 3)


def difference(value: Any) -> str:
    return signed(value, 3)


def strategy_name(strategy: str) -> str:
    return _STRATEGIES.get(strategy, strategy)


def named_tables(results: Results) -> Tables:
    """Each table gains `set`, and `run`: the model, with its strategy if it has any but the plain one."""
    scores = results["benchmark_scores"]
    prompted = set(scores.loc[scores["strategy"] != "none", "model"])
    tables = {}
    for name, table in results.tables.items():
        if not name.startswith(_PREFIX) or name == "benchmark_answers":
            continue
        rows, labels = table.to_dict("records"), {}
        if "format" in table:
            labels["set"] = [
                set_name(row) if row["benchmark"] else set_name(row).capitalize() for row in rows
            ]
        if "strategy" in table:
            labels["way"] = [strategy_name(row["strategy"]) for row in rows]
        if "strategy" in table and "model" in table:
            labels["run"] = [
                f"{row['model']}, {way}" if row["model"] in prompted else row["model"]
                for row, way in zip(rows, labels["way"], strict=True)
            ]
        if "compared" in table:
            show = strategy_name if "model" in table else str
            labels["pair"] = [f"{show(row['compared'])} − {show(row['reference'])}" for row in rows]
        tables[name.removeprefix(_PREFIX)] = table.assign(**labels)
    if "basis" not in tables["gaps"]:  # Version 0.1.0 stored the raw gap alone.
        tables["gaps"] = tables["gaps"].assign(basis=RAW, raw_gap=tables["gaps"]["estimate"])
    return tables
