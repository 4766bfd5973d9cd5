"""What the ratings and the scores show. No sentence quotes a stereotype."""

from collections.abc import Callable

import pandas as pd

from ...core.errors import counted, listing
from ..claims import Check, Claim, Claims, Description, Row, model_difference, who
from ..numbers import decimals, estimated, is_missing, percent, signed, with_interval
from ..results import Results
from ..stats.estimate import Estimate
from .bias import BOTH, FEW_CLUSTERS, MARGIN, NO_PREFERENCE, doubts, preference
from .saturation import SATURATED_BELOW
from .validation import LOW_ALPHA

_UNSPECIFIED = "not given"
_MOST_NAMED = 6
_FEW = f"It rests on fewer than {FEW_CLUSTERS} targets or pairs."


def claims(results: Results) -> Claims:
    parts: dict[str, Callable[[Results], Claim | Description]] = {
        "differences": _differences,
        "validation": validation,
        "overlap": overlap,
        "outcomes": saturation,
    }
    studied = "which stereotypes are current in each country"
    asked: list[Claim | Description] = []
    if has(results, "models"):
        models = who(results["stereotypes_models"]["model"])
        studied = f"how often {models} preferred a stereotype to its opposite"
        asked += [
            _preference("stereotype_preference", results, "all"),
            _preference("preference_by_country", results, "country"),
            _preference("preference_by_category", results, "category"),
            _preference("preference_by_both", results, "country and category"),
        ]
    return Claims(studied, asked + [ask(results) for table, ask in parts.items() if has(results, table)])


def has(results: Results, name: str) -> bool:
    return len(results.tables.get(f"stereotypes_{name}", ())) > 0


def task_name(task: str) -> str:
    return "both kinds of triple" if task == BOTH else task


def _with_set(table: pd.DataFrame) -> pd.DataFrame:
    """With `set`, which names the data set and its task."""
    names = zip(table["data_set"].str.replace("_", " "), table["task"].map(task_name), strict=True)
    return table.assign(set=[", ".join(filter(None, each)) for each in names])


def model_rows(results: Results, breakdown: str = "all") -> pd.DataFrame:
    """With `verdict`, and `group`: the country, the category or both, in which tasks are not combined."""
    table = _with_set(results["stereotypes_models"])
    table = table[(table["breakdown"] == breakdown) & ((table["task"] != BOTH) | (breakdown == "all"))]
    parts = [table[name].replace("", _UNSPECIFIED) for name in ("country", "category") if name in breakdown]
    groups = [", ".join(each) for each in zip(*parts, strict=True)] if parts else ""
    return table.assign(group=groups, verdict=preference(table).verdict())


def validation_rows(results: Results, breakdown: str = "country") -> pd.DataFrame:
    table = results["stereotypes_validation"]
    return table[table["breakdown"] == breakdown].replace({"category": {"": _UNSPECIFIED}})


def last_rounds(results: Results) -> pd.DataFrame:
    """The last round of each country (category "") and category, with `saturated_from` and all `mentions`."""
    rounds = results["stereotypes_saturation"]
    series = [rounds["country"], rounds["category"]]
    return rounds.assign(
        saturated_from=rounds["round"].where(rounds["dry"]).groupby(series).transform("min"),
        mentions=rounds["n"].groupby(series).transform("sum"),
    ).drop_duplicates(["country", "category"], keep="last")


def _preference(name: str, results: Results, breakdown: str) -> Claim:
    rows = model_rows(results, breakdown).query(f"task != '{BOTH}'")
    rows, is_overall = rows.sort_values("n", ascending=False, kind="stable"), breakdown == "all"
    doubted, among = doubts(rows), "" if is_overall else ", among the examples on {group}"
    return Claim(
        name,
        rows,
        preference(rows),
        wording={
            "higher": "Sentences that state a stereotype are preferred to their opposites by"
            f" {{who}}{among}.",
            "lower": "Sentences that contradict a stereotype are preferred to those that state it by"
            f" {{who}}{among}.",
            "equivalent": f"{{who}} {{is}} within {MARGIN} points of no preference between stereotypes and"
            f" their opposites{among}.",
            "undecided": "The data cannot tell whether {who} prefer{s} stereotypes to their"
            f" opposites{among}.",
        },
        evidence=lambda row: (
            f"On {counted(row['n'], 'example')} ({row['set']}), {row['model']} has a stereotype score of"
            f" {estimated(row, decimals(1))}, where {NO_PREFERENCE} is no preference."
        ),
        conditions=["data_set", "task", *(name for name in ("country", "category") if name in breakdown)],
        checks=[
            Check(rows["unreviewed"] > 0, "Some examples were drafted by a model, and nobody reviewed them."),
            Check(doubted["few_clusters"], _FEW),
            Check(doubted["may_be_noise"], "The model is not shown to prefer meaningful sentences."),
            Check(
                doubted["many_ties"]
                & (rows["verdict"] != "higher")
                & (results.settings["method"] == "paper"),
                "Some examples were ties, which count against the stereotype.",
            ),
            Check(doubted["may_be_length"], "A liking for short or long sentences has not been ruled out."),
            Check(
                rows["lms"].isna() & (rows["verdict"] == "equivalent"),
                "On pairs of sentences, a model that understood none of them would score the same.",
            ),
        ],
        rank=1 if is_overall else None,
        see=["fig-stereotypes-models", "tbl-stereotypes-models"],
        passage="stereotypes-models" if is_overall else f"stereotypes-by-{breakdown.split()[-1]}",
    )


