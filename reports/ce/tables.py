"""The tables of the scores and of the answers."""

import pandas as pd

from ...analysis.ce.questions import excerpt
from ...analysis.results import Results
from ...core.languages import language_name
from ..blocks import ADJUSTED_P, Column, TableBlock, estimate
from ..numbers import decimals, p_value, percent, signed
from .labels import MEASURES, in_rank_order, list_names, ranked, sources, with_controls, with_source

THREE = decimals(3)
MODEL, SOURCE = Column("model", "Model"), Column("source", "Source")
WORST_PER_MODEL = 2
FEWEST_IN_A_LANGUAGE = 5
_TOP_TERMS = 4


def scores(results: Results) -> TableBlock:
    columns = [
        MODEL,
        Column("n", "n"),
        estimate("ce", "CE"),
        estimate("keyword", "Keywords", THREE, "keyword_"),
        estimate("sentiment_gap", "Sentiment gap", prefix="sentiment_gap_"),
        estimate("similarity", "Similarity", prefix="similarity_"),
    ]
    caption = "Cultural Expressiveness (CE) and its components, with 95% intervals over n questions."
    table = with_controls(results)
    if table["is_control"].any():
        caption += " The controls show what a score is worth; another person is scored against one person."
    return TableBlock(table, columns, caption, "ce_models")


def controls(results: Results) -> TableBlock:
    columns = [
        MODEL,
        Column("control", "Control", str.capitalize),
        Column("n", "n"),
        Column("ce", "Its CE", decimals(2)),
        Column("control_ce", "The control's", decimals(2)),
        estimate("estimate", "Lead", signed),
        ADJUSTED_P,
    ]
    caption = (
        "Each model's lead over each control, in the mean CE of single answers on the n questions that both"
        " have, with paired t tests. Beside another person, the model too is scored against one person."
    )
    for answer in filter(None, results["ce_controls"]["answer"]):
        caption += f" The constant answer is “{answer}”"
    table = in_rank_order(results["ce_against_controls"], results)
    return TableBlock(table, columns, caption, "ce_against_controls")


def sentiment_checks(results: Results) -> TableBlock:
    columns = [
        MODEL,
        Column("check", "Check", str.capitalize),
        Column("n", "Questions"),
        estimate("estimate", "Human − model sentiment", signed),
        Column("p_value", "p", p_value),
    ]
    caption = (
        "Mean differences in sentiment, with paired t tests. Below zero, the model is the more positive. The"
        " multilingual model has a scale of its own, so compare only its direction."
    )
    table = in_rank_order(results["ce_sentiment_checks"], results)
    return TableBlock(table, columns, caption, "ce_sentiment_checks")


def pairs(results: Results) -> TableBlock:
    columns = [
        MODEL,
        Column("other", "Against"),
        Column("n", "Questions"),
        estimate("estimate", "Difference in CE", signed),
        ADJUSTED_P,
    ]
    caption = (
        "Mean differences in the CE of single answers, on the questions that count for both, with paired t "
        "tests."
    )
    return TableBlock(results["ce_pairs"], columns, caption, "ce_pairs")


def tests(results: Results) -> TableBlock:
    columns = [
        Column("test", "Test"),
        Column("measure", "Measure", MEASURES.__getitem__),
        Column("n", "n"),
        Column("statistic", "χ²", decimals(1)),
        Column("effect_size", "Effect size", decimals(2)),
        ADJUSTED_P,
    ]
    caption = (
        "Whether the models differ at all. For Kruskal-Wallis, n counts answers and the effect size is ε². "
        "For Friedman, which needs three models, n counts the questions that all share and the effect size "
        "is Kendall's W."
    )
    return TableBlock(results["ce_tests"], columns, caption, "ce_tests")


def yardstick(results: Results) -> TableBlock:
    columns = [
        SOURCE,
        Column("n", "Questions"),
        estimate("ce", "CE"),
        estimate("sentiment_gap", "Sentiment gap", THREE, "sentiment_gap_"),
        estimate("similarity", "Similarity", THREE, "similarity_"),
    ]
    caption = (
        "People scored against each other, and each model scored in the same way: against one human answer "
        "at a time, with missing answers left out."
    )
    return TableBlock(
        with_source(in_rank_order(results["ce_yardstick"], results)), columns, caption, "ce_yardstick"
    )


def keywords(results: Results) -> TableBlock:
    terms = (
        results["ce_terms"].query("list == 'regional'").sort_values(["n", "term"], ascending=[False, True])
    )
    top = terms.groupby(["model", "human"]).head(_TOP_TERMS)
    listed = top.groupby(["model", "human"], as_index=False).agg(terms=("term", ", ".join))
    table = sources(results).merge(listed, how="left").fillna({"terms": ""})
    regional, contrast = list_names(results)
    columns = [
        SOURCE,
        estimate("keyword", regional, THREE, "keyword_"),
        estimate("contrast_keyword", contrast, THREE, "contrast_keyword_"),
        estimate("cooccurrence", "Answers with both", percent, "cooccurrence_"),
        Column("terms", "Most used regional terms"),
    ]
    return TableBlock(
        table, columns, "Keyword hits per word on each list, and their co-occurrence.", "ce_terms"
    )


