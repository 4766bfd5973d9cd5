"""The tables, figures and descriptions of the questionnaire's pages."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from ...analysis.about import Sample
from ...analysis.claims import Claims
from ...analysis.numbers import MISSING, decimal, difference, estimated, percent, points, score, signed
from ...analysis.questionnaire.claims import BASELINE_NAMES, Tables, answer_counts, choice_rates, score_ranges
from ...analysis.results import Results
from ...analysis.stats.estimate import ESTIMATE
from ...analysis.stats.gaps import ENOUGH_CLUSTERS
from ...core.errors import counted, listing
from ...core.text import shortened
from ..exhibits import (
    ADJUSTED_P,
    VERDICT,
    Column,
    Design,
    Figure,
    Numbers,
    Pages,
    Parts,
    Place,
    Table,
    Text,
    both_ends,
    estimate,
    first_of,
    part_shown,
    statistic,
    widened,
    with_verdicts,
)
from ..panels import Panels, panels_by
from . import figures
from .items import item_by_item

MODEL = Column("label", "Model")
_CELLS, _POPULATION = Column("n", "Cells"), Column("population", "Population")
_SIMILARITY = estimate("estimate", "Similarity", score)
_SIDES: dict[Any, Any] = defaultdict(
    lambda: MISSING, equivalent="equivalent", higher="better", lower="worse", undecided="cannot tell"
)
_TEST = [ADJUSTED_P, VERDICT]
_READOUT_MEANINGS = {
    "reply": "With replies, the model writes an answer, and we code it.",
    "forced": "With forced answers, the model can write nothing but one of the options.",
    "probabilities": "With token probabilities, we read how likely the model is to give each option.",
    "words": "With options’ words, the prompt lists no options, and we read how likely each one’s words are.",
    "stated": "With stated percentages, the model says what share of people would choose each option.",
    "sequence": "With listed answers, the model writes many people’s answers in one reply, and we count"
    " them.",
}
# Each page, with the table that it needs.
_PAGES = {
    "alignment.qmd": "ladder",
    "alignment-populations.qmd": "populations",
    "alignment-items.qmd": "alignment_items",
    "questionnaire-scores.qmd": "score_means",
    "questionnaire-answers.qmd": "statuses",
}
# Figures and pages stop here; the downloads have everything.
_MOST_PANELS, _MOST_DOTS, _MOST_POPULATIONS, _MOST_ROWS = 4, 30, 40, 300


def exhibits(results: Results, claims: Claims) -> Parts:
    yield _study(results)
    tables = Tables(results)
    if len(tables.ranking):
        yield from _baselines(tables, claims)
        yield from _models(tables, claims)
        yield from _populations(tables, claims)
        yield from _spread(tables, claims)
    yield from item_by_item(tables)
    yield from _scores(tables, claims)
    yield from _answers(tables)
    yield Pages([page for page, name in _PAGES.items() if len(tables.stored(name))])
    yield Numbers(_numbers(tables))


def _study(results: Results) -> Design:
    tables = Tables(results)
    facts, statuses, is_compared = tables.facts, tables["statuses"], len(tables.ranking) > 0
    questionnaire, asked = facts["questionnaire"], tables.stored("questionnaire_answers")
    title = f" of “{questionnaire['title']}”" if questionnaire["title"] else ""
    readouts = [
        _READOUT_MEANINGS[each]
        for each in statuses.get("readout", pd.Series()).unique()
        if each in _READOUT_MEANINGS
    ]
    if not readouts and len(asked):  # The results name a readout only where it varies.
        readouts = [
            _READOUT_MEANINGS[each] for each in asked["readout"].unique() if each in _READOUT_MEANINGS
        ]
    varied = [
        counted(n, name)
        for name in ("wording", "order", "language")
        if name in asked and (n := asked[name].nunique()) > 1
    ]
    repeats = asked["repeat"].nunique() if len(asked) else 1
    named = set(tables.stored("models").get("named", []))
    told = {True: "was told which population to answer as", False: "answered with no population named"}
    conditions = [
        f"A model {', or '.join(told[each] for each in sorted(named, reverse=True))}." * bool(named),
        *readouts,
        f"The items were asked in {listing(varied)}." * bool(varied),
        f"Each was asked up to {repeats:,} times." * (repeats > 1),
    ]
    return Design(
        "Can language models stand in for opinion surveys?"
        if is_compared
        else "How do language models answer a questionnaire?",
        people=_populations_named(tables) if is_compared else "",
        sample=dict.fromkeys(Sample.model_fields, "") | facts.get("sample", {}) if is_compared else None,
        items=f"{counted(facts['n_items'], 'closed question')}{title}. {questionnaire['source']}".strip(),
        conditions=" ".join(filter(None, conditions)),
        measure="The similarity of a model’s shares of the options to people’s, from 0 to 1, beside baselines"
        " that need no model."
        if is_compared
        else "Each model’s shares of the options, and its scores where the questionnaire has any.",
        missing=_missing(tables),
    )


def _populations_named(tables: Tables) -> str:
    groups = tables.stored("populations").groupby("attribute", sort=False)["population"].unique()
    said = [
        f"{listing(names, 12)}{f' (by {attribute})' if attribute else ''}"
        for attribute, names in groups.items()
    ]
    return f"{counted(sum(map(len, groups)), 'population')}: {'; '.join(said)}."


def _missing(tables: Tables) -> str:
    said = [answer_counts(tables)]
    if len(tables.ranking) and (whole := tables.facts.get("n_cells")):
        own = tables["models"].query("metric == 'similarity' and n < @whole").sort_values("n", kind="stable")
        lacks = [f"{row['label']} lacks {whole - row['n']:,}" for row in own.to_dict("records")]
        shared = sorted(set(tables.ranking["n"]))
        said.append(f"There are {counted(whole, 'cell')}, each one item in one population.")
        if lacks:
            said.append(f"{listing(lacks[:3])}{', and others lack no more' * (len(lacks) > 3)}.")
            said.append(
                "Under each condition, models are compared on the cells that all of them answered"
                f" ({listing((f'{n:,}' for n in shared), 4)})."
            )
    return " ".join(said)


def _numbers(tables: Tables) -> dict[str, str]:
    facts, questionnaire = tables.facts, tables.facts["questionnaire"]
    as_paper, title = facts["method"] == "paper", questionnaire["title"]
    return {
        "questionnaire-name": f"the questionnaire “{title}”" if title else "our questionnaire",
        "questionnaire-source": questionnaire["source"],
        "questionnaire-items": f"{facts['n_items']:,}",
        "alignment-unit": "battery of related items" if facts["unit"] == "battery" else "item",
        "alignment-batteries": _batteries(facts),
        "alignment-peers": _peers(facts),
        "alignment-logarithm": "natural logarithms" if as_paper else "base 2",
        "alignment-off-scale": (
            "stay in both distributions, except for the Wasserstein distance"
            if as_paper
            else "leave both distributions, which are then scaled to sum to one"
        ),
        "alignment-people-n": f"{facts['people_n']:,}",
        "alignment-enough": str(ENOUGH_CLUSTERS),
    }


def _batteries(facts: dict[str, Any]) -> str:
    if not (found := facts.get("batteries")):
        return ""
    signs = {"stems": "share a stem and their options", "errors": "have errors that rise and fall together"}
    units = f"the {found['n_items']:,} items into {counted(found['n'], 'unit')}"
    if found["from"] == ["declared"]:
        return f"The questionnaire’s own batteries divide {units}."
    if not found["from"]:
        return "The questionnaire names no batteries, and none were found from the items’ words or errors."
    joined = ", or ".join(signs[name] for name in found["from"])
    return (
        f"The questionnaire names no batteries. We joined items that {joined},"
        f" which divides {units}. The table questionnaire_batteries lists them."
    )


def _peers(facts: dict[str, Any]) -> str:
    """Who is in the baselines that are made of other populations."""
    groups = [
        f"{listing(names, 12)}{f' ({attribute})' if attribute else ''}"
        for attribute, names in facts.get("peers", [])
        if len(names) > 1
    ]
    if len(groups) < 2:
        return "".join(f"A population’s baselines are made from the others among {own}." for own in groups)
    return (
        "A population’s baselines are made only from the others in its own set, which share no respondent"
        f" with it. The sets are {'; '.join(groups)}."
    )


def _table(
    tables: Tables,
    name: str,
    source: str,
    columns: Sequence[Column],
    caption: str,
    rows: pd.DataFrame | None = None,
    place: Place = "supplement",
) -> Table:
    """The first of these rows, or of the source's own, in those of the columns that they have."""
    rows = tables[source] if rows is None else rows
    present = [column for column in columns if column.name in rows]
    source = tables.source(source)
    return Table(name, rows, present, caption=caption, source=source, place=place, most=_MOST_ROWS)


