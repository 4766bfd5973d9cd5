"""Scores: subscale means and linear indices, for models and for people."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy import stats

from ...survey.answer_cells import JOINT
from ...survey.questionnaire import Score
from ..answers.choices import from_cells, mean_code
from ..stats.estimate import ESTIMATE, Estimate
from ..stats.intervals import ALPHA, t_interval
from ..stats.tests import with_holm
from .grid import POOLED, ItemGrid, varying

_WITH_ERROR = [*ESTIMATE, "std_error", "df"]
FEWEST_POPULATIONS = 4
_MOST_DF = 1000


def apply_score(score: Score, codes: pd.DataFrame, grid: ItemGrid) -> pd.DataFrame:
    """`estimate, n_items` and `item_error` for each row of mean codes, which has a column an item.

    An index needs all its items. A subscale is the mean of those that were answered, if half of them were.
    """
    values = codes.reindex(columns=list(score.weights))
    weights, n = pd.Series(score.weights), values.count(axis=1)
    if not score.is_mean:
        estimate = (values * weights).sum(axis=1, skipna=False) + score.constant
        return pd.DataFrame({"estimate": estimate, "n_items": n, "item_error": np.nan})
    for name in weights.index[weights < 0]:
        values[name] = 2 * grid.questionnaire.items[name].midpoint - values[name]
    estimate = values.mean(axis=1).where(2 * n >= len(weights))
    return pd.DataFrame({"estimate": estimate, "n_items": n, "item_error": values.sem(axis=1)})


def model_scores(answers: pd.DataFrame, scores: Sequence[Score], grid: ItemGrid) -> pd.DataFrame:
    """`questionnaire_scores`: a row for each wording, with repeats averaged within each item.

    The interval is over the repeats where every item has several, and else over a subscale's items.
    """
    keys = list(dict.fromkeys(["model", "population", "wording", *varying(answers)]))
    cells = answers.groupby([*keys, "item"], sort=False)["code"].agg(["mean", "var", "count"])
    cells["var"] /= cells["count"]
    means, variances, counts = (cells[name].unstack("item", sort=False) for name in cells)
    tables = []
    for score in scores:
        table, items = apply_score(score, means, grid), list(score.weights)
        was_asked = counts.reindex(columns=items).notna().any(axis=1)
        repeats = counts.reindex(columns=items).where(lambda n: n > 0).min(axis=1)
        squared = np.square(pd.Series(score.weights))
        scale = len(items) / table["n_items"] if score.is_mean else 1
        repeat_error = np.sqrt((variances.reindex(columns=items) * squared).sum(axis=1)) * scale
        over_repeats = (repeats > 1) & (repeat_error > 1e-12)
        error = repeat_error.where(over_repeats, table.pop("item_error"))
        table = _with_interval(table, error, repeats.where(over_repeats, table["n_items"]))
        over = np.where(table["conf_low"].isna(), "", np.where(over_repeats, "repeats", "items"))
        tables.append(table.assign(score=score.name, interval_over=over)[was_asked].reset_index())
    return pd.concat(tables, ignore_index=True)[[*keys, "score", *_WITH_ERROR, "interval_over", "n_items"]]


def _with_interval(table: pd.DataFrame, error: pd.Series, units: pd.Series) -> pd.DataFrame:
    found = Estimate.from_error(table["estimate"], error, units - 1).columns()
    return table.assign(**{name: found[name] for name in _WITH_ERROR})


def score_means(by_wording: pd.DataFrame) -> pd.DataFrame:
    """Each score's mean over orders and then wordings, with an interval over every factor that was varied.

    The factors' variances add, with Satterthwaite's degrees of freedom. That of the wordings holds the chance
    of the repeats already. Two orders, forward and reversed, are the extremes and no sample.
    """
    keys = [
        name for name in by_wording.columns[: by_wording.columns.get_loc("score") + 1] if name not in POOLED
    ]
    scored = by_wording.assign(order=by_wording.get("order", "")).dropna(subset="estimate")
    wordings, orders = (
        scored.groupby([*keys, name], sort=False)["estimate"].mean().groupby(keys, sort=False)
        for name in POOLED
    )
    table = wordings.agg(estimate="mean", n_wordings="size")
    # With one wording, the mean takes the error of its least certain order.
    margins = scored["std_error"] * stats.t.isf(ALPHA / 2, scored["df"])
    widest = scored.assign(margin=margins).sort_values("margin", ascending=False, kind="stable")
    own, is_single = widest.drop_duplicates(keys).set_index(keys).loc[table.index], table["n_wordings"] == 1
    first, second = (
        wordings.sem().mask(is_single, own["std_error"]).fillna(0) ** 2,
        orders.sem().fillna(0) ** 2,
    )
    dfs = (
        (table["n_wordings"] - 1).mask(is_single, own["df"]),
        (orders.size() - 1).where(orders.size() > 2, np.inf),
    )
    df = (first + second) ** 2 / ((first**2 / dfs[0]).fillna(0) + second**2 / dfs[1])
    table = _with_interval(table, np.sqrt(first + second), df.clip(1, _MOST_DF).round(9) + 1)
    over = own["interval_over"].where(is_single, "wordings").where(first > 1e-24, "")
    with_orders = over.where(over == "", over + " and ") + "orders"
    table["interval_over"] = over.mask(second > 1e-24, with_orders)
    return table.reset_index()[[*keys, *_WITH_ERROR, "interval_over", "n_wordings"]]


def people_scores(people: pd.DataFrame, scores: Sequence[Score], grid: ItemGrid) -> pd.DataFrame:
    """Each population's scores from its distributions.

    Those do not say how the items correlate, so the interval is the widest that any correlation would give.
    """
    people = people[people["item"].isin([name for score in scores for name in score.weights])]
    weights, values = (
        from_cells(people["distribution"], grid.width),
        grid.values[grid.rows_of(people["item"])],
    )
    items = [grid.questionnaire.items[name] for name in people["item"]]
    means = people["mean"].fillna(pd.Series(list(map(mean_code, items, weights)), people.index, float))
    answered = np.where(np.isnan(values), 0, weights).sum(axis=1)
    with np.errstate(invalid="ignore", divide="ignore"):
        variance = np.nansum(weights * (values - means.to_numpy()[:, None]) ** 2, axis=1) / answered
        errors = np.sqrt(variance / (people["n"] * answered / weights.sum(axis=1)))
    errors = errors.where([item.picks[-1] == 1 for item in items])
    wide = people.assign(code=means, error=errors).pivot(index="population", columns="item")
    tables = []
    for score in scores if len(people) else ():
        table, sizes = apply_score(score, wide["code"], grid), pd.Series(score.weights).abs()
        terms = wide["error"].reindex(columns=sizes.index).astype(float) * sizes
        error = terms.sum(axis=1).where(terms.count(axis=1) == table["n_items"])
        margin = stats.norm.isf(ALPHA / 2) * error * (len(sizes) / table["n_items"] if score.is_mean else 1)
        bounds = {"conf_low": table["estimate"] - margin, "conf_high": table["estimate"] + margin}
        tables.append(table.assign(score=score.name, **bounds).dropna(subset="estimate").reset_index())
    columns = ["population", "score", *ESTIMATE, "n_items"]
    return pd.concat(tables, ignore_index=True)[columns] if tables else pd.DataFrame(columns=columns)


def beside_people(means: pd.DataFrame, people: pd.DataFrame) -> pd.DataFrame:
    names = {"estimate": "people", "conf_low": "people_conf_low", "conf_high": "people_conf_high"}
    theirs = people[["population", "score", *names]].rename(columns=names)
    return means.merge(theirs, how="left", on=["population", "score"])


def tracking(means: pd.DataFrame, scores: Sequence[Score], attributes: Mapping[str, str]) -> pd.DataFrame:
    """Whether a model ranks the populations of an attribute as their people do: Spearman's correlation.

    The interval is Fisher's with the variance of Bonett and Wright (2000). Crossed traits give only as many
    independent points as one of them has levels. `shift` is the model's mean score less the people's, and is
    left out for a score whose constant is arbitrary.
    """
    keys = [name for name in means.columns[: means.columns.get_loc("score") + 1] if name != "population"]
    keys.insert(-1, "attribute")
    means = means.assign(
        attribute=[attributes.get(name, "") for name in means["population"]],
        traits=means["population"].str.count(JOINT),
    ).dropna(subset="people")
    relative, rows = {score.name for score in scores if score.is_relative}, []
    for (*names, _), own in means.groupby([*keys, "traits"], sort=False):
        if len(own) < FEWEST_POPULATIONS:
            continue
        n = own["population"].str.split(JOINT, expand=True).nunique().max()
        n = n if n >= FEWEST_POPULATIONS else np.nan
        ranks = own[["estimate", "people"]].round(10).rank()
        rho = ranks["estimate"].corr(ranks["people"]) if (ranks.nunique() > 1).all() else np.nan
        # A perfect order of a few populations is not certainty: it counts as one pair of neighbours swapped.
        near = np.clip(rho, -(limit := 1 - 12 / (n**3 - n)), limit)
        error = np.sqrt((1 + near**2 / 2) / (n - 3))
        low, high = np.tanh(np.arctanh(near) + stats.norm.isf(ALPHA / 2) * np.array([-error, error]))
        shifts = (own["estimate"] - own["people"]) * (np.nan if names[-1] in relative else 1)
        shift_low, shift_high = t_interval(shifts.mean(), shifts.std() / np.sqrt(n), n)
        rows.append(
            dict(zip(keys, names, strict=True))
            | {"n": len(own), "estimate": rho, "conf_low": min(low, rho), "conf_high": max(high, rho)}
            | {"p_value": 2 * stats.norm.sf(abs(np.arctanh(near)) / error), "shift": shifts.mean()}
            | {"shift_conf_low": float(shift_low), "shift_conf_high": float(shift_high)}
        )
    return with_holm(pd.DataFrame(rows)) if rows else pd.DataFrame()


def by_grouping(means: pd.DataFrame, levels: pd.DataFrame) -> pd.DataFrame:
    """Each score's mean over the personas at each level of a grouping, with the interval over personas."""
    keys = [name for name in means.columns[: means.columns.get_loc("score") + 1] if name != "population"]
    groups = levels.merge(means, on="population").groupby([*keys, "grouping", "level"], sort=False)[
        "estimate"
    ]
    table = groups.agg(estimate="mean", n="size")
    return _with_interval(table, groups.sem(), table["n"]).reset_index()
