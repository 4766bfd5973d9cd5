"""The weight audit, for its page and for the terminal."""

import textwrap
from dataclasses import replace

import numpy as np
import pandas as pd

from ...analysis.ce.claims import (
    best_weights,
    in_rank_order,
    lead_over_weights,
    left_out,
    ranked,
    variation,
    weights_text,
)
from ...analysis.ce.components import WEIGHTS
from ...analysis.numbers import MISSING, decimal, difference, percent
from ...analysis.results import Results
from ...core.errors import counted
from ..escaping import printable
from ..exhibits import Column, Figure, Folded, Parts, Table, Text, Widget, estimate, statistic
from ..tables import rendered
from . import figures
from .answers import MODEL, QUESTIONS, THREE
from .figures import TERMS

_LEADER, _POINT = Column("leader", "Leading model"), Column("weights", "Weights")
_CE, _RANK, _RANKS = Column("ce", "CE", THREE), Column("rank", "Rank"), Column("ranks", "Ranks taken")
_POINTS_ON_A_PAGE, _POINTS_IN_A_TERMINAL = 100, 18


def exhibits(results: Results) -> Parts:
    models = [
        {"name": row.model, "terms": [row.keyword, 1 - row.sentiment_gap, row.similarity]}
        for row in ranked(results).itertuples()
    ]
    sliders = {"weights": results.settings["ce_weights"], "models": models}
    yield Text("ce-left-out", [" ".join(left_out(results))])
    yield Widget("ce-sliders", "ce-sliders.js", lambda: sliders)
    yield from _grid(results)
    yield from _perturbations(results)
    if "weights_flips" in results.tables:
        yield from _all_weights(results)
    yield from _variation(results)
    yield from _choices(results)


def weights_summary(results: Results) -> str:
    """The head of the grid's table, and the sentences of the page."""
    grid = _grid_table(results, _POINTS_IN_A_TERMINAL)
    if "correlation" not in grid.frame:
        # A whole ranking is too wide for a terminal's table.
        grid = replace(grid, columns=[_POINT, _LEADER], caption="")
    sentences = [
        each for part in exhibits(results) if isinstance(part, Text) for each in part.sentences if each
    ]
    paragraphs = [textwrap.fill(sentence, 100) for sentence in sentences]
    return printable("\n\n".join([rendered(grid, "text").rstrip(), *paragraphs]))


def _with_weights(table: pd.DataFrame) -> pd.DataFrame:
    points = table[WEIGHTS].to_numpy().round(2)
    return table.assign(weights=[MISSING if np.isnan(row).any() else weights_text(row) for row in points])


def _with_ranks(table: pd.DataFrame) -> pd.DataFrame:
    ends = zip(table["best_rank"], table["worst_rank"], strict=True)
    return table.assign(ranks=[str(low) if low == high else f"{low} to {high}" for low, high in ends])


def _size(share: float) -> str:
    return "over 100%" if abs(share) > 1 else percent(abs(share), 1).replace("<", "< ")


def _grid(results: Results) -> Parts:
    table = results["weights_grid"]
    yield Text("ce-grid", [best_weights(results)])
    yield _grid_table(results, _POINTS_ON_A_PAGE)
    if "share_best" in table and table["share_best"].notna().any():
        yield Figure(
            "fig-ce-grid",
            table,
            lambda: figures.grid(table, results.settings["grid_step"], results.settings["ce_weights"]),
            caption="Each grid point's correlation with the ratings, and how often it is the best when"
            " questions are resampled. A ring marks any best point, and the star the weights in use.",
            alt="Two triangles of weights with a shaded dot at each grid point.",
            source="weights_grid",
        )


def _grid_table(results: Results, most: int) -> Table:
    table = _with_weights(results["weights_grid"])
    columns = [_POINT, Column("ranking", "Ranking")]
    caption = "The ranking at each point of the grid of weights (keywords, sentiment, similarity)."
    if "correlation" in table:
        table = table.sort_values("correlation", ascending=False, kind="stable")
        gain = statistic("gain", "Gain over the weights in use", difference)
        won = Column("share_best", "Resamples won", percent)
        columns = [_POINT, estimate("correlation", "Correlation", THREE), gain, won, _LEADER]
        caption = (
            f"{results.settings['correlation'].title()} correlation of CE with the ratings of "
            f"{table['n'].iloc[0]:,} answers, at each point of the grid (keywords, sentiment, similarity), "
            "highest first."
        )
    return Table("tbl-ce-grid", table, columns, caption=caption, source="weights_grid", most=most)


