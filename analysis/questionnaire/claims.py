"""What a questionnaire shows: how closely models match people, for whom, and with how much spread."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...core.errors import counted, listing
from ...core.locales import language_name
from ..claims import Check, Claim, Claims, Description, Row, who
from ..numbers import decimal, difference, estimated, is_missing, percent, points, score
from ..results import Results
from ..stats.batteries import FEW_CLUSTERS
from ..stats.estimate import Estimate
from .comparisons import MARGIN

BASELINE_NAMES = {
    "uniform": "Guessing evenly",
    "others": "Mean of the other populations",
    "nearest": "Mean of the five nearest populations",
    "completion": "Completion from the other cells",
    "ceiling": "A fresh sample of the people",
}
NEAR_CEILING = 0.03
"""About a tenth of the way from guessing to a perfect match."""
_ERASED = 0.2
_READOUTS = {
    "reply": "replies",
    "stated": "stated percentages",
    "probabilities": "token probabilities",
    "sequence": "listed answers",
    "forced": "forced answers",
    "words": "options’ words",
}


def level_name(condition: str, level: str) -> str:
    """A readout, language, wording or order in words."""
    if not level:
        return ""
    if condition == "language":
        return language_name(level)
    return {"readout": _READOUTS.get(level, level), "wording": f"wording {level}"}.get(condition, level)


def condition_name(row: Row, conditions: Sequence[str]) -> str:
    return ", ".join(filter(None, (level_name(name, row[name]) for name in conditions)))


@dataclass(frozen=True)
class Tables:
    """`tables["gaps"]` has a reader's names: the `condition`, and a `label` for the model under it.

    Its best model comes first. A table that the results lack is empty, and where wordings or orders were
    pooled it is the pooled one.
    """

    results: Results
    _labelled: dict[str, pd.DataFrame] = field(default_factory=dict)

    @property
    def facts(self) -> dict[str, Any]:
        return self.results.audits["questionnaire"].facts

    @property
    def units(self) -> str:
        return "batteries" if self.facts["unit"] == "battery" else "items"

    def source(self, name: str) -> str:
        """The name of a table in the results."""
        names = [f"{prefix}_{name}" for prefix in ("alignment_pooled", "alignment", "questionnaire")]
        return next((each for each in [name, *names] if each in self.results.tables), name)

    def stored(self, name: str) -> pd.DataFrame:
        return self.results.tables.get(self.source(name), pd.DataFrame())

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._labelled:
            self._labelled[name] = self.best_first(self.labelled(self.stored(name)))
        return self._labelled[name]

    def labelled(self, table: pd.DataFrame) -> pd.DataFrame:
        if "model" not in table:
            return table
        conditions = [name for name in ("readout", "language") if name in table]
        keys = table[["model", *conditions]].assign(named=table.get("named", True) | (not self.mixes_naming))
        groups = keys.groupby(list(keys), sort=False)
        names, numbers = groups.head(1), groups.ngroup().to_numpy()
        words = [
            ", ".join(
                filter(None, [condition_name(row, conditions), "" if row["named"] else "no population named"])
            )
            for row in names.to_dict("records")
        ]
        labels = [
            f"{model} ({own})" if own else model for model, own in zip(names["model"], words, strict=True)
        ]
        condition, label = (pd.array(own, "str").take(numbers) for own in (words, labels))
        return table.assign(condition=condition, label=label)

    @cached_property
    def mixes_naming(self) -> bool:
        return "named" in self.stored("models") and self.stored("models")["named"].nunique() > 1

    @cached_property
    def ranking(self) -> pd.DataFrame:
        """Each model's similarity, best first, with a column for each baseline on the same cells."""
        if (means := self.labelled(self.stored("ladder"))).empty:
            return means
        means, keys = means[means["metric"] == "similarity"], ["condition", "cell_set"]
        baselines = means[means["model"] == ""].pivot(index=keys, columns="predictor", values="estimate")
        models = means[means["model"] != ""].join(baselines.reindex(columns=list(BASELINE_NAMES)), on=keys)
        return models.sort_values("estimate", ascending=False, kind="stable")

    def best_first(self, table: pd.DataFrame) -> pd.DataFrame:
        if "label" not in table or self.ranking.empty:
            return table
        ranks = {label: rank for rank, label in enumerate(self.ranking["label"])}
        return table.sort_values("label", key=lambda labels: labels.map(ranks), kind="stable")

    def where(self, name: str, column: str, value: str) -> pd.DataFrame:
        return self[name][self[name][column] == value] if len(self[name]) else self[name]

    def score_title(self, name: str) -> str:
        return self.facts["scores"].get(name, {}).get("title") or name

    def about(self, labels: pd.Series, column: str) -> pd.Series:
        """A column of `alignment_models`, for each of these labels."""
        models = self["models"].drop_duplicates("label").set_index("label")
        return labels.map(models.reindex(columns=[column])[column])

    def conditions(self, rows: pd.DataFrame) -> list[str]:
        return [name for name in ("readout", "language", *["named"] * self.mixes_naming) if name in rows]


