"""What the site shows of Cultural Expressiveness. A block whose tables are absent is None."""

from collections.abc import Callable, Mapping
from typing import Any

from ...analysis.ce.audit import MARGIN, SENTIMENT_MARGIN
from ...analysis.results import Results
from ..blocks import Block, Content, Figure, Folded, Text, Widget
from . import figures, methods, sentences, tables, weight_figures, weight_tables
from .findings import findings, studied
from .labels import ranked, weights_text
from .replication import replication_blocks

Maker = Callable[[Results], Block | None]


def content(results: Results) -> Content:
    scored, has_texts = "ce_models" in results.tables, "ce_sources" in results.tables
    blocks = {
        name: make(results) if len(results.tables.get(table, ())) else None
        for name, (table, make) in (_SCORE_BLOCKS | _ANSWER_BLOCKS | _WEIGHT_BLOCKS).items()
    }
    blocks |= replication_blocks(results)
    blocks |= {"ce-method": methods.method(results), "ce-scorers": methods.scorers(results)}
    for name, shown in _conditions(results).items():
        blocks[name] = blocks[name] if shown else None
    pages = {"ce-scores.qmd": scored, "ce-answers.qmd": has_texts, "ce-weights.qmd": scored}
    return Content(
        findings=findings(results),
        headline="tbl-ce-scores" if scored else "tbl-ce-description",
        blocks=blocks,
        pages=[page for page, has_data in pages.items() if has_data],
        numbers=_numbers(results.settings) | {"ce-human-sets": methods.human_sets(results)},
        lead_figure="fig-ce-scores" if scored else None,
        studied=studied(results),
        exhibits=["fig-ce-scores" if scored else "tbl-ce-description"],
    )


def _conditions(results: Results) -> dict[str, bool]:
    """The blocks that need more than their table, and whether they have it."""

    def filled(table: str, column: str) -> bool:
        return column in results.tables.get(table, ()) and bool(results[table][column].notna().any())

    signed = filled("ce_models", "median_difference")
    return {
        "fig-ce-differences": signed,
        "tbl-ce-sentiment": signed,
        "fig-ce-layout": filled("ce_layout", "fit") and results["ce_layout"]["fit"].nunique() == 1,
        "fig-ce-grid": filled("weights_grid", "share_best"),
        "fig-ce-variation": filled("weights_variation", "share"),
    }


def _numbers(settings: Mapping[str, Any]) -> dict[str, str]:
    terms = zip(("keyword", "sentiment", "similarity"), settings["ce_weights"], strict=True)
    return {f"ce-w-{term}": weights_text([weight]) for term, weight in terms} | {
        "ce-resamples": f"{settings['resamples']:,}",
        "ce-margin": str(MARGIN),
        "ce-sentiment-margin": str(SENTIMENT_MARGIN),
        "ce-grid-step": weights_text([1 / round(1 / settings["grid_step"])]),
        "ce-grid-range": " to ".join(weights_text([end]) for end in settings["grid_range"]),
        "ce-correlation": settings["correlation"].title(),
    }


def _figure(draw: Callable[[Results], Any], caption: str, alt: str) -> Maker:
    return lambda results: Figure(lambda: draw(results), caption, alt)


def _text(*parts: Callable[[Results], list[str]]) -> Maker:
    return lambda results: Text([" ".join(sentence for part in parts for sentence in part(results))])


def _sliders(results: Results) -> Widget:
    models = [
        {"name": row.model, "terms": [row.keyword, 1 - row.sentiment_gap, row.similarity]}
        for row in ranked(results).itertuples()
    ]
    return Widget("ce-sliders.js", lambda: {"weights": results.settings["ce_weights"], "models": models})


