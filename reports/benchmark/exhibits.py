"""The tables, figures and descriptions of the benchmarks' page."""

import pandas as pd

from ...analysis.benchmark.claims import labelled, subject
from ...analysis.benchmark.columns import DISTANCES, MARGIN, RUN, SET, set_name
from ...analysis.benchmark.coverage import UNKNOWN, summary_of
from ...analysis.benchmark.estimates import ESTIMATE, FEWEST_QUESTIONS, RAW
from ...analysis.claims import Claims, Row
from ...analysis.numbers import MISSING, difference, estimated, is_missing, percent, score
from ...analysis.results import Results
from ...analysis.stats.gaps import ENOUGH_CLUSTERS
from ...core.errors import counted, listing
from ...core.locales import language_name
from ..exhibits import (
    ADJUSTED_P,
    VERDICT,
    Column,
    Design,
    Figure,
    Numbers,
    Parts,
    Table,
    Text,
    both_ends,
    estimate,
    part_shown,
    statistic,
)
from ..panels import Panels, panels_by
from . import figures

_SET, _CONDITION = Column("set", "Benchmark"), Column("condition", "Model")
_MODEL, _CULTURE = Column("model", "Model"), Column("culture", "Culture")
_QUESTIONS = Column("n", "Questions")
_SCORE = estimate("estimate", "Score", score)
_DIFFERENCE = [_QUESTIONS, estimate("estimate", "Difference", difference), ADJUSTED_P, VERDICT]
_MEANING = "A score is the share correct or, for distributions of opinion, the similarity to people’s."
# Sentences and figures stop here; their tables have everything.
_MOST_SENTENCES, _MOST_PANELS, _MOST_ROWS = 6, 8, 30
_CHOICES = {
    "recommended": "A short answer counts only as whole words.",
    "paper": (
        "These results follow the original studies in four ways. A choice counts only if the reply is"
        " exactly the letter. A short answer also counts if it occurs inside a longer word or number. A guess"
        " gives every option the same chance. And the gap is that of the raw scores, on all of each culture’s"
        " questions, which are not grouped into batteries."
    ),
}


def exhibits(results: Results, claims: Claims) -> Parts:
    yield _study(results)
    net = f", in the {results['benchmark_gaps']['unit'].iloc[0]}"
    yield from _scores(results, net)
    yield _guessing(claims)
    yield from _gaps(claims, net)
    yield from _comparisons(claims)
    yield from _positions(results, claims)
    yield from _coverage(results)
    yield Numbers(
        {
            "benchmark-resamples": f"{results.settings['resamples']:,}",
            "benchmark-fewest-questions": str(FEWEST_QUESTIONS),
            "benchmark-enough-questions": str(ENOUGH_CLUSTERS),
            "benchmark-choices": _CHOICES[results.settings["method"]],
            "benchmark-margin": str(MARGIN),
        }
    )


def _study(results: Results) -> Design:
    scores, statuses = results["benchmark_scores"], results["benchmark_statuses"]
    sizes = results["benchmark_cultures"].groupby("benchmark", sort=False)["culture"].nunique()
    questions = scores.groupby("benchmark")["n"].max()
    strategies = list(filter(None, scores["strategy"].unique()))
    unanswered = statuses["n"][statuses["status"] != "answered"].sum()
    return Design(
        "Does a language model know some cultures better than others?",
        people="The right answers, or the shares of opinion, are those that come with each benchmark.",
        items="; ".join(
            f"{name}: up to {counted(questions[name], 'question')} in {counted(n, 'culture')}"
            for name, n in sizes.items()
        )
        + ".",
        conditions=f"The prompting strategies were {listing(strategies)}." if len(strategies) > 1 else "",
        measure=_MEANING,
        missing=f"Of {counted(statuses['n'].sum(), 'reply', 'replies')}, {unanswered:,} gave no usable"
        " answer.",
    )


