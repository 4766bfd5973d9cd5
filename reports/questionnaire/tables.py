"""The audit's tables. Each function gives None where there is nothing to show."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from ...analysis.questionnaire.columns import ESTIMATE
from ...core.text import shortened
from ..blocks import ADJUSTED_P, Column, TableBlock, estimate, table_if_any
from ..numbers import decimal, percent, signed
from ..summaries import by_run
from .labels import Outline, difference, score

_RUN, _CELLS, _POPULATION = Column("run", "Model"), Column("n", "Cells"), Column("population", "Population")
_SIMILARITY, _DIFFERENCE = (
    estimate("estimate", "Similarity", score),
    estimate("estimate", "Difference", difference),
)
_NET = estimate("net", "Lead over guessing", difference, "net_")
_MOST_ROWS = 300


def _table(
    outline: Outline, name: str, columns: Sequence[Column], caption: str, rows: pd.DataFrame | None = None
) -> TableBlock | None:
    rows = outline.best_first(outline[name]) if rows is None else rows
    cut = (
        f" The first {_MOST_ROWS} of {len(rows):,} rows are shown; the download has all."
        if len(rows) > _MOST_ROWS
        else ""
    )
    present = [column for column in columns if column.name in rows]
    return table_if_any(rows.head(_MOST_ROWS), present, caption + cut, outline.source(name))


def ladder(outline: Outline) -> TableBlock | None:
    rungs = {"uniform": "Guessing", "others": "Others", "nearest": "Nearest", "ceiling": "Ceiling"}
    return _table(
        outline,
        "ladder",
        [_RUN, _SIMILARITY, *(Column(name, label, score) for name, label in rungs.items()), _CELLS],
        "Each model’s similarity to people’s answers, from 0 to 1, beside four yardsticks on the same "
        "cells: guessing evenly, the mean of the other populations, the mean of the five nearest ones, and "
        "a fresh sample of the same people. A cell is one item in one population. Intervals are over "
        f"{outline.units}.",
        outline.steps,
    )


def baselines(outline: Outline) -> TableBlock | None:
    if (leads := outline["baselines"]).empty:
        return None
    wide = by_run(leads, "rung", [*ESTIMATE, "p_adjusted"])
    columns = [_RUN]
    for rung, label in (("uniform", "Against guessing"), ("others", "Against the others")):
        columns.append(estimate(f"{rung}_estimate", label, difference, f"{rung}_"))
        columns.append(replace(ADJUSTED_P, name=f"{rung}_p_adjusted"))
    caption = (
        "Each model’s similarity less that of guessing evenly, and of the mean of the other populations."
    )
    return _table(outline, "baselines", columns, caption, outline.best_first(wide))


def measures(outline: Outline) -> TableBlock | None:
    if (means := outline["models"]).empty:
        return None
    labels = {"similarity": "Similarity", "total_variation": "Total variation", "wasserstein": "Wasserstein"}
    wide = by_run(means, "metric", [*ESTIMATE, "n"])
    columns = [estimate(f"{name}_estimate", label, score, f"{name}_") for name, label in labels.items()]
    return _table(
        outline,
        "models",
        [_RUN, *columns, Column("similarity_n", "Cells")],
        "The three measures, over all the cells that each model answered. Higher is better for similarity, "
        "and lower for the two distances. The Wasserstein distance covers only items whose options have an "
        "order.",
        outline.best_first(wide),
    )


def comparisons(outline: Outline) -> TableBlock | None:
    columns = [_RUN, Column("other", "Other model"), _DIFFERENCE, _CELLS, ADJUSTED_P]
    caption = "The first model’s similarity less the other’s, on the cells that both answered."
    return _table(outline, "comparisons", columns, caption)


def off_scale(outline: Outline) -> TableBlock | None:
    def share(value: float) -> str:
        return percent(value, 1)

    columns = [
        _RUN,
        estimate("estimate", "Model’s share", share),
        estimate("people", "People’s share", share, "people_"),
        _CELLS,
    ]
    caption = "The share of answers that went to off-scale options, such as “Don’t know” or “Refused”."
    return _table(outline, "off_scale", columns, caption)


def gaps(outline: Outline, name: str = "gaps") -> TableBlock | None:
    table = outline.best_first(outline[name])
    columns = [
        _RUN,
        Column("attribute", "Attribute"),
        Column("best", "Best served"),
        Column("worst", "Worst served"),
    ]
    columns += [estimate("estimate", "Gap", score), Column("chance_gap", "By noise", score), ADJUSTED_P]
    among = "populations" if name == "gaps" else "populations of each attribute"
    return _table(
        outline,
        name,
        columns,
        f"The gap in similarity between the best and the worst served of the {among}, net of guessing and "
        "of the items asked, beside the gap that noise alone would give. The test is that all are served "
        "alike.",
        table.dropna(subset="estimate") if len(table) else table,
    )


def populations(outline: Outline) -> TableBlock | None:
    if (table := outline["populations"]).empty:
        return None
    adjusted = estimate("adjusted", "Against the average population", difference, "adjusted_")
    return _table(
        outline,
        "populations",
        [_RUN, _POPULATION, _CELLS, _SIMILARITY, Column("net", "Lead over guessing", difference), adjusted],
        "Similarity by population, worst served first. Only the last column allows for populations having "
        "been asked different items.",
        outline.best_first(table.sort_values(["adjusted", "net"], kind="stable")),
    )


def by_level(outline: Outline, name: str, what: str) -> TableBlock | None:
    levels = [Column(each, each.capitalize()) for each in ("attribute", "topic", "grouping", "level")]
    return _table(outline, name, [_RUN, *levels, _CELLS, _SIMILARITY, _NET], f"Similarity by {what}.")


def naming(outline: Outline) -> TableBlock | None:
    control = Column("control", "Control", {"none": "None named", "wrong": "Another named"}.__getitem__)
    columns = [_RUN, control, Column("similarity", "Right one named", score)]
    columns += [
        Column("control_similarity", "Control’s similarity", score),
        estimate("estimate", "Gain", difference),
    ]
    caption = (
        "The gain in similarity from naming the right population, over naming none and over naming another."
    )
    return _table(outline, "naming", [*columns, ADJUSTED_P], caption)


def spread(outline: Outline) -> TableBlock | None:
    columns = [_RUN, Column("disagreement", "Model’s", percent), Column("people", "People’s", percent)]
    caption = (
        "The chance that two answers from one population differ. A ratio below 1 means that the model is "
        "more unanimous than the people are."
    )
    return _table(outline, "spread", [*columns, estimate("estimate", "Ratio"), ADJUSTED_P], caption)


def differences(outline: Outline) -> TableBlock | None:
    columns = [_RUN, Column("attribute", "Attribute"), estimate("estimate", "Ratio"), ADJUSTED_P]
    caption = (
        "How far apart the model puts the populations, as a ratio to how far apart they are. The slope is "
        "the part of a real difference that the model gives in the right direction."
    )
    return _table(outline, "differences", [*columns, estimate("slope", "Slope", decimal, "slope_")], caption)


def items(outline: Outline, worst: pd.DataFrame) -> TableBlock | None:
    columns = [Column("item", "Item"), Column("question", "Question", lambda text: shortened(text, 200))]
    columns += [Column("similarity", "Similarity", score), Column("uniform", "Guessing", score)]
    caption = "The items that are matched worst, averaged over the models and the populations."
    return _table(outline, "items", columns, caption, worst.head(25))


def scores(outline: Outline) -> TableBlock | None:
    columns = [_RUN, Column("population", "Population", lambda name: name or "None named")]
    columns += [Column("score", "Score", outline.score_title), estimate("estimate", "Model’s score")]
    columns += [Column("interval_over", "Interval over"), estimate("people", "People’s", decimal, "people_")]
    caption = "Each score, averaged over wordings. An index from one answer to each item has no interval."
    if any(own["relative"] for own in outline.facts["scores"].values()):
        caption += (
            " An index’s constant is arbitrary, so compare differences between populations, not levels."
        )
    means = outline["score_means"]
    rows = means.sort_values(["score", "population"], kind="stable") if len(means) else means
    return _table(outline, "score_means", columns, caption, rows)


def people_scores(outline: Outline) -> TableBlock | None:
    columns = [
        _POPULATION,
        Column("score", "Score", outline.score_title),
        estimate("estimate", "People’s score"),
    ]
    return _table(outline, "people_scores", columns, "People’s scores.", outline["people_scores"])


def tracking(outline: Outline) -> TableBlock | None:
    columns = [_RUN, Column("score", "Score", outline.score_title), Column("n", "Populations")]
    columns += [
        estimate("estimate", "Rank correlation"),
        estimate("shift", "Mean difference", signed, "shift_"),
    ]
    caption = "Whether the model ranks the populations as their people do, and its score less theirs."
    return _table(outline, "score_tracking", columns, caption)


def groups(outline: Outline) -> TableBlock | None:
    columns = [_RUN, Column("score", "Score", outline.score_title), Column("grouping", "Grouping")]
    columns += [Column("level", "Level"), Column("n", "Personas"), estimate("estimate", "Mean")]
    return _table(outline, "questionnaire_groups", columns, "Scores by the personas’ columns, over personas.")


def statuses(outline: Outline) -> TableBlock | None:
    columns = [
        _RUN,
        Column("status", "Status", lambda status: status.replace("_", " ")),
        Column("n", "Answers"),
    ]
    compared = [] if outline.steps.empty else [Column("compared", "Compared with people")]
    return _table(outline, "statuses", [*columns, *compared], "What became of each row of answers.")


def review(outline: Outline) -> TableBlock | None:
    columns = [Column("item", "Item"), Column("reply", "Reply", lambda text: shortened(text, 200))]
    columns += [Column("n", "Times"), Column("status", "Status", lambda status: status.replace("_", " "))]
    table = outline["review"]
    return _table(
        outline,
        "review",
        [*columns, Column("read_as", "Read as")],
        "The commonest replies that gave no option, or that a model read.",
        table.sort_values("n", ascending=False, kind="stable").head(25) if len(table) else table,
    )
