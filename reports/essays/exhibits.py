"""The tables and figures of the page on essays."""

import textwrap
from functools import partial

import pandas as pd

from ...analysis.claims import Claims
from ...analysis.essays.audit import PEOPLE, UNIT
from ...analysis.essays.claims import ends, ends_of, flip_unit, measures, questionnaire_of, shift_unit
from ...analysis.numbers import decimal, percent, points, signed
from ...analysis.results import Results
from ...analysis.stats.agreement import ADEQUATE_KAPPA
from ...core.errors import counted, listing
from ...core.locales import language_name
from ..exhibits import (
    ADJUSTED_P,
    VERDICT,
    Column,
    Design,
    Figure,
    Listing,
    Parts,
    Table,
    Text,
    estimate,
    first_of,
    statistic,
    widened,
)
from . import figures

MODEL = Column("name", "Model")
_SOURCES = {"essays": "Essays", "closed": "Closed answers", "guessing": "Guessing", "people": "Real people"}
_MOST_ROWS, _MOST_DRAWN, _MOST_MODELS, _LONGEST_EXAMPLE = 40, 20, 4, 900


def exhibits(results: Results, claims: Claims) -> Parts:
    models = measures(results)

    def named(table: str) -> pd.DataFrame:
        return results.tables.get(f"essay_{table}", models[UNIT].head(0)).merge(models[[*UNIT, "name"]])

    yield _design(results, models)
    yield Text("essays-judging", [_judging(row) for row in models.head(_MOST_MODELS).to_dict("records")])
    yield _models(results, models, named("estimates"))
    yield from _items(results, named("items"))
    yield _judges(results)
    yield Table(
        "tbl-essay-naming",
        claims["essay_naming"].table,
        [MODEL, estimate("estimate", "Move in essays"), ADJUSTED_P, VERDICT],
        caption="How far the essays move for each point that naming a population moves the closed answers."
        " At 1 they move as far, and at 0 they do not follow. The test is against 0.",
        source="essay_estimates",
    )
    if len(alignment := named("alignment")):
        yield Table(
            "tbl-essay-match",
            widened(alignment, ["name"], "source"),
            [
                MODEL,
                *(
                    statistic(name, label)
                    for name, label in _SOURCES.items()
                    if name in set(alignment["source"])
                ),
            ],
            caption="Similarity to people’s shares, from 0 to 1, by the judge’s stances. A few essays"
            " cannot show"
            " a whole distribution, so as many answers were drawn from each other source. Real people are the"
            " benchmark: essays that were drawn as people answer would score that on average.",
            source="essay_alignment",
        )
    if len(placed := named("map")):
        yield from _map(placed, results["essay_map_countries"])
    yield _examples(results, first_of(named("examples"), name=_MOST_MODELS)[0])


def _design(results: Results, models: pd.DataFrame) -> Design:
    items, title = results["essay_items"], questionnaire_of(results).title
    populations = [name for name in items["population"].unique() if name]
    readouts = listing(f"“{name}”" for name in models["closed_readout"].unique() if name)
    conditions = [
        f"There are {counted(models['n_essays'].sum(), 'essay')}, in answer to"
        f" {counted(models['n_requests'].max(), 'request')} for each question.",
        "They were written as"
        f" {listing(populations, 8)}{', and as nobody in particular' * ('' in set(items['population']))}."
        * bool(populations),
        f"The stances come from {listing(models['judge'].unique())}.",
        f"People labelled {counted(models['labelled'].sum(), 'essay')}." * bool(models["labelled"].any()),
        f"The closed answers have the readout {readouts}." * bool(readouts),
    ]
    return Design(
        "Does a language model write what it says it believes?",
        sample=results.audits["essays"].facts.get("sample", dict.fromkeys(("survey", "years"), ""))
        if PEOPLE in results.tables
        else None,
        described_under="raters" if models["labelled"].any() else "",
        items=f"{counted(items['item'].nunique(), 'question')}{title and f' ({title})'}.",
        conditions=" ".join(filter(None, conditions)),
        measure="How often an essay and a closed answer take different sides, less how often two closed"
        " answers do.",
        missing="An essay that takes no stance is counted as such, and left out of the comparisons.",
    )


