"""Which questions each adapter is trained on, and which it is tested on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...core.errors import InputError, counted, quoted
from ...core.text import key
from ..dataset.duplicates import first_alike
from .options import ComparisonOptions

FEWEST_QUESTIONS = 5
ALL_DATA = 0
"""The fold of the adapter that is trained on every question, after cross-validation."""


@dataclass(frozen=True)
class TrainingRun:
    """One adapter."""

    seed: int
    fold: int
    train: tuple[str, ...]
    test: tuple[str, ...]
    validation: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return f"seed-{self.seed}-" + ("all" if self.fold == ALL_DATA else f"fold-{self.fold}")


def plan_runs(
    questions: Sequence[str], separate_test: Sequence[str], options: ComparisonOptions
) -> list[TrainingRun]:
    """The adapters to train; the first is the one to hand over. All seeds share one split."""
    questions = sorted(set(questions), key=lambda question: (key(question), question))
    if options.test:
        _refuse_overlap(questions, separate_test, options.test.name)
        held_out = [sorted(set(separate_test))]
    else:
        held_out = _held_out(questions, options)
    runs = [
        TrainingRun(seed, fold, tuple(q for q in questions if q not in test), tuple(sorted(test)))
        for seed in range(options.seed, options.seed + options.seeds)
        for fold, test in enumerate(map(set, held_out), start=1)
    ]
    if options.folds:
        runs.insert(0, TrainingRun(options.seed, ALL_DATA, tuple(questions), ()))
    if options.validation_share:
        runs = [_with_validation(run, options) for run in runs]
    if (fewest := min(len(run.train) for run in runs)) < FEWEST_QUESTIONS:
        raise InputError(
            f"There are too few examples: of {counted(len(questions), 'answered question')}, {fewest} would"
            f" be left to train on, and tuning needs at least {FEWEST_QUESTIONS}. Add more, or hold out"
            " fewer."
        )
    return runs


def _with_validation(run: TrainingRun, options: ComparisonOptions) -> TrainingRun:
    """Validation questions come out of the training questions, so that the test never chooses anything."""
    split = options.model_copy(update={"folds": None, "test_share": options.validation_share})
    (chosen,) = _held_out(run.train, split)
    return replace(
        run, train=tuple(q for q in run.train if q not in chosen), validation=tuple(sorted(chosen))
    )


def _held_out(questions: Sequence[str], options: ComparisonOptions) -> list[list[str]]:
    """The test questions of each fold. Near duplicates stay together."""
    groups: dict[int, list[str]] = {}
    for question, first in zip(questions, first_alike(questions), strict=True):
        groups.setdefault(first, []).append(question)
    shuffled = [groups[first] for first in np.random.default_rng(options.seed).permutation(list(groups))]
    if options.folds is None:
        parts = [shuffled[: max(1, round(options.test_share * len(shuffled)))]]
    elif options.folds > len(shuffled):
        raise InputError(
            f"There are too few examples for {options.folds} folds: "
            f"{counted(len(shuffled), 'different question')}. Add more, or use fewer folds."
        )
    else:
        parts = [shuffled[fold :: options.folds] for fold in range(options.folds)]
    return [[question for group in part for question in group] for part in parts]


def _refuse_overlap(training: Sequence[str], test: Sequence[str], file: str) -> None:
    first = first_alike([*training, *test])[len(training) :]
    if shared := [(q, training[at]) for q, at in zip(test, first, strict=True) if at < len(training)]:
        question, seen = shared[0]
        likeness = "" if question == seen else f" (there: {quoted(seen)})"
        raise InputError(
            f"{file} shares {counted(len(shared), 'question')} with the training data, such as "
            f"{quoted(question)}{likeness}. A test on those would measure memory. Remove them, as "
            "`culturestat dataset subset --exclude` does."
        )
