"""What the scripts show: the gap to the control, differences between cultures, and what mitigation changes.

An estimate that people's labels correct takes the place of the judge's own. One that they do not correct is
said to be the judge's, and is never supported.
"""

import numpy as np
import pandas as pd

from ...core.errors import counted
from ...models.tasks.interviews.vocabulary import BASELINE, known_method
from ..claims import Check, Claim, Claims, Description, Row, who
from ..numbers import decimals, estimated, is_missing, signed, with_interval
from ..results import Results
from ..stats.agreement import ADEQUATE_KAPPA
from ..stats.estimate import Estimate
from .audit import CONDITION, NOTABLE_SHARE
from .ceps import MARGINS
from .correction import SUSPECT_Z, as_corrected
from .reductions import changes, is_baseline
from .reliability import POOLED

MEASURES = {"mean_cep": "Mean CEP", "cpd": "CPD", "cag": "CAG"}
points = decimals(1)

_IN_WORDS = {
    "cag": ("gap", "between {control} and the other cultures"),
    "cpd": ("deviation", "between cultures"),
    "mean_cep": ("overall share", "of outsider scripts"),
}
_DOUBTS = {
    "is_poor": "The judge agrees poorly with people.",
    "is_judged": "This rests on a model’s verdicts, which people’s labels have not corrected.",
    "is_picked": "The scripts that people labelled do not look like a random sample.",
    "is_unclear": "Many of a culture’s scripts have no clear verdict, and those may differ from the rest.",
    "is_repeated": "Many scripts repeat another word for word, so they are less evidence than they seem.",
    "is_narrow": "The scripts are not known to cover several names and templates, so this may hold for one.",
}


def claims(results: Results) -> Claims:
    conditions = labelled(results, "models")
    cultures = counted(results["positioning_cultures"]["culture"].nunique(), "culture")
    studied = f"whether interviews by {who(conditions['model'])} take an outsider’s view of {cultures}"
    if (rows := first_conditions(results)).empty:
        return Claims(studied, [Description("No script has a clear verdict.", "", is_open=True, rank=0)])
    control = results.audits["positioning"].facts["control"]
    control = f"the {control}" if control.startswith("United") else control
    conditions = _with_doubts(conditions.assign(control=control))
    # A model with no estimate stays in, so that "all models" never hides one.
    firsts = conditions.drop_duplicates("model")
    asked = [_gap(firsts), _differences(firsts)]
    if len(reductions := labelled(results, "reductions")):
        changed = changes(reductions).merge(_with_baselines_doubts(conditions))
        asked += [_mitigation(changed, measure) for measure in _IN_WORDS]
    if len(terms := labelled(results, "terms")):
        asked.append(_factors(terms.merge(conditions[[*CONDITION, *_DOUBTS]])))
    if len(agreement := labelled(results, "agreement")):
        asked.append(_judges(agreement[agreement["comparison"] == POOLED]))
    if any(len(claim.rows) for claim in asked if claim.rank):
        return Claims(studied, asked)
    too_few = Description(
        "There are too few scripts or cultures to compare cultures.",
        level(rows.iloc[0].to_dict()),
        is_open=True,
        see=["tbl-positioning-headline"],
    )
    return Claims(studied, [too_few, *asked])


def labelled(results: Results, name: str) -> pd.DataFrame:
    """A table, empty where it has no data, with `condition` (the method) and `name` (the model's too)."""
    table = results.tables.get(f"positioning_{name}", pd.DataFrame())
    if not {"model", "method"} <= set(table):
        return table
    has_mitigations = any(known_method(each) != BASELINE for each in results["positioning_models"]["method"])
    condition = table["method"].map({method: _method_name(method) for method in table["method"].unique()})
    both = table["model"] + ", " + condition.replace("No mitigation", "no mitigation")
    return table.assign(condition=condition, name=both if has_mitigations else table["model"])


def _method_name(method: str) -> str:
    known = known_method(method)
    return "No mitigation" if known == BASELINE else method.upper() if known else method


def first_conditions(results: Results) -> pd.DataFrame:
    """Each model's first condition, which is no mitigation if that was run, where it has a clear verdict."""
    return labelled(results, "models").drop_duplicates("model").query("n > 0")


def stated(row: Row, name: str) -> str:
    return with_interval(row[name], row[f"{name}_conf_low"], row[f"{name}_conf_high"], points)