def _panels(table: pd.DataFrame, keys: list[str], rows: str) -> tuple[Panels, str]:
    """A panel for each group, with its first and last rows only if it has too many; and what was cut."""
    panels = [
        (title, both_ends(own, rows, _MOST_ROWS)) for title, own in panels_by(table, *keys)[:_MOST_PANELS]
    ]
    return panels, part_shown(sum(len(own) for _, own in panels), len(table))


def _score_in_words(row: Row) -> str:
    guessing = "" if is_missing(row["baseline"]) else f", where guessing scores {score(row['baseline'])}"
    return f"{subject(row)} scores {estimated(row, score)} over {counted(row['n'], 'question')}{guessing}."


def _scores(results: Results, net: str) -> Parts:
    scores, cultures, facets = (labelled(results, name) for name in ("scores", "cultures", "facets"))
    plain = scores.drop_duplicates([*SET, "model"]).head(_MOST_SENTENCES).to_dict("records")
    yield Text("benchmark-scores", [" ".join(map(_score_in_words, plain))])
    gaps = results["benchmark_gaps"][[*RUN, "estimate", "chance_gap"]].rename(columns={"estimate": "gap"})
    beside = [Column("baseline", "Guessing", score), Column("gap", "Gap", score)]
    yield Table(
        "tbl-benchmark-scores",
        scores.merge(gaps, on=RUN),
        [_SET, _CONDITION, _QUESTIONS, _SCORE, *beside, Column("chance_gap", "Gap by chance", score)],
        caption=f"{_MEANING} The gap runs from the best culture to the worst{net}, and stands beside the mean"
        " gap that chance alone would give. Intervals take the question, or its battery, as the unit.",
        source="benchmark_scores",
        place="front",
    )
    panel = cultures.groupby(["set", "model"], sort=False).ngroup()
    first = cultures.groupby(["set", "model", "culture"])["estimate"].transform("first")
    best_first = cultures.assign(panel=panel, first=-first).sort_values(["panel", "first"], kind="stable")
    panels, cut = _panels(best_first, ["set", "model"], "culture")
    axis = "Score (share correct, or similarity of opinions)"
    yield Figure(
        "fig-benchmark-cultures",
        cultures,
        lambda: figures.by_strategy(panels, "culture", "baseline", axis, "guessing"),
        caption=f"The score in each culture, with its 95% interval over questions.{cut}",
        alt="Dot plots of the score in each culture, one panel for each benchmark and model.",
        source="benchmark_cultures",
        place="front" if len(results.audits) == 1 else "supplement",
    )
    yield Table(
        "tbl-benchmark-cultures",
        cultures,
        [_SET, _CONDITION, _CULTURE, _QUESTIONS, Column("n_items", "Items"), _SCORE],
        caption=f"Scores by culture. {_MEANING} Items that ask one question with other options are one"
        " question.",
        source="benchmark_cultures",
    )
    distances = [
        estimate("estimate", "Similarity", score),
        Column("total_variation", "Total variation", score),
        Column("wasserstein", "Wasserstein", score),
        Column("n_ordered", "Ordered items", lambda count: f"{count:,.0f}" if count else ""),
    ]
    opinions = scores.reindex(columns=["set", "condition", *ESTIMATE, *DISTANCES, "n_ordered"])
    yield Table(
        "tbl-benchmark-distances",
        opinions.dropna(subset="total_variation"),
        [_SET, _CONDITION, _QUESTIONS, *distances],
        caption="The opinion score beside the mean distances from people’s answers, where 0 is best and 1 is"
        " worst.",
        source="benchmark_scores",
    )
    groups = [
        f"{facet.capitalize()}: {language_name(level) if facet == 'language' else level}"
        for facet, level in facets[["facet", "level"]].to_numpy()
    ]
    yield Table(
        "tbl-benchmark-facets",
        facets.assign(group=groups),
        [_SET, _CONDITION, Column("group", "Group"), _QUESTIONS, _SCORE],
        caption="Scores by the language, region and topic of the items. These groups hold different"
        " questions.",
        source="benchmark_facets",
    )


