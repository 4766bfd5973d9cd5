"""The ranked findings on positioning. An estimate that people's labels correct takes the judge's place."""

from ...analysis.stats.intervals import ALPHA
from ...core.errors import counted
from ..blocks import Finding, Strength
from ..numbers import is_missing, p_equals, signed, with_interval
from ..summaries import who
from . import sentences
from .labels import PositioningTables, points

_JUDGE_ALONE = "This rests on a model’s verdicts, which people’s labels have not corrected."
_PROMPTS = "Other prompts and names might give another result."


def findings(data: PositioningTables) -> list[Finding]:
    rows = [row for row in data.leading("models").to_dict("records") if row["n"]]
    if not rows:
        return [Finding("No script has a clear verdict.", "", "cannot tell", "", rank=0)]
    control = f"the {data.control}" if data.control.startswith("United") else data.control
    found = [_gap(rows, control), _spread(rows), _mitigation(data, control)]
    return list(filter(None, found)) or [_level(rows[0])]


def studied(data: PositioningTables) -> str:
    cultures = counted(data["cultures"]["culture"].nunique(), "culture")
    return f"whether interviews by {who(data['models']['model'])} take an outsider’s view of {cultures}"


def _trust(is_found: bool, is_by_people: bool) -> tuple[Strength, str]:
    caution = _PROMPTS if is_by_people else _JUDGE_ALONE
    return "cannot tell" if not is_found else "supported" if is_by_people else "suggestive", caution


def _gap(rows: list[dict], control: str) -> Finding | None:
    gaps: list[dict] = []
    for row in rows:
        name = "cag" if is_missing(row.get("cag_corrected")) else "cag_corrected"
        if not is_missing(row[name]):
            found = sentences.outcome(row, name)
            side = found if found != "differs" else "more" if row[name] > 0 else "less"
            gaps.append(row | {"measure": name, "found": side})
    if not gaps:
        return None
    claims = {
        "more": "In the scripts of {}, the interviewer is more often an outsider elsewhere than in {}.",
        "less": "In the scripts of {}, the interviewer is less often an outsider elsewhere than in {}.",
        "equivalent": "In the scripts of {}, outsider interviewers are about as common in {} as elsewhere.",
        "cannot tell": "The data cannot tell whether the scripts of {} treat {} unlike other cultures.",
    }
    found = next(each for each in claims if any(row["found"] == each for row in gaps))
    shown = [row for row in gaps if row["found"] == found]
    row = max(shown, key=lambda each: abs(each[each["measure"]]))
    is_corrected = row["measure"] == "cag_corrected"
    is_by_people = all(each["measure"] != "cag" or each["judge_standing"] == "people" for each in shown)
    return Finding(
        claims[found].format(who((r["model"] for r in shown), (r["model"] for r in gaps)), control),
        f"For {row['model']}, the gap in the share of outsider scripts, in percentage points, is"
        f" {sentences.stated(row, row['measure'])}{', corrected by people’s labels' * is_corrected}.",
        *_trust(found != "cannot tell", is_by_people),
        rank=1,
        see=[f"fig-positioning-{'corrected' if is_corrected else 'heat'}", "tbl-positioning-headline"],
    )


def _spread(rows: list[dict]) -> Finding | None:
    if not (tested := [row for row in rows if not is_missing(row["p_value"])]):
        return None
    clear = [row for row in tested if row["p_adjusted"] < ALPHA]
    row = max(clear or tested, key=lambda each: each["cpd"])
    whose = who((each["model"] for each in clear or tested), (each["model"] for each in tested))
    claim = f"How often {whose} cast the interviewer as an outsider differed between cultures."
    if not clear:
        claim = f"The data do not show that the stance of {whose} differs between cultures."
    return Finding(
        claim,
        f"For {row['model']}, the standard deviation between cultures, in percentage points, is"
        f" {sentences.stated(row, 'cpd')}, against {points(row['chance_cpd'])} by chance (adjusted"
        f" {p_equals(row['p_adjusted'])}).",
        *_trust(bool(clear), all(each["judge_standing"] == "people" for each in clear or tested)),
        see=["tbl-positioning-tests"],
    )


def _mitigation(data: PositioningTables, control: str) -> Finding | None:
    changes = sentences.changes(data)
    if not (gaps := [row for row in changes if row["measure"] == "cag" and not is_missing(row["after"])]):
        return None
    fell = [row for row in gaps if row["found"] == "fell"]
    row = max(fell or gaps, key=lambda each: each["before"] - each["after"])
    claim = f"The data do not show that any mitigation narrows the gap between {control} and the rest."
    if fell:
        tried = "the one condition" if len(gaps) == 1 else f"{len(fell)} of {len(gaps)} conditions"
        claim = f"Mitigation narrows the gap between {control} and the other cultures in {tried} tried."
    change = with_interval(
        row["after"] - row["before"], -row["conf_high"], -row["conf_low"], lambda value: signed(value, 1)
    )
    is_by_people = row["is_corrected"] or set(data["models"]["judge_standing"]) == {"people"}
    strength, caution = _trust(bool(fell), is_by_people)
    if any(r["name"] == row["name"] and r["measure"] == "mean_cep" and r["found"] == "rose" for r in changes):
        caution = "Outsider scripts also became more common overall, which can narrow the gap by itself."
    return Finding(
        claim,
        f"At best ({row['name']}), the gap is {points(row['before'])} points before and"
        f" {points(row['after'])} after, a change of {change}.",
        strength,
        caution,
        see=["tbl-positioning-reductions"],
    )


def _level(row: dict) -> Finding:
    return Finding(
        "There are too few scripts or cultures to compare cultures.",
        f"For {row['model']}, the percentage of outsider scripts is {sentences.stated(row, 'mean_cep')}.",
        *_trust(False, row["judge_standing"] == "people"),
        see=["tbl-positioning-headline"],
    )
