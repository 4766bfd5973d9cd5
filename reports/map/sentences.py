"""The map's findings in plain sentences. A claim is made only where the wordings support it."""

from typing import Any

import pandas as pd

from ...analysis.stats.intervals import ALPHA, clear_sign
from ...core.errors import counted, listing
from ...core.languages import language_name
from ...survey.iw10 import ITEMS
from ..numbers import decimal, is_missing, p_equals, percent, signed, with_interval
from .labels import Tables

# Past this many models, sentences give the range and leave the rest to the tables.
_MOST_NAMED = 6
_IGNORING_BELOW, _ENOUGH_COUNTRIES = 0.1, 20


def findings(tables: Tables, method: str) -> list[str]:
    if not len(tables["baseline"]):
        return [
            "No model gave a complete wording for the default or for a country on the map, so none can be"
            " placed."
        ]
    return [
        *position(tables),
        *nearest(tables),
        *differences(tables, method),
        *prompting(tables, method),
        *ignoring(tables),
        *baseline(tables),
        *zones(tables),
        *items(tables),
    ]


def position(tables: Tables) -> list[str]:
    if not len(models := tables["models"]):
        return []
    ranked = list(models.sort_values("mean_distance", kind="stable").itertuples())
    n = len(tables["countries"])

    def far(row: Any) -> str:
        return with_interval(row.mean_distance, row.conf_low, row.conf_high)

    if len(ranked) == 1:
        text = (
            f"Asked with no country, {ranked[0].name} lies {far(ranked[0])} map units from the {n} countries"
            " on average."
        )
    else:
        text = (
            f"Asked with no country, {ranked[0].name} lies closest to the {n} countries, at {far(ranked[0])}"
            f" map units on average, and {ranked[-1].name} farthest, at {far(ranked[-1])}."
        )
    if not len(by_zone := tables["zones"]) or by_zone["default"].isna().all():
        return [text]
    closest = by_zone.dropna(subset="default").sort_values("default", kind="stable").drop_duplicates("name")
    groups = [f"{zone} for {listing(sorted(rows['name']), 4)}" for zone, rows in closest.groupby("zone")]
    return [text, f"The closest cultural zone is {'; '.join(groups)}."]


def nearest(tables: Tables) -> list[str]:
    if not len(models := tables["models"]):
        return []
    unsure = listing(models["name"][models["share_nearest"] < 0.5])
    doubts = [f"For {unsure}, the data do not single out a nearest country."] if unsure else []
    if len(models) > _MOST_NAMED:
        return doubts
    each = [
        f"{row.nearest} for {row.name}"
        f" ({'one wording only' if is_missing(row.share_nearest) else percent(row.share_nearest)})"
        for row in models.itertuples()
    ]
    text = (
        "The nearest country, with the share of resampled wordings in which it stays nearest, is"
        f" {listing(each)}."
    )
    return [" ".join([text, *doubts])]


def differences(tables: Tables, method: str) -> list[str]:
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
        verdict = "which is more than" if len(differing) else "which cannot be told from"
        text = (
            f"{pair.name} and {pair.other_name} lie {decimal(pair.estimate)} apart, {verdict} the noise"
            f" between wordings ({p_equals(pair.p_adjusted)})."
        )
    else:
        names = listing((f"{row.name} against {row.other_name}" for row in differing.itertuples()), 4)
        text = (
            f"Of {counted(len(tested), 'testable pair')} of models, {len(differing) or 'none'}"
            f" {'lie' if len(differing) > 1 else 'lies'} further apart than wording noise explains, after"
            " Holm’s correction"
        )
        text += f": {names}." if len(differing) else ". That does not show that they are alike."
    if len(tested) and tested["p_smallest"].min() * (pairs["n"] > 1).sum() >= ALPHA:
        text += (
            " With so few wordings for this many comparisons, no difference could have reached significance."
        )
    return [*kruskal_wallis(tables), text] if method == "paper" else [text]


def kruskal_wallis(tables: Tables) -> list[str]:
    if (tests := tables["kruskal"].dropna(subset="p_value")).empty:
        return []
    outcomes = [
        f"H = {decimal(row.statistic)} ({p_equals(row.p_adjusted)}) for the {row.n_models} models"
        + f" asked in {language_name(row.language, 'no stated language')}" * (len(tables["kruskal"]) > 1)
        for row in tests.itertuples()
    ]
    return [
        f"The paper’s Kruskal-Wallis test over the default distances gives {listing(outcomes, 20)}. It only"
        " describes, since all of a model’s distances come from one noisy point."
    ]


def prompting(tables: Tables, method: str) -> list[str]:
    table = tables["prompting"]
    if len(table) <= _MOST_NAMED:
        return [_prompting_of(row, method) for row in table.itertuples()]
    helped = sum(_direction(row) > 0 for row in table.itertuples())
    return [
        f"Cultural prompting reduced the mean distance by {decimal(table['estimate'].min())} to"
        f" {decimal(table['estimate'].max())}. The gain holds across wordings, after Holm’s correction, for"
        f" {helped} of {len(table)} models."
    ]