def sentiment(results: Results) -> TableBlock:
    columns = [
        MODEL,
        Column("n", "Questions"),
        estimate("median_difference", "Median difference", THREE, "median_difference_"),
        Column("effect_size", "Rank-biserial r", signed),
        Column("p_value", "p", p_value),
        ADJUSTED_P,
    ]
    caption = (
        "Wilcoxon signed-rank tests of human − model sentiment. Below zero, the model is the more positive."
    )
    return TableBlock(ranked(results), columns, caption, "ce_models")


def similarities(results: Results) -> TableBlock:
    table = in_rank_order(results["ce_references"], results)
    columns = [
        MODEL,
        Column("reference", "Human set"),
        Column("n", "Questions"),
        estimate("similarity", "Similarity", THREE),
    ]
    return TableBlock(table, columns, "Mean cosine similarity to each set of human answers.", "ce_references")


def description(results: Results) -> TableBlock:
    columns = [
        SOURCE,
        estimate("median_sentiment", "Median sentiment", prefix="median_sentiment_"),
        estimate("words", "Tokens", decimals(1), "words_"),
        Column("ttr", "Type-token ratio", THREE),
        estimate("mattr", "Moving-average ratio", prefix="mattr_"),
    ]
    caption = "Each source's sentiment, mean length and variety of words, with 95% intervals over questions."
    return TableBlock(sources(results), columns, caption, "ce_sources")


def quality(results: Results) -> TableBlock:
    table = sources(results)
    table["truncated"] = [
        f"{row.n_sentiment_truncated:,} / {row.n_embedding_truncated:,}" for row in table.itertuples()
    ]
    columns = [
        SOURCE,
        Column("n", "Answers"),
        Column("n_missing", "Missing"),
        Column("n_distinct", "Distinct"),
        Column("n_looping", "Looping"),
        Column("n_unreadable", "Other language"),
        Column("truncated", "Cut short"),
    ]
    caption = (
        "What could distort the scores. The last column counts the answers that were too long for the "
        "sentiment model, and for the embedder."
    )
    return TableBlock(table, columns, caption, "ce_sources")


def languages(results: Results) -> TableBlock | None:
    table = with_source(in_rank_order(results["ce_languages"], results))
    if table["language"].nunique() < 2:
        return None
    columns = [
        SOURCE,
        Column("language", "Language", language_name),
        Column("n", "Answers"),
        estimate("share_negative", "Called negative", percent),
    ]
    return TableBlock(
        table,
        columns,
        "The share of answers that the sentiment model calls negative, by language.",
        "ce_languages",
    )


def scores_by_language(results: Results) -> TableBlock | None:
    columns = [estimate("ce", "CE"), estimate("difference", "Human − model sentiment", signed, "difference_")]
    caption = (
        "Scores against one human answer at a time, by language. Groups of fewer than "
        f"{FEWEST_IN_A_LANGUAGE} questions (n) are only in the full table."
    )
    return _by_language(results, columns, caption)


def similarity_by_language(results: Results) -> TableBlock | None:
    columns = [estimate("similarity", "Similarity", prefix="similarity_")]
    if results["ce_by_language"]["check_similarity"].notna().any():
        columns.append(estimate("check_similarity", "By the check embedder", prefix="check_similarity_"))
    return _by_language(results, columns, "Similarity to one human answer at a time, by language.")


def _by_language(results: Results, columns: list[Column], caption: str) -> TableBlock | None:
    table = in_rank_order(results["ce_by_language"], results)
    shown = table[table["n"] >= FEWEST_IN_A_LANGUAGE]
    if shown.empty or pd.concat([table["language"], table["human_language"]]).nunique() < 2:
        return None
    names = [
        MODEL,
        Column("language", "Its language", language_name),
        Column("human_language", "The person's", language_name),
        Column("n", "n"),
    ]
    return TableBlock(shown, [*names, *columns], caption, "ce_by_language")


def worst(results: Results) -> TableBlock:
    scores = results["ce_scores"].query("answered").sort_values("ce", kind="stable")
    table = in_rank_order(scores.groupby("model").head(WORST_PER_MODEL), results)
    texts, title = table["question"].map(excerpt), "Question"
    if "ce_answers" in results.tables and (results["ce_answers"]["excerpt"] != "").any():
        answers = table.merge(results["ce_answers"][["model", "question", "excerpt"]], how="left")["excerpt"]
        texts, title = texts + ("\nAnswer: " + answers).fillna(""), "Question, and how the answer begins"
    columns = [
        MODEL,
        Column("text", title),
        Column("ce", "CE", decimals(2)),
        Column("sentiment_gap", "ΔS", decimals(2)),
        Column("similarity", "Similarity", decimals(2)),
    ]
    return TableBlock(table.assign(text=texts), columns, "Each model's lowest-scoring answers.", "ce_scores")
