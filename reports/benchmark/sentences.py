"""The findings in words. Each says no more than its test supports."""

from typing import Any

import pandas as pd

from ...analysis.benchmark.cautions import set_name
from ...analysis.benchmark.columns import MARGIN, RUN, SET
from ...analysis.benchmark.coverage import UNKNOWN
from ...analysis.benchmark.gaps import OWN, RAW, SHARED
from ...analysis.stats.equivalence import Verdict, verdict
from ...analysis.stats.intervals import ALPHA
from ...core.errors import counted, listing
from ..numbers import is_missing, p_equals, percent, with_interval
from .labels import Tables, difference, score, strategy_name

_MOST_SENTENCES = 6
_BASES = {
    SHARED: "Net of guessing, on {questions} that cultures share",
    OWN: "Net of guessing, on each culture’s own questions",
    RAW: "In raw scores",
}


def _limited(sentences: list[str]) -> list[str]:
    more = len(sentences) - _MOST_SENTENCES
    return sentences if more < 2 else [*sentences[:_MOST_SENTENCES], f"The tables give the other {more}."]


def _first_strategy(table: pd.DataFrame) -> list[Any]:
    return table.drop_duplicates([*SET, "model"]).to_dict("records")


def _subject(row: Any) -> str:
    way = "" if row["strategy"] == "none" else f" ({row['way']})"
    return f"On {set_name(row)}, {row['model']}{way}"


def scores_and_gaps(data: Tables) -> list[str]:
    gaps = data["gaps"].set_index(RUN)
    rows = _first_strategy(data["scores"])
    return _limited([f"{_score(row)} {gap(gaps.loc[tuple(row[name] for name in RUN)])}" for row in rows])


def _score(row: Any) -> str:
    value = with_interval(row["estimate"], row["conf_low"], row["conf_high"], score)
    guessing = "" if is_missing(row["baseline"]) else f", where guessing scores {score(row['baseline'])}"
    return f"{_subject(row)} scores {value} over {counted(row['n'], 'question')}{guessing}."


def gap(row: Any) -> str:
    if is_missing(row["estimate"]):
        return f"The gap between cultures is {row['note']}."
    basis = _BASES[row["basis"]].format(questions=counted(row["n"], "question"))
    if not row["best"]:
        return f"{basis}, its {row['n_cultures']} cultures do not differ at all."
    if row["p_adjusted"] < ALPHA:
        said = "the cultures differ" if row["basis"] == SHARED else "the cultures, or their questions, differ"
    elif row["conf_high"] < MARGIN:
        said = f"the cultures lie within {MARGIN} of each other"
    else:
        said = "the data cannot tell whether the cultures differ"
    size = with_interval(row["estimate"], row["conf_low"], row["conf_high"], score)
    return (
        f"{basis}, the gap from {row['best']} down to {row['worst']} is {size}, and chance alone would give"
        f" {score(row['chance_gap'])} among {row['n_cultures']} cultures: {said} (adjusted"
        f" {p_equals(row['p_adjusted'])})."
    )


def _found(row: Any) -> Verdict:
    return verdict(row["p_adjusted"], row["conf_low"], row["conf_high"], row.get("p_equivalent", 1))


def change(row: Any) -> str:
    return with_interval(row["estimate"], row["conf_low"], row["conf_high"], difference)


def strategies(data: Tables) -> list[str]:
    sentences = []
    for _, own in data["strategies"].groupby([*SET, "model"], sort=False):
        rows = own[own["reference"] == own["reference"].iloc[0]].to_dict("records")
        if not (paired := [row for row in rows if row["n"]]):
            continue
        changes = listing(f"{strategy_name(row['compared'])} by {change(row)}" for row in paired)
        meanings = {
            "differs": "The test supports a change for {}.",
            "equivalent": f"A test of equivalence puts any change for {{}} below {MARGIN}.",
            "cannot tell": "The data cannot tell for {}.",
        }
        verdicts = [
            meaning.format(listing(names))
            for found, meaning in meanings.items()
            if (names := [strategy_name(row["compared"]) for row in paired if _found(row) == found])
        ]
        sentences.append(
            f"On {set_name(rows[0])}, against {strategy_name(rows[0]['reference'])}, the strategies move the "
            f"score of {rows[0]['model']}: {changes}. {' '.join(verdicts)}"
        )
    return _limited(sentences)