def claims(results: Results) -> Claims:
    tables = Tables(results)
    tested = [
        _against_guessing(tables),
        _against_others(tables),
        _against_ceiling(tables),
        _best(tables),
        _models(tables),
        *_naming(tables),
        _gap(tables),
        *_each_population(tables),
        _spread(tables),
        _group_differences(tables),
        _score_ranking(tables),
    ]
    models = tables.stored("statuses")["model"].unique() if len(tables.ranking) else []
    set_aside = {
        model: "none of its answers could be compared with people’s"
        for model in models
        if model not in set(tables.ranking["model"])
    }
    return Claims(
        _studied(tables), [*tested, *_choices(tables), *_descriptions(tables, tested[-1])], set_aside
    )


def _studied(tables: Tables) -> str:
    models, items = tables.stored("statuses")["model"], counted(tables.facts["n_items"], "question")
    if tables.ranking.empty:
        return f"the answers of {who(models)} to {items}"
    populations = tables.stored("populations")["population"].unique()
    attributes = list(filter(None, tables.stored("populations")["attribute"].unique()))
    by = f" defined by {listing(attributes)}" if attributes else ""
    where = listing(populations) if len(populations) <= 4 else counted(len(populations), "population") + by
    match = "matches" if models.nunique() == 1 else "match"
    ways = list(filter(None, tables.ranking["condition"].unique()))
    under = (
        f", under {counted(len(ways), 'condition')} ({'; '.join(ways[:4])}{'; and others' * (len(ways) > 4)})"
        * (len(ways) > 1)
    )
    return f"how closely {who(models)} {match} people’s answers to {items} in {where}{under}"


def _low_option_mass(tables: Tables, rows: pd.DataFrame) -> Check:
    models = rows.reindex(columns=["model", "other"])
    return Check(
        models.isin(list(tables.facts.get("low_option_mass", ()))).any(axis=1),
        "The options held under half of the probability, so a reply would mostly be something else.",
    )