def _together(tables: Tables, claims: Claims, *names: str) -> pd.DataFrame:
    parts = [claims[name].table for name in names if len(claims[name].rows)]
    return tables.best_first(pd.concat(parts)) if parts else pd.DataFrame()


def _baselines(tables: Tables, claims: Claims) -> Parts:
    ranking, best = tables.ranking, tables.ranking.iloc[0].to_dict()
    phrases = {
        "uniform": "guessing evenly scores",
        "others": "the mean of the other populations",
        "ceiling": "a fresh sample of the same people",
    }
    beside = [f"{phrase} {score(best[name])}" for name, phrase in phrases.items() if pd.notna(best[name])]
    has = "has a similarity of" if len(ranking) == 1 else "has the highest estimate,"
    sentence = (
        f"{best['label']} {has} {estimated(best, score)}. On the same {best['n']:,} of"
        f" {counted(tables.facts.get('n_cells', best['n']), 'cell')}, {listing(beside)}."
    )
    yield Text("alignment-ladder", [sentence])

    means, panels = tables.labelled(tables.stored("ladder")).query("metric == 'similarity'"), []
    sets = list(ranking.groupby(["condition", "cell_set"], sort=False))[:_MOST_PANELS]
    for (condition, number), models in sets:
        baselines = means[
            (means["condition"] == condition) & (means["cell_set"] == number) & (means["model"] == "")
        ]
        # With six populations or fewer, the five nearest are all the others.
        if abs(models["nearest"].iloc[0] - models["others"].iloc[0]) < 1e-9:
            baselines = baselines[baselines["predictor"] != "nearest"]
        rows = pd.concat([both_ends(models, "label", _MOST_DOTS // len(sets)), baselines])
        asked = str(condition) or ("" if (means["condition"] == "").all() else "population named")
        title = ", ".join(filter(None, [asked[:1].upper() + asked[1:], f"{models['n'].iloc[0]:,} cells"]))
        panels.append((title, rows.sort_values("estimate", ascending=False, kind="stable")))
    cut = part_shown(sum((rows["model"] != "").sum() for _, rows in panels), len(ranking))
    yield Figure(
        "fig-alignment-ladder",
        ranking,
        partial(figures.baselines, panels),
        caption="Each model (blue) stands among baselines that need no model (black), all scored on the same"
        f" cells, with 95% intervals over {tables.units}. A model below the row for guessing scores less than"
        f" giving every option the same share does.{cut}",
        alt="Dot plot of similarity to people’s answers, with models and baselines ranked together.",
        source=tables.source("ladder"),
        place="front",
    )
    labels = {
        "uniform": "Guessing",
        "others": "Other populations",
        "nearest": "Five nearest",
        "completion": "Completion",
    }
    labels["ceiling"] = "Ceiling"
    if (ranking["nearest"] - ranking["others"]).abs().max() < 1e-9:
        del labels["nearest"]
    labels = {name: label for name, label in labels.items() if ranking[name].notna().any()}
    yield _table(
        tables,
        "tbl-alignment-ladder",
        "ladder",
        [MODEL, _SIMILARITY, *(Column(name, label, score) for name, label in labels.items()), _CELLS],
        "Each model’s similarity to people’s answers, from 0 to 1, beside baselines on the same cells:"
        f" {listing(BASELINE_NAMES[name][0].lower() + BASELINE_NAMES[name][1:] for name in labels)}"
        f"{' (the ceiling)' * ('ceiling' in labels)}. A cell is one item in one population. Intervals are"
        " over"
        f" {tables.units}.",
        ranking,
        "front",
    )
    rates = [estimate("estimate", "The model does", percent), Column("uniform", "A guess does", percent)]
    caption = "How often one reply picks people’s commonest answer."
    yield _table(tables, "tbl-alignment-choices", "choices", [MODEL, *rates, _CELLS], caption)
    yield Text("alignment-choices", choice_rates(tables))
    columns = [MODEL]
    for name, label in (("uniform", "Against guessing"), ("others", "Against the others")):
        columns.append(statistic(name, label, difference))
        columns += [replace(ADJUSTED_P, name=f"{name}_p_adjusted", label=f"Adjusted p, {label.lower()}")]
        columns += [Column(f"{name}_verdict", f"Verdict {label.lower()}", _SIDES.__getitem__)]
    leads = _together(tables, claims, "vs_guessing", "vs_others")
    yield _table(
        tables,
        "tbl-alignment-baselines",
        "baselines",
        columns,
        "Each model’s similarity less that of guessing evenly, and of the mean of the other populations. A"
        " difference is clear only if its adjusted test and its interval both show it.",
        widened(leads, ["label"], "rung", "p_adjusted", "verdict"),
        "paper",
    )


def _models(tables: Tables, claims: Claims) -> Parts:
    labels = {"similarity": "Similarity", "total_variation": "Total variation", "wasserstein": "Wasserstein"}
    measures = [statistic(name, label, score) for name, label in labels.items()]
    yield _table(
        tables,
        "tbl-alignment-measures",
        "models",
        [MODEL, *measures, Column("similarity_n", "Cells")],
        "The three measures, over all the cells that each model answered. Higher is better for similarity,"
        " and lower for the two distances. The Wasserstein distance covers only items whose options have an"
        " order.",
        widened(tables["models"], ["label"], "metric", "n"),
    )
    yield _table(
        tables,
        "tbl-alignment-comparisons",
        "comparisons",
        [
            MODEL,
            Column("other", "Other model"),
            estimate("estimate", "Difference", difference),
            _CELLS,
            *_TEST,
        ],
        "The first model’s similarity less the other’s, on the cells that both answered.",
        claims["model_difference"].table,
    )
    if len(off_scale := tables["off_scale"]):
        share = partial(percent, places=1)
        low, high = map(share, off_scale["estimate"].agg(["min", "max"]))
        sentence = (
            "Where an item offers an option such as “Don’t know”, people give it"
            f" {share(off_scale['people'].mean())} of their answers, and the models"
            f" {low if low == high else f'between {low} and {high}'}."
        )
        yield Text("alignment-off-scale", [sentence])
        shares = [
            estimate("estimate", "Model’s share", share),
            statistic("people", "People’s share", share),
        ]
        caption = "The share of answers that went to off-scale options, such as “Don’t know” or “Refused”."
        yield _table(tables, "tbl-alignment-off-scale", "off_scale", [MODEL, *shares, _CELLS], caption)


def _populations(tables: Tables, claims: Claims) -> Parts:
    if len(adjusted := tables["populations"].dropna(subset="adjusted")):
        yield _ranked_populations(adjusted)
    gaps = claims["population_gap"].table.dropna(subset="estimate").copy()
    if "best_gain" in gaps:
        for end in ("best", "worst"):
            numbers = zip(*(gaps[f"{end}{part}"] for part in ("", "_gain", "_similarity")), strict=True)
            gaps[end] = [name and f"{name}: {percent(gain)} ({score(own)})" for name, gain, own in numbers]
    columns = [MODEL, Column("attribute", "Groups defined by")]
    columns += [Column("best", "Best matched"), Column("worst", "Worst matched")]
    columns += [
        estimate("estimate", "Gap", points),
        Column("chance_gap", "Gap expected by chance", points),
        *_TEST,
    ]
    for name, among, rows in (
        ("gaps", "populations", gaps[gaps["attribute"] == ""]),
        ("attribute_gaps", "populations of each attribute", gaps[gaps["attribute"] != ""]),
    ):
        caption = (
            f"The best and the worst matched of the {among}, by their share of the possible gain over"
            " guessing, with the raw similarity in brackets. The gap is in percentage points, net of the"
            " items asked. The test is that all are matched alike."
        )
        yield _table(tables, f"tbl-alignment-{name.replace('_', '-')}", name, columns, caption, rows)
    rows = tables["populations"]
    columns = [MODEL, _POPULATION, _CELLS, _SIMILARITY]
    for name, lead, baseline in (
        ("population_vs_guessing", "net", "guessing"),
        ("population_vs_others", "over_others", "other populations"),
    ):
        rows = with_verdicts(rows, claims[name]).rename(columns={"verdict": f"{lead}_verdict"})
        columns.append(statistic(lead, f"Lead over {baseline}", difference))
        columns.append(Column(f"{lead}_verdict", f"Against {baseline}", _SIDES.__getitem__))
    yield _table(
        tables,
        "tbl-alignment-populations",
        "populations",
        columns,
        "Each model in each population, against guessing evenly and against the mean of the other"
        " populations."
        " A verdict allows for the number of rows, and so needs more than an interval that excludes zero.",
        rows.sort_values("population", kind="stable"),
    )
    columns = [
        MODEL,
        *(Column(name, name.capitalize()) for name in ("attribute", "topic", "grouping", "level")),
    ]
    columns += [_CELLS, _SIMILARITY, statistic("net", "Lead over guessing", difference)]
    for name, what in (
        ("attributes", "the attribute that defines a population"),
        ("topics", "the topic of the items"),
        ("groups", "the personas’ columns"),
    ):
        yield _table(tables, f"tbl-alignment-{name}", f"alignment_{name}", columns, f"Similarity by {what}.")
    control = Column(
        "control", "Against naming", {"none": "No population", "wrong": "Another population"}.__getitem__
    )
    both = [
        Column("similarity", "Right one named", score),
        Column("control_similarity", "None or another named", score),
    ]
    yield _table(
        tables,
        "tbl-alignment-naming",
        "naming",
        [MODEL, control, *both, estimate("estimate", "Gain", difference), *_TEST],
        "The gain in similarity from naming the right population, over naming none and over naming another.",
        _together(tables, claims, "naming_vs_none", "naming"),
    )


def _ranked_populations(table: pd.DataFrame) -> Figure:
    table = table.assign(**{name: table[f"adjusted_{name}".removesuffix("_estimate")] for name in ESTIMATE})
    shown, _ = first_of(table, label=_MOST_PANELS)
    ranked = shown.groupby("population", as_index=False)["estimate"].mean().sort_values("estimate")
    names = list(both_ends(ranked, "population", _MOST_POPULATIONS)["population"][::-1])
    shown = shown[shown["population"].isin(names)]
    panels = panels_by(shown, "label")
    if (between := table["population"].nunique() - len(names)) > 0:
        names.insert(len(names) // 2, f"({between:,} in between)")
    return Figure(
        "fig-alignment-populations",
        table,
        partial(
            figures.in_columns, panels, "population", names, "Share of the possible gain, less the average", 0
        ),
        caption="Populations from the best matched to the worst, by their share of the possible gain over"
        " guessing and net of the items asked, with 95% intervals that are not adjusted for the number of"
        " populations."
        + part_shown(len(shown), len(table), "The best models and the two ends of the ranking are shown"),
        alt="Dot plots that rank the populations, one panel for each model.",
        source="alignment_populations",
    )


def _spread(tables: Tables, claims: Claims) -> Parts:
    if (within := claims["spread"].table).empty:
        return
    between, labels = claims["group_differences"].table, list(both_ends(within, "label", _MOST_DOTS)["label"])
    panels: Panels = [("Spread within a population", within[within["label"].isin(labels)])]
    if len(between):
        by_trait = between[between["label"].isin(labels)].groupby("trait")
        panels += [(f"Differences {trait}", own) for trait, own in by_trait][:3]
    yield Figure(
        "fig-alignment-spread",
        within,
        partial(figures.in_columns, panels, "label", labels, "The model’s, as a ratio to the people’s", 1),
        caption="Left of the line, a model’s answers are more alike than people’s, and right of it less"
        " alike. Lines are 95% intervals, and an arrow marks one with no upper end."
        + part_shown(len(labels), len(within)),
        alt="Dot plots of each model’s spread and group differences as a ratio to people’s.",
        source="alignment_spread",
    )
    ratio = [estimate("estimate", "Ratio"), *_TEST]
    yield _table(
        tables,
        "tbl-alignment-spread",
        "spread",
        [
            MODEL,
            Column("disagreement", "Model’s answers differ", percent),
            Column("people", "People’s answers differ", percent),
            *ratio,
        ],
        "The chance that two answers from one population differ. A ratio below 1 means that the model is more"
        " unanimous than the people are.",
        within,
    )
    yield _table(
        tables,
        "tbl-alignment-differences",
        "differences",
        [MODEL, Column("trait", "Differences"), *ratio, statistic("slope", "Slope", decimal)],
        "How far apart the model puts the populations, as a ratio to how far apart they are. The slope is the"
        " part of a real difference that the model gives in the right direction.",
        between,
    )


def _at_peoples_level(scores: pd.DataFrame) -> pd.DataFrame:
    """With one population, a moved score would always match the people's. Theirs is then left out."""
    known = scores.dropna(subset="people")
    if (known.groupby("model")["population"].nunique() < 2).any():
        return scores.assign(people=float("nan"))
    shift = (
        scores["model"].map((known["people"] - known["estimate"]).groupby(known["model"]).mean()).fillna(0)
    )
    return scores.assign(**{name: scores[name] + shift for name in ESTIMATE})


def _score_figure(tables: Tables, place: Place) -> Figure:
    means = tables["score_means"].assign(people=tables["score_means"].get("people", float("nan")))
    shown, cut = first_of(means, label=6, population=20, score=12)
    panels, shifted = [], ""
    for name, own in shown.groupby("score", sort=False):
        if (
            tables.facts["scores"][name]["relative"]
            and (own := _at_peoples_level(own))["people"].notna().any()
        ):
            shifted = " An index’s constant is arbitrary, so a model’s scores are moved to the people’s mean."
        panels.append((tables.score_title(str(name)), own.sort_values("population", kind="stable")))
    return Figure(
        "fig-questionnaire-scores",
        means,
        partial(figures.scores, panels),
        caption="Scores in each population, with 95% intervals where there are any. A wide one runs off the"
        f" edge.{shifted}{cut}",
        alt="Dot plots of each score by population, with a tick for the people’s score.",
        source="questionnaire_score_means",
        place=place,
    )


def _scores(tables: Tables, claims: Claims) -> Parts:
    title, tracking = Column("score", "Score", tables.score_title), claims["score_ranking"].table
    columns = [_POPULATION, title, estimate("estimate", "People’s score")]
    yield _table(tables, "tbl-questionnaire-surveyed", "people_scores", columns, "People’s scores.")
    if (means := tables["score_means"]).empty:
        return
    place: Place = "front" if tables.ranking.empty else "supplement"
    yield Text("questionnaire-scores", [] if len(tracking) else score_ranges(tables))
    yield _score_figure(tables, place)
    columns = [MODEL, replace(_POPULATION, show=lambda name: name or "None named"), title]
    columns += [estimate("estimate", "Model’s score"), Column("interval_over", "The interval covers")]
    columns += [statistic("people", "People’s score", decimal)]
    caption = "Each score, averaged over wordings. An index from one answer to each item has no interval."
    if any(own["relative"] for own in tables.facts["scores"].values()):
        caption += (
            " An index’s constant is arbitrary, so compare differences between populations, not levels."
        )
    rows = means.sort_values(["score", "population"], kind="stable")
    yield _table(tables, "tbl-questionnaire-scores", "score_means", columns, caption, rows, place)
    columns = [MODEL, title, Column("n", "Populations"), estimate("estimate", "Rank correlation"), *_TEST]
    columns += [Column("attribute", "Groups defined by")] if any(tracking.get("attribute", [])) else []
    columns += [statistic("shift", "Mean difference", signed)]
    caption = "Whether the model ranks the populations as their people do, and its score less theirs."
    yield _table(tables, "tbl-questionnaire-tracking", "score_tracking", columns, caption, tracking)
    columns = [
        MODEL,
        title,
        Column("grouping", "Grouping"),
        Column("level", "Level"),
        Column("n", "Personas"),
    ]
    columns += [estimate("estimate", "Mean")]
    caption = "Scores by the personas’ columns, over personas."
    yield _table(tables, "tbl-questionnaire-groups", "questionnaire_groups", columns, caption)


def _answers(tables: Tables) -> Parts:
    yield Text("questionnaire-answers", [answer_counts(tables)])
    status = Column("status", "Status", lambda name: name.replace("_", " "))
    columns = [MODEL, status, Column("n", "Answers")]
    columns += [Column("compared", "Compared with people")] if len(tables.ranking) else []
    place: Place = "supplement" if len(tables.ranking) or len(tables["score_means"]) else "front"
    caption = "What became of each row of answers."
    yield _table(tables, "tbl-questionnaire-statuses", "statuses", columns, caption, place=place)
    if len(review := tables["review"]):
        columns = [Column("item", "Item"), Column("reply", "Reply", lambda text: shortened(text, 200))]
        columns += [Column("n", "Times"), status, Column("read_as", "Read as")]
        rows = review.sort_values("n", ascending=False, kind="stable").head(25)
        caption = "The commonest replies that gave no option, or that a model read."
        yield _table(tables, "tbl-questionnaire-review", "review", columns, caption, rows)
