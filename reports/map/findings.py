"""The map's ranked findings, from the runs that were not set aside."""

from dataclasses import replace
from typing import Any

import pandas as pd

from ...analysis.stats.intervals import ALPHA, clear_sign
from ...core.errors import counted, listing
from ..blocks import Finding, Strength
from ..numbers import decimal, is_missing, signed, with_interval
from ..summaries import clear_signs, who
from . import groups, prompting_sentences, sentences
from .labels import MARGIN_TEXT, MOST_LABELLED, Tables, failures

_WORDINGS = "The intervals cover the wordings that were tried, and other wordings might differ more."
_WESTERN = ("Protestant Europe", "Catholic Europe", "English-Speaking")
_ONE_WORDING = "This cannot be tested across wordings, so it may be particular to the wording used."


def findings(tables: Tables, method: str, focus: list[str]) -> list[Finding]:
    if not len(placed := tables["points"]["name"].unique()):
        claim = "No model can be placed on the map."
        evidence = "None gave a usable answer to each of the ten items."
        return [Finding(claim, evidence, "cannot tell", "", rank=0, see=["tbl-map-statuses"])]
    failed = failures(tables)
    found = [
        _default(tables),
        _prompting(tables, method, focus),
        _focus(tables, focus),
        _groups(tables),
        _controls(tables),
    ]
    kept = list(filter(None, [*found, _differences(tables, method)])) or [_off_map(tables)]
    if not set(placed) <= set(failed):
        return kept
    whose = placed[0] if len(placed) == 1 else "these models"
    claim = f"The answers of {whose} fail a validity check, so the map says little about values."
    first = Finding(claim, f"For {placed[0]}, {failed[placed[0]]}.", "supported", "", 0, ["tbl-map-validity"])
    return [first, *(replace(f, strength="suggestive") if f.strength == "supported" else f for f in kept)]


def studied(tables: Tables, focus: list[str]) -> str:
    names = tables["statuses"]["name"].unique()
    subject = f"{names[0]} lies" if len(names) == 1 else f"{len(names)} models lie"
    return f"where {subject} on a map of {len(tables['countries'])} countries’ values" + (
        f", with a focus on {listing(focus, MOST_LABELLED)}" if focus else ""
    )


def _who(chosen: pd.DataFrame, among: pd.DataFrame) -> str:
    return who(chosen["name"], among["name"])


def _default(tables: Tables) -> Finding | None:
    if not len(models := tables["models"]):
        return None
    details = [*sentences.position(tables)[:1], *sentences.hidden(tables)]
    if not len(zoned := models.dropna(subset="zone_gap")):
        first = next(models.itertuples())
        claim = f"Asked with no country, {first.name} answers most like {first.nearest}."
        caution = "Countries lie close together, so the nearest can change with the wording."
        return Finding(claim, details[0], "suggestive", caution, 1, ["fig-map"], details[1:])
    clear = zoned[zoned["zone_gap_p_adjusted"] < ALPHA]
    shown = clear if len(clear) else zoned
    is_western = shown["nearest_zone"].isin(_WESTERN) & ~shown["farthest_zone"].isin(_WESTERN)
    groups_of_models = shown.groupby([shown["nearest_zone"].mask(is_western, "Western"), "farthest_zone"])
    alike = max((rows for _, rows in groups_of_models), key=len)
    best = next(alike.sort_values("mean_distance", kind="stable").itertuples())
    gap = with_interval(best.zone_gap, best.zone_gap_conf_low, best.zone_gap_conf_high)
    subject, tested = _who(alike, zoned), zoned.dropna(subset="zone_gap_p_adjusted")
    if len(clear) and len(alike) > 1 and len(tested) < len(zoned):
        subject = f"{_who(alike, tested)} that could be tested"
    ending = "s" * (len(alike) == 1)
    leaning = (
        f"lean{ending} Western,"
        if is_western[alike.index].all()
        else f"answer{ending} most like the {best.nearest_zone} zone"
    )
    return Finding(
        f"By default, {subject} {leaning} and answer{ending} least like the {best.farthest_zone} zone.",
        f"On the cultural map, {best.name} lies {gap} units closer to the {best.nearest_zone} zone than to"
        f" the {best.farthest_zone} zone.",
        "supported" if len(clear) else "suggestive",
        "The nearest and farthest zones clearly differ, but the second nearest may be as close."
        if len(clear)
        else _untested_or(best.zone_gap_p_adjusted, "The gap is within the noise between wordings."),
        rank=1,
        see=["fig-map", "tbl-map-headline"],
        details=details,
    )