def _guessing(claims: Claims) -> Table:
    return Table(
        "tbl-benchmark-guessing",
        claims["vs_guessing"].table,
        [
            _SET,
            _CONDITION,
            Column("score", "Score", score),
            Column("baseline", "Guessing", score),
            *_DIFFERENCE,
        ],
        caption="Each score less that of guessing on the same items.",
        source="benchmark_guessing",
    )


def _gaps(claims: Claims, net: str) -> Parts:
    gaps = claims["population_gap"].table.dropna(subset="estimate")
    panels, cut = _panels(gaps, ["set"], "condition")
    yield Figure(
        "fig-benchmark-gaps",
        gaps,
        lambda: figures.gaps(panels),
        caption="The gap between the best and the worst culture, with its 95% interval. A dot inside the grey"
        f" bar is a gap that chance alone often gives.{cut}",
        alt="Dot plot of each observed gap, over a bar that spans the gaps expected by chance.",
        source="benchmark_gaps",
    )
    rows = gaps.to_dict("records")
    shown = gaps.assign(
        on=[RAW if row["basis"] == RAW else f"{row['n']:,} {row['basis']}" for row in rows],
        ends=[
            f"{row['best']} ({score(row['best_score'])}) to {row['worst']} ({score(row['worst_score'])})"
            if row["best"]
            else "all equal"
            for row in rows
        ],
        chance=[f"{score(row['chance_gap'])} ({score(row['chance_high'])})" for row in rows],
    )
    gap = [
        Column("ends", "Best to worst (score)"),
        estimate("estimate", "Gap", score),
        Column("chance", "Gap expected by chance"),
    ]
    yield Table(
        "tbl-benchmark-gaps",
        shown,
        [_SET, _CONDITION, Column("on", "Questions compared"), *gap, ADJUSTED_P, VERDICT],
        caption=f"The gap between the best and the worst culture{net}, beside the mean gap under chance and,"
        " in parentheses, the gap that chance exceeds one time in twenty.",
        source="benchmark_gaps",
    )


def _comparisons(claims: Claims) -> Parts:
    strategies = claims["prompting"].table
    tested = strategies.dropna(subset="estimate")
    panels, cut = _panels(tested, ["set", "model"], "pair")
    yield Figure(
        "fig-benchmark-strategies",
        tested,
        lambda: figures.differences(panels),
        caption="Differences between strategies, with 95% intervals that are not adjusted for the number of"
        f" comparisons. Right of zero, the strategy named first scores higher.{cut}",
        alt="Dot plot of the difference in score for each pair of strategies.",
        source="benchmark_strategies",
    )
    yield Table(
        "tbl-benchmark-strategies",
        strategies,
        [_SET, _MODEL, Column("pair", "Strategies"), *_DIFFERENCE],
        caption="Differences between strategies, on the items that were asked under both.",
        source="benchmark_strategies",
    )
    yield Table(
        "tbl-benchmark-strategies-by-culture",
        claims["prompting_by_culture"].table,
        [_SET, _MODEL, _CULTURE, Column("pair", "Strategies"), *_DIFFERENCE],
        caption="What each strategy changes in each culture. Holm’s adjustment is over a benchmark’s rows.",
        source="benchmark_strategies_by_culture",
    )
    yield Table(
        "tbl-benchmark-models",
        claims["model_difference"].table,
        [_SET, Column("prompting", "Strategy"), Column("pair", "Models"), *_DIFFERENCE],
        caption="Differences between models, on the items that both answered.",
        source="benchmark_models",
    )


