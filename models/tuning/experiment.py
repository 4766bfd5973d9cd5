"""Training every adapter of a plan, and measuring each beside the base model."""

import contextlib
import gc
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from ...core.errors import InputError, counted
from ...core.files import write_atomically
from ...core.progress import log
from ...core.text import tidy
from .. import loading
from ..cpu_kernels import speed_up_frozen_layers
from ..options import LocalOptions
from .asking import Asker
from .examples import Example, encode_example, held_out_losses
from .lora import save_adapter
from .options import TrainingOptions
from .processes import is_main_process, leave_group
from .splits import TrainingRun
from .training import train
from .workspace import CURVE, finish_run

_LESS_MEMORY = (
    "Try --batch-size 1 with a higher --accumulation, --gradient-checkpointing, --four-bit, "
    "--dtype bfloat16, a lower --max-length or a smaller model."
)


def encode_answers(
    files: loading.ModelFiles, answers: pd.DataFrame, options: TrainingOptions
) -> pd.DataFrame:
    """The rows of `human, question, response`, each with its `example`."""
    tokenizer = loading.load_tokenizer(files)
    loading.choose_prompt_format(files, tokenizer, options.prompt_format)
    config = json.loads((files.base.folder / "config.json").read_bytes())
    longest = min(
        options.max_length, config.get("max_position_embeddings") or config.get("n_positions") or 2**31
    )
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
        for number, run in enumerate(self.runs, start=1):
            if not (self.folder / run.name / CURVE).exists():
                with _explaining_shortage(), _freeing_memory():
                    self._train(run, number)
        leave_group()

    def _train(self, run: TrainingRun, number: int) -> None:
        examples, folder = self.rows_of(run.train)["example"].tolist(), self.folder / run.name
        if is_main_process():
            log.info(
                "Training adapter %d of %d on %s.", number, len(self.runs), counted(len(examples), "answer")
            )
        model, curve = train(self._load(), examples, self.options, run.seed, folder)
        if is_main_process():
            save_adapter(model, folder, self.files, self.options.format)
            finish_run(folder, curve)

    def curves(self) -> pd.DataFrame:
        """`seed, fold, step, epoch, loss, learning_rate`."""
        rows = [
            {"seed": run.seed, "fold": run.fold, **update}
            for run in self.runs
            for update in json.loads((self.folder / run.name / CURVE).read_bytes())
        ]
        return pd.DataFrame(rows)

    def losses(self) -> pd.DataFrame:
        """`seed, fold, question, human, tokens, base, tuned`: the loss on each held-out human answer."""
        held_out = self.rows_of(self._test_questions)
        base = self._losses(None, held_out)
        parts = []
        for run in self._tested:
            rows = self.rows_of(run.test)
            tokens = pd.Series([len(example.answer) for example in rows["example"]], rows.index, dtype=int)
            tuned = self._losses(self.folder / run.name, rows)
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
            with _freeing_memory():
                replies = self.asker.answers(None, f"seed-{seed}-base", seed, self._test_questions)
            base = dict(zip(self._test_questions, replies, strict=True))
            for run in (run for run in self._tested if run.seed == seed):
                with _freeing_memory():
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

    def _load(self, adapter: Path | None = None) -> loading.LoadedModel:
        chosen = self.options.model_dump(include={"revision", "device", "dtype", "four_bit"})
        options = LocalOptions(**chosen, adapter=str(adapter) if adapter else None)
        return loading.load_model(self.options.model if adapter else self.files, options)

    def _frozen(self, adapter: Path | None) -> Any:
        model = self._load(adapter).model.requires_grad_(False)
        speed_up_frozen_layers(model)
        return model

    def _losses(self, adapter: Path | None, rows: pd.DataFrame) -> "pd.Series[Any]":
        path = adapter / "losses.json" if adapter else self.folder / "base-losses.json"
        if not path.exists():
            examples: list[Example] = rows["example"].tolist()
            with _explaining_shortage(), _freeing_memory():
                losses = held_out_losses(self._frozen(adapter), examples) if examples else []
            write_atomically(path, json.dumps(losses))
        return pd.Series(json.loads(path.read_bytes()), rows.index, dtype=float)


@contextlib.contextmanager
def _freeing_memory() -> Iterator[None]:
    """A model refers to itself, so it would otherwise still be in memory when the next one loads."""
    yield
    gc.collect()


@contextlib.contextmanager
def _explaining_shortage() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"A checkpoint cannot be used ({error}). See to that, and run again to resume."
        ) from None
    except (RuntimeError, MemoryError) as error:
        if not loading.is_out_of_memory(error):
            raise
        raise InputError(f"Memory ran out while tuning. {_LESS_MEMORY}") from None