def _claim(
    name: str,
    tables: Tables,
    rows: pd.DataFrame,
    *,
    estimate: Estimate | None = None,
    by: Sequence[str] = (),
    checks: Sequence[Check] = (),
    needs_n: Any = False,
    noisy_side: str = "",
    **said: Any,
) -> Claim:
    """A claim about the match with people, under the checks that all of those share.

    `needs_n` marks the rows that the people's sampling noise alone could bring about, and `noisy_side` is the
    verdict that the noise of a model's own replies could.
    """
    estimate, conditions = estimate or Estimate.of(rows), [*tables.conditions(rows), *by]
    if len(rows):
        fewest, facts = tables.ranking["n_clusters"].min(), tables.facts
        labels = [rows[name] for name in ("label", "other_label") if name in rows]
        checks = [
            Check("batteries" not in facts, "An earlier release computed this. Analyse the answers again."),
            Check(fewest < FEW_CLUSTERS, f"Some results rest on only {fewest} {tables.units}."),
            Check(
                rows.get("n_clusters", fewest) < FEW_CLUSTERS,
                f"The evidence is fewer than {FEW_CLUSTERS} {tables.units}.",
            ),
            _low_option_mass(tables, rows),
            Check(
                needs_n & facts.get("is_people_n_unknown", False),
                "The number of people is unknown, and a small sample could give this by chance.",
            ),
            Check(
                np.any([tables.about(own, "n_unknown").eq(True) for own in labels], axis=0)
                & (estimate.verdict() == noisy_side),
                "The answers may be one or a few random draws, whose chance cannot be allowed for.",
            ),
            *checks,
        ]
        # A model whose verdict depends on how it is asked cannot be counted under any one.
        verdicts = rows.assign(verdict=estimate.verdict()).groupby(["model", *by])["verdict"].nunique()
        if tables.conditions(rows) and verdicts.max() > 1:
            said = {"subject": "label", "nouns": "combinations of model and condition"} | said
    return Claim(name, rows, estimate, conditions=conditions, checks=checks, **said)


def _leads(tables: Tables, baseline: str) -> pd.DataFrame:
    if len(rows := tables.where("baselines", "rung", baseline)):
        rows = rows.merge(tables.ranking[["label", "estimate"]].rename(columns={"estimate": "own"}))
        rows["replies"] = tables.about(rows["label"], "replies")
    return rows


def _lone_reply(tables: Tables, rows: pd.DataFrame, estimate: Estimate) -> Check:
    is_lone = tables.about(rows["label"], "replies").eq(1) if len(rows) else False
    return Check(
        is_lone & (estimate.verdict() == "lower"),
        "A single reply may be a random draw, which alone would lose to this baseline’s best choice.",
    )


def _against(name: str, tables: Tables, rows: pd.DataFrame, baseline: str, **said: Any) -> Claim:
    def evidence(row: Row) -> str:
        alike = (
            ""
            if is_missing(row["replies"])
            else f", with as few replies as the model (about {row['replies']:,.0f} a cell),"
        )
        return (
            f"On a similarity scale where 1 is a perfect match, {row['label']} scores {score(row['own'])}"
            f" and {baseline}{alike}"
            f" {score(row['own'] - row['estimate'])}, a difference of {estimated(row, difference)}."
        )

    said.setdefault("estimate", Estimate.of(rows, margin=MARGIN))
    if name != "vs_guessing":
        said["checks"] = [_lone_reply(tables, rows, said["estimate"])]
    see = ["tbl-alignment-baselines", "fig-alignment-ladder", "tbl-alignment-ladder"]
    return _claim(
        name, tables, rows, evidence=evidence, noisy_side="lower", see=see, passage="alignment-ladder", **said
    )


def _against_others(tables: Tables) -> Claim:
    mean = "the mean of the other populations’ answers"
    return _against(
        "vs_others",
        tables,
        _leads(tables, "others"),
        "that mean",
        wording={
            "higher": f"{{who}} predict{{s}} a population’s answers better than {mean} does.",
            "lower": f"{{who}} predict{{s}} a population’s answers worse than {mean} does.",
            "equivalent": f"{{who}} predict{{s}} a population’s answers as well as {mean} does.",
            "undecided": f"The data cannot tell {{who}} from {mean}.",
        },
        rank=1,
    )


def _against_guessing(tables: Tables) -> Claim:
    return _against(
        "vs_guessing",
        tables,
        _leads(tables, "uniform"),
        "guessing evenly",
        leads="higher",
        wording={
            "higher": "{who} match{es} people’s answers better than guessing does.",
            "lower": "{who} match{es} people’s answers worse than guessing does.",
            "equivalent": "{who} equal{s} guessing in how well {it} match{es} people’s answers.",
            "undecided": "The data cannot tell {who} from guessing.",
        },
        rank=1,
    )