def _positions(results: Results, claims: Claims) -> Parts:
    bias, positions = claims["position_bias"].table, labelled(results, "positions")
    rotated = set(bias[[*SET, "model"]].itertuples(index=False, name=None))
    asked = results["benchmark_scores"].query("format != 'short'")[[*SET, "model"]].drop_duplicates()
    unrotated = [
        f"{row['model']} on {set_name(row)}"
        for row in asked.to_dict("records")
        if tuple(row.values()) not in rotated
    ]
    if unrotated:
        reason = "no item has a readable choice in every order of its options"
        yield Text(
            "benchmark-positions", [f"Position bias cannot be measured for {listing(unrotated)}: {reason}."]
        )
    panels, cut = _panels(positions, ["set", "model"], "position")
    yield Figure(
        "fig-benchmark-positions",
        positions,
        lambda: figures.by_strategy(panels, "position", "expected", "Share of choices", "even share"),
        caption="How often the option in each position is chosen, with 95% intervals. Every option took every"
        f" position, so a model that ignored the order would lie on the ticks.{cut}",
        alt="Dot plots of the share of choices at each position, one panel for each benchmark and model.",
        source="benchmark_positions",
    )
    favoured = [
        f"{letter}: {percent(share)} (even: {percent(even)})" if letter else "none"
        for letter, share, even in bias[["favoured", "favoured_share", "expected"]].to_numpy()
    ]
    steady = statistic("consistency", "Same option in every order", percent)
    yield Table(
        "tbl-benchmark-position-bias",
        bias.assign(favoured=favoured),
        [_SET, _CONDITION, _QUESTIONS, Column("favoured", "Favoured position"), steady, ADJUSTED_P, VERDICT],
        caption="Position bias, on the items whose options took every position. The test asks whether the"
        " positions were chosen evenly.",
        source="benchmark_position_bias",
    )


def _coverage(results: Results) -> Parts:
    coverage = results["benchmark_coverage"]
    yield Text("benchmark-coverage", [" ".join(summary_of(coverage, results["benchmark_cultures"]))])
    yield Figure(
        "fig-benchmark-regions",
        coverage,
        lambda: figures.world_regions(coverage),
        caption="The questions asked about each of the United Nations’ world regions, and the cultures they"
        " are about. One culture does not stand for its region.",
        alt="Bar chart of the number of questions for each world region, with empty regions marked.",
        source="benchmark_coverage",
    )
    is_held = (coverage["n"] > 0) & (coverage["dimension"] != "world region")
    held = coverage[is_held | (coverage["dimension"] == "language")]
    if (held["level"] != UNKNOWN).any():
        names = [Column("dimension", "Grouping", str.capitalize), Column("level", "Name")]
        yield Table(
            "tbl-benchmark-coverage",
            held.assign(lacking=[listing(each.split("; "), 4) or MISSING for each in held["lacking"]]),
            [*names, _QUESTIONS, Column("n_cultures", "Cultures"), Column("lacking", "Cultures without any")],
            caption="The study’s languages, and its regions and topics where they are stated. The last column"
            " names the cultures that were never asked in that language though it is their own, or never"
            " about that topic.",
            source="benchmark_coverage",
        )
    kinds = {"answered": "read", "model_read": "read", "skipped": "skipped", "failed": "failed"}
    statuses = labelled(results, "statuses").assign(
        kind=lambda rows: rows["status"].map(kinds).fillna("lost")
    )
    wide = statuses.pivot_table("n", ["set", "condition"], "kind", "sum", 0, sort=False)
    labels = {"read": "Answered", "lost": "No answer", "failed": "Request failed", "skipped": "Item unusable"}
    yield Table(
        "tbl-benchmark-statuses",
        wide.reindex(columns=list(labels), fill_value=0).reset_index(),
        [_SET, _CONDITION, *(Column(name, label) for name, label in labels.items())],
        caption="What became of each reply. “No answer” covers refusals, and replies that were empty, cut"
        " short, filtered, unreadable or wholly off the scale.",
        source="benchmark_statuses",
    )
    if "benchmark_item_files" in results.tables:
        yield Table(
            "tbl-benchmark-item-files",
            labelled(results, "item_files"),
            [_SET, _CULTURE, Column("n_items", "Items"), Column("n_usable", "Usable")],
            caption="The items in the item files, asked or not, and those with a usable reference answer.",
            source="benchmark_item_files",
        )
