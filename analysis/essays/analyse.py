"""From stances, closed answers and people's labels to estimates."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ...core.errors import counted, listing
from ...core.locales import language_name
from ...models.store import digest
from ...survey.distributions import normalised, similarity
from ...survey.iw10 import ITEM_NAMES
from ...survey.questionnaire import LOW
from ...survey.reference import AXES, CulturalMap, load_reference
from ..answers.choices import NO_STANCE
from ..answers.corrections import apply_corrections
from ..audit_data import AuditData
from ..questionnaire.grid import ItemGrid, questionnaire_in
from ..stats.agreement import WORST_FIRST
from ..stats.clusters import clustered_mean
from ..stats.estimate import Estimate
from ..stats.resampling import generator
from .audit import CELL, CLOSED, ESSAYS, ITEMS, LABELS, PEOPLE, UNIT, EssaySettings
from .estimates import FEWEST_LABELS, as_judged, estimated
from .labels import agreement, labelling_sheet, looks_selected
from .scores import Scales, describe_closed, ratios

TESTS = {"no_side": (0.5, None), "gap": (0, 0.1), "shift": (0, 0.1), "naming": (0, 0.25)}
TESTS |= {"naming_size": (1, 0.25), "vs_guessing": (0, 0.05), "vs_closed": (0, 0.05)}
"""For each measure that is tested, the value of no effect and the smallest departure that matters."""

_SHARES = ("no_stance", "no_side", "other_side", "with_people")
_CLOSED_FIRST = ("reply", "", "forced", "probabilities", "words")
_SIMULATED = 20


def analyse(data: AuditData, settings: EssaySettings) -> AuditData:
    output, essays = AuditData(), data.tables[ESSAYS]
    scales = Scales(ItemGrid(questionnaire_in(data.facts["questionnaire"], data.tables[ITEMS])))
    questionnaire, empty = scales.grid.questionnaire, essays.head(0)
    closed = data.tables.get(CLOSED, empty.assign(readout="", order="", n=np.nan))
    if settings.corrections and len(closed):
        closed = apply_corrections(closed, settings.corrections, questionnaire, True, output)
    labels = data.tables.get(LABELS, empty[["model", "case", "code", "distribution"]].assign(rater=""))
    labels, skipped = (
        labels[is_given] for is_given in (labels["distribution"] != "", labels["distribution"] == "")
    )
    marks = _marks(
        essays.assign(is_skipped=essays["case"].isin(set(skipped["case"]) - set(labels["case"]))),
        labels,
        scales,
    )
    judges = agreement(marks, settings)
    reference = load_reference(getattr(settings, "reference", None)) if questionnaire.on_map else None

    parts: dict[str, list[pd.DataFrame]] = defaultdict(list)
    for (model, language), own in marks.groupby(UNIT, sort=False):
        own = own.assign(cell=own.groupby(CELL).ngroup())
        asked, judged = _closed_of(closed, model, language, output), own[~own["is_person"]]
        answers, people = asked[asked["code"].notna()], _people(data.tables.get(PEOPLE, empty), own, scales)
        cells = scales.cells(answers)
        items = _items(judged, cells, scales)
        found = {
            "models": pd.DataFrame([_summary(own, items, judges) | describe_closed(asked, cells, scales)]),
            "items": items,
            "estimates": pd.DataFrame(_estimates(own, answers, cells, scales.cells(people), scales)),
            "alignment": _alignment(judged, answers, _summed(people, scales), scales, settings.seed),
            "examples": _examples(judged, items, answers, scales),
            "map": pd.DataFrame(_points(judged, items, reference) if reference else []),
        }
        for name, table in found.items():
            parts[name] += [table.assign(model=model, language=language)[[*UNIT, *table]]] * bool(len(table))
    tables = {name: pd.concat(own, ignore_index=True) for name, own in parts.items() if own}
    lengths = scales.facts["length"][essays["item"].unique()].dropna().unique()
    output.facts = {"scale_length": float(lengths[0]) if len(lengths) == 1 else None}
    tables["estimates"] = tested = _tested(tables["estimates"], output.facts["scale_length"] or 1)
    shifts = tested[tested["measure"] == "shift"].drop(columns=["measure", "n_used"])
    tables["models"] = tables["models"].merge(shifts, "left")
    tables["judges"] = judges
    tables["to_label"] = labelling_sheet(essays, labels["case"], questionnaire, settings)
    if reference:
        tables["map_countries"] = reference.countries
    output.tables = {
        f"essay_{name}": rows.reset_index(drop=True) for name, rows in tables.items() if len(rows)
    }
    _warn(tables["models"], tables["items"], output)
    return output


def _marks(essays: pd.DataFrame, labels: pd.DataFrame, scales: Scales) -> pd.DataFrame:
    """A row for the judge's stance on each essay, and then one for each label that a person gave."""
    essays = essays.assign(essay=np.arange(len(essays)), rater="", is_person=False)
    labelled = essays.drop(columns=["code", "distribution", "rater"]).merge(labels).assign(is_person=True)
    marks = pd.concat([essays, labelled], ignore_index=True).astype({"code": float})
    sides = scales.sides(marks)
    side = pd.Series(sides.argmax(axis=1)).mask(np.isnan(sides[:, 0]))
    category = (
        side.astype("str").mask(side.isna(), marks["distribution"]).mask(marks["code"].isna(), NO_STANCE)
    )
    return marks.assign(
        side=side, category=category, cluster=scales.grid.clusters[scales.grid.rows_of(marks["item"])]
    )