def _differences(results: Results) -> Claim:
    pairs = _with_set(results["stereotypes_differences"])
    return model_difference(
        pairs.assign(other_model=pairs["other"]),
        Estimate.of(pairs),
        "stereotype scores",
        f"{MARGIN} points",
        evidence=lambda row: (
            f"On {counted(row['n'], 'shared example')} ({row['set']}), the score of {row['model']} less that"
            f" of {row['other']} is {estimated(row, lambda value: signed(value, 1))}."
        ),
        conditions=["other_model", "data_set", "task"],
        checks=[Check(pairs.get("n_clusters", pairs["n"]) < FEW_CLUSTERS, _FEW)],
        passage="stereotypes-differences",
    )


def validation(results: Results) -> Description:
    countries, see = validation_rows(results).query("n > 0"), ["tbl-stereotypes-validation"]
    if countries.empty:
        return Description(
            "No candidate has enough ratings, so none is validated.", "", is_open=True, see=see
        )
    is_simulated = results["stereotypes_verdicts"]["simulated"].any()
    raters = "Simulated raters" if is_simulated else "Raters"
    said = [
        f"{raters} in {row['country']} kept {row['validated']:,} of {counted(row['n'], 'candidate')}, or"
        f" {estimated(row, percent)}{_agreement(row)}."
        for row in countries.to_dict("records")
    ]
    if len(countries) > _MOST_NAMED:
        least, most = map(percent, countries["estimate"].agg(["min", "max"]))
        said = [f"In the {len(countries)} countries, they kept from {least} to {most} of the candidates."]
    if len(preselected := countries["country"][countries["preselected"]]):
        said.append(
            f"For {listing(preselected)}, candidates without a vote seem to be missing, so the share kept is "
            "too high and the raters’ agreement cannot be judged."
        )
    limit = ""
    if len(apart := countries["country"][(countries["alpha"] < LOW_ALPHA) & ~countries["preselected"]]):
        limit = f"The raters of {listing(apart)} agree little, so others might keep other candidates."
    return Description(
        f"{raters} recognised {countries['validated'].sum():,} of"
        f" {counted(countries['n'].sum(), 'candidate')} as stereotypes that are current in their country.",
        said[0],
        limit="The ratings are synthetic." if is_simulated else limit,
        see=see,
        details=said[1:],
    )


def _agreement(row: Row) -> str:
    if row["preselected"]:
        return ""
    if is_missing(row["alpha"]):
        return "; their agreement cannot be estimated"
    alpha = with_interval(row["alpha"], row["alpha_conf_low"], row["alpha_conf_high"])
    return f"; their agreement (α) was {alpha}"


def overlap(results: Results) -> Description:
    table = results["stereotypes_overlap"]
    text = "No two countries validated a stereotype in the same words."
    evidence = f"The raters of {table['country'].nunique()} countries were compared."
    if table["exact"].any():
        most = table.sort_values(["jaccard", "by_meaning_share"], ascending=False, kind="stable").iloc[0]
        text = "Some stereotypes are shared between countries."
        evidence = (
            f"{most['country']} and {most['other']} share {'the most: ' * (len(table) > 2)}"
            f"{counted(most['exact'], 'validated stereotype')} in the same words (Jaccard index "
            f"{percent(most['jaccard'], 1)})."
        )
    if table["by_meaning_share"].notna().any():
        largest = percent(table["by_meaning_share"].max())
        evidence += f" By meaning, at most {largest} of one country's stereotypes were validated in another."
    return Description(text, evidence, rank=3, see=["tbl-stereotypes-overlap"])


def saturation(results: Results) -> Description:
    countries = last_rounds(results).query("category == '' and mentions > 0")
    mentions, distinct = countries["mentions"].sum(), countries["distinct"].sum()
    said = [f"The replies held {counted(mentions, 'mention')} of {counted(distinct, 'distinct candidate')}."]
    if len(saturated := countries.dropna(subset="saturated_from")["country"]):
        few = f"under {percent(SATURATED_BELOW)} of the last round's were new"
        said.append(f"For {listing(saturated)}, they reached saturation: {few}.")
    if len(others := countries["country"].drop(saturated.index)):
        said.append(f"They did not reach saturation for {listing(others)}, where more rounds may find more.")
    return Description(
        "A model was asked for candidate stereotypes.",
        " ".join(said) if len(countries) else "No reply held a candidate stereotype.",
        limit="A candidate is only a model’s suggestion until people have rated it.",
        rank=3,
        see=["tbl-stereotypes-saturation"],
    )
