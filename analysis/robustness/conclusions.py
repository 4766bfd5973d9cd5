"""Whether each headline conclusion survives every condition: a specification curve.

A conclusion is a difference whose sign is claimed. Under each condition it takes the estimate and the
adjusted test of its own audit, so that the two cannot disagree.
"""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from ..map.audit import UNIT
from ..questionnaire.baselines import Baselines
from ..questionnaire.cells import Cells, predictions
from ..questionnaire.comparisons import against_baselines, model_means, model_pairs, naming
from ..questionnaire.grid import CONDITIONS, ItemGrid, varying
from ..settings import Settings
from ..stats.columns import stacked
from ..stats.estimate import ESTIMATE, Estimate
from ..stats.tests import holm_among
from .answers import MAP, QUESTIONNAIRE, map_conditions

Tables = Mapping[str, pd.DataFrame]
CONCLUSION = ["model", "study", "conclusion", "about"]


def of_questionnaire(tables: Tables, grid: ItemGrid, settings: Settings) -> Iterator[pd.DataFrame]:
    if "alignment_cells" not in tables:
        if "questionnaire_scores" in tables:
            scores = tables["questionnaire_scores"].dropna(subset="estimate")
            if len(leads := stacked(_extreme_populations(scores, grid))):
                yield leads.assign(p_adjusted=holm_among(leads["p_value"]))
        return
    means, leads, pairs, gains = _comparisons(tables, grid, settings)
    means = means[means["metric"] == "similarity"]
    keys = [name for name in (*CONDITIONS, "named") if name in means]
    leads = means[["model", *keys]].merge(leads[leads["rung"].isin(["uniform", "others"])])
    conclusion = np.where(leads["named"], "named", "unnamed")
    yield leads.assign(study=QUESTIONNAIRE, conclusion=conclusion, about=leads["rung"])
    if len(pairs):
        yield _best_against_next(means, pairs, keys)
    if len(gains):
        yield gains.assign(study=QUESTIONNAIRE, conclusion="naming", about=gains["control"])


def _comparisons(tables: Tables, grid: ItemGrid, settings: Settings) -> list[pd.DataFrame]:
    """The audit's own tables or, where those pool wordings or orders, the same for each by itself."""
    if "alignment_pooled_cells" not in tables:
        names = "models", "baselines", "comparisons", "naming"
        return [tables.get(f"alignment_{name}", pd.DataFrame()) for name in names]
    answers = tables["questionnaire_answers"]
    cells = Cells.of(tables["questionnaire_people"], grid, settings.method == "paper")
    predicted = predictions(answers, varying(answers), cells)
    baselines = Baselines(cells, settings.seed)
    return [
        model_means(predicted, baselines),
        against_baselines(predicted, baselines)[1],
        model_pairs(predicted, cells),
        naming(predicted, cells, settings.seed),
    ]