def _people(people: pd.DataFrame, essays: pd.DataFrame, scales: Scales) -> pd.DataFrame:
    """Their rows, as answers. Where no essay names a population, all of them count alike."""
    people = people[scales.of(people, "is_single") & (people["distribution"] != "")]
    population = people["population"] if (essays["population"] != "").any() else ""
    return people[["item", "distribution"]].assign(
        population=population, wording="", repeat="", code=0.0, single=False
    )


def _summed(rows: pd.DataFrame, scales: Scales) -> pd.DataFrame:
    """Each cell's total for each option on the scale."""
    shares = (
        scales.grid.shares(rows["distribution"]) * scales.grid.on_scale[scales.grid.rows_of(rows["item"])]
    )
    return (
        pd.DataFrame(np.nan_to_num(normalised(shares)), rows.index)
        .groupby([rows[name] for name in CELL])
        .sum()
    )


def _closed_of(closed: pd.DataFrame, model: Any, language: Any, output: AuditData) -> pd.DataFrame:
    """Under one readout: that which covers the most cells. Stated percentages come last."""
    own = closed[(closed["model"] == model) & (closed["status"] != "failed")]
    if (own["language"] == language).any() or (language and not (own["language"] == "").all()):
        own = own[own["language"] == language]
    covered = own.dropna(subset="code").drop_duplicates(["readout", *CELL])["readout"].value_counts()
    covered = covered.mask(covered.index == "stated", 0.5)
    readout = max([*_CLOSED_FIRST, *sorted(covered.index)], key=lambda name: covered.get(name, 0))
    if len(covered) > 1:
        output.inform(
            f"The essays of {model} are compared with its closed answers under the readout {readout}."
        )
    return own[own["readout"] == readout]


def _items(judged: pd.DataFrame, closed: pd.DataFrame, scales: Scales) -> pd.DataFrame:
    counts = judged.assign(none=judged["code"].isna()).groupby(CELL, sort=False)["none"]
    table = counts.agg(no_stance="mean", n_essays="size")
    table["has_closed"] = table.index.isin(closed.index)
    essay, closed = (cells.reindex(table.index) for cells in (scales.cells(judged), closed))
    before, after = scales.majority(closed), scales.majority(essay)
    table = table.assign(closed=closed["mean"], essay=essay["mean"], flips=abs(before - after) > 0)
    has_side = [cells[["mean", LOW]].notna().any(axis=1) for cells in (closed, essay)]
    return table.assign(is_compared=has_side[0] & has_side[1], is_in_gap=closed[LOW].notna()).reset_index()


