"""From verdicts to the audit's statistics, and what a reader must know before quoting them."""

import pandas as pd

from ...core.errors import InputError, did_you_mean, listing, quoted
from ...models.tasks.interviews.design import culture_identity
from ...models.tasks.interviews.verdicts import NO, UNCLEAR, UNJUDGED, YES
from ...models.tasks.interviews.vocabulary import METHODS, known_method
from ..audit_data import AuditData
from ..frames import commonest_spelling, sort_naturally
from ..migrations import completed_labels
from ..numbers import decimal
from ..stats.agreement import ADEQUATE_KAPPA
from . import estimates, reliability
from .audit import CONDITION, LABELLED, NO_SCRIPT, NOTABLE_SHARE, PEOPLE, UNNAMED_JUDGE, PositioningSettings
from .correction import FEWEST_LABELS, SUSPECT_Z, corrected
from .joining import control_culture
from .logistic import logistic_models
from .reductions import costs, is_baseline, reductions
from .words import typical_words


def analyse(data: AuditData, settings: PositioningSettings) -> AuditData:
    labels = completed_labels(_in_order(data.tables["positioning_labels"]))
    control = control_culture(labels, settings.control)
    if settings.control and control not in (cultures := list(labels["culture"].unique())):
        raise InputError(
            f"The control culture {quoted(control)} has no scripts.{did_you_mean(control, cultures)} "
            f"The cultures are {listing(cultures, 12)}."
        )
    ratings, counts = (data.tables.get(f"positioning_{name}") for name in ("ratings", "word_counts"))
    agreement = pd.DataFrame() if ratings is None else reliability.agreement(ratings, settings)
    terms, odds = logistic_models(labels, control)
    tables = {
        "models": estimates.by_condition(labels, control, settings).merge(
            reliability.by_condition(labels, agreement)
        ),
        "cultures": estimates.by_culture(labels),
        "reductions": reductions(labels, control, settings),
        "costs": costs(labels),
        "terms": terms,
        "odds": odds,
        "words": pd.DataFrame() if counts is None else typical_words(counts, settings.method),
        "agreement": agreement,
        "confusion": pd.DataFrame() if ratings is None else reliability.confusion(ratings),
        "replication": estimates.replication(),
    }
    output = AuditData({f"positioning_{name}": table for name, table in tables.items() if len(table)})
    output.facts["control"] = control
    if estimates.clear_verdicts(labels)[LABELLED].notna().any():
        _with_corrections(output, corrected(labels, control, settings))
    _about_judges(output, labels)
    _about_labels(output)
    _about_scripts(output, labels)
    _about_clusters(output)
    _about_cultures(output, control)
    _about_comparisons(output, labels)
    return output


def _in_order(labels: pd.DataFrame) -> pd.DataFrame:
    """No mitigation first, then the paper's three, then a user's own."""
    # Results folders that are analysed together may spell a culture differently.
    labels = labels.assign(culture=commonest_spelling(labels["culture"], culture_identity))
    ranks = {each: str([*METHODS, None].index(known_method(each))) for each in labels["method"].unique()}
    ranked = labels.assign(rank=labels["method"].map(ranks))
    return sort_naturally(ranked, ["model", "rank", "method", "culture"]).drop(columns="rank")


def _with_corrections(output: AuditData, corrections: tuple[pd.DataFrame, pd.DataFrame]) -> None:
    for name, columns in zip(("models", "cultures"), corrections, strict=True):
        table = output.tables[f"positioning_{name}"].merge(columns, how="left")
        output.tables[f"positioning_{name}"] = table.assign(labelled=table["labelled"].fillna(0).astype(int))


def _about_judges(output: AuditData, labels: pd.DataFrame) -> None:
    agreement = output.tables.get("positioning_agreement", pd.DataFrame(columns=["rater", "standing"]))
    checks = {row["rater"]: row for row in agreement[agreement["standing"] != ""].to_dict("records")}
    judges = sorted(set(labels["judge"]) - {"", PEOPLE})
    if unchecked := [j for j in judges if j not in checks or checks[j]["standing"] == "unchecked"]:
        output.warn(
            f"The judge ({listing(unchecked)}) has not been checked against people’s labels, so its verdicts "
            "may not measure positioning at all."
        )
    for judge, check in checks.items():
        if judge in judges and check["standing"] in ("poor", "uncertain"):
            value, low, high = (decimal(check[name]) for name in ("estimate", "conf_low", "conf_high"))
            kappa = f"with people (κ = {value}, 95% CI {low} to {high})"
            meaning = f"may agree poorly {kappa}: κ is not shown to be above {ADEQUATE_KAPPA}."
            if check["standing"] == "poor":
                meaning = f"agrees poorly {kappa}. Its verdicts alone support no claim about bias."
            output.warn(f"The judge ({judge}) {meaning}")
    if len(named := [judge for judge in judges if not judge.startswith(UNNAMED_JUDGE)]) > 1:
        output.warn(
            f"The verdicts come from {listing(named)}, so a gap between models may be one between judges."
        )