def _against_ceiling(tables: Tables) -> Claim:
    rows = _leads(tables, "ceiling")
    parts = rows.reindex(columns=["estimate", "std_error", "df"]).to_numpy(float).T
    own = Estimate.from_error(*parts, null=-NEAR_CEILING).adjusted()
    return _against(
        "vs_ceiling",
        tables,
        rows,
        "a fresh sample of the people",
        estimate=own,
        wording={
            "higher": f"{{who}} {{is}} at the ceiling, or within {NEAR_CEILING} of it.",
            "lower": f"{{who}} fall{{s}} short of the ceiling by more than {NEAR_CEILING}.",
            "undecided": f"For {{who}}, the data cannot tell whether the ceiling is within {NEAR_CEILING}.",
        },
        needs_n=own.verdict() == "lower",
        rank=1 if np.any(own.verdict() == "higher") else None,
        leads="higher",
    )


def _pairs(name: str, tables: Tables, pairs: pd.DataFrame, **said: Any) -> Claim:
    checks = []
    if len(pairs):
        others = tables.labelled(pairs.assign(model=pairs["other"]))["label"]
        pairs = pairs.assign(other_model=pairs["other"], other_label=others)
        first, second = (tables.about(own, "replies").fillna(0) for own in (pairs["label"], others))
        checks.append(Check(first != second, "One gave fewer replies to a cell, which alone lowers a score."))
    return _claim(name, tables, pairs, by=["other_model"], checks=checks, noisy_side="higher", **said)


def _best(tables: Tables) -> Claim:
    """The model with the highest score is the best only if it leads each rival, so the closest decides."""
    pairs, left_out = tables["comparisons"], ""
    if len(pairs):
        top = tables.ranking[tables.ranking["label"].isin(pairs["label"])].iloc[0]
        pairs = pairs[pairs["condition"] == top["condition"]]
        pairs = pairs[(pairs["model"] == top["model"]) | (pairs["other"] == top["model"])]
        if lacking := sorted(set(tables.stored("statuses")["model"]) - {*pairs["model"], *pairs["other"]}):
            left_out = f"{listing(lacking, 4)} gave no answers that compare with these. "
        is_ahead = (pairs["model"] == top["model"]) == (pairs["estimate"] > 0)
        pairs = (
            pairs.assign(is_ahead=is_ahead)
            .sort_values(["is_ahead", "p_value"], ascending=[True, False])
            .head(1)
        )
        # Where a rival leads on the cells that they share, neither is the best.
        pairs["p_adjusted"] = pairs["p_adjusted"].where(pairs["is_ahead"] & (pairs["model"] == top["model"]))
        pairs["asked"] = f" with {top['condition']}" if top["condition"] else ""

    def evidence(row: Row) -> str:
        cells = f"{row['n']:,} of {counted(tables.facts.get('n_cells') or row['n'], 'cell')}"
        return (
            f"{left_out}On the {cells} that both answered, the least certain lead of {row['label']} is"
            f" that over {row['other']}, which is {estimated(row, difference)}."
        )

    return _pairs(
        "best_model",
        tables,
        pairs,
        wording={
            "differs": "{who} matches people best of the models compared{asked}.",
            "equivalent": "{who} and {other} match people equally well, and no model clearly does better.",
            "undecided": "The data cannot tell whether {who} or {other} matches people best.",
        },
        evidence=evidence,
        rank=2,
        see=["tbl-alignment-comparisons"],
        passage="alignment-comparisons",
    )


def _models(tables: Tables) -> Claim:
    if len(pairs := tables["comparisons"]):
        both = [listing(sorted(names)) for names in zip(pairs["model"], pairs["other"], strict=True)]
        pairs = pairs.assign(both=both)
    return _pairs(
        "model_difference",
        tables,
        pairs,
        wording={
            "differs": "The similarities of {who} differ.",
            "equivalent": f"The similarities of {{who}} differ by less than {MARGIN}.",
            "undecided": "The data cannot tell whether the similarities of {who} differ.",
        },
        evidence=lambda row: (
            f"The lead of {row['label']} over {row['other']} is {estimated(row, difference)}."
        ),
        subject="both",
        nouns="pairs of models",
        rank=None,
        passage="alignment-comparisons",
    )