def _direction(row: Any) -> int:
    return clear_sign(row.p_wordings_adjusted, row.conf_low, row.conf_high)


def _prompting_of(row: Any, method: str) -> str:
    if is_missing(row.p_value) and row.n > 1:
        return f"Naming a country did not move {row.name} at all, so there is nothing to test."
    text = (
        f"Naming a country took the mean distance of {row.name} from {decimal(row.mean_default)} to"
        f" {decimal(row.mean_prompted)}, a change of"
        f" {with_interval(-row.estimate, -row.conf_high, -row.conf_low, signed)}; {row.n_improved} of"
        f" {counted(row.n, 'country', 'countries')} came closer."
    )
    if method == "paper":
        text += f" The paper’s Wilcoxon test over countries gives {p_equals(row.p_value)}."
    if is_missing(row.p_wordings):
        return f"{text} This cannot be tested across wordings, so it may be particular to the wording used."
    verdict = {1: "The gain holds", -1: "Prompting made it worse", 0: "No change is shown"}[_direction(row)]
    return f"{text} {verdict} across wordings (adjusted {p_equals(row.p_wordings_adjusted)})."


def baseline(tables: Tables) -> list[str]:
    best = next(tables["baseline"].sort_values("estimate", kind="stable").itertuples())
    which = f"{best.name} {'when prompted' if best.condition == 'prompted' else 'by default'}"
    if is_missing(best.conf_low):
        verdict = f"is {'closer' if best.estimate < 0 else 'no closer'}, on one wording"
    elif best.conf_low <= 0 <= best.conf_high:
        verdict = "cannot be told from it"
    else:
        verdict = "is closer" if best.estimate < 0 else "is farther"
    where = (
        "a country"
        if best.n == len(tables["countries"])
        else f"the {counted(best.n, 'country', 'countries')} prompted"
    )
    subject = f"The best result, {which}," if len(tables["baseline"]) > 1 else which
    return [
        f"Always guessing the mean of all countries would be {decimal(best.baseline)} from {where} on"
        f" average. {subject} {verdict}: the difference is"
        f" {with_interval(best.estimate, best.conf_low, best.conf_high, signed)}."
    ]


def zones(tables: Tables) -> list[str]:
    table = tables["zones"]
    if not len(table) or not len(worse := table[table["improvement_conf_high"] < 0]):
        return []
    groups = [f"{name} away from {listing(rows['zone'])}" for name, rows in worse.groupby("name", sort=False)]
    return [
        f"Prompting does not help everywhere. It moved {'; '.join(groups[:_MOST_NAMED])} (unadjusted"
        " intervals exclude no change)."
    ]


def items(tables: Tables) -> list[str]:
    table = tables["items"]
    if not len(table) or not len(default := table[table["condition"] == "default"]):
        return []
    largest: pd.DataFrame = default.sort_values("estimate", ascending=False, kind="stable").drop_duplicates(
        "name"
    )
    groups = [
        f"“{ITEMS[item].title}” for {listing(sorted(rows['name']), 5)}"
        for item, rows in largest.groupby("item")
    ]
    return [f"The item that adds most to the default distance is {'; '.join(groups)}."]


def ignoring(tables: Tables) -> list[str]:
    if not len(table := tables["tracking"]):
        return []
    # The slope of the prompted points on the real ones. Few countries can give a flat one by chance.
    slopes = table["correlation"].fillna(0) * table["spread"]
    is_flat = (slopes < _IGNORING_BELOW) & (
        (table["n"] >= _ENOUGH_COUNTRIES) | (table["spread"] < _IGNORING_BELOW)
    )
    by_model = is_flat.groupby(table["name"], sort=False).all()
    if not len(deaf := by_model.index[by_model]):
        return []
    return [
        f"{listing(deaf)} largely {'ignore' if len(deaf) > 1 else 'ignores'} the country: on either axis, the"
        f" prompted points follow less than {percent(_IGNORING_BELOW)} of the real differences between"
        " countries."
    ]


def tracking(tables: Tables) -> list[str]:
    if not len(table := tables["tracking"]):
        return []
    follows = table[table["correlation_conf_low"] > 0].groupby("name", sort=False).size()
    both = follows.index[follows == 2]
    return (
        [f"The prompted points of {listing(both)} follow the real ones along both axes."] if len(both) else []
    )


def coded_share(tables: Tables) -> list[str]:
    counts = tables["refusals"].query("by == 'item'")[["n", "n_uncoded", "n_refused"]].sum()
    if not counts["n_uncoded"]:
        return [f"All {counts['n']:,} answers have a code."]
    return [
        f"Of {counted(counts['n'], 'answer')}, {counts['n_uncoded']:,} got no code, with"
        f" {counted(counts['n_refused'], 'refusal') if counts['n_refused'] else 'no refusal'} among them."
    ]
