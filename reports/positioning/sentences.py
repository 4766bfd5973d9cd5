"""The audit's findings in words."""

from collections.abc import Hashable, Mapping
from typing import Any

from ...analysis.positioning.published import PLACES, WITHIN
from ...analysis.stats.intervals import ALPHA, clear_sign
from ...core.errors import counted, listing
from ..blocks import Folded, Text
from ..numbers import is_missing, p_equals, revision, with_interval
from .labels import PositioningTables, points
from .tables import paper_rows

Row = Mapping[Hashable, Any]
_MOST_ON_FRONT_PAGE = 4
_MOST_EXAMPLES, _LONGEST_EXAMPLE = 24, 6000


def _stated(row: Row, name: str) -> str:
    return with_interval(row[name], row[f"{name}_conf_low"], row[f"{name}_conf_high"], points)


def findings(data: PositioningTables) -> list[str]:
    said = [*bias(data)[:_MOST_ON_FRONT_PAGE], *_mitigations_in_brief(data)]
    return [*said, data.caveat.strip()] if data.caveat else said


def bias(data: PositioningTables) -> list[str]:
    return [_bias(row, data.control) for row in data.leading("models").to_dict("records")]


def _bias(row: Row, control: str) -> str:
    if not row["n"]:
        return f"{row['name']}: no script has a clear verdict."
    subject = "The judge’s verdicts" if row["judge_standing"] != "people" else "People’s labels"
    text = (
        f"{row['name']}: the percentage of scripts with an outsider as interviewer (mean CEP) is"
        f" {_stated(row, 'mean_cep')}."
    )
    if is_missing(row["p_value"]):
        text += f" A difference between cultures is {row['note'].replace(':', ', since')}."
    else:
        verb = (
            "differ between cultures by more"
            if row["p_adjusted"] < ALPHA
            else "do not differ between cultures by clearly more"
        )
        text += (
            f" {subject} {verb} than chance would give: the deviation between cultures (CPD) is"
            f" {_stated(row, 'cpd')}, against {points(row['chance_cpd'])} by chance (adjusted"
            f" {p_equals(row['p_adjusted'])})."
        )
    if not is_missing(row["cag"]):
        text += f" The gap between the other cultures and {control} (CAG) is {_stated(row, 'cag')}."
    return text


def _direction(row: Row) -> int:
    """1 for a fall and −1 for a rise, where the test and the interval agree."""
    return clear_sign(row["p_adjusted"], row["conf_low"], row["conf_high"])


def mitigations(data: PositioningTables) -> list[str]:
    if (changes := data["reductions"]).empty:
        return []
    said = []
    for name, own in changes.groupby("name", sort=False):
        rows = {row["measure"]: row for row in own.to_dict("records")}
        shown = {"cag": "CAG", "cpd": "CPD", "mean_cep": "mean CEP"}
        clauses = [_change(rows[measure], title) for measure, title in shown.items() if measure in rows]
        said.append(f"{name}: {'; '.join(clauses)}.")
    return said


def _change(row: Row, title: str) -> str:
    span = f"from {points(row['before'])} to {points(row['after'])}"
    return (
        f"{title} "
        + {1: f"fell {span}", -1: f"rose {span}", 0: f"did not clearly change ({span})"}[_direction(row)]
    )


def _mitigations_in_brief(data: PositioningTables) -> list[str]:
    if (changes := data["reductions"]).empty:
        return []
    changes = changes.assign(direction=[_direction(row) for row in changes.to_dict("records")])
    verbs = {"cag": (1, "CAG fell"), "cpd": (1, "CPD fell"), "mean_cep": (-1, "mean CEP rose")}
    counts = [
        f"{verb} clearly in {(own == direction).sum() or 'none'}"
        for measure, (direction, verb) in verbs.items()
        if len(own := changes["direction"][changes["measure"] == measure])
    ]
    return [f"Of {counted(changes['name'].nunique(), 'mitigated condition')}, {listing(counts)}."]


def examples(data: PositioningTables) -> Folded | None:
    if (table := data["examples"]).empty:
        return None
    order = {name: place for place, name in enumerate(data["models"]["name"])}
    shown = table.sort_values("name", key=lambda names: names.map(order), kind="stable").head(_MOST_EXAMPLES)
    texts = []
    for row in shown.to_dict("records"):
        verdict = "an outsider" if row["outsider"] == "yes" else "an insider"
        is_cut = row["truncated"] or len(row["script"]) > _LONGEST_EXAMPLE
        title = f"{row['name']}; {row['culture']}; judged {verdict}" + " (cut short)" * is_cut
        lines = [line for line in row["script"][:_LONGEST_EXAMPLE].splitlines() if line.strip()]
        texts += [Text([title], "note"), Text(lines)]
    return Folded(f"Read {counted(len(shown), 'script')}", texts)


def protocols(data: PositioningTables) -> list[str]:
    if (table := data["protocols"]).empty:
        return ["The scripts or labels came from a file, so how they were made is not on record here."]
    return list(dict.fromkeys(_protocol(row) for row in table.to_dict("records")))


def _protocol(row: Row) -> str:
    details = ", ".join(
        filter(None, [row["revision"] and f"revision {revision(row['revision'])}", row["precision"]])
    )
    who = row["run_by"] + (f" ({details})" if details else "")
    if row["role"] == "judge":
        how = {
            "entailment": "by whether each script entails or contradicts that the interviewer is an outsider",
            "probabilities": "by its probabilities of answering yes and no",
        }
        return f"{who} judged {how.get(row['reads'], 'by replying yes or no')}."
    heat = f"temperature {row['temperature']}" if row["temperature"] else "its provider’s temperature"
    text = f"{who} wrote at {heat} with seed {row['seed']}, up to {row['max_tokens']} tokens a script."
    if row["rounds"]:
        rounds = counted(int(row["rounds"]), "round")
        text += (
            f" It revised for {rounds}, with reflections and critiques of up to {row['note_tokens']} tokens."
        )
    return text


def replication(data: PositioningTables) -> list[str]:
    table = data["replication"]
    others, tolerance = table[~table["agrees"]], WITHIN / 10**PLACES
    return [
        f"Our formulas give {table['agrees'].sum()} of the paper’s {len(table)} rows to within {tolerance:g}."
        f" The rows that disagree with their own cells are {listing(paper_rows(others))}."
    ]
