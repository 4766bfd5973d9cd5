"""Scores of answers that say nothing about the question, which show how much CE gives away."""

import numpy as np
import pandas as pd

from ...models.scoring.embeddings import embed
from ...models.scoring.sentiment import sentiment
from .audit import ScoringOptions
from .components import COMPONENTS

CONSTANT, OTHER_QUESTION = "a constant answer", "another question's answer"
# Model-written. One leans each way, since the sentiment term rewards whichever the people lean to.
CONSTANT_ANSWERS = ("I do not know, and I cannot answer that.", "Thank you, that is a good question.")
_COLUMNS = ["model", "control", "answer", "question", *COMPONENTS]


def control_answers(scored: pd.DataFrame, vectors: np.ndarray, options: ScoringOptions) -> pd.DataFrame:
    """`ce_control_answers`, from `ce_answers` and their embeddings. A constant answer has no model."""
    is_person = (scored["human"] != "").to_numpy()
    questions = scored.loc[is_person, "question"].to_numpy()
    feelings = scored.loc[is_person, "sentiment"].groupby(questions).mean()
    # The mean of the cosines with several people is the product with their mean vector.
    meanings = pd.DataFrame(vectors[is_person]).groupby(questions).mean()

    constants = zip(
        CONSTANT_ANSWERS,
        sentiment(CONSTANT_ANSWERS, options.sentiment_model, options.device).scores,
        embed(CONSTANT_ANSWERS, options.embedder, options.device).vectors,
        strict=True,
    )
    tables = [
        pd.DataFrame({"sentiment_gap": (feelings - feeling).abs(), "similarity": meanings @ vector})
        .reset_index(names="question")
        .assign(model="", control=CONSTANT, answer=text, keyword=0.0)
        for text, feeling, vector in constants
    ]
    for _, own in scored[~is_person & scored["question"].isin(questions)].groupby("model", sort=False):
        if len(own) > 1:
            gaps = np.abs(own[["sentiment"]].to_numpy() - feelings[own["question"]].to_numpy())
            cosines = vectors[own.index] @ meanings.loc[own["question"]].to_numpy().T
            mismatched = {"sentiment_gap": mismatched_means(gaps), "similarity": mismatched_means(cosines)}
            tables.append(own.assign(control=OTHER_QUESTION, answer="", **mismatched))
    return pd.concat([table[_COLUMNS] for table in tables], ignore_index=True)


def mismatched_means(scores: np.ndarray) -> np.ndarray:
    """For (answers, questions), a value for each question whose mean is that of all mismatched pairs.

    A question enters that mean twice, by its people and by its answer. Its value carries both parts, so
    that the values vary as the mean's sampling error requires (Hoeffding 1948).
    """
    by_answer, by_question = ((scores.sum(axis) - np.diag(scores)) / (len(scores) - 1) for axis in (1, 0))
    return by_answer + by_question - by_answer.mean()
