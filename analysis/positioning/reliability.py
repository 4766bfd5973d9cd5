"""A judge's reliability: its agreement with people's labels."""

import itertools
from dataclasses import asdict

import pandas as pd

from ...models.store import digest
from ...models.tasks.interviews.verdicts import NO, UNCLEAR, YES
from ..stats.agreement import WORST_FIRST, cohen_kappa, fleiss_kappa, graded
from ..stats.resampling import generator
from .audit import CONDITION, PEOPLE, PositioningSettings

POOLED = "judge and people"

_MOST_PEOPLE_IN_PAIRS = 8


def rating_patterns(ratings: pd.DataFrame) -> pd.DataFrame:
    """How many of the scripts that people labelled got each combination of labels. It names no script."""
    labelled = ratings[ratings["item"].isin(ratings["item"][ratings["is_person"]])]
    if labelled.empty:
        return pd.DataFrame()
    labelled = labelled.sort_values(["unit", "label"]).drop_duplicates(["item", "rater"])
    wide = labelled.pivot(index="item", columns="rater", values="label").fillna("")
    counts = wide.value_counts().sort_index()
    patterns = counts.index.to_frame(index=False)
    # Named after the whole check, so that the patterns of two results folders stay apart.
    check = digest([list(wide.columns), patterns.to_numpy().tolist(), counts.tolist()])[:8]
    names = [f"{check}-{number}" for number in range(1, len(counts) + 1)]
    long = patterns.set_axis(pd.MultiIndex.from_arrays([names, counts], names=["pattern", "scripts"])).stack()
    table = long[long != ""].rename_axis(["pattern", "scripts", "rater"]).reset_index(name="label")
    return table.assign(is_person=table["rater"].isin(labelled["rater"][labelled["is_person"]]))


def _by_script(patterns: pd.DataFrame) -> tuple[pd.DataFrame, list[str], list[str]]:
    """A row a script and a column a rater; the people; and the judges."""
    wide = patterns.pivot(index=["pattern", "scripts"], columns="rater", values="label")
    wide = wide.loc[wide.index.repeat(wide.index.get_level_values("scripts"))].reset_index(drop=True)
    people = sorted(patterns["rater"][patterns["is_person"]].unique())
    return wide, people, [rater for rater in wide if rater not in people]


def agreement(patterns: pd.DataFrame, settings: PositioningSettings) -> pd.DataFrame:
    """Kappa among the people, and of each judge with them. Unclear labels are left out and counted.

    Returns:
        `comparison` is "people" (two of them), "all people" (Fleiss), "judge and person", "judge and people"
        (the judge's pairs with every person in one table) or "judge among people" (Fleiss).
    """
    labels, people, judges = _by_script(patterns)
    clear = labels.where(labels.isin([YES, NO]))
    singly = people if 1 < len(people) <= _MOST_PEOPLE_IN_PAIRS else []
    comparisons = [("people", first, [second]) for first, second in itertools.combinations(singly, 2)]
    comparisons += [("all people", people[0], people[1:])] * (len(people) > 2)
    for judge in judges:
        comparisons += [(POOLED, judge, people)]
        comparisons += [("judge and person", judge, [person]) for person in singly]
        comparisons += [("judge among people", judge, people)] * (len(people) > 1)

    rows = []
    for comparison, rater, others in comparisons:
        rng = generator(settings.seed, "positioning agreement", comparison, rater, *others)
        is_fleiss = comparison in ("all people", "judge among people")
        if is_fleiss:
            rated = clear if comparison == "all people" else clear[clear[rater].notna()]
            result = fleiss_kappa(rated[[rater, *others]], settings.resamples, rng)
        else:
            result = cohen_kappa(clear[rater], clear[others], settings.resamples, rng)
        unclear = int(labels[rater].eq(UNCLEAR).sum())
        described = {"comparison": comparison, "rater": rater, "others": ", ".join(others)}
        statistic = {"statistic": "Fleiss" if is_fleiss else "Cohen"}
        rows.append(described | statistic | asdict(result) | {"unclear": unclear})
    table = pd.DataFrame(rows, columns=None if rows else ["comparison"])
    pooled = table[table["comparison"] == POOLED]
    return table.join(graded(pooled)).fillna({"standing": ""}) if len(pooled) else table.assign(standing="")


def by_condition(labels: pd.DataFrame, agreement: pd.DataFrame) -> pd.DataFrame:
    """Each condition's judge and its reliability; the worst, if a condition has several."""
    checked = agreement[agreement["standing"] != ""] if len(agreement) else {"rater": [], "standing": []}
    known = dict(zip(checked["rater"], checked["standing"], strict=True)) | {PEOPLE: "people"}
    rows = []
    for (model, method), own in labels.groupby(CONDITION, sort=False):
        judges = sorted(set(own["judge"]) - {""})
        worst = min((known.get(j, "unchecked") for j in judges), key=WORST_FIRST.index, default="unchecked")
        rows.append({"model": model, "method": method, "judge": ", ".join(judges), "judge_standing": worst})
    return pd.DataFrame(rows)


def confusion(patterns: pd.DataFrame) -> pd.DataFrame:
    """For each judge and person, how often the judge gave each verdict under each of the person's labels."""
    labels, people, judges = _by_script(patterns)
    rows = []
    for judge, person, label in itertools.product(judges, people, (YES, NO, UNCLEAR)):
        verdicts = labels[judge][labels[person] == label]
        counts = {f"judge_{verdict}": int(verdicts.eq(verdict).sum()) for verdict in (YES, NO, UNCLEAR)}
        if label != UNCLEAR or any(counts.values()):
            rows.append({"judge": judge, "person": person, "label": label, **counts})
    return pd.DataFrame(rows)