_SCORE_BLOCKS: dict[str, tuple[str, Maker]] = {
    "ce-ranking": ("ce_models", _text(sentences.ranking)),
    "fig-ce-scores": (
        "ce_models",
        _figure(
            figures.scores,
            "Each model's Cultural Expressiveness and its three components, with 95% intervals over "
            "questions.",
            "Four panels of points with intervals, one row a model, the highest score first.",
        ),
    ),
    "tbl-ce-scores": ("ce_models", tables.scores),
    "ce-controls": ("ce_against_controls", _text(sentences.controls, sentences.beside_people)),
    "tbl-ce-controls": ("ce_against_controls", tables.controls),
    "tbl-ce-pairs": ("ce_pairs", tables.pairs),
    "tbl-ce-tests": ("ce_tests", tables.tests),
    "ce-yardstick": ("ce_yardstick", _text(sentences.yardstick)),
    "tbl-ce-yardstick": ("ce_yardstick", tables.yardstick),
    "ce-sentiment": ("ce_models", _text(sentences.sentiment)),
    "fig-ce-differences": (
        "ce_models",
        _figure(
            figures.differences,
            "The difference in sentiment on each question (dots), with each model's median and its 95% "
            "interval.",
            "A strip of dots for each model, on an axis from minus two to two.",
        ),
    ),
    "tbl-ce-sentiment": ("ce_models", tables.sentiment),
    "tbl-ce-sentiment-checks": ("ce_sentiment_checks", tables.sentiment_checks),
    "tbl-ce-worst": ("ce_scores", tables.worst),
}
_ANSWER_BLOCKS: dict[str, tuple[str, Maker]] = {
    "tbl-ce-quality": ("ce_sources", tables.quality),
    "fig-ce-keywords": (
        "ce_sources",
        _figure(
            figures.keywords,
            "How often each source uses the two keyword lists, and how often in one answer, with 95% "
            "intervals.",
            "Pairs of bars for each source, beside points for the share of answers that use both lists.",
        ),
    ),
    "tbl-ce-keywords": ("ce_sources", tables.keywords),
    "fig-ce-sentiment": (
        "ce_sources",
        _figure(
            figures.sentiment,
            "The distribution of each source's sentiment, with its median and the median's 95% interval.",
            "A violin for each source, on an axis from minus one to one.",
        ),
    ),
    "fig-ce-similarity": (
        "ce_references",
        _figure(
            figures.similarities,
            "Each model's similarity to each set of human answers, with 95% intervals.",
            "Points with intervals, one row a model and one colour a human set.",
        ),
    ),
    "tbl-ce-similarity": ("ce_references", tables.similarities),
    "fig-ce-layout": (
        "ce_layout",
        _figure(
            figures.layout,
            "The answers' embeddings in a plane. Nearby answers are alike, and identical ones coincide. "
            "The axes have no unit, and the distances between clusters mean little.",
            "Two scatter plots of all answers, coloured by source.",
        ),
    ),
    "fig-ce-diversity": (
        "ce_sources",
        _figure(
            figures.diversity,
            "Length and variety of words. People are orange and models blue. Lines are 95% intervals; the"
            " type-token ratio, which pools all answers, has no interval.",
            "Three panels of points, one row a source.",
        ),
    ),
    "tbl-ce-description": ("ce_sources", tables.description),
    "tbl-ce-languages": ("ce_languages", tables.languages),
    "tbl-ce-by-language": ("ce_by_language", tables.scores_by_language),
    "tbl-ce-similarity-by-language": ("ce_by_language", tables.similarity_by_language),
}
_WEIGHT_BLOCKS: dict[str, tuple[str, Maker]] = {
    "ce-sliders": ("ce_models", _sliders),
    "ce-grid": ("weights_grid", _text(sentences.grid)),
    "fig-ce-grid": (
        "weights_grid",
        _figure(
            weight_figures.grid,
            "Each grid point's correlation with the ratings, and how often it is the best when questions are "
            "resampled. The ring marks the best point, and the star the weights in use.",
            "Two triangles of weights with a shaded dot at each grid point.",
        ),
    ),
    "tbl-ce-grid": ("weights_grid", weight_tables.grid),
    "ce-nudges": ("weights_nudges", _text(sentences.nudges)),
    "tbl-ce-nudges": ("weights_nudges", weight_tables.nudges),
    "ce-every-nudge": (
        "weights_nudges",
        lambda results: Folded("Every change of weights", [weight_tables.every_nudge(results)]),
    ),
    "ce-simplex": ("weights_flips", _text(sentences.simplex)),
    "fig-ce-simplex": (
        "weights_flips",
        _figure(
            weight_figures.simplex,
            "Which model leads under every possible set of weights. A weight grows towards its corner, "
            "with a line at every 0.2, and the star marks the weights in use.",
            "Triangles divided into regions, each in the colour of the model that leads there.",
        ),
    ),
    "fig-ce-ranks": (
        "weights_flips",
        _figure(
            weight_figures.rank_shares,
            "The share of all possible weights on which each model takes each rank.",
            "Shaded grids with a row for each model and a column for each rank.",
        ),
    ),
    "tbl-ce-flips": ("weights_flips", weight_tables.flips),
    "ce-variation": ("weights_variation", _text(sentences.variation)),
    "fig-ce-variation": (
        "weights_variation",
        _figure(
            weight_figures.variation,
            "Each component's share of the variation in CE, with its 95% interval, beside its nominal "
            "weight.",
            "Grey bars for the three weights, and points for the three shares.",
        ),
    ),
    "tbl-ce-choices": ("weights_choices", weight_tables.choices),
    "ce-every-choice": (
        "weights_choices",
        lambda results: Folded("Every model under each choice", [weight_tables.every_choice(results)]),
    ),
    "tbl-ce-questions": ("weights_questions", weight_tables.questions),
}
