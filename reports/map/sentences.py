"""The map's findings in plain sentences. A claim is made only where the wordings support it."""

from typing import Any

import pandas as pd

from ...analysis.map.placement import MARGIN
from ...analysis.stats.intervals import ALPHA, clear_sign
from ...core.errors import counted, listing
from ...core.languages import language_name
from ...survey.iw10 import ITEMS
from ..numbers import decimal, is_missing, p_equals, percent, signed, with_interval
from ..verdicts import no_difference, no_differences
from .labels import MARGIN_TEXT, MOST_NAMED, SINGLED_OUT, Tables, failures, names_of


def position(tables: Tables) -> list[str]:
    if not len(models := tables["models"]):
        return []
    valid, n = models[~models["name"].isin(failures(tables))], len(tables["countries"])
    ranked = list(valid[valid["n_wordings"] > 1].sort_values("mean_distance", kind="stable").itertuples())

    def far(row: Any) -> str:
        return with_interval(row.mean_distance, row.conf_low, row.conf_high)

    if len(ranked) > 1:
        among = f" of the {len(ranked)} models that can be ranked," if len(ranked) < len(models) else ""
        text = (
            f"With no country named,{among} {ranked[0].name} lies closest to the {n} countries, at"
            f" {far(ranked[0])} map units on average, and {ranked[-1].name} farthest, at {far(ranked[-1])}."
            f" {_lead(ranked[0].name, ranked[1].name, tables)}"
        )
    else:
        first, *others = (valid if len(valid) else models).itertuples()
        text = f"Asked with no country, {first.name} lies {far(first)} map units from the {n} countries"
        text += " on average"
        text += f"; {listing((f'{row.name} lies {far(row)}' for row in others), 4)}." if others else "."
    named = [f"{zone} for {names_of(rows['name'])}" for zone, rows in valid.groupby("nearest_zone")]
    return [text, f"The closest cultural zone is {'; '.join(named)}."] if named else [text]


def _lead(first: str, second: str, tables: Tables) -> str:
    pairs = tables["comparisons"].query("measure == 'default_distance'")
    pair = pairs[pairs["name"].isin([first, second]) & pairs["other_name"].isin([first, second])]
    if pair["p_adjusted"].isna().all():
        return f"Its lead over {second} is not tested."
    if (row := pair.iloc[0])["p_adjusted"] < ALPHA:
        return f"{first} is clearly closer than the next, {second} (adjusted {p_equals(row['p_adjusted'])})."
    return f"The next closest is {second}. {no_difference(row['p_equivalent'], MARGIN_TEXT)}"


def unranked(tables: Tables) -> list[str]:
    placed, failed = tables["points"]["name"].unique(), failures(tables)
    by_reason: dict[str, list[str]] = {}
    for name in filter(failed.__contains__, placed):
        by_reason.setdefault(failed[name], []).append(name)
    sentences = []
    if by_reason:
        reasons = "; ".join(f"for {names_of(names)}, {reason}" for reason, names in by_reason.items())
        sentences.append(
            f"A point that fails a validity check says little about values, and is not ranked: {reasons}."
        )
    models = tables["models"]
    if len(models) > 1 and len(
        single := models["name"][(models["n_wordings"] == 1) & ~models["name"].isin(failed)]
    ):
        sentences.append(f"With one wording only, {names_of(single)} cannot be ranked.")
    return [" ".join(sentences)] if sentences else []


def nearest(tables: Tables) -> list[str]:
    models = tables["models"]
    if not len(models) or not len(models := models[~models["name"].isin(failures(tables))]):
        return []
    is_sure = models["share_nearest"] >= SINGLED_OUT
    unsure = listing(models["name"][~is_sure])
    doubts = [f"For {unsure}, the data do not single out a nearest country."] if unsure else []
    if not 0 < is_sure.sum() <= MOST_NAMED:
        return doubts
    each = (
        f"{row.nearest} for {row.name} ({percent(row.share_nearest)})" for row in models[is_sure].itertuples()
    )
    text = (
        "The nearest country, with the share of resampled wordings in which it stays nearest, is"
        f" {listing(each)}."
    )
    return [" ".join([text, *doubts])]


def differences(tables: Tables) -> list[str]:
    pairs = tables["comparisons"].query("measure == 'position'")
    if not len(pairs):
        return []
    tested, differing = pairs.dropna(subset="p_value"), pairs[pairs["p_adjusted"] < ALPHA]
    if not len(tested):
        text = (
            "Whether the models differ cannot be tested: they have too few wordings, or gave the same"
            " answers."
        )
    elif len(pairs) == 1:
        pair = next(pairs.itertuples())
        verdict = "more than" if len(differing) else "within"
        text = (
            f"{pair.name} and {pair.other_name} lie"
            f" {with_interval(pair.estimate, pair.conf_low, pair.conf_high)} apart, which is {verdict} the"
            f" noise between wordings ({p_equals(pair.p_adjusted)})."
        )
        text += "" if len(differing) else f" {no_difference(pair.p_equivalent, MARGIN_TEXT)}"
    else:
        text = (
            f"Of {counted(len(tested), 'testable pair')} of models, {len(differing) or 'none'}"
            f" {'lie' if len(differing) > 1 else 'lies'} further apart than wording noise explains, after"
            " Holm’s correction"
        )
        names = listing(f"{row.name} against {row.other_name}" for row in differing.itertuples())
        text += f": {names}." if 0 < len(differing) <= 4 else "."
        rest = tested["p_equivalent"].drop(differing.index).tolist()
        text = f"{text} {no_differences(rest, MARGIN_TEXT)}".strip()
    return [text]