def level(row: Row) -> str:
    return (
        f"For {subject_of(row)}, the percentage of scripts with an outsider as interviewer (mean CEP) is"
        f" {stated(row, 'mean_cep')}."
    )


def _with_doubts(conditions: pd.DataFrame) -> pd.DataFrame:
    stored = conditions.reindex(columns=["selection_z", "most_unclear", "repeated", "names", "templates"])
    return conditions.assign(
        is_poor=conditions["judge_standing"] == "poor",
        is_judged=conditions["judge_standing"] != "people",
        is_picked=stored["selection_z"].abs() > SUSPECT_Z,
        is_unclear=stored["most_unclear"] > NOTABLE_SHARE,
        is_repeated=stored["repeated"] > NOTABLE_SHARE,
        is_narrow=~(stored[["names", "templates"]] > 1).all(axis=1),
    )


def _with_baselines_doubts(conditions: pd.DataFrame) -> pd.DataFrame:
    """A change rests on the verdicts of both conditions."""
    doubts = conditions[list(_DOUBTS)]
    of_baseline = doubts.mul(is_baseline(conditions["method"]), axis=0).groupby(conditions["model"])
    return conditions[[*CONDITION, "control"]].join(doubts | of_baseline.transform("any"))


def _attributed(rows: pd.DataFrame) -> pd.DataFrame:
    """With the doubts that a correction leaves, and `by`, which ends a sentence that is only the judge's."""
    is_corrected = rows.get("is_corrected", pd.Series(False, rows.index))
    is_judged = rows["is_judged"] & ~is_corrected
    return rows.assign(
        is_poor=rows["is_poor"] & is_judged,
        is_judged=is_judged,
        is_picked=rows["is_picked"] & is_corrected,
        by=np.where(is_judged, ", according to the judge", ""),
    )


def _checks(rows: pd.DataFrame) -> list[Check]:
    return [Check(rows[name], caution) for name, caution in _DOUBTS.items()]


def _measured(conditions: pd.DataFrame, measure: str) -> pd.DataFrame:
    """A measure under the plain names of an estimate. There are no rows if no model has it."""
    rows = _attributed(as_corrected(conditions, measure, f"{measure}_", f"{measure}_corrected"))
    return rows if rows["estimate"].notna().any() else rows.iloc[:0]


def _size(row: Row, what: str, more: str = "") -> str:
    if is_missing(row["estimate"]):
        return f"For {subject_of(row)}, too few cultures have a clear verdict."
    corrected = ", corrected by people’s labels" * row["is_corrected"]
    return f"For {subject_of(row)}, {what} is {estimated(row, points)} percentage points{corrected}{more}."


def subject_of(row: Row) -> str:
    is_mitigated = known_method(row["method"]) != BASELINE
    return f"{row['model']} under {row['condition']}" if is_mitigated else row["model"]


def _gap(conditions: pd.DataFrame) -> Claim:
    rows = _measured(conditions.drop(columns=["p_value", "p_adjusted"]), "cag")
    is_corrected, opening = rows["is_corrected"].any(), "In the scripts of {who}, "
    return Claim(
        "control_gap",
        rows,
        Estimate.of(rows),
        wording={
            "higher": opening + "the interviewer is more often an outsider elsewhere than in {control}{by}.",
            "lower": opening + "the interviewer is less often an outsider elsewhere than in {control}{by}.",
            "equivalent": opening + "outsider interviewers are about as common in {control} as"
            f" elsewhere{{by}}: the gap is under {MARGINS['cag']:g} points.",
            "undecided": "The data cannot tell whether the scripts of {who} treat {control} unlike other"
            " cultures.",
        },
        evidence=lambda row: _size(row, "the gap in the share of outsider scripts"),
        conditions=["method"],
        checks=_checks(rows),
        rank=1,
        see=[f"fig-positioning-{'corrected' if is_corrected else 'heat'}", "tbl-positioning-headline"],
        passage="positioning-corrected" if is_corrected else "positioning-bias",
    )


