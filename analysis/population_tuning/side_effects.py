"""What else tuning did: to the loss on ordinary text, and to the places on the cultural map."""

import numpy as np
import pandas as pd

from ...models.tuning.options import VALIDATION_LOSS
from ...survey.reference import AXES
from ..map.placement import distance
from ..stats.clusters import clustered_ratio
from ..stats.paired import compare_pairs
from .ladders import ESTIMATE

_PEOPLE = ["people_x", "people_y"]


def epochs(updates: pd.DataFrame) -> pd.DataFrame:
    """Each epoch's mean training loss and its validation loss, and whether its adapter is the one `kept`."""
    by_epoch = updates.groupby(["seed", np.ceil(updates["epoch"]).rename("number")])
    table = by_epoch.agg(
        epoch=("epoch", "max"), loss=("loss", "mean"), validation_loss=(VALIDATION_LOSS, "last")
    )
    table = table.reset_index().drop(columns="number")
    preference = table[VALIDATION_LOSS].fillna(-table["epoch"])
    return table.assign(kept=preference.groupby(table["seed"]).rank(method="first") == 1)


def ordinary_loss(passages: pd.DataFrame) -> pd.DataFrame:
    """In nats a token, with passages as the unit of evidence and seeds averaged."""
    means = passages.groupby("passage")[["tokens", "base", "tuned"]].mean()
    tokens = means["tokens"].to_numpy()
    change = clustered_ratio((means["tuned"] - means["base"]).to_numpy() * tokens, tokens)
    row = {stage: np.average(means[stage], weights=tokens) for stage in ("base", "tuned")}
    row |= {name: float(value) for name, value in change.items()}
    return pd.DataFrame([row | {"n": len(means), "tokens": int(tokens.sum())}])


def map_places(points: pd.DataFrame, trained: set[str]) -> pd.DataFrame:
    """A row for each population: `base_x` to `people_y`, with seeds averaged, and `trained`."""
    means = points.groupby(["stage", "population"])[[*AXES, *_PEOPLE]].mean()
    stages = [means.xs(stage)[AXES].add_prefix(f"{stage}_") for stage in ("base", "tuned")]
    places = pd.concat([*stages, means.xs("base")[_PEOPLE]], axis=1).reset_index()
    return places.assign(trained=places["population"].isin(trained))


def map_moves(places: pd.DataFrame) -> pd.DataFrame:
    """`tuned` less `before`, with populations as the unit of evidence.

    The measures are the two axes; the `distance` from a country's people; and as `specific`, that distance
    where `before` is the tuned model told each of the other countries.
    """
    rows = []
    for is_trained, own in places.groupby("trained"):
        measures = {axis: (own[f"tuned_{axis}"].to_numpy(), own[f"base_{axis}"].to_numpy()) for axis in AXES}
        if len(countries := own.dropna(subset=_PEOPLE)) > 1:
            base, tuned, people = (
                countries[[f"{stage}_x", f"{stage}_y"]].to_numpy() for stage in ("base", "tuned", "people")
            )
            right = distance(tuned, people)
            wrong = (distance(tuned[None], people[:, None]).sum(axis=1) - right) / (len(countries) - 1)
            measures |= {"distance": (right, distance(base, people)), "specific": (right, wrong)}
        for measure, (after, before) in measures.items():
            found = compare_pairs(pd.DataFrame({0: after, 1: before}), [(0, 1)]).iloc[0]
            means = {"before": found["second_mean"], "tuned": found["first_mean"]}
            rows.append({"trained": is_trained, "measure": measure, **means, **found[[*ESTIMATE, "n"]]})
    return pd.DataFrame(rows).sort_values("trained", ascending=False, kind="stable")