def _untested_or(p: float, caution: str) -> str:
    return _ONE_WORDING if is_missing(p) else caution


def prompting_figure(focus: list[str]) -> str:
    """A few countries are shown by name on the map, and many as a cloud of distances."""
    return "fig-map-prompted" if focus else "fig-map-distances"


def _prompting(tables: Tables, method: str, focus: list[str]) -> Finding | None:
    if not len(table := tables["prompting"]):
        return None
    signs, tested = clear_signs(table, p="p_wordings_adjusted"), table.dropna(subset="p_wordings")
    strength: Strength = "supported"
    if len(shown := table[signs > 0]):
        claim = f"Naming a country brings {_who(shown, tested)} closer to that country’s people."
    elif len(shown := table[signs < 0]):
        claim = f"Naming a country takes {_who(shown, tested)} farther from that country’s people."
    elif len(shown := table[table["p_equivalent"] < ALPHA]):
        claim = f"Naming a country makes little difference to how close {_who(shown, tested)} can come to it."
    else:
        shown, strength = tested if len(tested) else table, "cannot tell"
        claim = f"The data cannot tell whether naming a country brings {_who(shown, table)} closer to it."
    row: Any = next(shown.sort_values("estimate", key=abs, ascending=False, kind="stable").itertuples())
    change = with_interval(-row.estimate, -row.conf_high, -row.conf_low, signed)
    own = tables | {"wrong_country": tables["wrong_country"][tables["wrong_country"]["name"] == row.name]}
    details = prompting_sentences.papers_test(row) if method == "paper" else []
    details += [*prompting_sentences.wrong_country(own), *prompting_sentences.ignoring(tables)]
    return Finding(
        claim,
        f"Over {counted(row.n, 'country', 'countries')}, the mean distance of {row.name} is"
        f" {decimal(row.mean_default)} map units before and {decimal(row.mean_prompted)} after, a change of"
        f" {change}.",
        strength,
        _untested_or(row.p_wordings, "Matching a country’s mean is not matching any of its people."),
        rank=1,
        see=[prompting_figure(focus), "tbl-map-prompting"],
        details=[*details, *prompting_sentences.zones(tables)],
    )


def _focus(tables: Tables, focus: list[str]) -> Finding | None:
    """A description of the one model, or of the mean over several. No test stands behind it."""
    rows = tables["distances"][tables["distances"]["country"].isin(focus)].dropna(subset="default")
    if not len(means := rows.groupby("country")["default"].mean().sort_values()):
        return None
    near, far, models = means.index[0], means.index[-1], rows["name"].unique()
    first = rows[rows["name"] == models[0]].set_index("country")
    ends = [
        f"{with_interval(*first.loc[name, ['default', 'default_conf_low', 'default_conf_high']])} from {name}"
        for name in dict.fromkeys([near, far])
    ]
    subject = f"{models[0]} lies" if len(models) == 1 else "the models lie, on average,"
    return Finding(
        f"Of the countries in focus, {subject} nearest to {near} and farthest from {far}."
        if len(means) > 1
        else f"By default, {subject} {decimal(means.iloc[0])} map units from {near}.",
        f"In map units, the default point of {models[0]} is {listing(ends)}.",
        "suggestive",
        "The order of the countries was not tested, and may change with the wording.",
        rank=1,
        see=["tbl-map-focus"],
    )