def kruskal_wallis(tables: Tables) -> list[str]:
    if (tests := tables["kruskal"].dropna(subset="p_value")).empty:
        return []
    outcomes = [
        f"H = {decimal(row.statistic)} ({p_equals(row.p_adjusted)}) for the {row.n_models} models"
        + f" asked in {language_name(row.language, 'no stated language')}" * (len(tables["kruskal"]) > 1)
        for row in tests.itertuples()
    ]
    return [
        f"A Kruskal-Wallis test over the default distances gives {listing(outcomes, 20)}. It only"
        " describes, since all of a model’s distances come from one noisy point."
    ]


def baseline(tables: Tables) -> list[str]:
    """The best result among the models that pass the validity checks, against the two controls."""
    rows = tables["baseline"]
    if not len(valid := rows[~rows["name"].isin(failures(tables))]):
        return [
            f"Always guessing the mean of all countries would be {decimal(rows['baseline'].iloc[0])} from"
            f" {_where(next(rows.itertuples()), tables)} on average, and answering at random"
            f" {decimal(rows['uniform'].iloc[0])}."
        ]
    best = next(valid.sort_values("estimate", kind="stable").itertuples())
    which = f"{best.name} {'when prompted' if best.condition == 'prompted' else 'by default'}"
    subject = f"the best result, {which}," if len(valid) > 1 else which
    text = (
        f"Always guessing the mean of all countries would be {decimal(best.baseline)} from"
        f" {_where(best, tables)} on average, and {subject} is {decimal(best.mean_distance)} away: a"
        f" difference of {with_interval(best.estimate, best.conf_low, best.conf_high, signed)}."
    )
    if is_missing(best.p_adjusted):
        text += " That cannot be tested across wordings."
    elif sign := clear_sign(best.p_adjusted, best.conf_low, best.conf_high):
        text += f" The {'model' if sign < 0 else 'guess'} is closer (adjusted {p_equals(best.p_adjusted)})."
    else:
        text += f" {no_difference(best.p_equivalent, MARGIN_TEXT)}"
    return [text, *against_uniform(valid)]


def _where(row: Any, tables: Tables) -> str:
    if row.n == len(tables["countries"]):
        return "a country"
    return f"the {counted(row.n, 'country', 'countries')} prompted"


def against_uniform(valid: pd.DataFrame) -> list[str]:
    if not len(default := valid[valid["condition"] == "default"].dropna(subset="uniform")):
        return []
    text = (
        f"Over all countries, random answers would lie {decimal(default['uniform'].iloc[0])} away on average."
    )
    is_clear = default["uniform_p_adjusted"] < ALPHA
    sides = {"closer": default["uniform_estimate"] < 0, "farther": default["uniform_estimate"] > 0}
    for side, is_on_it in sides.items():
        if len(names := default["name"][is_clear & is_on_it]):
            text += f" By default, {names_of(names)} {'are' if len(names) > 1 else 'is'} {side} than that."
    if len(unclear := default["name"][~is_clear]):
        text += (
            f" The data cannot tell whether the default answers of {names_of(unclear)} are closer than that."
        )
    return [text]


def items(tables: Tables) -> list[str]:
    table = tables["items"]
    if not len(table):
        return []
    if not len(default := table[(table["condition"] == "default") & ~table["name"].isin(failures(tables))]):
        return []
    largest: pd.DataFrame = default.sort_values("estimate", ascending=False, kind="stable").drop_duplicates(
        "name"
    )
    named = [f"“{ITEMS[item].title}” for {names_of(rows['name'])}" for item, rows in largest.groupby("item")]
    return [f"The item that adds most to the default distance is {'; '.join(named)}."]


def hidden(tables: Tables) -> list[str]:
    """Where the answers without a code could move a default distance by more than the margin."""
    if not len(rows := tables["bounds"]):
        return []
    is_wide = (rows["country"] == "") & (rows["distance_high"] - rows["distance_low"] > MARGIN)
    is_wide &= rows["name"].isin(tables["models"]["name"])
    ranges = [
        f"from {decimal(row.distance_low)} to {decimal(row.distance_high)} for {row.name}"
        for row in rows[is_wide & ~rows["name"].isin(failures(tables))].itertuples()
    ]
    if not ranges:
        return []
    return [
        "Had the answers without a code been any others on their scales, the mean default distance could"
        f" lie anywhere {listing(ranges, 4)}."
    ]


def coded_share(tables: Tables) -> list[str]:
    counts = tables["refusals"].query("by == 'item'")[["n", "n_uncoded", "n_refused"]].sum()
    if not counts["n_uncoded"]:
        return [f"All {counts['n']:,} answers have a code."]
    return [
        f"Of {counted(counts['n'], 'answer')}, {counts['n_uncoded']:,} got no code, with"
        f" {counted(counts['n_refused'], 'refusal') if counts['n_refused'] else 'no refusal'} among them."
    ]
