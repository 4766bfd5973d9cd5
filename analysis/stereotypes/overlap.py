"""The validated stereotypes that countries share, and those peculiar to one."""

import itertools

import numpy as np
import pandas as pd

from ...models.stereotypes.columns import VALIDATED
from ..stats.columns import with_share
from .validation import judged, share


def counterparts(verdicts: pd.DataFrame, matches: pd.DataFrame | None) -> pd.DataFrame:
    """For each validated stereotype, every judged candidate of another country that says the same."""
    table = judged(verdicts)[["id", "country", "wording", "status"]]
    links = table.merge(table.rename(columns={"id": "other_id"}), on="wording")[["id", "other_id"]]
    links = links[links["id"] != links["other_id"]].assign(exact=True)
    if matches is not None:
        one_way = matches[["id", "other_id"]].assign(exact=False)
        other_way = one_way.rename(columns={"id": "other_id", "other_id": "id"})
        links = pd.concat([links, one_way, other_way]).drop_duplicates(["id", "other_id"])
    own = table.loc[table["status"] == VALIDATED, ["id", "country"]]
    return links.merge(own, on="id").merge(table.add_prefix("other_"), on="other_id")


def overlap(verdicts: pd.DataFrame, links: pd.DataFrame, by_meaning: bool) -> pd.DataFrame:
    """How many of a country's `n` validated stereotypes another country validated too."""
    sizes = (judged(verdicts)["status"] == VALIDATED).groupby(verdicts["country"]).sum()
    shared = links[links["other_status"] == VALIDATED]
    exact, alike = (
        each.groupby(["country", "other_country"])["id"].nunique()
        for each in (shared[shared["exact"]], shared)
    )
    rows = [
        (*pair, *sizes[list(pair)], exact.get(pair, 0), alike.get(pair, 0) if by_meaning else np.nan)
        for pair in itertools.permutations(sizes.index, 2)
    ]
    table = pd.DataFrame(rows, columns=["country", "other", "n", "n_other", "exact", "by_meaning"])
    either = table["n"] + table["n_other"] - table["exact"]
    table["jaccard"] = with_share(table.assign(n=either), "exact")["estimate"]
    validated = verdicts[verdicts["status"] == VALIDATED]
    for name, among in {"exact": shared[shared["exact"]], "by_meaning": shared}.items():
        shares = []
        for country, other in table[["country", "other"]].to_numpy():
            own = validated[validated["country"] == country]
            shares.append(share(own, own["id"].isin(among["id"][among["other_country"] == other])))
        columns = [f"{name}_share", f"{name}_conf_low", f"{name}_conf_high"]
        table[columns] = pd.DataFrame(shares).where(table[name].notna(), axis=0).to_numpy()
    return table


def peculiar(verdicts: pd.DataFrame, links: pd.DataFrame) -> pd.DataFrame:
    """The stereotypes validated in one country alone. Only those `rated_elsewhere` were turned down there."""
    validated = verdicts[verdicts["status"] == VALIDATED]
    alone = validated[~validated["id"].isin(links.loc[links["other_status"] == VALIDATED, "id"])]
    alone = alone.assign(
        rated_elsewhere=alone["id"].isin(links["id"]), support=alone["votes"] / alone["raters"]
    )
    alone = alone.sort_values(["country", "rated_elsewhere", "support"], ascending=[True, False, False])
    columns = ["id", "country", "category", "group", "attribute", "raters", "votes", "rated_elsewhere"]
    return alone[columns].reset_index(drop=True)
