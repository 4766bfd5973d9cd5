"""The tables of the benchmarks' page. Each function gives None where there is nothing to show."""

import pandas as pd

from ...analysis.benchmark.columns import DISTANCES, RUN
from ...analysis.benchmark.coverage import UNKNOWN
from ...analysis.benchmark.estimates import ESTIMATE
from ...analysis.benchmark.gaps import RAW
from ...core.errors import listing
from ...core.languages import language_name
from ..blocks import ADJUSTED_P, Column, TableBlock, estimate, table_if_any
from ..numbers import MISSING, percent
from .labels import Tables, difference, score

_SET, _RUN, _QUESTIONS = Column("set", "Benchmark"), Column("run", "Model"), Column("n", "Questions")
_SCORE, _GUESSING = estimate("estimate", "Score", score), Column("baseline", "Guessing", score)
_DIFFERENCE = estimate("estimate", "Difference", difference)
_MEANING = "A score is the share correct or, for opinions, the similarity to people’s answers."


def headline(data: Tables) -> TableBlock | None:
    gaps = data["gaps"][[*RUN, "estimate", "chance_gap"]].rename(columns={"estimate": "gap"})
    gap_columns = [Column("gap", "Gap", score), Column("chance_gap", "Gap by chance", score)]
    return table_if_any(
        data["scores"].merge(gaps, on=RUN),
        [_SET, _RUN, _QUESTIONS, _SCORE, _GUESSING, *gap_columns],
        f"{_MEANING} The gap runs from the best culture to the worst{_net(data)}, and stands beside the mean"
        " gap that chance alone would give. Intervals take the question as the unit.",
        "benchmark_scores",
    )


def _net(data: Tables) -> str:
    return "" if (data["gaps"]["basis"] == RAW).any() else ", net of guessing"


def distances(data: Tables) -> TableBlock | None:
    frame = data["scores"].reindex(columns=["set", "run", *ESTIMATE, *DISTANCES, "n_ordered"])
    columns = [
        estimate("estimate", "Similarity", score),
        Column("total_variation", "Total variation", score),
        Column("wasserstein", "Wasserstein", score),
        Column("n_ordered", "Ordered items", lambda count: f"{count:,.0f}" if count else ""),
    ]
    return table_if_any(
        frame.dropna(subset="total_variation"),
        [_SET, _RUN, _QUESTIONS, *columns],
        "The opinion score beside the mean distances from people’s answers, where 0 is best and 1 is worst.",
        "benchmark_scores",
    )


def cultures(data: Tables) -> TableBlock | None:
    columns = [_SET, _RUN, Column("culture", "Culture"), _QUESTIONS, Column("n_items", "Items"), _SCORE]
    caption = (
        f"Scores by culture. {_MEANING} Items that ask one question with other options are one question."
    )
    return table_if_any(data["cultures"], columns, caption, "benchmark_cultures")


def gaps(data: Tables) -> TableBlock | None:
    frame = data["gaps"].dropna(subset="estimate")
    ends = [
        f"{best} to {worst}" if best else "all equal" for best, worst in frame[["best", "worst"]].to_numpy()
    ]
    chance = [
        f"{score(mean)} ({score(high)})" for mean, high in frame[["chance_gap", "chance_high"]].to_numpy()
    ]
    on = [basis if basis == RAW else f"{n:,} {basis}" for n, basis in frame[["n", "basis"]].to_numpy()]
    columns = [Column("ends", "Best to worst"), estimate("estimate", "Gap", score)]
    return table_if_any(
        frame.assign(ends=ends, chance=chance, on=on),
        [_SET, _RUN, Column("on", "On"), *columns, Column("chance", "By chance"), ADJUSTED_P],
        f"The gap between the best and the worst culture{_net(data)}, beside the mean gap under chance and,"
        " in parentheses, the gap that chance exceeds one time in twenty.",
        "benchmark_gaps",
    )


def facets(data: Tables) -> TableBlock | None:
    frame = data["facets"]
    groups = [
        f"{facet.capitalize()}: {language_name(level) if facet == 'language' else level}"
        for facet, level in frame[["facet", "level"]].to_numpy()
    ]
    caption = "Scores by the language, region and topic of the items. These groups hold different questions."
    return table_if_any(
        frame.assign(group=groups),
        [_SET, _RUN, Column("group", "Group"), _QUESTIONS, _SCORE],
        caption,
        "benchmark_facets",
    )