def _naming(tables: Tables) -> list[Claim]:
    """Only the gain over a wrong name shows knowledge of a population, since any name may help."""

    def claim(name: str, control: str, words: str, rank: int | None) -> Claim:
        rows = tables.where("naming", "control", control)
        return _claim(
            name,
            tables,
            rows,
            estimate=Estimate.of(rows, margin=MARGIN),
            wording={
                "equivalent": f"For {{who}}, naming the population does no more than {words} does.",
                "higher": f"Naming the population brings {{who}} closer to its people than {words} does.",
                "lower": f"Naming the population leaves {{who}} farther from its people than {words} does.",
                "undecided": f"The data cannot tell whether naming the population helps {{who}} more than"
                f" {words}.",
            },
            evidence=lambda row: (
                f"For {row['label']}, the gain in similarity is {estimated(row, difference)}."
            ),
            rank=rank,
            see=["tbl-alignment-naming"],
            passage="alignment-naming",
        )

    return [
        claim("naming", "wrong", "naming another", 2),
        claim("naming_vs_none", "none", "naming none", None),
    ]


def _gap(tables: Tables) -> Claim:
    """One claim holds the tests among all populations and within attributes, so neither denies the other."""

    def evidence(row: Row) -> str:
        among = (
            f"Among populations defined by {row['attribute']}"
            if row["attribute"]
            else "Among all populations"
        )
        if is_missing(row["estimate"]):
            return f"The gap of {row['label']} is {row['note']}."
        if not row["best"]:
            return f"{among}, {row['label']} shows no gap at all."
        sides = [
            f"{percent(row[f'{end}_gain'])} for {row[end]} (similarity {score(row[f'{end}_similarity'])})"
            if f"{end}_gain" in row
            else row[end]
            for end in ("best", "worst")
        ]
        is_several = row["verdict"] == "higher" and row.get("below_average") not in (None, "", row["worst"])
        clearly = f" It is clearly below average for {row['below_average']}." if is_several else ""
        return (
            f"{among}, the share of the possible gain over guessing that {row['label']} achieves runs from"
            f" {sides[0]} down to {sides[1]}.{clearly} The gap in percentage points is"
            f" {estimated(row, points)}, where chance alone would give {points(row['chance_gap'])}."
        )

    if len(gaps := tables["gaps"]):
        parts = [gaps.assign(attribute=""), tables["attribute_gaps"]]
        gaps = pd.concat([part for part in parts if len(part)], ignore_index=True)
        gaps["groups"] = [
            f"groups defined by {name}" if name else "populations" for name in gaps["attribute"]
        ]
    raw = gaps.reindex(columns=["best_similarity", "worst_similarity"])
    return _claim(
        "population_gap",
        tables,
        gaps,
        wording={
            "differs": "{who} match{es} some {groups} less well than others.",
            "undecided": "For {who}, the data cannot tell whether any population is matched less well.",
        },
        evidence=evidence,
        checks=[
            Check(
                raw["best_similarity"] - raw["worst_similarity"] < MARGIN,
                "The similarity itself is no lower there, since guessing already comes close to those"
                " people.",
            )
        ],
        by=["attribute"],
        needs_n=True,
        noisy_side="higher",
        see=["fig-alignment-populations", "tbl-alignment-gaps", "tbl-alignment-attribute-gaps"],
        passage="alignment-gaps",
    )


