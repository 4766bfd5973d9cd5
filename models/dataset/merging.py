"""From several people's answers to reference sets, as in Mora-Reyes et al. (2025)."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ...core.errors import InputError, counted
from ...core.files import FilePath
from ...core.options import check_options
from ...core.progress import log
from ..scoring.embeddings import embed
from ..scoring.sentiment import sentiment
from .files import Files, checked_output, write_tables
from .options import MergeOptions
from .sheets import answers_in, sheet_files

_TIE_DECIMALS = 6


def merge_answers(answers: Files, output: FilePath, **options: Any) -> pd.DataFrame:
    """Write reference sets: for each question and set, the most central answer and the mean sentiment.

    A question's answers are dealt at random among the sets, so no two sets share one.

    Args:
        answers: The table from `read_sheets`, or the sheets themselves.
        output: A CSV file, which `tune` and `report` accept.
        **options: The options of `culturestat dataset merge`, such as `sets`.

    Returns:
        `question, source, response`, where the source is the set; `written_by`; `n_answers`, which were
        merged; their `mean_sentiment`; and `centrality`, the answer's mean cosine with the others.
    """
    checked, files = check_options(MergeOptions, options), sheet_files(answers, Path(output))
    path, given = checked_output(output, files), answers_in(files)
    counts = given["question"].value_counts()
    if counts.max() < checked.sets:
        raise InputError(
            f"No question has {checked.sets} answers, one for each set. Use --sets {counts.max()}."
        )
    texts = given["response"].tolist()
    scored = given.assign(sentiment=sentiment(texts, checked.sentiment_model, checked.device).scores)
    merged = reference_sets(
        scored, embed(texts, checked.embedder, checked.device).vectors, checked.sets, checked.seed
    )
    if short := int((counts < checked.sets).sum()):
        log.warning("Some sets lack %s, for want of answers.", counted(short, "question"))
    if ties := int((merged["n_answers"] == 2).sum()):
        log.info(
            "Two answers are equally central, so %s made at random.",
            counted(ties, "choice was", "choices were"),
        )
    write_tables(path.parent, {path.name: merged})
    return merged


def reference_sets(answers: pd.DataFrame, vectors: np.ndarray, sets: int, seed: int) -> pd.DataFrame:
    """`answers` has `question, source, response, sentiment`, and `vectors` a unit row for each."""
    shuffled = answers.reset_index(drop=True).sample(frac=1, random_state=np.random.default_rng(seed))
    numbers = shuffled.groupby("question").cumcount() % sets + 1
    rows = []
    for (question, number), group in shuffled.groupby(["question", numbers]):
        cosines = vectors[group.index] @ vectors[group.index].T
        centrality = (cosines.sum(axis=1) - cosines.diagonal()) / max(len(group) - 1, 1)
        best = int(centrality.round(_TIE_DECIMALS).argmax())
        rows.append(
            {
                "question": question,
                "source": f"human_v{number}",
                "response": group["response"].iloc[best],
                "written_by": group["source"].iloc[best],
                "n_answers": len(group),
                "mean_sentiment": group["sentiment"].mean(),
                "centrality": centrality[best] if len(group) > 1 else np.nan,
            }
        )
    return pd.DataFrame(rows)