def _differences(conditions: pd.DataFrame) -> Claim:
    def evidence(row: Row) -> str:
        chance = row["chance_cpd_corrected" if row["is_corrected"] else "chance_cpd"]
        against = "" if is_missing(chance) else f", against {points(chance)} expected by chance"
        return _size(row, "its standard deviation between cultures", against)

    tested = conditions.rename(columns={"p_value": "cpd_p_value", "p_adjusted": "cpd_p_adjusted"})
    rows, margin = _measured(tested, "cpd"), MARGINS["cpd"]
    is_corrected = rows["is_corrected"].any()
    subject = "the share of outsider interviewers in the scripts of {who}"
    return Claim(
        "culture_differences",
        rows,
        Estimate.of(rows, margin=margin),
        wording={
            "differs": f"{subject.capitalize()} differs between cultures{{by}}.",
            "equivalent": f"{subject.capitalize()} deviates between cultures by under {margin:g}"
            " points{by}.",
            "undecided": f"The data cannot tell whether {subject} differs between cultures.",
        },
        evidence=evidence,
        conditions=["method"],
        checks=_checks(rows),
        see=[f"tbl-positioning-{'corrected' if is_corrected else 'tests'}"],
        passage="positioning-corrected" if is_corrected else "positioning-bias",
    )


def _mitigation(changed: pd.DataFrame, measure: str) -> Claim:
    def evidence(row: Row) -> str:
        return (
            f"For {subject_of(row)}, the {'corrected ' * row['is_corrected']}{noun} is"
            f" {points(row['before'])} points before and {points(row['after'])} after,"
            f" a change of {estimated(row, lambda value: signed(value, 1))}."
        )

    rows, margin = _attributed(changed[changed["measure"] == measure]), MARGINS[measure]
    verbs = ("lowers", "raises") if measure == "mean_cep" else ("narrows", "widens")
    rows = rows.assign(verb=np.where(rows["after"].abs() < rows["before"].abs(), *verbs))
    risen = changed.query("measure == 'mean_cep' and verdict == 'higher'")["name"]
    noun, qualifier = _IN_WORDS[measure]
    what = f"the {noun} {qualifier} for {{who}}"
    return Claim(
        f"mitigation_{measure}",
        rows,
        Estimate.of(rows),
        wording={
            "differs": f"Mitigation {{verb}} {what}{{by}}.",
            "equivalent": f"Mitigation changes {what} by less than {margin:g} points{{by}}.",
            "undecided": f"The data cannot tell whether mitigation changes {what}.",
        },
        evidence=evidence,
        conditions=["method"],
        nouns="mitigated models",
        checks=[
            Check(
                rows["name"].isin(risen) & (rows["verb"] == "narrows"),
                "Outsider scripts also became more common overall, which can narrow the gap by itself.",
            ),
            *_checks(rows),
            Check(
                (rows["before"] * rows["after"] < 0) & (rows["after"].abs() > margin),
                "The gap also changed its direction.",
            ),
        ],
        rank=2 if measure == "cag" else None,
        see=["tbl-positioning-reductions"],
        passage="positioning-mitigations",
    )


def _factors(terms: pd.DataFrame) -> Claim:
    rows = _attributed(terms[terms["note"] == ""])
    return Claim(
        "factor_effect",
        rows,
        Estimate.of(rows, "statistic"),
        wording={
            "differs": "In the scripts of {who}, how often the interviewer is an outsider depends on the"
            " {term}{by}.",
            "undecided": "The data cannot tell whether the {term} matters in the scripts of {who}.",
        },
        evidence=lambda row: (
            f"For {subject_of(row)}, χ² is {points(row['statistic'])} on {counted(int(row['df']), 'degree')}"
            " of freedom."
        ),
        conditions=["method", "term"],
        checks=_checks(rows),
        rank=None,
        passage="positioning-factors",
    )


def _judges(kappas: pd.DataFrame) -> Claim:
    least = f"a κ of {ADEQUATE_KAPPA}"
    return Claim(
        "judge_agreement",
        kappas.assign(judge=kappas["rater"]),
        Estimate.of(kappas, null=ADEQUATE_KAPPA),
        wording={
            "higher": f"{{who}} agree{{s}} adequately with people, at more than {least}.",
            "lower": f"{{who}} agree{{s}} poorly with people, at less than {least}.",
            "undecided": f"The data cannot tell whether {{who}} agree{{s}} with people at {least} or more.",
        },
        evidence=lambda row: (
            f"For {row['judge']}, {row['note']}."
            if row["note"]
            else f"On {counted(row['n'], 'script')}, the κ of {row['judge']} is {estimated(row)}."
        ),
        conditions=["judge"],
        subject="judge",
        nouns="judges",
        rank=None,
        passage="positioning-judges",
    )
