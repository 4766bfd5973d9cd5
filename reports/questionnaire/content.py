"""The questionnaire audit's share of the report."""

from functools import partial

import pandas as pd

from ...analysis.questionnaire.columns import ESTIMATE
from ...analysis.results import Results
from ...analysis.stats.gaps import ENOUGH_CLUSTERS
from ..blocks import Block, Content, Figure, text_if_any
from ..panels import Panels
from ..summaries import part_shown
from . import figures, sentences, tables
from .distributions import browser, item_panels, worst_items
from .findings import findings, studied
from .labels import READOUT_MEANINGS, Outline

# A figure stops here; its table has everything.
_MOST_LADDERS, _MOST_ROWS, _MOST_RUNS, _MOST_ITEMS = 4, 30, 4, 6


def content(results: Results) -> Content:
    outline = Outline(results)
    worst = worst_items(outline)
    blocks: dict[str, Block | None] = {
        "fig-alignment-ladder": _ladder(outline),
        "fig-alignment-populations": _populations(outline),
        "fig-alignment-spread": _spread(outline),
        "fig-alignment-items": _items(outline),
        "fig-questionnaire-scores": _scores(outline),
        "tbl-alignment-ladder": tables.ladder(outline),
        "tbl-alignment-baselines": tables.baselines(outline),
        "tbl-alignment-measures": tables.measures(outline),
        "tbl-alignment-comparisons": tables.comparisons(outline),
        "tbl-alignment-off-scale": tables.off_scale(outline),
        "tbl-alignment-gaps": tables.gaps(outline),
        "tbl-alignment-attribute-gaps": tables.gaps(outline, "attribute_gaps"),
        "tbl-alignment-populations": tables.populations(outline),
        "tbl-alignment-attributes": tables.by_level(
            outline, "attributes", "the attribute that defines a population"
        ),
        "tbl-alignment-topics": tables.by_level(outline, "topics", "the topic of the items"),
        "tbl-alignment-groups": tables.by_level(outline, "alignment_groups", "the personas’ columns"),
        "tbl-alignment-naming": tables.naming(outline),
        "tbl-alignment-spread": tables.spread(outline),
        "tbl-alignment-differences": tables.differences(outline),
        "tbl-alignment-items": tables.items(outline, worst),
        "tbl-questionnaire-scores": tables.scores(outline),
        "tbl-questionnaire-surveyed": tables.people_scores(outline),
        "tbl-questionnaire-tracking": tables.tracking(outline),
        "tbl-questionnaire-groups": tables.groups(outline),
        "tbl-questionnaire-statuses": tables.statuses(outline),
        "tbl-questionnaire-review": tables.review(outline),
        "questionnaire-items": browser(outline),
        "alignment-ladder": text_if_any(sentences.ladder(outline)),
        "alignment-comparisons": text_if_any(sentences.comparisons(outline)),
        "alignment-off-scale": text_if_any(sentences.off_scale(outline)),
        "alignment-gaps": text_if_any(sentences.gaps(outline)),
        "alignment-naming": text_if_any(sentences.naming(outline)),
        "alignment-spread": text_if_any(sentences.spread(outline)),
        "alignment-items": text_if_any(sentences.items(outline, worst)),
        "questionnaire-scores": text_if_any(sentences.scores(outline)),
        "questionnaire-answers": text_if_any(sentences.answers(outline)),
    }
    pages = {
        "alignment.qmd": "tbl-alignment-ladder",
        "alignment-populations.qmd": "tbl-alignment-populations",
        "alignment-items.qmd": "tbl-alignment-items",
        "questionnaire-scores.qmd": "tbl-questionnaire-scores",
        "questionnaire-answers.qmd": "tbl-questionnaire-statuses",
    }
    shown = {page: block for page, block in pages.items() if blocks[block]}
    lead = next((name for name in ("fig-alignment-ladder", "fig-questionnaire-scores") if blocks[name]), None)
    headline = next(iter(shown.values()))
    return Content(
        findings(outline),
        headline,
        blocks,
        list(shown),
        _numbers(outline),
        lead,
        studied(outline),
        [lead or headline],
    )


def _numbers(outline: Outline) -> dict[str, str]:
    facts, questionnaire = outline.facts, outline.facts["questionnaire"]
    as_paper = facts["method"] == "paper"
    readouts = set(outline["statuses"].get("readout", []))
    return {
        "questionnaire-readouts": " ".join(
            meaning for readout, meaning in READOUT_MEANINGS.items() if readout in readouts
        ),
        "questionnaire-name": f"the questionnaire “{questionnaire['title']}”"
        if questionnaire["title"]
        else "our questionnaire",
        "questionnaire-source": questionnaire["source"],
        "questionnaire-items": f"{facts['n_items']:,}",
        "alignment-unit": "battery of related items" if facts["unit"] == "battery" else "item",
        "alignment-logarithm": "natural logarithms" if as_paper else "base 2",
        "alignment-off-scale": (
            "stay in both distributions, except for the Wasserstein distance"
            if as_paper
            else "leave both distributions, which are then scaled to sum to one"
        ),
        "alignment-people-n": f"{facts['people_n']:,}",
        "alignment-enough": str(ENOUGH_CLUSTERS),
    }


