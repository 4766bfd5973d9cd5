"""From stances, closed answers and people's labels to estimates."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ...core.errors import counted, listing
from ...core.locales import language_name
from ...survey.reference import load_reference
from ..answers.choices import NO_STANCE
from ..answers.corrections import apply_corrections
from ..audit_data import AuditData
from ..questionnaire.grid import ItemGrid, questionnaire_in
from ..stats.agreement import WORST_FIRST
from ..stats.estimate import Estimate
from .audit import CELL, CLOSED, ESSAYS, ITEMS, LABELS, PEOPLE, UNIT, EssaySettings
from .descriptions import alignment, by_item, examples, map_points, option_totals
from .estimates import FEWEST_LABELS, as_judged, estimated
from .labels import agreement, labelling_sheet, looks_selected
from .scores import Scales, describe_closed, ratios

TESTS = {"no_side": (0.5, None), "gap": (0, 0.1), "shift": (0, 0.1), "naming": (0, 0.25)}
TESTS |= {"naming_size": (1, 0.25), "vs_guessing": (0, 0.05), "vs_closed": (0, 0.05)}
"""For each measure that is tested, the value of no effect and the smallest departure that matters."""

_SHARES = ("no_stance", "no_side", "other_side", "with_people")
_CLOSED_FIRST = ("reply", "", "forced", "probabilities", "words")


def analyse(data: AuditData, settings: EssaySettings) -> AuditData:
    output, essays = AuditData(), data.tables[ESSAYS]
    scales = Scales(ItemGrid(questionnaire_in(data.facts["questionnaire"], data.tables[ITEMS])))
    questionnaire, empty = scales.grid.questionnaire, essays.head(0)
    closed = data.tables.get(CLOSED, empty.assign(readout="", order="", n=np.nan))
    if settings.corrections and len(closed):
        closed = apply_corrections(closed, settings.corrections, questionnaire, True, output)
    labels = data.tables.get(LABELS, empty[["model", "case", "code", "distribution"]].assign(rater=""))
    marks = _marks(essays, labels, scales)
    judges = agreement(marks, settings)
    reference = load_reference(getattr(settings, "reference", None)) if questionnaire.on_map else None

    parts: dict[str, list[pd.DataFrame]] = defaultdict(list)
    for (model, language), own in marks.groupby(UNIT, sort=False):
        own = own.assign(cell=own.groupby(CELL).ngroup())
        asked, judged = _closed_of(closed, model, language, output), own[~own["is_person"]]
        answers, people = asked[asked["code"].notna()], _people(data.tables.get(PEOPLE, empty), own, scales)
        cells = scales.cells(answers)
        items = by_item(judged, cells, scales)
        found = {
            "models": pd.DataFrame([_summary(own, items, judges) | describe_closed(asked, cells, scales)]),
            "items": items,
            "estimates": pd.DataFrame(_estimates(own, answers, cells, scales.cells(people), scales)),
            "alignment": alignment(judged, answers, option_totals(people, scales), scales, settings.seed),
            "examples": examples(judged, items, answers, scales),
            "map": pd.DataFrame(map_points(judged, items, reference) if reference else []),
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
    tables["to_label"] = labelling_sheet(essays, marks["case"][marks["is_person"]], questionnaire, settings)
    if reference:
        tables["map_countries"] = reference.countries
    output.tables = {
        f"essay_{name}": rows.reset_index(drop=True) for name, rows in tables.items() if len(rows)
    }
    _warn(tables["models"], tables["items"], output)
    return output


def _marks(essays: pd.DataFrame, labels: pd.DataFrame, scales: Scales) -> pd.DataFrame:
    """A row for the judge's stance on each essay, and then one for each label that a person gave."""
    given = labels[labels["distribution"] != ""]
    is_skipped = essays["case"].isin(set(labels["case"]) - set(given["case"]))
    essays = essays.assign(essay=np.arange(len(essays)), rater="", is_person=False, is_skipped=is_skipped)
    labelled = essays.drop(columns=["code", "distribution", "rater"]).merge(given).assign(is_person=True)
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
            " Fill those in, with none where an essay takes no stance."
        )
