"""The audit's tables."""

from collections.abc import Sequence

import pandas as pd

from ...analysis.results import Results
from ..blocks import ADJUSTED_P, Column, TableBlock, estimate, table_if_any
from ..numbers import decimal, p_value, signed
from ..tuning.labels import MEASURES, change, score
from .labels import ORDER_NAMES, PREDICTOR_NAMES, VERDICT_NAMES, described, rows_of

_TEST, _CELLS = Column("test", "Tested on"), Column("n", "Cells")
_MOVES = MEASURES | {"distance": "Distance from the people", "specific": "The same, against another country"}


def _table(
    results: Results, source: str, rows: pd.DataFrame, columns: Sequence[Column], caption: str
) -> TableBlock | None:
    model = [Column("model", "Model")] if len(described(results)) > 1 else []
    return table_if_any(rows, [*model, *columns], caption, source)


def _beside(rows: pd.DataFrame, ladder: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """With a column for each predictor's similarity."""
    wide = ladder.pivot(index=keys, columns="predictor", values="estimate")
    return rows.join(wide.reindex(columns=list(PREDICTOR_NAMES)), on=keys)


def _with_specific(rows: pd.DataFrame, specific: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    names = ["estimate", "conf_low", "conf_high"]
    leads = specific.reindex(columns=[*keys, *names]).set_index(keys).add_prefix("specific_")
    return (
        rows.join(leads, on=keys) if len(leads) else rows.assign(**dict.fromkeys(leads.columns, float("nan")))
    )


_SPECIFIC = estimate("specific_estimate", "Specific gain", change, "specific_")


def verdicts(results: Results) -> TableBlock | None:
    keys = ["model", "split"]
    rows = _beside(rows_of(results, "tuning_verdicts"), results["tuning_ladder"], keys)
    rows = _with_specific(rows, rows_of(results, "tuning_specific"), keys)
    columns = [
        *(_TEST, Column("base", "Base", score), Column("tuned", "Tuned", score)),
        *(
            Column("others", "Others", score),
            _SPECIFIC,
            Column("verdict", "Verdict", VERDICT_NAMES.__getitem__),
        ),
    ]
    caption = (
        "Similarity to people's answers before and after tuning, beside the mean of the other populations."
        " The specific gain is what the tuned model loses when it is told another population."
    )
    return _table(results, "tuning_verdicts", rows, columns, caption)


def ladder(results: Results) -> TableBlock | None:
    columns = [
        *(_TEST, Column("predictor", "Predictor", PREDICTOR_NAMES.__getitem__)),
        *(estimate("estimate", "Similarity", score), _CELLS, Column("n_clusters", "Batteries")),
    ]
    caption = "Each predictor's mean similarity to people's answers, on the same cells."
    return _table(results, "tuning_ladder", rows_of(results, "tuning_ladder"), columns, caption)


def gains(results: Results) -> TableBlock | None:
    columns = [
        *(_TEST, Column("predictor", "Predictor", PREDICTOR_NAMES.__getitem__)),
        *(Column("baseline", "Against", PREDICTOR_NAMES.__getitem__), estimate("estimate", "Lead", change)),
        ADJUSTED_P,
    ]
    caption = "The paired differences in similarity on which the verdicts rest."
    return _table(results, "tuning_gains", rows_of(results, "tuning_gains"), columns, caption)


def specific(results: Results) -> TableBlock | None:
    columns = [
        *(_TEST, estimate("estimate", "Specific gain", change), ADJUSTED_P),
        *(Column("base", "Before tuning", change), estimate("added", "Added by tuning", change, "added_")),
        Column("permutation_p", "p, names shuffled", p_value),
    ]
    caption = "The tuned model's similarity when told the right population, less that when told another."
    return _table(results, "tuning_specific", rows_of(results, "tuning_specific"), columns, caption)


def orders(results: Results) -> TableBlock | None:
    keys = ["model", "order", "split"]
    rows = _beside(rows_of(results, "tuning_order_costs"), results["tuning_order_ladder"], keys)
    rows = _with_specific(rows, rows_of(results, "tuning_order_specific"), keys)
    columns = [
        *(Column("order", "Order", ORDER_NAMES.__getitem__), _TEST, _CELLS, Column("base", "Base", score)),
        *(Column("reordered", "Tuned", score), estimate("estimate", "Cost", change), _SPECIFIC),
    ]
    caption = (
        "Similarity with the options in another order. The cost is what the tuned model loses against the"
        " questionnaire's own order, on the same cells."
    )
    return _table(results, "tuning_order_costs", rows, columns, caption)


def populations(results: Results) -> TableBlock | None:
    rows = rows_of(results, "tuning_populations")
    rows = rows.sort_values("estimate", kind="stable").groupby(["model", "split"]).head(3).sort_index()
    columns = [
        *(_TEST, Column("population", "Population"), _CELLS, Column("base", "Base", score)),
        *(
            Column("tuned", "Tuned", score),
            estimate("estimate", "Gain", change),
            Column("verdict", "Verdict"),
        ),
    ]
    caption = "The three populations that gained least on each test. The file has all of them."
    return _table(results, "tuning_populations", rows, columns, caption)


def seeds(results: Results) -> TableBlock | None:
    columns = [
        *(_TEST, Column("seed", "Seed"), Column("tuned", "Tuned", score)),
        Column("specific", "Specific gain", change),
    ]
    caption = "Each seed's adapter by itself. The other tables average them."
    return _table(results, "tuning_ladder_seeds", rows_of(results, "tuning_ladder_seeds"), columns, caption)


def map_moves(results: Results) -> TableBlock | None:
    columns = [
        *(Column("trained", "Tuned on them"), Column("measure", "Measure", _MOVES.__getitem__)),
        *(Column("n", "Populations"), Column("before", "Before", decimal), Column("tuned", "Tuned", decimal)),
        estimate("estimate", "Change", signed),
    ]
    caption = (
        "Mean places and distances on the cultural map, in map units. “Before” is the base model, except"
        " against another country, where it is the tuned model told the wrong one."
    )
    return _table(results, "tuning_map_moves", rows_of(results, "tuning_map_moves"), columns, caption)
