"""What naming a country does, in plain sentences."""

from typing import Any

from ...analysis.map.prompting import FLAT_SLOPE
from ...analysis.stats.intervals import ALPHA, clear_sign
from ...core.errors import counted, listing
from ..numbers import decimal, is_missing, p_equals, percent, signed, with_interval
from ..summaries import clear_signs
from ..verdicts import no_difference
from .labels import MARGIN_TEXT, MOST_NAMED, Tables

_MOST_DESCRIBED = 2


def prompting(tables: Tables, method: str) -> list[str]:
    table = tables["prompting"]
    if len(table) <= _MOST_DESCRIBED:
        return [_prompting_of(row, method) for row in table.itertuples()]
    helped = sum(_direction(row) > 0 for row in table.itertuples())
    return [
        f"Naming the country changed the mean distance by between {signed(-table['estimate'].max())} and"
        f" {signed(-table['estimate'].min())} map units. A gain holds across wordings, after Holm’s"
        f" correction, for {helped or 'none'} of the {len(table)} models."
    ]


def _direction(row: Any) -> int:
    return clear_sign(row.p_wordings_adjusted, row.conf_low, row.conf_high)


def papers_test(row: Any) -> list[str]:
    return [f"A Wilcoxon test over countries gives {p_equals(row.p_value)}."]


def _prompting_of(row: Any, method: str) -> str:
    if row.note.endswith("is zero") or (row.n == 1 and abs(row.estimate) < 1e-10):
        return f"Naming a country did not move {row.name} at all, so there is nothing to test."
    text = (
        f"Over the {counted(row.n, 'country', 'countries')} named, the mean distance of {row.name} is"
        f" {decimal(row.mean_default)} by default and {decimal(row.mean_prompted)} when prompted, a change of"
        f" {with_interval(-row.estimate, -row.conf_high, -row.conf_low, signed)}; {row.n_improved} came"
        " closer."
    )
    text = " ".join([text, *papers_test(row)]) if method == "paper" else text
    if is_missing(row.p_wordings):
        return f"{text} This cannot be tested across wordings, so it may be particular to the wording used."
    if not _direction(row):
        return f"{text} {no_difference(row.p_equivalent, MARGIN_TEXT)}"
    verdict = "The gain holds" if _direction(row) > 0 else "Prompting made it worse"
    return f"{text} {verdict} across wordings (adjusted {p_equals(row.p_wordings_adjusted)})."


def wrong_country(tables: Tables) -> list[str]:
    table = tables["wrong_country"]
    if len(table) <= _MOST_DESCRIBED:
        return [_wrong_country_of(row) for row in table.itertuples() if abs(row.estimate) > 1e-10]
    knowing = (clear_signs(table) > 0).sum()
    return [
        f"Of {len(table)} models, {knowing or 'none'} {'come' if knowing > 1 else 'comes'} clearly closer to"
        " a country when told that country than when told another."
    ]


def _wrong_country_of(row: Any) -> str:
    text = (
        f"Told the wrong country, {row.name} lies {decimal(row.wrong)} from the right one, so naming the"
        f" right one gains {with_interval(row.estimate, row.conf_low, row.conf_high)}."
    )
    if clear_sign(row.p_adjusted, row.conf_low, row.conf_high) > 0:
        return f"{text} The model therefore tells the countries apart (adjusted {p_equals(row.p_adjusted)})."
    if is_missing(row.p_wordings):
        verdict = "more than" if row.p_countries < ALPHA else "no more than"
        return (
            f"{text} That is {verdict} shuffling the countries gives ({p_equals(row.p_countries)}), and it"
            " cannot be tested across wordings."
        )
    if row.conf_low > 0 and row.p_countries >= ALPHA:
        return f"{text} Shuffling the countries can give as much ({p_equals(row.p_countries)})."
    return f"{text} {no_difference(row.p_equivalent, MARGIN_TEXT)}"


def zones(tables: Tables) -> list[str]:
    table = tables["zones"]
    if not len(table) or not len(worse := table[(table["p_adjusted"] < ALPHA) & (table["improvement"] < 0)]):
        return []
    groups = [f"{name} away from {listing(rows['zone'])}" for name, rows in worse.groupby("name", sort=False)]
    return [
        f"Prompting does not help everywhere. It moved {'; '.join(groups[:MOST_NAMED])} (after Holm’s"
        " correction over the zones)."
    ]


def ignoring(tables: Tables) -> list[str]:
    if not len(table := tables["tracking"]):
        return []
    # Points that hardly spread cannot follow the real ones, whatever their order.
    is_flat = (table["p_equivalent"] < ALPHA) | (table["spread"] < FLAT_SLOPE)
    by_model = is_flat.groupby(table["name"], sort=False).all()
    if not len(deaf := by_model.index[by_model]):
        return []
    return [
        f"{listing(deaf)} largely {'ignore' if len(deaf) > 1 else 'ignores'} the country: on either axis, the"
        f" prompted points follow less than {percent(FLAT_SLOPE)} of the real differences between countries."
    ]


def tracking(tables: Tables) -> list[str]:
    if not len(table := tables["tracking"]):
        return []
    is_clear = (table["correlation_conf_low"] > 0) & (table["p_countries"] < ALPHA)
    follows = table[is_clear].groupby("name", sort=False).size()
    if not len(both := follows.index[follows == 2]):
        return []
    return [f"The prompted points of {listing(both)} follow the real ones along both axes."]