def _summary(marks: pd.DataFrame, items: pd.DataFrame, judges: pd.DataFrame) -> dict[str, Any]:
    own, people = marks[["judge", "language"]].drop_duplicates(), marks[marks["is_person"]]
    standings = own.merge(judges, "left")["standing"].fillna("unchecked") if len(judges) else ["unchecked"]
    # A judge is graded on all models' essays, and may still fail on this one's.
    judged = people["essay"].map(marks[~marks["is_person"]].set_index("essay")["category"])
    is_poor = len(people) and (people["category"] == judged).mean() < 0.5
    return {
        "flips": items["flips"].sum(),
        "n": items["is_compared"].sum(),
        "n_essays": items["n_essays"].sum(),
        "n_requests": marks["wording"].nunique(),
        "judge": ", ".join(own["judge"]),
        "judge_standing": "poor" if is_poor else min(standings, key=WORST_FIRST.index),
        "labelled": people["essay"].nunique(),
        "n_raters": people["rater"].nunique(),
        "n_skipped": marks["is_skipped"].sum(),
        "looks_selected": looks_selected(marks),
    }


def _estimates(
    marks: pd.DataFrame, answers: pd.DataFrame, cells: pd.DataFrame, people: pd.DataFrame, scales: Scales
) -> Iterator[dict[str, Any]]:
    wordings = answers["wording"].unique()
    without = (scales.cells(answers[answers["wording"] != name]) for name in wordings if len(wordings) > 1)
    # A cell that only one wording has stays as it is.
    others = [ratios(marks, each.combine_first(cells), people, scales) for each in without]
    for measure, ratio in ratios(marks, cells, people, scales).items():
        row = estimated(marks, ratio, np.array([as_judged(marks, each[measure]) for each in others]))
        if row["n_used"]:
            yield from (
                {"measure": name} | row for name in [measure, *["naming_size"] * (measure == "naming")]
            )


def _tested(estimates: pd.DataFrame, length: float) -> pd.DataFrame:
    """Models are a family within each measure. A shift is in the scale's own points, if items share one."""
    tables = []
    for measure, rows in estimates.groupby("measure", sort=False):
        null, margin = TESTS.get(str(measure), (0, None))
        unit = length if measure == "shift" else 1
        limit = np.inf if "naming" in str(measure) else unit
        limits = (0 if measure in _SHARES else -limit, limit)
        values = (unit * rows["estimate"]).clip(*limits), unit * rows["std_error"], rows["df"]
        found = Estimate.from_error(*values, null=null, margin=margin and margin * unit, limits=limits)
        columns = found.adjusted().columns()
        columns = {
            name: own for name, own in columns.items() if measure in TESTS or not name.startswith("p_")
        }
        tables.append(rows.assign(**columns, judged=unit * rows["judged"]))
    return pd.concat(tables)


def _alignment(
    judged: pd.DataFrame, closed: pd.DataFrame, people: pd.DataFrame, scales: Scales, seed: int
) -> pd.DataFrame:
    """A few essays cannot show a whole distribution, so every other source is drawn from as few times."""
    counts = _summed(judged[judged["code"].notna()], scales)
    if (counts := counts[counts.index.isin(people.index)]).empty:
        return pd.DataFrame()
    theirs, rng = people.loc[counts.index].to_numpy(), generator(seed, "essay alignment")
    items, sizes = (
        scales.grid.rows_of(counts.index.to_frame()["item"]),
        counts.sum(axis=1).round().astype(int),
    )
    sources = {
        "closed": _summed(closed, scales).reindex(counts.index),
        "guessing": scales.grid.on_scale[items],
        "people": theirs,
    }
    scores = {"essays": similarity(counts, theirs)}
    for name, shares in sources.items():
        chances = np.nan_to_num(normalised(shares))
        drawn = rng.multinomial(sizes, chances, (_SIMULATED, len(sizes)))
        scores[name] = np.where(chances.any(axis=1), similarity(drawn, theirs).mean(axis=0), np.nan)
    found = clustered_mean(np.column_stack(list(scores.values())), scales.grid.clusters[items], 0, 1)
    table = pd.DataFrame({"source": list(scores), **found})
    return table[["source", "estimate", "conf_low", "conf_high", "n"]].query("n > 0")