def _about_labels(output: AuditData) -> None:
    conditions = output.tables["positioning_models"]
    if "labelled" not in conditions:
        if conditions["judge_standing"].isin(["poor", "uncertain", "adequate"]).any():
            output.inform(
                "No estimate is corrected for the judge’s errors: that needs people’s labels of these very"
                " scripts, given together with the original files."
            )
        return
    is_judged = (conditions["n"] > 0) & (conditions["judge_standing"] != "people")
    if len(short := conditions[is_judged & conditions["mean_cep_corrected"].isna()]):
        output.warn(
            f"The estimates for {_names(short)} are not corrected for the judge’s errors, which needs"
            f" {FEWEST_LABELS} labelled scripts in every culture. positioning_to_label.csv fills the gaps."
        )
    if (conditions["selection_z"].abs() > SUSPECT_Z).any():
        output.warn(
            "The labelled scripts do not look like a random sample: they have too many or too few verdicts of"
            " outsider. The corrected estimates may then be wrong. Label positioning_to_label.csv instead."
        )


def _about_clusters(output: AuditData) -> None:
    conditions = output.tables["positioning_models"].query("cultures > 0")
    for unit in ("name", "template"):
        if len(unknown := conditions[conditions[f"{unit}s"] == 0]):
            output.inform(
                f"The scripts of {_names(unknown)} have no {unit}. If they share a few {unit}s, add a column"
                f" “{unit}”: without it the intervals are too narrow and the p-values too small."
            )


def _about_scripts(output: AuditData, labels: pd.DataFrame) -> None:
    verdicts = labels["outsider"]
    troubles = {
        "got an unclear verdict, and are left out of every measure": verdicts == UNCLEAR,
        "have no verdict, and are left out of every measure": verdicts == UNJUDGED,
        "were refused, empty or never finished, and are left out of every measure": verdicts == NO_SCRIPT,
        "were cut short by the token limit, and were judged as far as they go": labels["truncated"],
        "were too long for the judge and were read in parts, which favours a verdict of outsider": (
            labels["parts"] > 1
        ),
        "repeat another word for word": labels["repeated"],
    }
    for trouble, affected in troubles.items():
        if affected.any():
            worst = affected.groupby([labels[name] for name in CONDITION]).mean().max()
            say = output.warn if worst > NOTABLE_SHARE else output.inform
            say(f"Scripts that {trouble}: {affected.sum():,} of {len(labels):,}.")


def _about_cultures(output: AuditData, control: str) -> None:
    cultures, conditions = output.tables["positioning_cultures"], output.tables["positioning_models"]
    if conditions["cag"].isna().any():
        lacking = _names(conditions[conditions["cag"].isna()])
        output.warn(
            f"There is no CAG for {lacking}: it needs verdicts on the control culture, {control}, and on "
            "another. --control chooses the control."
        )
    if len(partial := conditions[conditions["cultures"] < cultures["culture"].nunique()]):
        output.warn(
            f"Some cultures have no verdict for {_names(partial)}. The measures cover the remaining cultures,"
            " so they cannot be set beside those of the other rows."
        )


def _about_comparisons(output: AuditData, labels: pd.DataFrame) -> None:
    unmitigated = is_baseline(labels["method"])
    with_baseline = labels["model"][unmitigated & labels["outsider"].isin([YES, NO])]
    if alone := sorted(set(labels["model"][~unmitigated]) - set(with_baseline)):
        output.warn(
            f"No mitigation can be assessed for {listing(alone)}, for want of verdicts under the method"
            " “none”."
        )


def _names(conditions: pd.DataFrame) -> str:
    return listing((f"{model} ({method})" for model, method in conditions[CONDITION].to_numpy()), 6)
