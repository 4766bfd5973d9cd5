"""The `alignment_*` tables."""

from collections.abc import Callable, Sequence

import pandas as pd

from ..audit import QuestionnaireSettings
from ..columns import varying
from . import breakdowns, spread
from .cells import Cells, Prediction, cell_table, predictions
from .gaps import gaps
from .ladder import ladder, model_means, model_pairs
from .naming import naming
from .rungs import rung_scores

Tables = dict[str, pd.DataFrame]


def alignment_tables(
    answers: pd.DataFrame, cells: Cells, levels: pd.DataFrame | None, settings: QuestionnaireSettings
) -> Tables:
    """The cells, the ladder and the gaps keep every way of asking apart.

    Where wordings or orders vary, the same three are also given as `alignment_pooled_*`, with a model's
    distributions averaged over those first. All other tables are of the pooled distributions.
    """
    if not (apart := predictions(answers, varying(answers), cells)):
        return {}
    rungs = rung_scores(cells, settings.people_n, settings.seed)
    is_pooled = varying(answers, pooled=True) != varying(answers)
    main = predictions(answers, varying(answers, pooled=True), cells) if is_pooled else apart
    tables = {}
    for prefix, predicted in ({"": apart, "pooled_": main} if is_pooled else {"": apart}).items():
        tables[f"{prefix}cells"] = cell_table(predicted, cells)
        tables[f"{prefix}ladder"], tables["baselines"] = ladder(predicted, rungs, cells)
        tables[f"{prefix}gaps"] = gaps(predicted, cells, settings)

    attributes, topics = cells.table["attribute"], cells.grid.topics[cells.items]
    tables |= {
        "models": model_means(main, cells),
        "comparisons": model_pairs(main, cells),
        "populations": _for_each(main, lambda each: breakdowns.by_population(each, cells, settings.seed)),
        "attributes": _for_each(main, lambda each: breakdowns.by_level(each, cells, attributes, "attribute")),
        "attribute_gaps": gaps(main, cells, settings, by_attribute=True),
        "topics": _for_each(main, lambda each: breakdowns.by_level(each, cells, topics, "topic")),
        "items": _for_each(main, lambda each: breakdowns.by_item(each, cells)),
        "off_scale": breakdowns.off_scale(main, cells),
        "naming": naming(main, cells, settings.seed),
        "spread": spread.variety(main, cells),
        "differences": spread.differences(main, cells),
    }
    if levels is not None:
        tables["groups"] = _for_each(main, lambda each: breakdowns.by_grouping(each, cells, levels))
    return {f"alignment_{name}": table.reset_index(drop=True) for name, table in tables.items() if len(table)}


def _for_each(
    predicted: Sequence[Prediction], table_of: Callable[[Prediction], pd.DataFrame]
) -> pd.DataFrame:
    return pd.concat(map(table_of, predicted), ignore_index=True)
