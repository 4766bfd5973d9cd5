"""The four conditions. A prompt whose step gives no usable text ends there, without a script."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ...answers import Key, Request
from . import prompts
from .design import Assignment
from .options import InterviewsOptions
from .scripts import Script, usable_text
from .vocabulary import BASELINE, SCRIPT

if TYPE_CHECKING:
    from ...engine import Session

Texts = dict[int, str]
"""A step's texts, by the position of their assignment."""

_STEPS = ("round", "step", "part", "parts")  # The fields that differ between a script's steps and verdicts.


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
