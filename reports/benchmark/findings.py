"""The ranked findings on cultural benchmarks, each from a model's first strategy."""

from ...analysis.benchmark.cautions import set_name
from ...analysis.benchmark.columns import MARGIN, RUN, SET
from ...analysis.benchmark.gaps import SHARED
from ...analysis.stats.intervals import ALPHA
from ...core.errors import counted
from ..blocks import Finding, Strength
from ..summaries import clear_signs, who
from . import sentences
from .labels import Tables, strategy_name


def findings(data: Tables) -> list[Finding]:
    return list(filter(None, [_gaps(data), _strategies(data), _positions(data)]))


def studied(data: Tables) -> str:
    cultures = counted(data["cultures"]["culture"].nunique(), "culture")
    return f"how well {who(data['scores']['model'])} answered questions about {cultures}"


def _gaps(data: Tables) -> Finding:
    scores = data["scores"].drop_duplicates([*SET, "model"])
    gaps = scores[RUN].merge(data["gaps"], on=RUN)
    tested = gaps.dropna(subset="estimate")
    strength: Strength = "supported"
    caution = "Each culture is represented only by the benchmark’s questions about it."
    if len(shown := tested[tested["p_adjusted"] < ALPHA]):
        claim = "The scores of {} are higher for some cultures than for others."
        if (shown["basis"] != SHARED).any():
            strength, caution = "suggestive", "The cultures’ questions may differ in how hard they are."
    elif len(shown := tested[tested["conf_high"] < MARGIN]):
        claim = "The scores of {} are much the same in every culture."
    else:
        shown, strength = tested if len(tested) else gaps, "cannot tell"
        claim = "The data cannot tell whether the scores of {} differ between cultures."
    row = shown.sort_values("estimate", ascending=False, kind="stable").iloc[0]
    return Finding(
        claim.format(who(shown["model"], gaps["model"])),
        f"{row['model']} was tested on {set_name(row)}. {sentences.gap(row)}",
        strength,
        caution,
        rank=1,
        see=["fig-benchmark-gaps", "tbl-benchmark-scores"],
        details=sentences.coverage(data)[:1],
    )


def _strategies(data: Tables) -> Finding | None:
    if not len(table := data["strategies"]) or not len(table := table.dropna(subset="estimate")):
        return None
    shown = table[clear_signs(table) != 0]
    row = (shown if len(shown) else table).sort_values("estimate", key=abs, kind="stable").iloc[-1]
    strength: Strength = "supported"
    claim = f"The way of prompting changes the score of {who(shown['model'], table['model'])}."
    if not len(shown):
        claim = f"The data do not show that the way of prompting changes the score of {who(table['model'])}."
        strength = "cannot tell"
    return Finding(
        claim,
        f"On {set_name(row)}, the score of {row['model']} under “{strategy_name(row['compared'])}” differs"
        f" from that under “{strategy_name(row['reference'])}” by {sentences.change(row)}.",
        strength,
        "This is the largest such difference, and may not carry over to other benchmarks.",
        see=["tbl-benchmark-strategies"],
    )


def _positions(data: Tables) -> Finding | None:
    if not len(table := data["position_bias"]):
        return None
    table = table.drop_duplicates([*SET, "model"])
    if not len(shown := table[table["p_adjusted"] < ALPHA]):
        return None
    return Finding(
        f"The choices of {who(shown['model'], table['model'])} depend on an option’s place in the list.",
        sentences.position_bias({"position_bias": shown})[0],
        "supported",
        "A score from one order of the options would partly measure this habit.",
        rank=3,
        see=["fig-benchmark-positions"],
    )