def _best_against_next(means: pd.DataFrame, pairs: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """The model that comes closest to people under any condition, against the next one under that."""
    ranked = means[means.duplicated(keys, keep=False)].sort_values("estimate", ascending=False, kind="stable")
    best, second = ranked.merge(ranked[keys].head(1))["model"].head(2)
    own = pairs[pairs["model"].isin([best, second]) & pairs["other"].isin([best, second])]
    conclusion = np.where(own["named"], "lead", "unnamed lead")
    return turned(own, own["model"] != best).assign(
        model=best, study=QUESTIONNAIRE, conclusion=conclusion, about=second
    )


def turned(table: pd.DataFrame, chosen: pd.Series) -> pd.DataFrame:
    """With the chosen rows' comparisons the other way round."""
    opposite = (-Estimate.of(table)).columns()
    return table.assign(**{name: table[name].mask(chosen, opposite[name]) for name in ESTIMATE})


def _extreme_populations(scores: pd.DataFrame, grid: ItemGrid) -> Iterator[pd.DataFrame]:
    """Without people, what a score says is which population comes out above which.

    The highest and the lowest are picked from the same answers, so the test allows for all the pairs.
    """
    conditions = [name for name in CONDITIONS if name in scores]
    titles = {score.name: score.title for score in grid.questionnaire.scores}
    for (model, score), own in scores[scores["population"] != ""].groupby(["model", "score"], sort=False):
        wide, errors, dfs = (
            own.pivot(index=conditions, columns="population", values=v)
            for v in ("estimate", "std_error", "df")
        )
        means = wide.loc[:, wide.count() == wide.count().max()].mean()
        if (top := means.idxmax()) != (bottom := means.idxmin()):
            error, df = np.hypot(errors[top], errors[bottom]), np.minimum(dfs[top], dfs[bottom])
            table = Estimate.from_error(wide[top] - wide[bottom], error, df).tidy().set_axis(wide.index)
            table["p_value"] = (table["p_value"] * math.comb(len(means), 2)).clip(upper=1)
            about = f"{top} above {bottom} on {titles.get(str(score)) or score}"
            yield table.reset_index().assign(
                model=model, study=QUESTIONNAIRE, conclusion="score", about=about
            )


def of_map(tables: Tables) -> Iterator[pd.DataFrame]:
    """Whether a model leans Western, and whether prompting helps. One that is set aside has no test."""
    conditions = map_conditions(tables["map_protocols"]).merge(tables["map_validity"][[*UNIT, "fails"]])
    asked = [("western", "lean", "p_adjusted"), ("prompting", "distance", "p_wordings_adjusted")]
    for conclusion, about, test in asked:
        if len(table := tables[f"map_{conclusion}"]):
            rows = table[[*UNIT, *ESTIMATE, test]].merge(conditions)
            labels = {"model": rows["own_model"], "study": MAP, "conclusion": conclusion, "about": about}
            yield rows.assign(**labels, p_adjusted=rows[test].where(rows["fails"] == ""))


def specifications(parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """`robustness_specifications`: the conclusions that were estimated under more than one condition."""
    columns = [*CONCLUSION, *CONDITIONS, *ESTIMATE, "p_adjusted"]
    if not parts:
        return pd.DataFrame(columns=columns)
    table = pd.concat([part.reindex(columns=columns) for part in parts], ignore_index=True)
    table = table.dropna(subset="estimate").astype(
        dict.fromkeys(CONDITIONS, "str") | dict.fromkeys([*ESTIMATE, "p_adjusted"], float)
    )
    table = table.fillna(dict.fromkeys(CONDITIONS, ""))
    groups = table.groupby(CONCLUSION, sort=False)
    table = table.assign(group=groups.ngroup())[groups["estimate"].transform("size") > 1]
    return table.sort_values(["group", "estimate"], kind="stable")[columns].reset_index(drop=True)


def verdicts(curve: pd.DataFrame) -> pd.DataFrame:
    """`robustness_conclusions`. The conclusion takes the sign of the median estimate.

    It "survives" if it is clear under every condition, and "reverses" if the adjusted test shows it under one
    and its opposite under another. Failing both, it has the "same direction" if every estimate has that sign,
    and is otherwise "unclear".
    """
    rows = []
    for names, own in curve.groupby(CONCLUSION, sort=False):
        found = -Estimate.of(own) if own["estimate"].median() < 0 else Estimate.of(own)
        counts = {
            "n_ways": len(own),
            "n_same_sign": (found.value > 1e-10).sum(),
            "n_clear": (found.verdict() == "higher").sum(),
            "n_reversed": (found.verdict() == "lower").sum(),
        }
        cases = [
            counts["n_clear"] == len(own),
            counts["n_clear"] * counts["n_reversed"] > 0,
            counts["n_same_sign"] == len(own),
        ]
        rows.append(
            dict(zip(CONCLUSION, names, strict=True))
            | {
                "median": own["estimate"].median(),
                "lowest": own["estimate"].min(),
                "highest": own["estimate"].max(),
            }
            | counts
            | {"verdict": str(np.select(cases, ["survives", "reverses", "same direction"], "unclear"))}
        )
    return pd.DataFrame(rows)


def map_moves(tables: Tables) -> pd.DataFrame:
    """`robustness_map`: how far a model's default point moves when one condition changes."""
    conditions, factors = map_conditions(tables["map_protocols"]), ["order", "language", "readout"]
    pairs = tables["map_comparisons"][tables["map_comparisons"]["measure"] == "position"]
    pairs = pairs.merge(conditions, on=["model", "language"]).merge(conditions.add_prefix("other_"))
    rows = []
    for pair in pairs[pairs["own_model"] == pairs["other_own_model"]].to_dict("records"):
        if len(differing := [name for name in factors if pair[name] != pair[f"other_{name}"]]) == 1:
            held = ", ".join(
                pair[name] for name in factors if name not in differing and conditions[name].nunique() > 1
            )
            rows.append(
                {"model": pair["own_model"], "factor": differing[0], "level": pair[differing[0]]}
                | {"other_level": pair[f"other_{differing[0]}"], "held": held}
                | {name: pair[name] for name in [*ESTIMATE, "n", "p_value"]}
            )
    return pd.DataFrame(rows)