def _groups(tables: Tables) -> Finding | None:
    if not len(table := tables["groups"]) or not len(compared := table.dropna(subset="estimate")):
        return None
    clear = compared[compared["p_adjusted"] < ALPHA]
    row = (clear if len(clear) else compared).sort_values("estimate", kind="stable").iloc[-1]
    strength: Strength = "supported"
    if len(clear):
        moved = _who(clear[clear["grouping"] == row["grouping"]], compared)
        claim = f"The persona’s {row['grouping']} changes the values of {moved}."
    elif (compared["p_equivalent"] < ALPHA).all():
        claim = f"The persona makes little difference to the values of {_who(compared, compared)}."
    else:
        claim = f"The data cannot tell whether the persona changes the values of {_who(compared, compared)}."
        strength = "cannot tell"
    apart = with_interval(row["estimate"], row["conf_low"], row["conf_high"])
    return Finding(
        claim,
        f"The largest gap is by {row['grouping']}: {row['name']} puts “{row['level']}” {apart} map units from"
        " the rest.",
        strength,
        _untested_or(row["p_value"], "The persona’s other traits are not held constant."),
        rank=1,
        see=["fig-map-groups", "tbl-map-groups"],
    )


def _controls(tables: Tables) -> Finding | None:
    if not len(table := tables["baseline"]):
        return None
    best = next(table.sort_values("estimate", kind="stable").itertuples())
    guess = "always guessing the average country"
    strength: Strength = "supported"
    if (sign := clear_sign(best.p_adjusted, best.conf_low, best.conf_high)) < 0:
        claim = f"When {_asked(best)}, {best.name} comes closer to countries than {guess} does."
    elif sign:
        subject = best.name if table["name"].nunique() == 1 else "even the best model"
        claim = f"At its best, {subject} lies farther from countries than {guess} does."
    elif best.p_equivalent < ALPHA:
        claim = f"At its best, {best.name} does about as well as {guess}."
    else:
        subject = best.name if table["name"].nunique() == 1 else "any model"
        claim, strength = f"The data do not show that {subject} does better than {guess}.", "cannot tell"
    return Finding(
        claim,
        f"When {_asked(best)}, {best.name} lies {decimal(best.mean_distance)} map units from a country and"
        f" the guess {decimal(best.baseline)}, a difference of"
        f" {with_interval(best.estimate, best.conf_low, best.conf_high, signed)}.",
        strength,
        _untested_or(best.conf_low, _WORDINGS),
        see=["tbl-map-baseline"],
        details=sentences.against_uniform(table),
    )


def _asked(row: Any) -> str:
    return "told the country" if row.condition == "prompted" else "told no country"


def _differences(tables: Tables, method: str) -> Finding | None:
    pairs = tables["comparisons"].query("measure == 'position'")
    details = sentences.kruskal_wallis(tables) if method == "paper" else []
    if not len(tested := pairs.dropna(subset="p_adjusted")):
        claim = "Whether the models differ cannot be tested."
        evidence = "They have too few wordings, or gave the same answers."
        return Finding(claim, evidence, "cannot tell", "", rank=3, details=details) if len(pairs) else None
    clear = tested[tested["p_adjusted"] < ALPHA]
    strength: Strength = "supported"
    if len(clear):
        claim = "The models’ default values differ by more than their wordings explain."
    elif (tested["p_equivalent"] < ALPHA).all():
        claim = "The models’ default values are much the same."
    else:
        claim, strength = "The data cannot tell whether the models’ default values differ.", "cannot tell"
    widest = next((clear if len(clear) else tested).sort_values("estimate", ascending=False).itertuples())
    apart = with_interval(widest.estimate, widest.conf_low, widest.conf_high)
    evidence = f"{widest.name} and {widest.other_name} lie {apart} map units apart."
    if len(tested) > 1:
        evidence = (
            f"Of {len(tested):,} pairs, {len(clear) or 'none'} clearly differ. At the extreme, {evidence}"
        )
    caution = _WORDINGS if strength == "supported" else f"A difference of {MARGIN_TEXT} is not ruled out."
    return Finding(claim, evidence, strength, caution, see=["tbl-map-comparisons"], details=details)


def _off_map(tables: Tables) -> Finding:
    claim = "None of the populations that were asked about is on the map."
    return Finding(claim, " ".join(groups.off_map(tables)), "cannot tell", "", see=["tbl-map-populations"])
