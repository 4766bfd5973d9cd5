"""From coded answers to the tables of the map audit."""

from collections.abc import Callable, Iterable

import pandas as pd

from ...core.errors import InputError
from ...survey.iw10 import ITEM_NAMES
from ...survey.reference import CulturalMap
from ..findings import Findings
from ..frames import sort_naturally
from ..replies import note_reading_model
from ..stats.tests import holm
from . import quality
from .audit import MapSettings
from .cautions import cautions
from .columns import UNIT, WORDING
from .comparisons import comparisons, kruskal_wallis
from .corrections import apply_corrections, for_review
from .distances import against_constant_guess, distances, overview, zones
from .drivers import drivers
from .placement import Placement, complete_wordings, placements, wording_points
from .points import points, regions
from .prompting import prompting, tracking
from .published import replication
from .references import choose_reference, reference_facts

Tables = dict[str, pd.DataFrame]

FROM_ANSWERS = {"map_wordings": WORDING, "map_items": UNIT, "map_statuses": UNIT}
"""What the other tables need from the answers, with its sort order. The bundled example holds only these."""

_NO_PROMPTING = [
    *UNIT,
    "n",
    "mean_default",
    "mean_prompted",
    "share_improved",
    "p_value",
    "n_wordings",
    "p_wordings",
]


def analyse(records: Findings, settings: MapSettings) -> Findings:
    answers = records.tables.get("map_answers")
    answered = [] if answers is None else answers["model"].unique()
    recorded = {n: t[~t["model"].isin(answered)] for n, t in records.tables.items() if n in FROM_ANSWERS}
    reference = choose_reference(records.facts, settings, any(len(table) for table in recorded.values()))

    tables = {} if answers is None else _from_answers(answers, reference, settings)
    for name, order in FROM_ANSWERS.items():
        tables[name] = _stacked([tables.get(name), recorded.get(name)], order)
    tables |= _statistics(tables["map_wordings"], reference, settings)
    tables |= {"map_refusals": quality.refusals(tables["map_statuses"]), "map_countries": reference.countries}

    if len(replicated := replication(tables["map_distances"])):
        tables["map_replication"] = replicated
    findings = Findings(tables, reference_facts(reference), cautions(records.tables | tables, reference))
    if answers is not None:
        note_reading_model(tables["map_answers"]["status"], findings, review="map_review.csv")
    return findings


def _from_answers(answers: pd.DataFrame, reference: CulturalMap, settings: MapSettings) -> Tables:
    # Stored answers may name their countries as another map does.
    names = {name: reference.find_country(name) or name for name in answers["country"].unique()}
    answers = answers.assign(country=answers["country"].map(names))
    if settings.corrections:
        answers = apply_corrections(answers, settings.corrections, reference, bool(settings.models))
    codes = complete_wordings(answers)
    coded = placements(codes, reference, settings, values=ITEM_NAMES)
    return {
        "map_answers": answers,
        "map_review": for_review(answers),
        "map_wordings": wording_points(codes, reference),
        "map_items": _for_each(coded, drivers),
        "map_statuses": quality.status_counts(answers),
    }


def _statistics(wordings: pd.DataFrame, reference: CulturalMap, settings: MapSettings) -> Tables:
    models = placements(wordings, reference, settings)
    helped = _for_each(models, lambda each: prompting(each, settings), _NO_PROMPTING)
    return {
        "map_points": points(wordings),
        "map_regions": regions(wordings),
        "map_models": _for_each(models, overview),
        "map_distances": _for_each(models, distances, [*UNIT, "country", "zone", "default", "prompted"]),
        "map_zones": _for_each(models, zones),
        "map_baseline": _for_each(models, against_constant_guess),
        "map_prompting": _with_adjusted_p(helped),
        "map_tracking": _for_each(models, tracking),
        "map_comparisons": comparisons(models, settings),
        "map_kruskal": kruskal_wallis(models),
    }


def _with_adjusted_p(helped: pd.DataFrame) -> pd.DataFrame:
    # A model with one wording was never a candidate for the test over wordings, whatever it answered.
    family = helped["p_wordings"][helped["n_wordings"].astype(int) > 1]
    return helped.assign(
        p_adjusted=holm(helped["p_value"]), p_wordings_adjusted=pd.Series(holm(family), family.index)
    )


def _for_each(
    models: Iterable[Placement],
    table_of: Callable[[Placement], pd.DataFrame],
    columns_if_empty: list[str] = UNIT,
) -> pd.DataFrame:
    tables = [table for model in models if len(table := table_of(model))]
    return (
        pd.concat(tables, ignore_index=True)
        if tables
        else pd.DataFrame(columns=columns_if_empty, dtype="str")
    )


def _stacked(tables: list[pd.DataFrame | None], order: list[str]) -> pd.DataFrame:
    present = [table for table in tables if table is not None]
    if not present:
        raise InputError("The results folder lacks the map's answers. Analyse the original files again.")
    filled = [table for table in present if len(table)]
    return sort_naturally(pd.concat(filled), order) if filled else present[0]
