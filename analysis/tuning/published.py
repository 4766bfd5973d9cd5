"""Table 7 of Mora-Reyes et al. (2025): Mistral-7B before and after tuning, on 50 questions."""

import pandas as pd

TABLE_7 = [
    ("keyword", "", 0.111, 0.151),
    ("sentiment_gap", "", 0.979, 0.412),
    ("similarity", "V1", 0.336, 0.400),
    ("similarity", "V2", 0.376, 0.429),
    ("ce", "", 0.492, 0.701),
]


def replication(changes: pd.DataFrame) -> pd.DataFrame:
    """The published rows beside ours. A human set matches V1 or V2 only if its name ends so."""
    published = pd.DataFrame(TABLE_7, columns=["measure", "set", "published_base", "published_tuned"])
    sets = changes["reference"].str.upper().str.extract(r"(V[12])$")[0].fillna("?")
    ours = changes.assign(set=sets.where(changes["reference"] != "", "")).drop_duplicates(["measure", "set"])
    columns = ["measure", "set", "base", "tuned", "estimate", "conf_low", "conf_high"]
    table = published.assign(published_change=published["published_tuned"] - published["published_base"])
    return table.merge(ours[columns], on=["measure", "set"], how="left")