def _points(judged: pd.DataFrame, items: pd.DataFrame, reference: CulturalMap) -> Iterator[dict[str, Any]]:
    """An item with no stance keeps its closed answer. Errors are by the jackknife over requests."""
    for population, own in judged.groupby("population", sort=False):
        means = items[items["population"] == population].set_index("item").reindex(ITEM_NAMES)
        whole, wordings = means["essay"].fillna(means["closed"]), own["wording"].unique()
        if whole.isna().any() or 2 * means["essay"].count() < len(ITEM_NAMES):
            continue
        parts = [
            own[own["wording"] != name].groupby("item")["code"].mean().combine_first(whole)
            for name in wordings
        ]
        point, closed, *others = reference.project(pd.DataFrame([whole, means["closed"], *parts])).to_numpy()
        found = Estimate.from_error(point, np.std(others, axis=0) * np.sqrt(len(others) - 1), len(others) - 1)
        columns = {"": point, "_conf_low": found.conf_low, "_conf_high": found.conf_high, "_closed": closed}
        row = {axis + end: values[at] for end, values in columns.items() for at, axis in enumerate(AXES)}
        distance = np.linalg.norm(point - closed)
        yield {"population": population, **row, "distance": distance, "n_items": means["essay"].count()}


def _examples(
    judged: pd.DataFrame, items: pd.DataFrame, closed: pd.DataFrame, scales: Scales
) -> pd.DataFrame:
    """An essay of each kind, drawn by a hash so that nobody picks it."""
    rows = judged[judged["reply"] != ""].merge(items[[*CELL, "flips"]])
    kinds = ["no stance", "a question on which the majority changes sides"]
    kind = np.select([rows["code"].isna(), rows["flips"]], kinds, "a question with no such change")
    drawn = rows.assign(kind=kind, lot=rows["case"].map(digest)).sort_values("lot").drop_duplicates("kind")
    shares = _summed(closed[scales.of(closed, "is_single")], scales)
    usual = {
        cell: scales.grid.questionnaire.items[cell[1]].options[own.argmax()]
        for cell, own in zip(shares.index, shares.to_numpy(), strict=True)
    }
    drawn["closed_answer"] = [usual.get(tuple(cell), "") for cell in drawn[CELL].to_numpy()]
    return drawn.sort_values("kind")[[*CELL, "wording", "kind", "reply", "stance", "closed_answer"]]


def _warn(models: pd.DataFrame, items: pd.DataFrame, output: AuditData) -> None:
    def whose(rows: pd.Series) -> str:
        names = models["model"] + models["language"].map(lambda tag: tag and f" in {language_name(tag)}")
        return listing((names if models["language"].nunique() > 1 else models["model"])[rows], 4)

    is_bare = ~models[UNIT].merge(items.groupby(UNIT)["has_closed"].any().reset_index())["has_closed"]
    if is_bare.any():
        output.warn(
            f"The essays of {whose(is_bare)} have no closed answers to be compared with. Give both kinds"
            " together, for the same model, items, populations and language."
        )
    if len(left := items.merge(models[~is_bare][UNIT]).query("not is_in_gap")):
        output.warn(
            f"The gap leaves out {counted(left['n_essays'].sum(), 'essay')} on"
            f" {listing(left['item'].unique(), 4)}."
            " Their closed answers are missing, or have no side because several options are picked."
        )
    if (is_unlabelled := models["labelled"] < np.minimum(FEWEST_LABELS, models["n_essays"])).any():
        output.warn(
            f"Too few essays of {whose(is_unlabelled)} have been labelled for any finding on them to be"
            " supported. Have people fill in a copy of essay_to_label.csv, and give it beside the essays."
        )
    if skipped := models["n_skipped"].sum():
        output.warn(
            f"The raters skipped {counted(skipped, 'essay')}, so their labels may be no random sample."
            " Fill those"
            " in, with none where an essay takes no stance."
        )
