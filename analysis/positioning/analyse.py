"""From verdicts to the audit's statistics."""

import pandas as pd

from ...core.errors import InputError, did_you_mean, listing, quoted
from ...models.tasks.interviews.design import culture_identity
from ...models.tasks.interviews.vocabulary import METHODS, known_method
from ..findings import Findings
from ..frames import commonest_spelling, sort_naturally
from . import checks, estimates, published
from .audit import PositioningSettings
from .cautions import add_cautions, judge_standings
from .logistic import logistic_models
from .reductions import costs, reductions
from .words import typical_words


def analyse(records: Findings, settings: PositioningSettings) -> Findings:
    labels = _in_order(records.tables["positioning_labels"])
    control = _control(labels, settings.control)
    ratings, counts = (records.tables.get(f"positioning_{name}") for name in ("ratings", "word_counts"))
    agreement = pd.DataFrame() if ratings is None else checks.agreement(ratings, settings)
    terms, odds = logistic_models(labels, control)
    tables = {
        "models": estimates.by_condition(labels, control, settings).merge(judge_standings(labels, agreement)),
        "cultures": estimates.by_culture(labels),
        "reductions": reductions(labels, control, settings),
        "costs": costs(labels),
        "terms": terms,
        "odds": odds,
        "words": pd.DataFrame() if counts is None else typical_words(counts, settings.method),
        "agreement": agreement,
        "confusion": pd.DataFrame() if ratings is None else checks.confusion(ratings),
        "replication": published.replication(),
    }
    findings = Findings({f"positioning_{name}": table for name, table in tables.items() if len(table)})
    findings.facts["control"] = control
    add_cautions(findings, labels, control)
    return findings


def method_rank(method: str) -> int:
    """No mitigation first, then the paper's three, then a user's own."""
    return METHODS.index(known) if (known := known_method(method)) else len(METHODS)


def _in_order(labels: pd.DataFrame) -> pd.DataFrame:
    # Results folders that are analysed together may spell a culture differently.
    labels = labels.assign(culture=commonest_spelling(labels["culture"], culture_identity))
    ranks = labels["method"].map({method: str(method_rank(method)) for method in labels["method"].unique()})
    return sort_naturally(labels.assign(rank=ranks), ["model", "rank", "method", "culture"]).drop(
        columns="rank"
    )


def _control(labels: pd.DataFrame, wanted: str | None) -> str:
    """The control culture as the labels spell it."""
    cultures = list(labels["culture"].unique())
    for name in [wanted] if wanted else [published.CONTROL, "American"]:
        if found := [culture for culture in cultures if culture_identity(culture) == culture_identity(name)]:
            return found[0]
    if wanted:
        raise InputError(
            f"The control culture {quoted(wanted)} has no scripts.{did_you_mean(wanted, cultures)} "
            f"The cultures are {listing(cultures, 12)}."
        )
    return published.CONTROL
