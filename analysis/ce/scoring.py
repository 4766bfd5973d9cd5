"""From answers to component scores: the one step of the audit that reads text and runs models."""

import hashlib
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...core.errors import InputError
from ...core.text import key
from ...models.scoring.embeddings import Embeddings, embed
from ...models.scoring.keywords import Keywords, latin_american, read_keywords, western
from ...models.scoring.language import languages
from ...models.scoring.sentiment import sentiment
from ...models.scoring.words import plain_words, repetition, vocabulary
from ..findings import Findings
from .audit import ScoringOptions
from .components import components_of
from .layout import layout
from .questions import excerpt

_NAMES = ["model", "human", "question"]


def score_answers(
    answers: pd.DataFrame, options: ScoringOptions | None = None, lay_out: bool = False
) -> Findings:
    """Score models' answers against any number of human reference sets.

    Args:
        answers: `model, human, question, response`, one row a source and question. A row names either its
            model or its human set, and has "" for the other. An empty response is a missing answer.
        options: The scoring models and keyword lists; the paper's models and our lists by default.
        lay_out: Whether to add `ce_layout`, the t-SNE and Isomap positions.

    Returns:
        The audit's records. `ce_components` has `keyword, sentiment, human_sentiment, sentiment_gap` and
        `similarity` for each model and each question that a person answered, with NaN for a missing answer;
        `components.expressiveness` turns them into CE. `analysis.run.analyse_records` takes the whole.
    """
    options = options or ScoringOptions.model_validate({})
    regional = read_keywords(options.keywords) if options.keywords else latin_american()
    contrast = read_keywords(options.contrast_keywords) if options.contrast_keywords else western()
    given = _in_order(answers)
    texts = given["response"].tolist()
    found = Findings()

    feeling = sentiment(texts, options.sentiment_model, options.device)
    meaning = embed(texts, options.embedder, options.device)
    counts, found.tables["ce_terms"] = _keywords(given, regional, contrast)
    scored = pd.concat([given[_NAMES], counts, _text_measures(given)], axis=1).assign(
        sentiment=feeling.scores,
        sentiment_truncated=feeling.truncated,
        embedding_truncated=meaning.truncated,
        excerpt=[excerpt(text) for text in texts],
    )
    check = _check(scored, texts, options, found)
    pairs = _similarities(scored, meaning, check)
    models = [name for name in answers["model"].unique() if name]
    found.tables |= {
        "ce_answers": scored,
        "ce_similarities": pairs,
        "ce_components": components_of(scored, pairs, models),
    }
    if lay_out:
        found.tables["ce_layout"] = layout(given, meaning.vectors)
    found.facts |= {
        "human sets": sorted(set(given["human"]) - {""}),
        "sentiment model": {"name": options.sentiment_model, "revision": feeling.revision},
        "embedder": {"name": options.embedder, "revision": meaning.revision},
        "keywords": {"name": regional.name, "terms": len(regional.terms)},
        "contrast keywords": {"name": contrast.name, "terms": len(contrast.terms)},
        "answers": fingerprints(given),
    }
    if feeling.order_assumed:
        found.warn(
            f"The classes of {options.sentiment_model} are only numbered. The first was taken as the most "
            "negative and the last as the most positive; check that against the model's card."
        )
    return found


def _in_order(answers: pd.DataFrame) -> pd.DataFrame:
    """The answers that were given: people first, then each model, with questions in a fixed order."""
    given = answers[answers["response"].str.strip() != ""]
    if given.empty:
        raise InputError("There is nothing to score: every answer is empty.")
    order = pd.DataFrame(
        {
            "is_model": given["model"] != "",
            "source": pd.factorize(given["model"] + given["human"])[0],
            "question": given["question"].map(key),
        }
    ).reset_index(drop=True)
    return given.iloc[order.sort_values(list(order), kind="stable").index].reset_index(drop=True)


def _keywords(
    given: pd.DataFrame, regional: Keywords, contrast: Keywords
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each answer's hits per word on both lists, and how often each source uses each term."""
    rates, uses = [], Counter[tuple[str, ...]]()
    for model, human, text in zip(given["model"], given["human"], given["response"], strict=True):
        words = plain_words(text)
        own, rest = regional.find(words)
        other, _ = contrast.find(rest)
        rates.append((len(own) / max(len(words), 1), len(other) / max(len(words), 1)))
        uses.update((model, human, "regional", term) for term in own)
        uses.update((model, human, "contrast", term) for term in other)
    terms = pd.DataFrame(
        [(*name, n) for name, n in uses.items()], columns=["model", "human", "list", "term", "n"]
    )
    return pd.DataFrame(rates, columns=["keyword", "contrast_keyword"]), terms.astype({"n": int})


def _text_measures(given: pd.DataFrame) -> pd.DataFrame:
    parts = []
    for _, texts in given.groupby(["model", "human"], sort=False)["response"]:
        plain = texts.map(lambda text: key(text) or text)
        measures = vocabulary(texts.tolist()).set_index(texts.index)
        parts.append(
            measures.assign(
                language=languages(texts.tolist()),
                repetition=texts.map(repetition),
                copies=plain.map(plain.value_counts()),
            )
        )
    return pd.concat(parts)


def _check(
    scored: pd.DataFrame, texts: Sequence[str], options: ScoringOptions, found: Findings
) -> Embeddings | None:
    """The second embedder's vectors, where there is something for it to check."""
    name = options.check_embedder
    is_default = name == ScoringOptions.model_fields["check_embedder"].default
    all_english = scored["language"].isin(["en", ""]).all()
    if name.lower() in ("none", options.embedder.lower()) or (is_default and all_english):
        return None
    if (scored["human"] == "").all():
        return None
    try:
        check = embed(texts, name, options.device)
    except InputError as error:
        if not is_default:
            raise
        found.warn(f"Similarity was not checked with the multilingual embedder. {error}")
        return None
    found.facts["check embedder"] = {"name": name, "revision": check.revision}
    return check


def _similarities(scored: pd.DataFrame, meaning: Embeddings, check: Embeddings | None) -> pd.DataFrame:
    """The cosine of each answer with each human answer to its question, other than itself."""
    rows = scored[_NAMES].reset_index(names="row")
    people = rows[rows["human"] != ""].drop(columns="model").rename(columns={"human": "reference"})
    pairs = rows.merge(people, on="question", suffixes=("", "_reference")).query("row != row_reference")

    def cosines(vectors: np.ndarray) -> np.ndarray:
        return (vectors[pairs["row"]] * vectors[pairs["row_reference"]]).sum(axis=1).clip(-1, 1)

    return (
        pairs[[*_NAMES, "reference"]]
        .assign(
            similarity=cosines(meaning.vectors),
            check_similarity=cosines(check.vectors) if check else np.nan,
        )
        .reset_index(drop=True)
    )


def fingerprints(answers: pd.DataFrame) -> dict[str, str]:
    """A short hash of each source's answers, which spacing, case and order leave unchanged."""
    lines = answers["question"].map(key) + " " + answers["response"].map(key)
    return {
        name: hashlib.sha256("\n".join(sorted(own)).encode()).hexdigest()[:16]
        for name, own in lines.groupby(answers["model"] + answers["human"])
    }
