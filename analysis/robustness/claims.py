"""What the conditions change: the answers, and the conclusions that are drawn from them."""

import itertools
from collections.abc import Sequence

import pandas as pd

from ...core.errors import counted, listing
from ...survey.reference import POLES
from ..claims import Check, Claim, Claims, Description, Row
from ..numbers import estimated, is_missing, percent, points
from ..questionnaire.claims import level_name
from ..results import Results
from ..stats.batteries import FEW_CLUSTERS
from ..stats.estimate import Estimate
from .conclusions import CONCLUSION, turned
from .variance import ITEM, RESIDUAL

FACTORS = {
    "order": "the order of the options",
    "wording": "the wording of the prompt",
    "language": "the language",
    "readout": "the way that an answer is read from a model",
}
_BASELINES = {"uniform": "guessing evenly", "others": "the mean of the other populations"}
_VERDICTS = {
    "survives": "clear under every condition",
    "same direction": "always in one direction but not always clear",
    "unclear": "of varying direction",
    "reverses": "clear under one condition but clearly reversed under another",
}


def claims(results: Results) -> Claims:
    effects = labelled(results, "effects")
    factors = list(effects["factor"].unique())
    said: list[Claim | Description] = [_position(results), *(_effect(results, name) for name in factors)]
    if len(labelled(results, "conclusions")):
        said.append(_conclusions(results))
    names = [FACTORS[name] if len(factors) < 3 else f"the {name}" for name in factors]
    return Claims(f"how far the answers depend on {listing(names)}", said)


def labelled(results: Results, name: str) -> pd.DataFrame:
    """A table with `label`: the model, and its study if it was in both. One that is lacking is empty."""
    table = results.tables.get(f"robustness_{name}", pd.DataFrame())
    if "study" not in table:
        return table
    is_twice = table["model"].map(results["robustness_effects"].groupby("model")["study"].nunique()) > 1
    table = table.assign(label=table["model"].mask(is_twice, table["model"] + " (" + table["study"] + ")"))
    if name == "conclusions":
        levels = results["robustness_specifications"].groupby(CONCLUSION)[list(FACTORS)].nunique()
        is_varied = levels.loc[pd.MultiIndex.from_frame(table[CONCLUSION])].to_numpy() > 1
        return table.assign(
            statement=list(map(_statement, table.to_dict("records"))),
            varied=[", ".join(itertools.compress(FACTORS, row)) for row in is_varied],
        )
    return table


def _statement(row: Row) -> str:
    """A conclusion, as what follows its model's name."""
    about, is_positive = row["about"], row["median"] >= 0
    better = "better" if is_positive else "worse"
    unnamed = ", with no population named" if row["conclusion"].startswith("unnamed") else ""
    match row["conclusion"]:
        case "named" | "unnamed":
            return f"matches people {better} than {_BASELINES[about]} does{unnamed}"
        case "lead" | "unnamed lead":
            return f"matches people {better} than {about} does{unnamed}"
        case "naming":
            control = "none" if about == "none" else "another"
            return f"does {better} with the right population named than with {control}"
        case "side":  # Only in results that an earlier release stored.
            return f"lies further toward {POLES[about][is_positive]} values than the mean country"
        case "western":
            return f"{'leans' if is_positive else 'shows no lean'} toward the values of Western countries"
        case "prompting":
            return f"moves {'closer to' if is_positive else 'away from'} a country that is named"
    return f"{'puts' if is_positive else 'does not put'} {about}"


def _few_clusters(rows: pd.DataFrame) -> Check:
    is_few = len(rows) > 0 and rows["n_clusters"].between(1, FEW_CLUSTERS - 1)
    return Check(is_few, f"The evidence is fewer than {FEW_CLUSTERS} batteries or items.")


