"""From read answers to scores and, where there are people, to alignment."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...core.errors import InputError, listing
from ...survey.questionnaire import Score
from ...survey.reference import load_reference
from ..answers.choices import MEAN_ONLY
from ..answers.corrections import apply_corrections
from ..audit_data import AuditData
from ..frames import sort_naturally
from ..stats.estimate import ESTIMATE
from . import breakdowns, comparisons, scores, spread
from .audit import QuestionnaireSettings
from .baselines import USUAL_N, Baselines
from .cells import Cells, Prediction, cell_table, predictions
from .grid import CONDITIONS, ItemGrid, pooled, stored_questionnaire, varying
from .measure import for_review
from .warnings import add_warnings

_MOST_SERIES = 200


def analyse(data: AuditData, settings: QuestionnaireSettings) -> AuditData:
    grid = ItemGrid(stored_questionnaire(data))
    answers = sort_naturally(
        data.tables["questionnaire_answers"], ["model", *CONDITIONS, "population", "item", "repeat"]
    )
    output = AuditData()
    if settings.corrections:
        answers = apply_corrections(
            answers, settings.corrections, grid.questionnaire, bool(settings.models), output
        )
    people, levels = (data.tables.get(f"questionnaire_{name}") for name in ("people", "levels"))
    if people is not None:  # A numeric item has no shares to compare. Its mean still enters the scores.
        people = people[grid.sizes[grid.rows_of(people["item"])] > 0]
        people = people.reset_index(drop=True) if len(people) else None
    if people is not None and settings.people_n:
        people = people.assign(n=people["n"].fillna(settings.people_n))
    cells = None if people is None else Cells.of(people, grid, settings.method == "paper")
    answers = _with_means_marked(answers)
    predicted = predictions(answers, varying(answers, pooled=True), cells) if cells else []
    batteries, found_from = grid.find_batteries(_errors(predicted, cells) if cells and predicted else None)
    grid = replace(grid, batteries=batteries)

    tables = {"answers": answers, "statuses": _statuses(answers, cells)}
    tables |= {"review": for_review(answers, grid.questionnaire)} | _score_tables(
        answers, data, grid, settings
    )
    if grid.has_batteries and found_from != ["declared"]:
        tables["batteries"] = pd.DataFrame(grid.battery_names.items(), columns=["item", "battery"])
    output.tables = {f"questionnaire_{name}": table for name, table in tables.items() if len(table)}
    if cells and predicted:
        output.tables |= _alignment_tables(answers, predicted, replace(cells, grid=grid), levels, settings)
    if "alignment_cells" not in output.tables and (answers["distribution"] != "").any():
        output.tables["questionnaire_distributions"] = _distributions(answers, grid)
    if cells is not None and not output.tables.keys() & {"alignment_cells", "questionnaire_scores"}:
        raise _nothing_scored(tables["statuses"])
    is_asked = np.isin(grid.names, answers["item"].unique())
    output.facts = {
        "method": settings.method,
        "people_n": settings.people_n or USUAL_N,
        "batteries": {"n": len(set(batteries[is_asked])), "n_items": int(is_asked.sum()), "from": found_from},
        "scores": {
            score.name: {"title": score.title, "relative": score.is_relative}
            for score in _declared_scores(grid, settings)
        },
        "unit": "battery" if grid.has_batteries else "item",
        "n_items": answers["item"].nunique(),
    }
    if cells and predicted:
        asked = cells.table[np.isfinite([each.similarity for each in predicted]).any(axis=0)]
        attributes = cells.table.groupby(cells.peers).agg({"attribute": "first", "population": "unique"})
        output.facts |= {
            "n_cells": len(asked),
            "is_people_n_unknown": bool(asked["n"].isna().any()),
            "peers": [[name, sorted(own)] for name, own in attributes.to_numpy()],
        }
    add_warnings(output, data, cells, grid)
    return output


def _with_means_marked(answers: pd.DataFrame) -> pd.DataFrame:
    """Where many of a model's codes are means, such as 1.5, a 2 is a mean too, and no single answer."""
    is_mean = (answers["status"] == MEAN_ONLY) & (answers["code"] % 1 > 0)
    if not is_mean.any():
        return answers
    among_means = is_mean.groupby([answers["model"], answers["readout"]]).transform("mean") > 0.1
    answers, is_code = (
        answers.copy(),
        answers["single"] & (answers["status"] == "coded") & (answers["reply"] == ""),
    )
    answers.loc[among_means & is_code, ["status", "distribution", "single"]] = MEAN_ONLY, "", False
    return answers