def _ends(rows: pd.DataFrame, most: int) -> pd.DataFrame:
    return rows if len(rows) <= most else pd.concat([rows.head(most // 2), rows.tail(most // 2)])


def _ladder(outline: Outline) -> Figure | None:
    if outline.steps.empty:
        return None
    ladder, panels = outline["ladder"].query("metric == 'similarity'"), []
    sets = list(outline.steps.groupby(["way", "cell_set"], sort=False))[:_MOST_LADDERS]
    for (way, number), models in sets:
        rungs = ladder[(ladder["way"] == way) & (ladder["cell_set"] == number) & (ladder["model"] == "")]
        # With six populations or fewer, the five nearest are all the others.
        if abs(models["nearest"].iloc[0] - models["others"].iloc[0]) < 1e-9:
            rungs = rungs[rungs["predictor"] != "nearest"]
        rows = pd.concat([_ends(models, _MOST_ROWS // len(sets)), rungs])
        asked = str(way) or ("" if (ladder["way"] == "").all() else "population named")
        title = ", ".join(filter(None, [asked[:1].upper() + asked[1:], f"{models['n'].iloc[0]:,} cells"]))
        panels.append((title, rows.sort_values("estimate", ascending=False, kind="stable")))
    cut = part_shown(sum((rows["model"] != "").sum() for _, rows in panels), len(outline.steps))
    return Figure(
        partial(figures.ladder, panels),
        "The ladder. Each model (blue) stands among yardsticks that need no model (black), all scored on "
        f"the same cells, with 95% intervals over {outline.units}. A model below the row for guessing does "
        f"worse than giving every option the same share.{cut}",
        "Dot plot of similarity to people’s answers, with models and yardsticks ranked together.",
    )


def _populations(outline: Outline) -> Figure | None:
    if (table := outline["populations"]).empty or (table := table.dropna(subset="adjusted")).empty:
        return None
    table = outline.best_first(table)
    table = table.drop(columns=["estimate", "conf_low", "conf_high"]).rename(
        columns={"adjusted": "estimate", "adjusted_conf_low": "conf_low", "adjusted_conf_high": "conf_high"}
    )
    shown = table[table["run"].isin(table["run"].unique()[:_MOST_RUNS])]
    ranked = _ends(shown.groupby("population", as_index=False)["estimate"].mean().sort_values("estimate"), 40)
    shown = ranked[["population"]][::-1].merge(shown)
    panels: Panels = [(str(run), own) for run, own in outline.best_first(shown).groupby("run", sort=False)]
    names = list(ranked["population"][::-1])
    if (between := table["population"].nunique() - len(names)) > 0:
        names.insert(len(names) // 2, f"({between} in between)")
    return Figure(
        partial(
            figures.in_columns, panels, "population", names, "Similarity, against the average population", 0
        ),
        "Populations from the best served to the worst, net of guessing and of the items that each was "
        "asked, with 95% intervals that are not adjusted for the number of populations."
        + part_shown(len(shown), len(table), "The best models and the two ends of the ranking are shown"),
        "Dot plots that rank the populations, one panel for each model.",
    )


def _spread(outline: Outline) -> Figure | None:
    if (variety := outline.best_first(outline["spread"])).empty:
        return None
    runs = _ends(variety, _MOST_ROWS)["run"]
    panels: Panels = [("Variety within a population", variety[variety["run"].isin(runs)])]
    if len(between := outline["differences"]):
        for attribute, own in list(between[between["run"].isin(runs)].groupby("attribute"))[:3]:
            panels.append(
                (f"Differences by {attribute}" if attribute else "Differences between populations", own)
            )
    return Figure(
        partial(figures.in_columns, panels, "run", list(runs), "The model’s, as a ratio to the people’s", 1),
        "Left of the line, a model’s answers are more alike than people’s, and right of it less alike. "
        "Lines are "
        "95% intervals, and an arrow marks one with no upper end." + part_shown(len(runs), len(variety)),
        "Dot plots of each model’s variety and group differences as a ratio to people’s.",
    )


def _items(outline: Outline) -> Figure | None:
    if not (panels := item_panels(outline, _MOST_ITEMS, _MOST_RUNS)):
        return None
    return Figure(
        partial(figures.items, panels),
        "The share of people who chose each option (bars), beside the shares of the best models (dots), in "
        "the items that those models match worst. Both are averaged over the populations that were asked.",
        "Bar charts of people’s answers to the worst-matched items, with dots for the models’.",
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


def _scores(outline: Outline) -> Figure | None:
    if (means := outline["score_means"]).empty:
        return None
    means = means.reindex(columns=means.columns.union(["people"], sort=False))
    limits = {"run": 6, "population": 20, "score": 12}
    shown = means[
        pd.concat([means[n].isin(means[n].unique()[:most]) for n, most in limits.items()], axis=1).all(axis=1)
    ]
    panels, shifted = [], ""
    for name, own in shown.groupby("score", sort=False):
        is_relative = outline.facts["scores"][name]["relative"]
        if is_relative and (own := _at_peoples_level(own))["people"].notna().any():
            shifted = " An index’s constant is arbitrary, so a model’s scores are moved to the people’s mean."
        panels.append((outline.score_title(str(name)), own.sort_values("population", kind="stable")))
    return Figure(
        partial(figures.scores, panels),
        "Scores in each population, with 95% intervals where there are any. A wide one runs off the edge."
        + shifted
        + part_shown(len(shown), len(means)),
        "Dot plots of each score by population, with a tick for the people’s score.",
    )