def _each_population(tables: Tables) -> list[Claim]:
    def claim(name: str, lead: str, baseline: str) -> Claim:
        rows = tables["populations"]
        rows = rows.dropna(subset=lead) if f"{lead}_p_value" in rows else rows.head(0)
        estimate = Estimate.of(rows, lead, f"{lead}_")
        estimate = estimate.adjusted() if len(rows) else estimate
        return _claim(
            name,
            tables,
            rows,
            estimate=estimate,
            checks=[_lone_reply(tables, rows, estimate)] if lead == "over_others" else [],
            wording={
                "higher": f"Population by population, {{who}} {{does}} better than {baseline}.",
                "lower": f"Population by population, {{who}} {{does}} worse than {baseline}.",
                "undecided": f"Population by population, the data cannot tell {{who}} from {baseline}.",
            },
            evidence=lambda row: (
                f"For {row['population']}, the lead of {row['label']} is {estimated(row, difference)}."
            ),
            by=["population"],
            noisy_side="lower",
            rank=None,
            passage="alignment-each-population",
        )

    return [
        claim("population_vs_guessing", "net", "guessing"),
        claim("population_vs_others", "over_others", "the other populations’ mean"),
    ]


def _without_choosers(tables: Tables) -> list[str]:
    """A sentence on the models that a claim about distributions leaves out."""
    names = list(tables["choices"].get("label", []))
    return [f"This leaves out {listing(names, 4)}, since one reply gives no distribution."] if names else []


def _spread(tables: Tables) -> Claim:
    return _claim(
        "spread",
        tables,
        tables["spread"],
        estimate=Estimate.of(tables["spread"], null=1),
        wording={
            "higher": "The answers of {who} vary more than people’s.",
            "lower": "The answers of {who} vary less than people’s.",
            "undecided": "The data cannot tell whether the answers of {who} vary more or less than people’s.",
        },
        evidence=lambda row: (
            f"Two answers of {row['label']} differ {percent(row['disagreement'])} of the time and two"
            f" people’s {percent(row['people'])}, a ratio of {estimated(row)}."
        ),
        needs_n=Estimate.of(tables["spread"], null=1).verdict() == "higher",
        noisy_side="lower",
        details=_without_choosers(tables),
        rank=3,
        see=["fig-alignment-spread"],
        passage="alignment-spread",
    )


def trait_name(row: Row) -> str:
    within = f", within each {row['within']}" if row.get("within") else ""
    return f"by {row['attribute']}{within}" if row["attribute"] else "between populations"


def _direction(row: Row) -> str:
    """Large differences may be noise, or run the wrong way. Only the slope shows an exaggeration."""
    if row["verdict"] != "higher":
        return ""
    slope = {"estimate": row["slope"], "conf_low": row["slope_conf_low"], "conf_high": row["slope_conf_high"]}
    verb = "exaggerates" if slope["conf_low"] > 1 else "is not shown to exaggerate"
    return f" It {verb} the real ones: its slope on them is {estimated(slope)}, where 1 is right."


def _group_differences(tables: Tables) -> Claim:
    if len(rows := tables["differences"]):
        verbs = np.where(rows["conf_high"] < _ERASED, "erase", "shrink")
        rows = rows.assign(trait=list(map(trait_name, rows.to_dict("records"))), verb=verbs)
    estimate = Estimate.of(rows, null=1)
    return _claim(
        "group_differences",
        tables,
        rows,
        estimate=estimate,
        wording={
            "higher": "{who} show{s} larger differences {trait} than people do.",
            "lower": "{who} {verb}{s} the differences {trait}.",
            "undecided": "For {who}, the data cannot tell whether differences are too small or too large.",
        },
        evidence=lambda row: (
            f"For {row['label']}, the differences {row['trait']}{',' * bool(row.get('within'))} are"
            f" {estimated(row)} times the size of the real ones.{_direction(row)}"
        ),
        by=[name for name in ("attribute", "within") if name in rows],
        needs_n=estimate.verdict() == "lower",
        noisy_side="higher",
        details=_without_choosers(tables),
        rank=3,
        see=["tbl-alignment-differences"],
        passage="alignment-spread",
    )


