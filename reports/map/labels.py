"""The map's tables with the names that a reader sees."""

import pandas as pd

from ...analysis.map.quality import language_matters, unit_name
from ...analysis.results import Results

Tables = dict[str, pd.DataFrame]

STATUS_LABELS = {
    "coded": "Coded",
    "model_read": "Read by a model",
    "corrected": "Corrected by the user",
    "withdrawn": "Withdrawn by the user",
    "missing": "Missing",
    "empty": "Empty",
    "refused": "Refused",
    "truncated": "Cut short",
    "ambiguous": "Ambiguous",
    "off_scale": "Off the scale",
    "unparseable": "Not understood",
    "filtered": "Filtered by the provider",
    "failed": "Request failed",
}


def named_tables(results: Results) -> Tables:
    """By name without "map_". `name` is the model, with its language where the study has several."""
    tables = {
        name.removeprefix("map_"): table for name, table in results.tables.items() if name.startswith("map_")
    }
    several = language_matters(tables["statuses"])

    def names(models: pd.Series, languages: pd.Series) -> pd.Series:
        pairs = zip(models, languages, strict=True)
        return pd.Series(
            [unit_name(m, language * several) for m, language in pairs], models.index, dtype="str"
        )

    named = {
        name: table.assign(name=names(table["model"], table["language"])) if "model" in table else table
        for name, table in tables.items()
        if name != "answers"
    }
    pairs = named["comparisons"]
    named["comparisons"] = pairs.assign(other_name=names(pairs["other_model"], pairs["other_language"]))
    return named