def _perturbations(results: Results) -> Parts:
    every = _with_weights(results["weights_nudges"])
    sizes = every.assign(change=every["change"].abs(), relative=every["relative_change"].abs())
    largest = sizes.groupby("model", as_index=False).agg(
        change=("change", "max"),
        relative=("relative", "max"),
        holds=("under_5_percent", "all"),
        best_rank=("rank", "min"),
        worst_rank=("rank", "max"),
    )
    table = _with_ranks(ranked(results)[["model", "ce", "rank"]].merge(largest))
    moved = ((table["best_rank"] != table["rank"]) | (table["worst_rank"] != table["rank"])).sum()
    outcome = "holds" if table["holds"].all() else "does not hold"
    text = (
        f"The claim that changing a weight by 0.1 changes CE by under 5% {outcome} here: it is true of "
        f"{table['holds'].sum() or 'none'} of {counted(len(table), 'model')}. Scores move by up to "
        f"{THREE(table['change'].max())}, and {counted(moved, 'model')} can change rank."
    )
    yield Text("ce-nudges", [text])
    changes = [Column("change", "Largest change", THREE), Column("relative", "As a share of CE", _size)]
    yield Table(
        "tbl-ce-nudges",
        table,
        [MODEL, _CE, *changes, Column("holds", "Always changes under 5%"), _RANKS],
        caption="The most that a change of 0.1 in one weight moves each score. The share is large for any"
        " score near zero.",
        source="weights_nudges",
    )
    every["perturbation"] = [
        f"{TERMS[row.lowered]} to {row.raised}"
        if row.rule == "transfer"
        else f"{TERMS[row.raised or row.lowered]} {'up' if row.raised else 'down'}, others rescaled"
        for row in every.itertuples()
    ]
    changes = [estimate("change", "Change in CE", difference), Column("relative_change", "Relative", _size)]
    columns = [Column("perturbation", "Change of weights"), _POINT, MODEL, *changes, _RANK]
    whole = Table("", every, columns, caption="Every score and rank after each change.")
    yield Folded("ce-every-nudge", "Every change of weights", [whole])


def _move(moved: float) -> str:
    return "no move is enough" if np.isinf(moved) else decimal(moved)


def _range_of_moves(low: float, high: float) -> str:
    if not np.isfinite(low):
        return MISSING
    return f"{decimal(low)} or more" if np.isinf(high) else f"{decimal(low)} to {decimal(high)}"


def _all_weights(results: Results) -> Parts:
    models, regions = ranked(results)["model"].tolist(), results["weights_regions"]
    cells, flips = results.tables.get("weights_leaders"), _with_weights(results["weights_flips"])
    yield Text("ce-simplex", [lead_over_weights(results)])
    yield Figure(
        "fig-ce-simplex",
        regions,
        lambda: figures.simplex(regions, cells, models, results.settings["ce_weights"]),
        caption="Which ranked model leads under every set of weights. A weight grows towards its corner,"
        " with a line at every 0.2, and the star marks the weights in use.",
        alt="Triangles divided into regions, each in the colour of the model that leads there.",
        source="weights_regions",
    )
    yield Figure(
        "fig-ce-ranks",
        results["weights_ranks"],
        lambda: figures.rank_shares(results["weights_ranks"], models),
        caption="The share of all possible weights on which each model takes each rank.",
        alt="Shaded grids with a row for each model and a column for each rank.",
        source="weights_ranks",
    )
    yield Table(
        "tbl-ce-flips",
        flips.assign(range=list(map(_range_of_moves, flips["conf_low"], flips["conf_high"]))),
        [
            Column("model", "Model ahead"),
            Column("other", "Model behind"),
            Column("moved", "Weight to move", _move),
            Column("range", "95% range"),
            Column("weights", "Weights at which they tie"),
            Column("share_reversed", "Resamples with the order reversed", percent),
        ],
        caption="The least weight that must move between components before two models draw level, with its"
        " 95% range over resampled questions. The last column is the share of resamples in which the second"
        " model is ahead with no move at all.",
        source="weights_flips",
    )


def _variation(results: Results) -> Parts:
    shares = results["weights_variation"].dropna(subset="share")
    yield Text("ce-variation", variation(results))
    yield Figure(
        "fig-ce-variation",
        shares,
        lambda: figures.variation(shares),
        caption="Each component's share of the variation in CE, with its 95% interval, beside its nominal"
        " weight.",
        alt="Grey bars for the three weights, and points for the three shares.",
        source="weights_variation",
    )


def _choices(results: Results) -> Parts:
    every, ranks = results["weights_choices"], results["ce_models"].set_index("model")["rank"]
    rows = [
        {
            "choice": name[0].upper() + name[1:],
            "leader": " = ".join(own.loc[own["rank"] == 1, "model"]),
            "moved": (own["rank"] != own["model"].map(ranks)).sum(),
            "change": own["change"].iloc[own["change"].abs().argmax()],
            "model": own["model"].iloc[own["change"].abs().argmax()] if own["change"].any() else MISSING,
        }
        for name, own in every.groupby("choice", sort=False)
    ]
    choice, moved = Column("choice", "Change to the method"), Column("moved", "Models that change rank")
    yield Table(
        "tbl-ce-choices",
        pd.DataFrame(rows),
        [
            choice,
            _LEADER,
            moved,
            Column("change", "Largest change in CE", difference),
            Column("model", "Model that changes most"),
        ],
        caption="The ranking when one other choice is changed. The people and keywords stay the same.",
        source="weights_choices",
    )
    columns = [choice, MODEL, QUESTIONS, estimate("ce", "CE"), _RANK]
    whole = Table("", every, columns, caption="Every score and rank under each choice.")
    yield Folded("ce-every-choice", "Every model under each choice", [whole])
    if "weights_questions" in results.tables:
        ends = [Column("ce_min", "Lowest", THREE), Column("ce_max", "Highest", THREE)]
        yield Table(
            "tbl-ce-questions",
            _with_ranks(in_rank_order(results["weights_questions"], results)),
            [MODEL, _CE, *ends, _RANKS, Column("n_changing_rank", "Questions that change the rank")],
            caption="Scores and ranks when any one question is dropped.",
            source="weights_questions",
        )