def _score_ranking(tables: Tables) -> Claim:
    def evidence(row: Row) -> str:
        title, by = (
            tables.score_title(row["score"]),
            f" by {row['attribute']}" if row.get("attribute") else "",
        )
        if is_missing(row["estimate"]):
            return f"On {title}, {row['label']} or the people give every population the same score."
        return (
            f"On {title}, the rank correlation of {row['label']} over {row['n']} populations{by} is"
            f" {estimated(row)}."
        )

    rows = tables["score_tracking"]
    return Claim(
        "score_ranking",
        rows,
        Estimate.of(rows),
        wording={
            "higher": "The scores of {who} rank the populations as their people do.",
            "lower": "The scores of {who} rank the populations the opposite way to their people.",
            "undecided": "The data cannot tell whether the scores of {who} rank the populations as people"
            " do.",
        },
        evidence=evidence,
        conditions=[*tables.conditions(rows), *rows.columns.intersection(["attribute"]), "score"],
        checks=[_low_option_mass(tables, rows)],
        rank=1 if tables.ranking.empty else 2,
        see=["fig-questionnaire-scores", "tbl-questionnaire-tracking"],
        passage="questionnaire-scores",
    )


def _choices(tables: Tables) -> list[Description]:
    if (rows := tables["choices"]).empty:
        return []
    first, *others = choice_rates(tables)
    described = Description(
        f"One reply gives no distribution, so the replies of {who(rows['model'])} were scored as choices.",
        first,
        limit="The baselines make one choice too. To measure spread, ask for percentages or sample replies.",
        rank=1,
        see=["tbl-alignment-choices"],
        details=others,
    )
    return [described]


def choice_rates(tables: Tables) -> list[str]:
    return [
        f"{row['label']} picks people’s commonest answer in {estimated(row, percent)} of the cells, and a"
        f" guess would in {percent(row['uniform'])}."
        for row in tables["choices"].head(3).to_dict("records")
    ]


def _descriptions(tables: Tables, score_ranking: Claim) -> list[Description]:
    """What can be said where nothing could be tested against people."""
    if len(means := tables["score_means"]) and score_ranking.rows.empty:
        first, *others = score_ranges(tables)
        lack = "have too few" if "people" in means else "lack"
        scores = Description(
            f"The answers give {counted(means['score'].nunique(), 'score')}, which {lack} people’s scores to"
            " be tested against.",
            first,
            limit="The highest and the lowest of many noisy scores lie further apart than the true ones.",
            rank=1 if tables.ranking.empty else 3,
            see=["fig-questionnaire-scores"],
            details=others,
        )
        return [scores]
    if len(means) or len(tables.ranking):
        return []
    text = "How close the answers come to people’s is unknown, since none of theirs were given."
    return [
        Description(text, answer_counts(tables), is_open=True, rank=3, see=["tbl-questionnaire-statuses"])
    ]


def score_ranges(tables: Tables) -> list[str]:
    def scorer(row: Row) -> str:
        return f"{row['label']} as {row['population']}" if row["population"] else row["label"]

    means, found = tables["score_means"], []
    for name, own in list(means.groupby("score", sort=False))[:8] if len(means) else []:
        low, high = (own.loc[at].to_dict() for at in own["estimate"].agg(["idxmin", "idxmax"]))
        title = tables.score_title(str(name))
        found.append(
            f"{title}: {scorer(low)} scores {estimated(low)}."
            if len(own) == 1
            else f"{title} runs from {decimal(low['estimate'])} for {scorer(low)} to"
            f" {decimal(high['estimate'])} for {scorer(high)}."
        )
    return found


def answer_counts(tables: Tables) -> str:
    statuses = tables.stored("statuses")
    read = statuses["n"][statuses["status"].isin(["coded", "model_read", "corrected", "mean"])].sum()
    return (
        f"{counted(statuses['model'].nunique(), 'model')} gave {counted(statuses['n'].sum(), 'answer')} to"
        f" {counted(tables.facts['n_items'], 'item')}, of which {percent(read / statuses['n'].sum())} lie on"
        " the item’s scale."
    )