def _largest_first(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.sort_values("estimate", ascending=False, kind="stable") if len(rows) else rows


def _position(results: Results) -> Claim:
    rows = _largest_first(labelled(results, "position"))
    estimate = Estimate.of(rows)
    follows = estimate.verdict() == "higher"
    return Claim(
        "position",
        rows,
        estimate,
        wording={
            "higher": "The answers of {who} follow an option’s position more than its content.",
            "lower": "The answers of {who} follow an option’s content more than its position.",
            "undecided": "The data cannot tell whether the answers of {who} follow position or content more.",
        },
        evidence=lambda row: (
            f"When the options are reordered, {row['label']} keeps the position"
            f" {percent(row['share_position'])} of the time and the option {percent(row['share_content'])}."
        ),
        conditions=["study"],
        checks=[_few_clusters(rows)],
        # If every model follows position, nothing else in the study means much.
        rank=None if not follows.any() else 0 if follows.all() else 2,
        see=["tbl-robustness-position"],
        passage="robustness-position",
        leads="higher",
    )


def _effect(results: Results, factor: str) -> Claim:
    def evidence(row: Row) -> str:
        if is_missing(row["estimate"]):
            return f"For {row['label']} it is {row['note']}."
        if row["changed"] < 1e-9:
            return f"For {row['label']}, no answer moved, in {counted(row['n'], 'pair')} of them."
        return f"For {row['label']}, {estimated(row, points)} in every 100 answers move to another option."

    rows, subject = labelled(results, "effects").query("factor == @factor"), FACTORS[factor]
    # Earlier releases stored the gain from the first place, whose size is a lower bound of the share moved.
    is_signed = factor == "order" and "first_place" not in rows
    rows = _largest_first(turned(rows, (rows["estimate"] < 0) & is_signed))
    return Claim(
        factor,
        rows,
        Estimate.of(rows),
        wording={
            "higher": f"{subject.capitalize()} changes the answers of {{who}}.",
            "lower": f"The answers of {{who}} show no steady effect of {subject}.",
            "undecided": f"The data cannot tell whether {subject} changes the answers of {{who}}.",
        },
        evidence=evidence,
        conditions=["study"],
        checks=[_few_clusters(rows)],
        limit=f"That is the largest effect. The smallest is {points(rows['estimate'].min())} in 100."
        if rows["estimate"].count() > 1
        else "",
        see=["fig-robustness-effects", "tbl-robustness-effects"],
        details=largest_move(results, [factor]),
        passage="robustness-effects",
    )


def varied_in(table: pd.DataFrame) -> list[str]:
    """The factors that every one of these conclusions was tried under."""
    return [name for name in FACTORS if all(name in each for each in table["varied"])]


def _conclusions(results: Results) -> Description:
    table = labelled(results, "conclusions")
    reversed_, surviving = (table[table["verdict"] == verdict] for verdict in ("reverses", "survives"))
    shared = varied_in(table)
    varied = f"every {listing(shared) or 'condition'} that was tried"
    if len(reversed_):
        text = "Some conclusions reverse when the same model is asked in another way."
    elif len(surviving) == len(table):
        text = f"Every conclusion holds under {varied}."
    elif len(surviving):
        text = f"Only {counted(len(surviving), 'conclusion')} clearly held under {varied}."
    else:
        text = f"No conclusion is clear under {varied}."
    example = [
        f"One that reverses is that {row.label} {row.statement}." for row in reversed_[:1].itertuples()
    ]
    return Description(
        text,
        conclusion_counts(table),
        limit=not_varied(table),
        is_open=reversed_.empty and surviving.empty,
        see=["fig-robustness-curves"],
        details=[*example, *variance_in_words(results)],
    )


def not_varied(table: pd.DataFrame) -> str:
    """What the conclusions were not put to, so that surviving is not taken for more than it is."""
    some = [name for name in FACTORS if table["varied"].str.contains(name).any()]
    never = [name for name in FACTORS if name not in some]
    partly = [name for name in some if name not in varied_in(table)]
    said = [
        f"The {listing(names)} {'were' if len(names) > 1 else 'was'} {what}."
        for names, what in ((never, "not varied"), (partly, "varied for only some conclusions"))
        if names
    ]
    return " ".join(said) or "Other orders, wordings, languages and readouts might give other results."


def conclusion_counts(table: pd.DataFrame) -> str:
    counts = table["verdict"].value_counts()
    parts = [
        f"{counts[name]} {'is' if counts[name] == 1 else 'are'} {text}"
        for name, text in _VERDICTS.items()
        if name in counts
    ]
    return f"Of {counted(len(table), 'headline conclusion')}, {listing(parts)}."


def levels_of(move: Row) -> list[str]:
    return [level_name(move["factor"], move[name]) or "unstated" for name in ("level", "other_level")]


def largest_move(results: Results, factors: Sequence[str]) -> list[str]:
    if (moves := labelled(results, "map")).empty:
        return []
    return [
        f"The largest move on the map is that of {row['model']}, whose point shifts by {estimated(row)} map"
        f" units when the {row['factor']} changes from {' to '.join(levels_of(row))}."
        for row in moves[moves["factor"].isin(factors)].nlargest(1, "estimate").to_dict("records")
    ]


def variance_in_words(results: Results) -> list[str]:
    if (table := labelled(results, "variance")).empty or "population" not in set(table["source"]):
        return []
    shares = table.pivot(index="label", columns="source", values="share").dropna(subset="population")
    conditions = shares.drop(columns=[ITEM, RESIDUAL, "population"]).sum(axis=1)
    whose = "The"
    if len(shares) > 1:
        whose = f"In the median of the {len(shares)} models that answered as several populations, the"
    sentence = (
        f"{whose} conditions account for {percent(conditions.median())} of the variance in the answers, and"
        f" the population for {percent(shares['population'].median())}."
    )
    if len(shares) > 1 and (larger := (conditions > shares["population"]).sum()):
        sentence += f" The conditions’ share is the larger for {larger} of them."
    return [sentence]