def _errors(predicted: list[Prediction], cells: Cells) -> np.ndarray:
    """Each item's similarity for each model in each population, or in each of a few lots of populations."""
    lots = min(max(_MOST_SERIES // len(predicted), 1), len(cells.populations[1]))
    bins, shape = cells.items * lots + cells.populations[0] % lots, (len(cells.grid.names), lots)
    columns = []
    for each in predicted:
        has = np.isfinite(each.similarity)
        totals, counts = (np.bincount(bins[has], own[has], shape[0] * lots) for own in (each.similarity, has))
        columns.append((totals / np.where(counts, counts, np.nan)).reshape(shape))
    return np.hstack(columns)


def _alignment_tables(
    answers: pd.DataFrame,
    pooled: list[Prediction],
    cells: Cells,
    levels: pd.DataFrame | None,
    settings: QuestionnaireSettings,
) -> dict[str, pd.DataFrame]:
    """The cells, the ladder and the gaps keep every condition apart.

    Where wordings or orders vary, the same three are also given as `alignment_pooled_*`, with a model's
    distributions averaged over those first. All other tables are of the pooled distributions.
    """
    conditions, versions = varying(answers), {"": pooled}
    if varying(answers, pooled=True) != conditions:
        versions = {"": predictions(answers, conditions, cells), "pooled_": pooled}
    by_order = versions[""] if "order" in conditions else []
    if by_order and "wording" in conditions:
        by_order = predictions(answers, [name for name in conditions if name != "wording"], cells)
    baselines = Baselines(cells, settings.seed)
    tables: dict[str, pd.DataFrame] = {}
    for prefix, predicted in versions.items():
        means, leads = comparisons.against_baselines(predicted, baselines)
        gaps, attribute_gaps, effects = breakdowns.population_gaps(predicted, baselines, settings)
        tables |= {f"{prefix}ladder": means, f"{prefix}gaps": gaps}

    topics = pd.DataFrame({"topic": cells.grid.topics[cells.items]})
    tables |= {
        "baselines": leads,
        "models": comparisons.model_means(pooled, baselines),
        "choices": comparisons.choices(pooled, cells),
        "comparisons": comparisons.model_pairs(pooled, cells),
        "populations": breakdowns.by_population(pooled, baselines, effects),
        "attributes": breakdowns.by_level(pooled, baselines, cells.table[["attribute"]]),
        "attribute_gaps": attribute_gaps,
        "topics": breakdowns.by_level(pooled, baselines, topics),
        "items": breakdowns.by_item(pooled, baselines),
        "off_scale": breakdowns.off_scale(pooled, cells),
        "naming": comparisons.naming(pooled, cells, settings.seed),
        "spread": spread.spread(pooled, cells, by_order),
        "differences": spread.differences(pooled, cells, by_order, levels),
    }
    if levels is not None:
        traits = (
            cells.table[["population"]]
            .reset_index()
            .merge(levels.drop_duplicates(["population", "grouping"]))
        )
        tables["groups"] = breakdowns.by_level(
            pooled, baselines, traits.set_index("index")[["grouping", "level"]]
        )
    # These are by far the largest, so they come once the other steps have freed their memory.
    tables |= {f"{prefix}cells": cell_table(predicted, cells) for prefix, predicted in versions.items()}
    return {f"alignment_{name}": table.reset_index(drop=True) for name, table in tables.items() if len(table)}


def _declared_scores(grid: ItemGrid, settings: QuestionnaireSettings) -> tuple[Score, ...]:
    """The questionnaire's scores, which for `iw10` are the two axes of the map."""
    questionnaire = grid.questionnaire
    axes = load_reference(getattr(settings, "reference", None)).scores if questionnaire.on_map else ()
    return (*questionnaire.scores, *axes)


def _score_tables(
    answers: pd.DataFrame, data: AuditData, grid: ItemGrid, settings: QuestionnaireSettings
) -> dict[str, pd.DataFrame]:
    if not (declared := _declared_scores(grid, settings)):
        return {}
    tables = {"scores": scores.model_scores(answers, declared, grid)}
    theirs = [data.tables[name] for name in ("questionnaire_published",) if name in data.tables]
    if "questionnaire_people" in data.tables:
        theirs.append(scores.people_scores(data.tables["questionnaire_people"], declared, grid))
    means = scores.score_means(tables["scores"])
    if theirs := [table for table in theirs if len(table)]:
        known = pd.concat(theirs, ignore_index=True).drop_duplicates(["population", "score"])
        tables["people_scores"] = known.reindex(columns=["population", "score", *ESTIMATE, "n_items"])
        means = scores.beside_people(means, tables["people_scores"])
        people = data.tables.get("questionnaire_people", pd.DataFrame(columns=["population", "attribute"]))
        attributes = dict(people[["population", "attribute"]].drop_duplicates().to_numpy())
        tables["score_tracking"] = scores.tracking(means, declared, attributes)
    if "questionnaire_levels" in data.tables:
        tables["groups"] = scores.by_grouping(means, data.tables["questionnaire_levels"])
    return tables | {"score_means": means}


def _distributions(answers: pd.DataFrame, grid: ItemGrid) -> pd.DataFrame:
    """Each model's shares of the options, averaged over repeats, wordings and orders."""
    table, layout, shares = pooled(
        answers, ["model", *varying(answers, pooled=True), "population", "item"], grid
    )
    return table.drop(columns="draws").assign(distribution=layout.written(shares, np.arange(len(table))))


def _statuses(answers: pd.DataFrame, cells: Cells | None) -> pd.DataFrame:
    """How many rows have each status, and how many of those were `compared` with people."""
    compared = np.zeros(len(answers), bool)
    if cells:
        keys = ["item", "population"]
        known = pd.concat([cells.table[keys], cells.table[keys].assign(population="")])
        has_people = pd.MultiIndex.from_frame(answers[keys]).isin(pd.MultiIndex.from_frame(known))
        counts = answers["code"].notna() | cells.as_paper
        compared = has_people & (answers["distribution"] != "") & counts
    keys = ["model", *varying(answers, pooled=True), "status"]
    by_status = answers.assign(compared=compared).groupby(keys, sort=False)["compared"]
    return by_status.agg(n="size", compared="sum").reset_index()


def _nothing_scored(statuses: pd.DataFrame) -> InputError:
    counts = listing(f"{n:,} {status}" for status, n in statuses.groupby("status")["n"].sum().items())
    return InputError(
        f"No answer could be compared with people's ({counts}). An answer needs an option or a distribution,"
        " and people who answered the same item. docs/questionnaires.md says what is read."
    )
