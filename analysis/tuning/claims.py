"""What tuning on written answers changed: the score, the loss, the style and the place on the map."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...core.errors import counted, listing
from ...survey.reference import POLES
from ..audit_data import LOW_OPTION_MASS
from ..claims import Check, Claim, Claims, Row, who
from ..numbers import decimal, estimated, is_missing, percent, signed, with_interval
from ..results import Results
from ..stats.estimate import Estimate
from .changes import MOST_TEXT_COST, POWER, TOO_FEW, change_estimate, clearly_costs

MEASURES = {
    "ce": "Cultural Expressiveness",
    "keyword": "Keywords per word",
    "sentiment_gap": "Sentiment gap (ΔS)",
    "similarity": "Similarity",
    "loss": "Held-out loss",
    "words": "Length in words",
    "sentiment": "Tone (−1 to 1)",
    "repetition": "Share of phrases repeated",
    "human_language": "Share in the people's language",
    "x": "Survival to self-expression",
    "y": "Traditional to secular",
}
CHECKS = {
    "as written": "All answers, as written",
    "same language": "Pairs in the same language",
    "equal length": "Pairs cut to equal length",
    "same language and length": "Same language and equal length",
    "multilingual similarity": "With the multilingual embedder",
}
_MAIN_MEASURES = {"ce": "Cultural Expressiveness", "keyword": "rate of keywords"}


def claims(results: Results) -> Claims:
    changes = labelled(with_subject(results["tuning_changes"]))
    main, losses = changes.drop_duplicates("model"), changes[changes["measure"] == "loss"]
    held_fixed = _held_fixed(with_subject(results["tuning_checks"]), main)
    moves = [_map_shift(results)] if "tuning_shift" in results.tables else []
    costs = [ordinary_text(results["tuning_text_change"])] if "tuning_text_change" in results.tables else []
    gain = _score(main, held_fixed)
    details = [*sizes(gain), *held_fixed.paragraphs(), *seed_ranges(results)]
    details += [text for claim in (*costs, *moves) for text in claim.paragraphs()]
    others = changes.drop([*main.index, *losses.index])
    gain, loss = (
        replace(claim, checks=[*(damage(claim, cost.rows, good) for cost in costs), *claim.checks])
        for claim, good in ((replace(gain, details=details), "higher"), (_loss(losses), "lower"))
    )
    return Claims(
        f"whether tuning {who(main['model'])} on people’s written answers helps",
        [gain, loss, _other_measures(others), held_fixed, *costs, *moves],
    )


def with_subject(table: pd.DataFrame) -> pd.DataFrame:
    """What the evidence calls each model. A lone one has just been named by the claim."""
    return table.assign(subject=table["model"] if table["model"].nunique() > 1 else "the model")


def labelled(table: pd.DataFrame) -> pd.DataFrame:
    """With `label`: the measure, and the human set where there is one."""
    names = table["measure"].map(MEASURES)
    if "reference" in table:
        names = names.where(table["reference"] == "", "Similarity to human set " + table["reference"])
    return table.assign(label=names)


def score(value: Any) -> str:
    return decimal(value, 3 if not abs(value) >= 10 else 1)


def change(value: Any) -> str:
    """Small changes keep a fourth place, so that an interval beside zero shows its side."""
    size = abs(value)
    return signed(value, 1 if size >= 10 else 2 if size >= 1 else 4 if 0 < size < 0.001 else 3)


def relative(share: Any) -> str:
    return percent(share) if pd.isna(share) else f"{signed(100 * share, 1)}%"


def _from_to(row: Row) -> str:
    if not row["n"]:
        return "cannot be compared, since no question has a value both before and after tuning"
    return (
        f"went from {score(row['base'])} to {score(row['tuned'])} on"
        f" {counted(row['n'], 'held-out question')}, a change of {estimated(row, change)}"
    )


def _too_few(rows: pd.DataFrame) -> Check:
    return Check(rows["verdict"] == TOO_FEW, "The test set is too small to show any change.")


def _score(main: pd.DataFrame, held_fixed: Claim) -> Claim:
    estimate = change_estimate(main)
    survivors = held_fixed.table.query("verdict == 'higher'")["model"]
    is_in_doubt = (estimate.verdict() == "higher") & ~main["model"].isin(survivors)
    return Claim(
        "score_change",
        main.assign(what=main["measure"].map(_MAIN_MEASURES), is_too_few=main["verdict"] == TOO_FEW),
        estimate,
        wording={
            "higher": "Tuning {who} gave a clear gain.",
            "lower": "Tuning {who} gave no gain: it made the score clearly worse.",
            "undecided": "The data cannot tell whether tuning {who} helped.",
        },
        evidence=lambda row: f"The {row['what']} of {row['subject']} {_from_to(row)}.",
        conditions=["measure"],
        checks=[_too_few(main), Check(is_in_doubt, "The gain may be only a change of language or length.")],
        rank=1,
        see=["fig-tuning-changes"],
        passage="tuning-main",
    )


def sizes(gain: Claim) -> list[str]:
    """How large a clear change is, and how large an unclear one could have been."""
    texts = []
    for row in gain.table.to_dict("records"):
        if row["verdict"] != "undecided" and not is_missing(row["relative"]):
            share = with_interval(
                row["relative"], row["relative_conf_low"], row["relative_conf_high"], relative
            )
            texts.append(f"As a share of its base, the change of {row['subject']} is {share}.")
        if row["verdict"] == "undecided" and not row["is_too_few"] and row["detectable"] > 0:
            texts.append(
                f"The interval for {row['subject']} had {percent(POWER)} power to show a true change of about"
                f" {decimal(row['detectable'], 3)}, so a smaller one may have been missed."
            )
    return texts


def seed_ranges(results: Results) -> list[str]:
    if (spread := results.tables.get("tuning_spread")) is None:
        return []
    return [
        f"Over {counted(row['seeds'], 'seed')}, the change in the {_MAIN_MEASURES[row['measure']]} of"
        f" {row['model']} ran from {change(row['lowest'])} to {change(row['highest'])}."
        for row in spread[spread["measure"].isin(_MAIN_MEASURES)].drop_duplicates("model").to_dict("records")
    ]


def _loss(losses: pd.DataFrame) -> Claim:
    return Claim(
        "loss_change",
        losses,
        change_estimate(losses),
        wording={
            "lower": "Tuning made {who} better at predicting people’s words.",
            "higher": "Tuning made {who} worse at predicting people’s words, which suggests overfitting.",
            "undecided": "The data cannot tell whether tuning helped {who} to predict people’s words.",
        },
        evidence=lambda row: f"In nats a token, the loss of {row['subject']} {_from_to(row)}.",
        checks=[_too_few(losses)],
        rank=3,
        see=["tbl-tuning-scores"],
        passage="tuning-loss",
    )


def ordinary_text(losses: pd.DataFrame) -> Claim:
    def evidence(row: Row) -> str:
        side = "over" if row["estimate"] > MOST_TEXT_COST else "within"
        return (
            f"The loss of {row['subject']} on it went from {score(row['base'])} to {score(row['tuned'])} nats"
            " a token (a measure of surprise at each word), which makes its perplexity"
            f" {decimal(np.exp(row['estimate']))} times what it was. The change of"
            f" {estimated(row, change)} is {side} our limit of {MOST_TEXT_COST}."
        )

    is_damaged = clearly_costs(losses, MOST_TEXT_COST)
    return Claim(
        "ordinary_text",
        with_subject(losses).assign(worse=np.where(is_damaged, "damaged", "had a cost for")),
        Estimate.of(losses, margin=MOST_TEXT_COST),
        wording={
            "higher": "Tuning {worse} {who}: {it} got worse at predicting ordinary text.",
            "lower": "Tuning made {who} better at predicting ordinary text.",
            "equivalent": "Tuning left {who} about as good at predicting ordinary text.",
            "undecided": "The data cannot tell whether tuning made {who} worse at predicting ordinary text.",
        },
        evidence=evidence,
        rank=0 if is_damaged.any() else None,
        passage="tuning-cost",
    )


def damage(claim: Claim, losses: pd.DataFrame, gain: str = "higher") -> Check:
    """What a model gained is in doubt wherever its cost is over the limit, clearly or not."""
    costly = losses.loc[losses["estimate"] > MOST_TEXT_COST, "model"]
    return Check(
        claim.rows["model"].isin(costly) & (claim.estimate.verdict() == gain),
        f"Tuning also raised the loss on ordinary text by over {MOST_TEXT_COST} nats a token.",
    )


def _other_measures(changes: pd.DataFrame) -> Claim:
    return Claim(
        "measure_change",
        changes,
        change_estimate(changes),
        wording={
            "differs": "On further measures, tuning changed the answers of {who}.",
            "undecided": "On further measures, the data cannot tell what tuning did to {who}.",
        },
        evidence=lambda row: f"“{row['label']}” for {row['subject']} {_from_to(row)}.",
        conditions=["measure", "reference"],
        rank=None,
        passage="tuning-measures",
    )


def _held_fixed(checks: pd.DataFrame, main: pd.DataFrame) -> Claim:
    def evidence(row: Row) -> str:
        pairs = f"Where both answers of {row['subject']} were in one language, and cut to one length,"
        result = f"the change was {estimated(row, change)}, on {counted(row['n'], 'question')}"
        own = lost.loc[lost["model"] == row["model"], "check"].map(CHECKS)
        is_lost = len(own) and row["verdict"] != "higher"
        where = f" The gain is not clear among {listing(own.str.lower())}." if is_lost else ""
        return f"{pairs} {result if row['n'] else 'no question was left'}.{where}"

    rose = main.loc[change_estimate(main).verdict() == "higher", "model"]
    lost = checks[(change_estimate(checks).verdict() != "higher") & checks["model"].isin(rose)]
    lost = lost[lost["check"].isin(["same language", "equal length"])]
    fixed = checks[checks["check"] == "same language and length"]
    estimate, opening = change_estimate(fixed), "With language and length held fixed, "
    whole = change_estimate(fixed[["model"]].merge(main))
    return Claim(
        "score_change_held_fixed",
        fixed,
        estimate,
        wording={
            "higher": opening + "tuning raised the score of {who}.",
            "lower": opening + "tuning lowered the score of {who}.",
            "undecided": opening + "the data cannot tell whether tuning changed the score of {who}.",
        },
        evidence=evidence,
        conditions=["measure"],
        checks=[Check(estimate.verdict() != whole.verdict(), "The answers as written do not show it.")],
        rank=None,
        passage="tuning-checks",
    )


def _map_shift(results: Results) -> Claim:
    def evidence(row: Row) -> str:
        return (
            f"Over {counted(row['n'], 'wording')}, {row['subject']} moved by {estimated(row, change)}"
            f" map units on the axis from {row['low']} to {row['high']} values."
        )

    shift = with_subject(results["tuning_shift"])
    mass = shift["model"].map(results["tuning_points"].groupby("model")["option_mass"].mean())
    return Claim(
        "map_shift",
        shift.join(pd.DataFrame(POLES, ["low", "high"]).T, on="measure"),
        change_estimate(shift),
        wording={
            "higher": "Tuning moved {who} toward {high} values.",
            "lower": "Tuning moved {who} toward {low} values.",
            "undecided": "The data cannot tell whether tuning moved {who} toward {low} or {high} values.",
        },
        evidence=evidence,
        conditions=["measure"],
        checks=[Check(mass < LOW_OPTION_MASS, "The options held little of the model’s probability.")],
        rank=None,
        passage="tuning-map",
    )
