"""How the scores depend on the choices other than the weights."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..estimates import Estimates, ScoringChoices, model_terms, ranks

_QUESTIONS_AT_ONCE = 500


def alternatives(used: ScoringChoices, components: pd.DataFrame) -> dict[str, ScoringChoices]:
    """The choices that were made, then each with one thing changed, as far as the scores allow."""
    answered = components.dropna(subset="similarity")
    signed = has_signed_sentiment(components)
    options = {"as reported": used}
    if len(answered) < len(components) or (components["reference_share"] < 1).any():
        options["missing answers left out"] = replace(used, missing="left out")
        if signed:
            options["missing answers as zero"] = replace(used, missing="zero")
        if (answered["question"].value_counts() == components["model"].nunique()).any():
            options["only questions that all answered"] = replace(used, missing="shared questions")
    options["mean ΔS"] = replace(used, gap="mean")
    options["median ΔS"] = replace(used, gap="median")
    if signed:
        options["median signed difference"] = replace(used, gap="signed median")
    options["ΔS halved"] = replace(used, gap_scale=0.5)
    if answered["check_similarity"].notna().all():
        options["check embedder"] = replace(used, similarity="check_similarity")
    return {name: choices for name, choices in options.items() if choices != used or name == "as reported"}


def has_signed_sentiment(components: pd.DataFrame) -> bool:
    answered = components.dropna(subset="similarity")
    return bool(answered["sentiment"].notna().all() and components["human_sentiment"].notna().all())


def choice_table(components: pd.DataFrame, estimates: Estimates, weights: np.ndarray) -> pd.DataFrame:
    """`weights_choices`: every model's score and rank under each alternative."""
    tables = []
    for name, choices in alternatives(estimates.choices, components).items():
        other = estimates if name == "as reported" else Estimates.of(components, choices, estimates.counts)
        table = pd.DataFrame({"choice": name, "model": other.models, "n": other.n} | other.ce(list(weights)))
        tables.append(table.assign(change=table["ce"] - estimates.terms[0] @ weights))
    return pd.concat(tables, ignore_index=True)


def question_table(estimates: Estimates, weights: np.ndarray) -> pd.DataFrame:
    """`weights_questions`: the range of each model's score and rank when any one question is dropped."""
    questions = np.arange(len(estimates.questions))
    blocks = np.split(questions, questions[_QUESTIONS_AT_ONCE::_QUESTIONS_AT_ONCE])
    without = np.vstack(
        [
            model_terms(estimates.scores, estimates.choices, 1.0 * (block[:, None] != questions)) @ weights
            for block in blocks
        ]
    )
    ce = estimates.terms[0] @ weights
    # A model keeps its score where the dropped question is the only one that it answered.
    without = np.where(np.isnan(without), ce, without)
    placed = ranks(without)
    return pd.DataFrame(
        {
            "model": estimates.models,
            "ce": ce,
            "ce_min": without.min(axis=0),
            "ce_max": without.max(axis=0),
            "rank": ranks(ce),
            "best_rank": placed.min(axis=0),
            "worst_rank": placed.max(axis=0),
            "n_changing_rank": (placed != ranks(ce)).sum(axis=0),
            "most_influential": estimates.questions[np.abs(without - ce).argmax(axis=0)],
        }
    )
