"""Whether a model really is more positive or more negative than the people.

A sentiment model that reads only English calls most Spanish negative. So where the languages differ, a claim
must also hold between answers in one language that it reads, and by a multilingual model.
"""

import numpy as np
import pandas as pd

from ..stats.intervals import ALPHA, clear_sign
from ..stats.paired import compare_pairs
from .audit import SENTIMENT_MARGIN, ExpressivenessSettings

ALL, SAME_LANGUAGE, MULTILINGUAL = "all answers", "same language", "multilingual model"
POSITIVE, NEGATIVE = "more positive", "more negative"
NOT_CONFIRMED, UNCHECKED, EQUIVALENT, CANNOT_TELL = "not confirmed", "unchecked", "equivalent", "cannot tell"
FEWEST_QUESTIONS = 6
_COLUMNS = ["model", "check", "n", "estimate", "conf_low", "conf_high", "p_value", "p_equivalent", "note"]


def is_comparable(pairs: pd.DataFrame, settings: ExpressivenessSettings) -> pd.Series:
    """Whether the scorer reads both answers, and they are not known to be in two languages."""
    own, theirs, read = pairs["language"], pairs["human_language"], ["", *settings.scorer_languages]
    return own.isin(read) & theirs.isin(read) & ((own == theirs) | (own == "") | (theirs == ""))


def sentiment_checks(
    scores: pd.DataFrame,
    pairs: pd.DataFrame | None,
    second_opinion: pd.DataFrame | None,
    settings: ExpressivenessSettings,
) -> pd.DataFrame:
    """`ce_sentiment_checks`: the mean of human − model sentiment over questions, with its paired t test.

    `pairs` are the `single_comparisons`, and `second_opinion` is `ce_check_sentiments`.
    """
    versions = {ALL: scores}
    if pairs is not None:
        pairs = pairs[pairs["model"] != ""]
        comparable = is_comparable(pairs, settings)
        versions[SAME_LANGUAGE] = pairs[comparable & ~comparable.groupby(pairs["model"]).transform("all")]
    if second_opinion is not None:
        people = second_opinion[second_opinion["model"] == ""].groupby("question")["sentiment"].mean()
        versions[MULTILINGUAL] = second_opinion.assign(human_sentiment=second_opinion["question"].map(people))
    sides, tables = ("human_sentiment", "sentiment"), []
    for model in scores["model"].unique():
        for check, rows in versions.items():
            both = rows[rows["model"] == model].groupby("question")[list(sides)].mean()
            if len(both.dropna()):
                found = compare_pairs(both, [sides], limit=2, margin=SENTIMENT_MARGIN)
                tables.append(found.assign(model=model, check=check)[_COLUMNS])
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=_COLUMNS)


def sentiment_claims(
    models: pd.DataFrame, checks: pd.DataFrame, pairs: pd.DataFrame | None, settings: ExpressivenessSettings
) -> list[str]:
    """What may be said of each row of `ce_models`; "" where nothing was tested."""
    claims = []
    for row in models.to_dict("records"):
        own = checks[checks["model"] == row["model"]]
        own = own[(own["check"] == ALL) | (own["n"] >= FEWEST_QUESTIONS)]
        known = None if pairs is None else pairs[pairs["model"] == row["model"]]
        needs_no_check = known is not None and len(known) > 0 and bool(is_comparable(known, settings).all())
        claims.append(_claim(row["p_adjusted"], row["effect_size"], own, needs_no_check or len(own) > 1))
    return claims


def _claim(p_adjusted: float, effect_size: float, checks: pd.DataFrame, is_checked: bool) -> str:
    if np.isnan(p_adjusted):
        return ""
    if p_adjusted >= ALPHA:
        return EQUIVALENT if is_checked and (checks["p_equivalent"] < ALPHA).all() else CANNOT_TELL
    signs = {clear_sign(*each) for each in checks[["p_value", "conf_low", "conf_high"]].to_numpy()}
    if signs != {np.sign(effect_size)}:
        return NOT_CONFIRMED
    if not is_checked:
        return UNCHECKED
    return POSITIVE if effect_size < 0 else NEGATIVE
