"""What a reader must know before quoting a model's place on the map."""

from collections.abc import Mapping

import pandas as pd

from ...core.errors import counted, listing
from ...core.languages import language_name
from ...survey.reference import AXES, CulturalMap
from ..findings import LOW_OPTION_MASS, Note
from ..stats.tests import TIE_DECIMALS
from .columns import PROTOCOL, UNIT
from .protocols import USUAL
from .quality import language_matters, unit_name

# With five wordings, no permutation p-value can fall below 0.0625.
FEWEST_FOR_A_TEST = 6


def cautions(tables: Mapping[str, pd.DataFrame], reference: CulturalMap) -> list[Note]:
    if not language_matters(tables["map_statuses"]):
        tables = {name: table.assign(language="") for name, table in tables.items()}
    return [
        *_unstated_language_notes(tables["map_statuses"]),
        *_lost_answer_notes(tables["map_refusals"], tables["map_points"], reference),
        *_wording_notes(tables["map_wordings"]),
        *(_option_mass_notes(tables["map_answers"]) if "map_answers" in tables else []),
        *(_protocol_notes(tables["map_protocols"]) if "map_protocols" in tables else []),
    ]


def _unit_names(rows: pd.DataFrame) -> list[str]:
    return [
        unit_name(model, language) for model, language in zip(rows["model"], rows["language"], strict=True)
    ]


def _unstated_language_notes(statuses: pd.DataFrame) -> list[Note]:
    units = statuses[UNIT].drop_duplicates()
    split = units["model"][(units["language"] == "") & units.duplicated("model", keep=False)]
    text = (
        f"{listing(split)}: some answers state their language and others do not. Languages are never pooled,"
        " so the two were placed apart. If they are one language, name it in every file."
    )
    return [Note(text)] if len(split) else []


def _lost_answer_notes(refused: pd.DataFrame, points: pd.DataFrame, reference: CulturalMap) -> list[Note]:
    notes = []
    by_country = refused[refused["by"] == "country"].merge(points, on=[*UNIT, "country"], how="left")
    for (model, language), rows in by_country.groupby(UNIT, sort=False):
        if not (uncoded := rows["n_uncoded"].sum()):
            continue
        text = (
            f"{unit_name(model, language)}: {uncoded:,} of {counted(rows['n'].sum(), 'answer')} got no code, "
            "and a wording that lacks an item is left out."
        )
        lost = rows["country"][rows["x"].isna()].replace("", "its default answer")
        if len(lost) == len(rows):
            text += " No wording is complete, so the model is not on the map."
        elif len(lost):
            text += f" No complete wording is left for {listing(lost, 5)}."
        notes.append(Note(text))
    if off_map := sorted(set(by_country["country"]) - {"", *reference.countries["country"]}):
        notes.append(
            Note(
                f"The map has no position for {listing(off_map)}: those answers get a point but no distance."
            )
        )
    return notes


def _wording_notes(wordings: pd.DataFrame) -> list[Note]:
    """Warnings about models whose wordings cannot carry an interval or a test."""
    rounded = wordings.round(TIE_DECIMALS)
    distinct = (
        rounded.drop_duplicates([*UNIT, "country", *AXES]).groupby([*UNIT, "country"], sort=False).size()
    )
    counts = rounded.groupby([*UNIT, "country"], sort=False).size()
    default = pd.DataFrame({"n": counts, "distinct": distinct}).reset_index().drop_duplicates(UNIT)
    problems = [
        (default["n"] == 1, "only one complete wording, so there is no interval and no claim can be tested."),
        (
            default["n"].between(2, FEWEST_FOR_A_TEST - 1),
            "too few complete wordings for a paired test to reach 0.05.",
        ),
        (
            (default["n"] > 1) & (default["distinct"] == 1),
            (
                "every wording gave the same point. An interval of no width means that these wordings agree, "
                "not that others would."
            ),
        ),
    ]
    return [Note(f"{listing(_unit_names(default[rows]))}: {text}") for rows, text in problems if rows.any()]


def _option_mass_notes(answers: pd.DataFrame) -> list[Note]:
    if "option_mass" not in answers:
        return []
    mass = answers.groupby(UNIT, sort=False)["option_mass"].mean().dropna()
    return [
        Note(
            f"The codes of {unit_name(*unit)} are expectations over option probabilities, not replies. The"
            f" options held {share:.0%} of its probability on average"
            + (", so the point says little about what it would write." if share < LOW_OPTION_MASS else "."),
            "warning" if share < LOW_OPTION_MASS else "info",
        )
        for unit, share in mass.items()
    ]


def _protocol_notes(protocols: pd.DataFrame) -> list[Note]:
    """A warning for each respect in which no one way of asking covers all the models of a language."""
    notes = []
    # A model with no stated language is compared with those of every language.
    for language in sorted(set(protocols["language"]) - {""}) or [""]:
        ways = protocols[protocols["language"].isin([language, ""])]
        for column in PROTOCOL:
            default = f"{USUAL[column]} or not recorded" if column in USUAL else "not recorded"
            models = ways.groupby(column)["base_model"].unique()
            if models.map(len).max() < ways["base_model"].nunique():
                groups = "; ".join(
                    f"{value or default}: {listing(names, 6)}" for value, names in models.items()
                )
                where = f" in {language_name(language)}" if language else ""
                notes.append(
                    Note(
                        f"The models were asked differently{where}. They differ in {column} ({groups}), "
                        "so a difference between them may come from the asking."
                    )
                )
    return notes
