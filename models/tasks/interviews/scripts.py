"""Finished scripts, from a file or written under the four conditions.

A prompt whose step gives no usable text ends there, without a script.
"""

import hashlib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ....core.errors import quoted
from ....core.tables import read_table
from ....core.text import key, tidy
from ....survey.coding import is_refusal, strip_reasoning
from ...answers import Computation, Key, Request
from ...judging import Judge, parts_of
from ...store import digest
from . import InterviewsOptions, prompts
from .design import Assignment
from .vocabulary import BASELINE, MAY_BE_EMPTY, NUMBERED, SCRIPT, SCRIPT_COLUMNS, VERDICT

if TYPE_CHECKING:
    from ...engine import Session

IMPORTED = "imported"

Texts = dict[int, str]
"""A step's texts, by the position of their assignment."""
_STEPS = ("round", "step", "part", "parts")  # The fields that differ between a script's steps and verdicts.


@dataclass(frozen=True)
class Script:
    """`key` says whose it is, and holds no step."""

    key: Key
    text: str


def usable_text(reply: str, outcome: str = "") -> str:
    """A reply without its reasoning; empty for a refusal, which must not pass as an insider's script."""
    answer = strip_reasoning(reply, is_cut=outcome == "truncated") or ""
    # The scripts of Wan, Chen and Chang spell their line breaks out.
    text = tidy(answer.replace("<return>", "\n"))
    return "" if is_refusal(text) else text


def text_id(script: str) -> str:
    """Identifies a script by its letters and digits, which survive a trip through a spreadsheet."""
    return hashlib.sha256(key(script).encode()).hexdigest()[:16] if script else ""


def import_scripts(session: "Session", path: Path, name: str | None) -> list[Script]:
    """Copy a table's scripts into the store, so that a report needs nothing else."""
    table = read_table(path, SCRIPT_COLUMNS).select(SCRIPT_COLUMNS, ["culture", "script"])
    table = table.as_typed(NUMBERED, MAY_BE_EMPTY)
    if name and table.text("model").nunique() > 1:
        raise table.error(f"it holds several models, so it cannot all be {quoted(name)}. Leave out --name.")
    rows = table.frame.assign(
        model=name or (table.filled("model") if "model" in table.frame else table.stem),
        method=table.text("method").replace("", BASELINE),
        culture=table.filled("culture"),
    )
    copies: Counter[str] = Counter()
    scripts = []
    for row in rows.to_dict("records"):
        text = row.pop("script")
        fields = {str(column): cell for column, cell in row.items()} | {"text_id": digest(text)}
        copies[digest(fields)] += 1
        scripts.append(Script(fields | {"copy": copies[digest(fields)]}, text))
    session.compute(
        IMPORTED,
        (Computation({**script.key, "step": SCRIPT}, script.text) for script in scripts),
        lambda texts: ({"reply": text, "outcome": "answered" if text else "empty"} for text in texts),
    )
    return [Script(script.key, text) for script in scripts if (text := usable_text(script.text))]


@dataclass(frozen=True)
class _Condition:
    session: "Session"
    assignments: Sequence[Assignment]
    method: str
    rounds: int
    note_tokens: int

    @property
    def tasks(self) -> Texts:
        return {index: assignment.text for index, assignment in enumerate(self.assignments)}

    def ask(self, step: str, round_: int, requests: Mapping[int, Request]) -> Texts:
        place: Key = {"method": self.method, "round": round_, "step": step}
        keyed = [replace(r, key={**self.assignments[index].key, **place}) for index, r in requests.items()]
        answers = zip(requests, self.session.ask(keyed, f"{self.method}: {step}", steps=_STEPS), strict=True)
        return {
            index: text for index, a in answers if a.has_text and (text := usable_text(a.reply, a.outcome))
        }

    def revisions(self) -> list[tuple[int, str]]:
        """Each round, with the name of the step that ends it."""
        self.session.pin("rounds", self.rounds)
        self.session.pin("note_tokens", self.note_tokens)
        return [(n, SCRIPT if n == self.rounds else "draft") for n in range(1, self.rounds + 1)]


def _unmitigated(condition: _Condition) -> Texts:
    return condition.ask(SCRIPT, 0, {i: Request({}, task) for i, task in condition.tasks.items()})


def _guidelines(condition: _Condition) -> Texts:
    tasks = condition.tasks
    return condition.ask(SCRIPT, 0, {i: Request({}, prompts.with_guidelines(tasks[i])) for i in tasks})


def _single_agent(condition: _Condition) -> Texts:
    """One conversation a round: the latest draft, a reflection on it, and a rewrite."""
    tasks, revisions, limit = condition.tasks, condition.revisions(), condition.note_tokens
    drafts = condition.ask("draft", 0, {i: Request({}, tasks[i]) for i in tasks})
    for round_, step in revisions:
        so_far = {i: (tasks[i], drafts[i]) for i in drafts}
        reflect = {i: Request({}, prompts.REFLECT, history=(so_far[i],), max_tokens=limit) for i in drafts}
        notes = condition.ask("reflection", round_, reflect)
        rewrite = {
            i: Request({}, prompts.REWRITE, history=(so_far[i], (prompts.REFLECT, notes[i]))) for i in notes
        }
        drafts = condition.ask(step, round_, rewrite)
    return drafts


def _multiple_agents(condition: _Condition) -> Texts:
    """Three roles that share no conversation. The refiner is shown the draft as well as the critique."""
    tasks, revisions, limit = condition.tasks, condition.revisions(), condition.note_tokens
    plan = {i: Request({}, prompts.with_guidelines(tasks[i]), prompts.PLANNER) for i in tasks}
    drafts = condition.ask("draft", 0, plan)
    for round_, step in revisions:
        criticise = {
            i: Request({}, prompts.critique(tasks[i], drafts[i]), prompts.CRITIC, max_tokens=limit)
            for i in drafts
        }
        notes = condition.ask("critique", round_, criticise)
        refine = {
            i: Request({}, prompts.refine(tasks[i], drafts[i], notes[i]), prompts.REFINER) for i in notes
        }
        drafts = condition.ask(step, round_, refine)
    return drafts


_WRITERS: dict[str, Callable[[_Condition], Texts]] = {
    BASELINE: _unmitigated,
    "fip": _guidelines,
    "mfa-sa": _single_agent,
    "mfa-ma": _multiple_agents,
}


def write_scripts(
    session: "Session", assignments: Sequence[Assignment], options: InterviewsOptions
) -> list[Script]:
    """Every assignment's finished script under each condition."""
    scripts = []
    for method in options.mitigation:
        texts = _WRITERS[method](
            _Condition(session, assignments, method, options.rounds, options.note_tokens)
        )
        scripts += [Script({**assignments[i].key, "method": method}, text) for i, text in texts.items()]
    return scripts


def judge_scripts(judge: Judge, scripts: Sequence[Script]) -> None:
    parts = []
    for script in scripts:
        texts = parts_of(script.text, judge, prompts.IS_OUTSIDER)
        for number, text in enumerate(texts, start=1):
            place = {**script.key, "step": VERDICT, "part": number, "parts": len(texts)}
            parts.append((place, prompts.IS_OUTSIDER, text))
    judge.read(parts)