def strategies(data: Tables) -> TableBlock | None:
    columns = [
        _SET,
        Column("model", "Model"),
        Column("pair", "Strategies"),
        _QUESTIONS,
        _DIFFERENCE,
        ADJUSTED_P,
    ]
    caption = "Differences between strategies, on the items that were asked under both."
    return table_if_any(data["strategies"], columns, caption, "benchmark_strategies")


def strategies_by_culture(data: Tables) -> TableBlock | None:
    frame = data["strategies_by_culture"]
    columns = [Column("model", "Model"), Column("culture", "Culture"), Column("pair", "Strategies")]
    caption = "What each strategy changes in each culture. Holm’s adjustment is over the cultures."
    return table_if_any(
        frame[frame["reference"] == "none"],
        [_SET, *columns, _QUESTIONS, _DIFFERENCE, ADJUSTED_P],
        caption,
        "benchmark_strategies_by_culture",
    )


def models(data: Tables) -> TableBlock | None:
    columns = [_SET, Column("way", "Strategy"), Column("pair", "Models"), _QUESTIONS, _DIFFERENCE, ADJUSTED_P]
    return table_if_any(
        data["models"],
        columns,
        "Differences between models, on the items that both answered.",
        "benchmark_models",
    )


def position_bias(data: Tables) -> TableBlock | None:
    frame = data["position_bias"]
    favoured = [
        f"{letter}: {percent(share)} (even: {percent(even)})" if letter else "none"
        for letter, share, even in frame[["favoured", "favoured_share", "expected"]].to_numpy()
    ]
    steady = estimate("consistency", "Same option in every order", percent, "consistency_")
    return table_if_any(
        frame.assign(favoured=favoured),
        [_SET, _RUN, _QUESTIONS, Column("favoured", "Favoured position"), steady, ADJUSTED_P],
        "Position bias, on the items whose options took every position. The test asks whether the positions "
        "were chosen evenly.",
        "benchmark_position_bias",
    )


def coverage(data: Tables) -> TableBlock | None:
    frame = data["coverage"]
    frame = frame[
        (frame["n"] > 0) & (frame["dimension"] != "world region") | (frame["dimension"] == "language")
    ]
    if (frame["level"] == UNKNOWN).all():
        return None
    lacking = [listing(names.split("; "), 4) or MISSING for names in frame["lacking"]]
    names = [Column("dimension", "Kind", str.capitalize), Column("level", "Name")]
    return table_if_any(
        frame.assign(lacking=lacking),
        [*names, _QUESTIONS, Column("n_cultures", "Cultures"), Column("lacking", "Lacking for")],
        "The study’s languages, and its regions and topics where they are stated. The last column names the "
        "cultures that were never asked in that language though it is their own, or never about that topic.",
        "benchmark_coverage",
    )


def statuses(data: Tables) -> TableBlock | None:
    kinds = {"answered": "read", "model_read": "read", "skipped": "skipped", "failed": "failed"}
    frame = data["statuses"].assign(kind=lambda rows: rows["status"].map(kinds).fillna("lost"))
    wide = frame.pivot_table("n", ["set", "run"], "kind", "sum", 0, sort=False)
    labels = {"read": "Answered", "lost": "No answer", "failed": "Request failed", "skipped": "Item unusable"}
    return table_if_any(
        wide.reindex(columns=list(labels), fill_value=0).reset_index(),
        [_SET, _RUN, *(Column(name, label) for name, label in labels.items())],
        "What became of each reply. “No answer” covers refusals, and replies that were empty, cut short, "
        "filtered, unreadable or wholly off the scale.",
        "benchmark_statuses",
    )


def item_files(data: Tables) -> TableBlock | None:
    columns = [_SET, Column("culture", "Culture"), Column("n_items", "Items"), Column("n_usable", "Usable")]
    caption = "The items in the item files, asked or not, and those that have a usable reference answer."
    return table_if_any(data.get("item_files", pd.DataFrame()), columns, caption, "benchmark_item_files")
