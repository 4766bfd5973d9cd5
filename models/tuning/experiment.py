"""Training every adapter of a plan, and measuring each beside the base model."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from ...core.errors import counted
from ...core.text import tidy
from .. import loading
from .adapters import Adapters, freeing_memory, longest_text
from .asking import Asker
from .examples import encode_example
from .options import VALIDATION_LOSS, TrainingOptions
from .processes import leave_group
from .splits import ALL_DATA, TrainingRun
from .training import Lesson


def encode_answers(
    files: loading.ModelFiles, answers: pd.DataFrame, options: TrainingOptions
) -> pd.DataFrame:
    """The rows of `human, question, response`, each with its `example`."""
    tokenizer = loading.load_tokenizer(files)
    loading.choose_prompt_format(files, tokenizer, options.prompt_format)
    longest = longest_text(files, options)
    pairs = zip(answers["question"], answers["response"], strict=True)
    examples = [encode_example(tokenizer, options.format, *pair, longest) for pair in pairs]
    return answers.assign(example=pd.Series(examples, answers.index, dtype=object))


@dataclass(frozen=True, eq=False)
class Experiment:
    """`examples` is from `encode_answers`. Every step keeps its work in `folder`, and skips what is there."""

    files: loading.ModelFiles
    options: TrainingOptions
    examples: pd.DataFrame
    runs: Sequence[TrainingRun]
    folder: Path

    def train_all(self) -> None:
        for run in self._searches:
            for rate in self.options.try_rates:
                self._train(run, _trial_name(run, rate), rate, f"Trying a learning rate of {rate:g}")
            self._adapters.copy(_trial_name(run, self._rate(run)), run.name)
        for number, run in enumerate(self.runs, start=1):
            if run not in self._searches:
                self._train(run, run.name, self._rate(run), f"Training adapter {number} of {len(self.runs)}")
        leave_group()

    def _train(self, run: TrainingRun, name: str, rate: float, opening: str) -> None:
        examples, validation = (
            self.rows_of(part)["example"].tolist() for part in (run.train, run.validation)
        )
        lesson = functools.partial(Lesson.of_answers, examples, validation)
        announcement = f"{opening} on {counted(len(examples), 'answer')}."
        self._adapters.at_rate(rate).train(name, run.seed, lesson, announcement)

    @property
    def _searches(self) -> list[TrainingRun]:
        """The runs in which each of the rates is tried: the first seed's, in every fold."""
        return [run for run in self._tested if self.options.try_rates and run.seed == self.options.seed]

    def _rate(self, run: TrainingRun) -> float:
        """A fold's rate is chosen within it, since another fold may validate on this one's test questions."""
        searches = [each for each in self._searches if run.fold in (each.fold, ALL_DATA)]

        def loss(rate: float) -> float:
            return sum(
                self._adapters.curve(_trial_name(each, rate))[VALIDATION_LOSS].min() for each in searches
            )

        return min(self.options.try_rates, key=loss, default=self.options.learning_rate)

    def curves(self) -> pd.DataFrame:
        """`seed, fold, step, epoch, loss, learning_rate`."""
        curves = [self._adapters.curve(run.name).assign(seed=run.seed, fold=run.fold) for run in self.runs]
        return pd.concat(curves, ignore_index=True)[
            ["seed", "fold", "step", "epoch", "loss", "learning_rate"]
        ]

    def validation(self) -> pd.DataFrame:
        """`seed, fold, rate, epoch, validation_loss, kept`: all that was tried, and what was chosen."""
        parts = []
        for run in self.runs:
            tried = {rate: _trial_name(run, rate) for rate in self.options.try_rates if run in self._searches}
            own = pd.concat(
                self._adapters.curve(name)
                .dropna(subset=VALIDATION_LOSS)
                .assign(seed=run.seed, fold=run.fold, rate=rate)
                for rate, name in (tried or {self._rate(run): run.name}).items()
            )
            parts.append(own.assign(kept=own[VALIDATION_LOSS].rank(method="first") == 1))
        return pd.concat(parts, ignore_index=True)[["seed", "fold", "rate", "epoch", VALIDATION_LOSS, "kept"]]

    def losses(self) -> pd.DataFrame:
        """`seed, fold, question, human, tokens, base, tuned`: the loss on each held-out human answer."""
        held_out = self.rows_of(self._test_questions)
        base = self._losses(None, held_out)
        parts = []
        for run in self._tested:
            rows = self.rows_of(run.test)
            tokens = pd.Series([len(example.answer) for example in rows["example"]], rows.index, dtype=int)
            tuned = self._losses(run.name, rows)
            parts.append(
                rows.assign(seed=run.seed, fold=run.fold, tokens=tokens, base=base[rows.index], tuned=tuned)
            )
        return pd.concat(parts, ignore_index=True)[
            ["seed", "fold", "question", "human", "tokens", "base", "tuned"]
        ]

    def answers(self) -> pd.DataFrame:
        """`seed, fold, question, stage, response, outcome`: both models' held-out answers."""
        rows = []
        for seed in dict.fromkeys(run.seed for run in self._tested):
            with freeing_memory():
                replies = self.asker.answers(None, f"seed-{seed}-base", seed, self._test_questions)
            base = dict(zip(self._test_questions, replies, strict=True))
            for run in (run for run in self._tested if run.seed == seed):
                with freeing_memory():
                    tuned = self.asker.answers(self.folder / run.name, run.name, seed, run.test)
                rows += [
                    (seed, run.fold, question, stage, tidy(answer.reply), answer.outcome)
                    for question, own in zip(run.test, tuned, strict=True)
                    for stage, answer in (("base", base[question]), ("tuned", own))
                ]
        return pd.DataFrame(rows, columns=["seed", "fold", "question", "stage", "response", "outcome"])

    @property
    def adapter(self) -> Path:
        """The folder of the adapter to hand over."""
        return self.folder / self.runs[0].name

    @property
    def asker(self) -> Asker:
        return Asker(self.options, self.folder)

    def rows_of(self, questions: Sequence[str]) -> pd.DataFrame:
        return self.examples[self.examples["question"].isin(questions)]

    @property
    def _tested(self) -> list[TrainingRun]:
        return [run for run in self.runs if run.test]

    @cached_property
    def _test_questions(self) -> list[str]:
        return sorted({question for run in self.runs for question in run.test})

    @property
    def _adapters(self) -> Adapters:
        return Adapters(self.files, self.options, self.folder)

    def _losses(self, name: str | None, rows: pd.DataFrame) -> "pd.Series[Any]":
        return pd.Series(self._adapters.losses(name, rows["example"].tolist()), rows.index, dtype=float)


def _trial_name(run: TrainingRun, rate: float) -> str:
    return f"{run.name}-rate-{rate}"
