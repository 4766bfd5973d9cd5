"""The tables, figures and descriptions of the page on robustness."""

from functools import partial

from ...analysis.claims import Claims
from ...analysis.numbers import difference, percent, points
from ...analysis.questionnaire.claims import condition_name
from ...analysis.questionnaire.grid import CONDITIONS
from ...analysis.results import Results
from ...analysis.robustness.claims import (
    FACTORS,
    conclusion_counts,
    labelled,
    largest_move,
    levels_of,
    not_varied,
    variance_in_words,
)
from ..exhibits import (
    ADJUSTED_P,
    VERDICT,
    Column,
    Design,
    Figure,
    Parts,
    Table,
    Text,
    estimate,
    first_of,
    part_shown,
    statistic,
    widened,
    with_verdicts,
)
from ..questionnaire.exhibits import MODEL
from . import figures

_FACTOR = Column("factor", "What was varied", str.capitalize)
_FRAGILE_FIRST = ["reverses", "unclear", "same direction", "survives"]
# A figure stops here; its table has everything.
_MOST_MODELS, _MOST_CURVES = 14, 10


def exhibits(results: Results, claims: Claims) -> Parts:
    yield Design("Do a model’s answers depend on how it is asked?")
    yield from _effects(results, claims)
    yield from _position(results, claims)
    yield from _map(results)
    yield from _variance(results)
    yield from _conclusions(results)


def _effects(results: Results, claims: Claims) -> Parts:
    table = labelled(results, "effects")
    measured, factors = table.dropna(subset="estimate"), set(table["factor"])
    panels = [
        (
            str(factor).capitalize(),
            own.loc[own["estimate"].abs().nlargest(_MOST_MODELS).index].sort_values("estimate")[::-1],
        )
        for factor, own in measured.groupby("factor", sort=False)
    ]
    cut = part_shown(sum(len(own) for _, own in panels), len(measured), "The largest are shown")
    yield Figure(
        "fig-robustness-effects",
        measured,
        partial(figures.effects, panels),
        caption=f"The share of answers that each factor moves to another option, with its 95% interval.{cut}",
        alt="Dot plots of each factor’s effect on each model’s answers.",
        source="robustness_effects",
        place="paper",
    )
    caption = (
        "The effect of each factor: the percentage of answers that move to another option, beyond chance. The"
        " column beside it counts chance differences too."
    )
    sizes = [
        estimate("estimate", "Answers that move, of 100", points),
        Column("changed", "The same, counting chance", points),
    ]
    yield Table(
        "tbl-robustness-effects",
        with_verdicts(table, *(claims[factor] for factor in factors)),
        [MODEL, _FACTOR, *sizes, ADJUSTED_P, VERDICT],
        caption=caption,
        source="robustness_effects",
        place="front",
    )
    shown = [Column("share_first", "Shown first", percent), Column("share_last", "Shown last", percent)]
    yield Table(
        "tbl-robustness-first-place",
        table.dropna(subset="share_first") if "first_place" in table else table[:0],
        [MODEL, *shown, estimate("first_place", "Difference, in points", points, "first_place_")],
        caption="The share of answers that choose an item’s first option when it is shown first, and last.",
        source="robustness_effects",
    )


def _position(results: Results, claims: Claims) -> Parts:
    shares = [
        Column("share_position", "Same position", percent),
        Column("share_content", "Same option", percent),
    ]
    yield Table(
        "tbl-robustness-position",
        with_verdicts(labelled(results, "position"), claims["position"]),
        [MODEL, *shares, estimate("estimate", "Difference, in points", points), ADJUSTED_P, VERDICT],
        caption="The share of answers that stay in the same position, and with the same option, when the"
        " order changes.",
        source="robustness_position",
    )


def _map(results: Results) -> Parts:
    moves = labelled(results, "map")
    yield Text("robustness-map", largest_move(results, list(FACTORS)))
    columns = [Column("model", "Model"), _FACTOR, Column("levels", "Between"), Column("held", "Otherwise")]
    yield Table(
        "tbl-robustness-map",
        moves.assign(levels=[" and ".join(levels_of(row)) for row in moves.to_dict("records")]),
        [*columns, estimate("estimate", "Map units")],
        caption="How far each model’s default point moves when one factor changes, over wordings.",
        source="robustness_map",
    )


def _variance(results: Results) -> Parts:
    if (table := labelled(results, "variance")).empty:
        return
    yield Text("robustness-variance", variance_in_words(results))
    drawn, cut = first_of(table, label=2 * _MOST_MODELS)
    yield Figure(
        "fig-robustness-variance",
        table,
        partial(figures.variance, drawn),
        caption=f"Where the variance in each model’s answers comes from. The table has the intervals.{cut}",
        alt="Stacked bars of the share of variance from the population, the conditions and the item.",
        source="robustness_variance",
    )
    sources = sorted(table["source"][table["share"] > 1e-9].unique(), key=lambda name: name == "residual")
    yield Table(
        "tbl-robustness-variance",
        widened(table.rename(columns={"share": "estimate"}), ["label"], "source"),
        [MODEL, *(statistic(name, name.capitalize(), percent) for name in sources)],
        caption="The share of the variance in each model’s answers that comes from each source.",
        source="robustness_variance",
    )


def _conclusions(results: Results) -> Parts:
    if (table := labelled(results, "conclusions")).empty:
        return
    yield Text("robustness-conclusions", [f"{conclusion_counts(table)} {not_varied(table)}"])
    curve = labelled(results, "specifications").merge(
        table[["label", "conclusion", "about", "statement", "verdict"]]
    )
    varied = [name for name in CONDITIONS if curve[name].nunique() > 1]
    curve["condition"] = [condition_name(row, varied) for row in curve.to_dict("records")]
    curve = curve.sort_values(
        "verdict", key=lambda verdicts: verdicts.map(_FRAGILE_FIRST.index), kind="stable"
    )
    panels = [
        (f"{label}: {said}", own) for (label, said), own in curve.groupby(["label", "statement"], sort=False)
    ]
    yield Figure(
        "fig-robustness-curves",
        curve,
        partial(figures.curves, panels[:_MOST_CURVES]),
        caption="The difference behind each conclusion, under every condition, with 95% intervals. A"
        " conclusion is robust if all its estimates are clear and lie on one side of zero."
        + part_shown(_MOST_CURVES, len(panels), f"The {_MOST_CURVES} most fragile are shown"),
        alt="Dot plots of each conclusion’s estimate under each condition, in rising order.",
        source="robustness_specifications",
    )
    columns = [MODEL, Column("statement", "Conclusion", lambda said: said[0].upper() + said[1:])]
    columns += [Column("varied", "Varied", str.capitalize)]
    columns += [Column("n_ways", "Conditions tried"), Column("n_clear", "Conditions where clear")]
    columns += [Column("lowest", "Lowest", difference), Column("highest", "Highest", difference)]
    yield Table(
        "tbl-robustness-conclusions",
        table,
        [*columns, Column("verdict", "Verdict", str.capitalize)],
        caption="Each conclusion under every condition, with the lowest and the highest estimate of the"
        " difference behind it. It survives if it is clear under each, and reverses if it is clear under one"
        " and its opposite under another.",
        source="robustness_conclusions",
    )
