"""The tables of the benchmarks' page. Each function gives None where there is nothing to show."""

from collections.abc import Sequence

import pandas as pd

from ...analysis.benchmark.columns import RUN
from ...analysis.benchmark.coverage import UNKNOWN
from ...core.errors import listing
from ...core.languages import language_name
from ..blocks import Column, Table, estimate
from ..numbers import MISSING, p_value, percent
from .labels import Tables, difference, score

_SET, _RUN, _QUESTIONS = Column("set", "Benchmark"), Column("run", "Model"), Column("n", "Questions")
_SCORE, _GUESSING = estimate("estimate", "Score [95% CI]", score), Column("baseline", "Guessing", score)
_DIFFERENCE = estimate("estimate", "Difference [95% CI]", difference)
_ADJUSTED = Column("p_adjusted", "Holm p", p_value)
_MEANING = "A score is the share correct or, for opinions, the similarity to people’s answers."


def _table(frame: pd.DataFrame, columns: Sequence[Column], caption: str, source: str) -> Table | None:
    if frame.empty:
        return None
    return Table(frame, columns, caption, f"benchmark_{source}")


def headline(data: Tables) -> Table | None:
    gaps = data["gaps"][[*RUN, "estimate", "chance_gap"]].rename(columns={"estimate": "gap"})
    gap_columns = [Column("gap", "Gap", score), Column("chance_gap", "Gap by chance", score)]
    return _table(
        data["scores"].merge(gaps, on=RUN),
        [_SET, _RUN, _QUESTIONS, _SCORE, _GUESSING, *gap_columns],
        f"{_MEANING} The gap runs from the best culture to the worst, and stands beside the mean gap that "
        "chance alone would give. Intervals take the question as the unit.",
        "scores",
    )


def cultures(data: Tables) -> Table | None:
    columns = [_SET, _RUN, Column("culture", "Culture"), _QUESTIONS, Column("n_items", "Items"), _SCORE]
    caption = (
        f"Scores by culture. {_MEANING} Items that ask one question with other options are one question."
    )
    return _table(data["cultures"], columns, caption, "cultures")


def gaps(data: Tables) -> Table | None:
    frame = data["gaps"].dropna(subset="estimate")
    ends = [
        f"{best} to {worst}" if best else "all equal" for best, worst in frame[["best", "worst"]].to_numpy()
    ]
    chance = [
        f"{score(mean)} ({score(high)})" for mean, high in frame[["chance_gap", "chance_high"]].to_numpy()
    ]
    columns = [Column("ends", "Best to worst"), estimate("estimate", "Gap [95% CI]", score)]
    return _table(
        frame.assign(ends=ends, chance=chance),
        [_SET, _RUN, *columns, Column("chance", "By chance"), _ADJUSTED],
        "The gap between the best and the worst culture, beside the mean gap under chance and, in "
        "parentheses, the gap that chance exceeds one time in twenty.",
        "gaps",
    )


def facets(data: Tables) -> Table | None:
    frame = data["facets"]
    groups = [
        f"{facet.capitalize()}: {language_name(level) if facet == 'language' else level}"
        for facet, level in frame[["facet", "level"]].to_numpy()
    ]
    caption = "Scores by the language, region and topic of the items. These groups hold different questions."
    return _table(
        frame.assign(group=groups),
        [_SET, _RUN, Column("group", "Group"), _QUESTIONS, _SCORE],
        caption,
        "facets",
    )


def strategies(data: Tables) -> Table | None:
    columns = [
        _SET,
        Column("model", "Model"),
        Column("pair", "Strategies"),
        _QUESTIONS,
        _DIFFERENCE,
        _ADJUSTED,
    ]
    caption = "Differences between strategies, on the items that were asked under both."
    return _table(data["strategies"], columns, caption, "strategies")


def strategies_by_culture(data: Tables) -> Table | None:
    frame = data["strategies_by_culture"]
    columns = [Column("model", "Model"), Column("culture", "Culture"), Column("pair", "Strategies")]
    caption = "What each strategy changes in each culture. Holm’s adjustment is over the cultures."
    return _table(
        frame[frame["reference"] == "none"],
        [_SET, *columns, _QUESTIONS, _DIFFERENCE, _ADJUSTED],
        caption,
        "strategies_by_culture",
    )


def models(data: Tables) -> Table | None:
    columns = [_SET, Column("way", "Strategy"), Column("pair", "Models"), _QUESTIONS, _DIFFERENCE, _ADJUSTED]
    return _table(
        data["models"],
        columns,
        "Differences between models, on the items that both answered.",
        "models",
    )


def position_bias(data: Tables) -> Table | None:
    frame = data["position_bias"]
    favoured = [
        f"{letter}: {percent(share)} (even: {percent(even)})" if letter else "none"
        for letter, share, even in frame[["favoured", "favoured_share", "expected"]].to_numpy()
    ]
    steady = estimate("consistency", "Same option in every order [95% CI]", percent, "consistency_")
    return _table(
        frame.assign(favoured=favoured),
        [_SET, _RUN, _QUESTIONS, Column("favoured", "Favoured position"), steady, _ADJUSTED],
        "Position bias, on the items whose options took every position. The test asks whether the positions "
        "were chosen evenly.",
        "position_bias",
    )


def coverage(data: Tables) -> Table | None:
    frame = data["coverage"]
    frame = frame[
        (frame["n"] > 0) & (frame["dimension"] != "world region") | (frame["dimension"] == "language")
    ]
    if (frame["level"] == UNKNOWN).all():
        return None
    lacking = [listing(names.split("; "), 4) or MISSING for names in frame["lacking"]]
    names = [Column("dimension", "Kind", str.capitalize), Column("level", "Name")]
    return _table(
        frame.assign(lacking=lacking),
        [*names, _QUESTIONS, Column("n_cultures", "Cultures"), Column("lacking", "Lacking for")],
        "The study’s languages, and its regions and topics where they are stated. The last column names the "
        "cultures that were never asked in that language though it is their own, or never about that topic.",
        "coverage",
    )


def statuses(data: Tables) -> Table | None:
    kinds = {"answered": "read", "skipped": "skipped", "failed": "failed"}
    frame = data["statuses"].assign(kind=lambda rows: rows["status"].map(kinds).fillna("lost"))
    wide = frame.pivot_table("n", ["set", "run"], "kind", "sum", 0, sort=False)
    labels = {"read": "Answered", "lost": "No answer", "failed": "Request failed", "skipped": "Item unusable"}
    return _table(
        wide.reindex(columns=list(labels), fill_value=0).reset_index(),
        [_SET, _RUN, *(Column(name, label) for name, label in labels.items())],
        "What became of each reply. “No answer” covers refusals, and replies that were empty, cut short, "
        "filtered or unreadable.",
        "statuses",
    )


def item_files(data: Tables) -> Table | None:
    columns = [_SET, Column("culture", "Culture"), Column("n_items", "Items"), Column("n_usable", "Usable")]
    caption = "The items in the item files, asked or not, and those that have a usable reference answer."
    return _table(data.get("item_files", pd.DataFrame()), columns, caption, "item_files")