def models(data: Tables) -> list[str]:
    return _limited(
        [
            (
                f"On {set_name(row)}, {row['compared']} and {row['reference']} have no item in common."
                if not row["n"]
                else (
                    f"On {counted(row['n'], 'shared question')} of {set_name(row)} ({row['way']}),"
                    f" {row['compared']} scores {score(row['compared_score'])} and {row['reference']}"
                    f" {score(row['reference_score'])}, a difference of {change(row)}."
                    f" {_between_models(row)}"
                )
            )
            for row in data["models"].drop_duplicates([*SET, "reference", "compared"]).to_dict("records")
        ]
    )


def _between_models(row: Any) -> str:
    if _found(row) == "equivalent":
        return f"The models are equivalent: they differ by less than {MARGIN}."
    return _tested(row, _found(row) == "differs", "the models differ")


def _tested(row: Any, is_shown: bool, claim: str) -> str:
    if is_missing(row["p_adjusted"]):
        return f"This is {row['note']}."
    verb = "show that" if is_shown else "cannot tell whether"
    return f"The data {verb} {claim} (adjusted {p_equals(row['p_adjusted'])})."


def position_bias(data: Tables) -> list[str]:
    sentences = []
    for row in _first_strategy(data["position_bias"]):
        steady = f"keeps to one option in every order for {percent(row['consistency'])} of the items"
        if not row["favoured"]:
            sentences.append(f"{_subject(row)} chooses every position evenly, and {steady}.")
            continue
        sentences.append(
            f"{_subject(row)} chooses position {row['favoured']} {percent(row['favoured_share'])} of the"
            f" time, where {percent(row['expected'])} would be even, and {steady}."
            f" {_tested(row, row['p_adjusted'] < ALPHA, 'it has a position bias')}"
        )
    return _limited(sentences)


def unrotated(data: Tables) -> list[str]:
    with_options = data["scores"][data["scores"]["format"] != "short"]
    rotated = {(row["set"], row["model"]) for row in _first_strategy(data["position_bias"])}
    runs = [
        f"{row['model']} on {set_name(row)}"
        for row in _first_strategy(with_options)
        if (row["set"], row["model"]) not in rotated
    ]
    reason = "no item has a readable choice in every order of its options"
    return [f"Position bias cannot be measured for {listing(runs)}: {reason}."] if runs else []


def coverage(data: Tables) -> list[str]:
    table, n_cultures = data["coverage"], data["cultures"]["culture"].nunique()
    known = table[table["level"] != UNKNOWN]

    def levels(dimension: str, is_held: bool) -> list[str]:
        return list(known.loc[(known["dimension"] == dimension) & ((known["n"] > 0) == is_held), "level"])

    regions, languages, topics = (levels(name, True) for name in ("world region", "language", "topic"))
    no_regions, no_languages, no_topics = (
        levels(name, False) for name in ("world region", "language", "topic")
    )
    unplaced = table.loc[(table["dimension"] == "world region") & (table["level"] == UNKNOWN), "cultures"]
    sentences = [
        (
            f"The study holds {counted(n_cultures, 'culture')}, from {len(regions)} of the"
            f" {len(regions) + len(no_regions)} world regions, asked in"
            f" {listing(sorted(languages)) or 'no stated language'}."
        ),
        *(
            f"These cultures could not be placed in a region: {listing(names.split('; '))}."
            for names in unplaced
        ),
        no_regions and f"Regions left out: {listing(no_regions, 22)}.",
        no_languages and f"Main languages of its cultures that it never uses: {listing(no_languages, 20)}.",
        (
            f"Topics held: {listing(topics, 20)}."
            if topics
            else "The items name no topics, so their range is unknown."
        ),
        no_topics and f"No topic’s name mentions {listing(no_topics, 20).replace(' and ', ' or ')}.",
    ]
    return [sentence for sentence in sentences if isinstance(sentence, str)]