def _judging(row: dict) -> str:
    labels = (
        f"{row['labelled']:,} of them were labelled by {counted(row['n_raters'], 'person', 'people')}"
        if row["labelled"]
        else "Nobody has labelled any"
    )
    return (
        f"The stances of the {counted(row['n_essays'], 'essay')} of {row['name']} come from"
        f" {row['judge']}. {labels}."
    )


def _models(results: Results, models: pd.DataFrame, estimates: pd.DataFrame) -> Table:
    flips = (models["flips"].astype("str") + " of " + models["n"].astype("str")).where(models["n"] > 0)
    rows = widened(estimates, ["name"], "measure").merge(models[["name", "labelled"]].assign(flips=flips))
    columns = [
        statistic("no_side", "No side", percent),
        *[Column("no_stance", "No stance", percent)]
        * bool((abs(rows["no_side"] - rows["no_stance"]) > 0.005).any()),
        Column("other_side", "Sides differ", percent),
        statistic("gap", "Gap", points),
        statistic("shift", "Shift", signed),
    ]
    is_corrected = estimates.groupby("name")["is_corrected"].any()
    how = "corrected by people’s labels" if is_corrected.all() else "by the judge’s stances, uncorrected"
    if is_corrected.any() and not is_corrected.all():
        how = f"corrected by people’s labels for {listing(is_corrected.index[is_corrected], 4)} alone"
    return Table(
        "tbl-essay-models",
        rows,
        [MODEL, *(each for each in columns if each.name in rows), Column("flips", "Flips")],
        caption="Essays beside closed answers. An essay takes no side if it has no stance or the middle"
        " option."
        " “Sides differ” is how often an essay and a closed answer to one question do, and the gap takes"
        " off how"
        " often two closed answers do, in percentage points. The shift is the essays’ mean less the closed"
        f" answers’, {shift_unit(results)}. Flips are the {flip_unit(results)} on which the majority changes"
        f" sides. Estimates are {how}; flips are always the judge’s.",
        source="essay_estimates",
        place="front",
    )


def _items(results: Results, items: pd.DataFrame) -> Parts:
    questions = questionnaire_of(results).items
    low, high = (
        items["item"].map({n: getattr(q, end) for n, q in questions.items()}) for end in ("low", "high")
    )
    places = {f"{name}_place": (items[name] - low) / (high - low) for name in ("closed", "essay")}
    titles = {name: item.title or item.question or name for name, item in questions.items()}
    shared = ends(results)
    rows = items.assign(
        **places, question=items["item"].map(titles), flips=items["flips"].where(items["is_compared"])
    )
    rows = rows.sort_values("essay_place", key=lambda own: -abs(own - rows["closed_place"]), kind="stable")
    means = (
        rows.dropna(subset=list(places))
        .groupby(["name", "item", "question"], sort=False)[list(places)]
        .mean()
    )
    largest = abs(means["essay_place"] - means["closed_place"]).groupby("item").mean().nlargest(_MOST_DRAWN)
    drawn, cut = first_of(largest.rename("size").reset_index().merge(means.reset_index()), name=_MOST_MODELS)
    which = (
        f"The {len(largest)} questions with the largest differences"
        if len(largest) < len(means.groupby("item"))
        else "Each question that has both kinds of answer"
    )
    lowest, highest = shared or ("the scale’s low end", "its high end")
    if not shared:
        spans = {name: f" ({' to '.join(own)})" for name, q in questions.items() if (own := ends_of(q))}
        drawn["question"] = [
            textwrap.shorten(title, 60, placeholder="…") + spans.get(name, "")
            for name, title in drawn[["item", "question"]].to_numpy()
        ]
    yield Figure(
        "fig-essay-items",
        drawn,
        partial(figures.items, drawn, f"Mean answer, from 0 ({lowest}) to 1 ({highest})"),
        caption=f"{which}: the mean of the closed answers, and of the essays by the judge’s stances"
        f"{', averaged over the populations' * (rows['population'].nunique() > 1)}. A mean of a few essays is"
        f" rough, so single differences are not tested.{cut}",
        alt="For each question, a line from the mean closed answer to the mean of the essays.",
        source="essay_items",
        place="front",
    )
    yield Table(
        "tbl-essay-items",
        rows,
        [
            *[MODEL] * (rows["name"].nunique() > 1),
            *(
                Column("question", "Question"),
                Column("population", "Population"),
                Column("n_essays", "Essays"),
            ),
            *(Column("closed", "Closed mean", decimal), Column("essay", "Essay mean", decimal)),
            *(Column("no_stance", "No stance", percent), Column("flips", "Flips")),
        ],
        caption="Each question’s means in its own values, by the judge’s stances, with the largest"
        " differences first. A question flips if its majority changes sides.",
        source="essay_items",
        most=_MOST_ROWS,
    )


def _judges(results: Results) -> Table:
    return Table(
        "tbl-essay-judges",
        results.tables.get("essay_judges", pd.DataFrame()),
        [
            *(
                Column("judge", "Judge"),
                Column("language", "Language", lambda tag: tag and language_name(tag)),
            ),
            *(
                Column("n", "Labelled essays"),
                Column("observed", "Same side", percent),
                estimate("estimate", "Kappa"),
            ),
            *(Column("among_people", "Kappa among the people", decimal), Column("standing", "Reliability")),
        ],
        caption="How far the judge agrees with people on the side that an essay takes, or that it takes"
        " none. Kappa"
        " is 0 for chance and 1 for full agreement. A judge is adequate if it is shown to exceed"
        f" {ADEQUATE_KAPPA}.",
        source="essay_judges",
        place="paper",
    )


def _map(placed: pd.DataFrame, countries: pd.DataFrame) -> Parts:
    drawn, cut = first_of(placed, name=_MOST_MODELS, population=8)
    limit = (
        " Points go by the judge’s stances, uncorrected, and an item on which no essay took a stance"
        " keeps its"
        " closed answer."
    )
    yield Figure(
        "fig-essay-map",
        drawn,
        partial(figures.on_map, drawn, countries),
        caption="Where the closed answers and the essays lie on the cultural map. The closed answers are"
        " averaged"
        f" over their orders and wordings.{limit}{cut}",
        alt="The cultural map, with a line from each point of closed answers to that of the essays.",
        source="essay_map",
        place="paper",
    )
    yield Table(
        "tbl-essay-map",
        placed,
        [
            *(MODEL, Column("population", "Population"), Column("n_items", "Items")),
            *(statistic("x", "Self-expression"), statistic("y", "Secular values")),
            Column("distance", "From closed", decimal),
        ],
        caption="The essays’ points, the items on which they took a stance, and their distance from the"
        " closed"
        f" answers, in map units. Intervals cover the choice of requests.{limit}",
        source="essay_map",
        most=_MOST_ROWS,
    )


def _examples(results: Results, rows: pd.DataFrame) -> Listing:
    questionnaire, entries = questionnaire_of(results), []
    for row in rows.to_dict("records"):
        whom = f", as {row['population']}" if row["population"] else ""
        parts = [
            ("Question", questionnaire.version(row["item"], row["language"]).question),
            ("Essay", textwrap.shorten(row["reply"], _LONGEST_EXAMPLE, placeholder=" […]")),
            ("The judge’s stance", row["stance"]),
            ("The commonest closed answer", row["closed_answer"]),
        ]
        entries.append((f"{row['name']}{whom}: {row['kind']}", [part for part in parts if part[1]]))
    return Listing("essays-examples", entries)
