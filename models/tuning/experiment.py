"""Training every adapter of an experiment, and asking each beside the base model."""

import contextlib
import gc
import json
import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar, cast

import pandas as pd

from ...core.errors import InputError
from ...core.files import write_atomically
from ...core.progress import log
from .. import loading
from ..backends import display_name
from ..backends.local import LocalBackend
from ..engine import Session
from ..ledger import Ledger
from ..options import CollectOptions, LocalOptions
from ..prompts import answer_frame, tells_date, thinks
from ..store import digest, open_store
from ..tasks import Task
from .examples import Example, read_passages
from .options import VALIDATION_LOSS, AdapterOptions, Recipe
from .processes import is_main_process, leave_group, process_count, training_device, wait_for_others
from .splits import ALL_DATA, TrainingRun
from .workspace import ANCHORS, CURVE, HABITS, RUNS, begun_plan, finish_run

if TYPE_CHECKING:
    from .training import Setup

T = TypeVar("T", bound=AdapterOptions)
_LOADING = {"revision", "device", "dtype", "four_bit"}
_LESS_MEMORY = (
    "Try --batch-size 1 with a higher --accumulation, --gradient-checkpointing, --four-bit, "
    "--dtype bfloat16, a lower --max-length or --populations-at-once, or a smaller model."
)


class Experiment(ABC, Generic[T]):
    """A subclass gives the data, the loss and the measurements.

    Every step keeps its work in `folder`, and skips what is there. In its methods, a run of None is the
    base model.

    Attributes:
        runs: The adapters to train. The first is the one to hand over.
        rates: The learning rates to choose among, if there is a choice.
        format: How the model is trained and asked. People's answers hold no reasoning, so thinking is off.
        longest: The most tokens that an example may have.
    """

    fixed: ClassVar[set[str]]
    """The options, beside the recipe, that a resumed run may not change."""

    def __init__(
        self, options: T, runs: Sequence[TrainingRun], output: Path, rates: Sequence[float] = ()
    ) -> None:
        self.runs, self.rates, self.folder = runs, rates, output / RUNS
        self.name = display_name(CollectOptions(model=options.model, name=options.name))
        begun = begun_plan(output) or {}
        self.files = _locate_base(options).known_as(begun.get("model"))
        self.options = _on_this_device(options, begun.get("dtype"))
        self.tokenizer = loading.load_tokenizer(self.files)
        loading.choose_prompt_format(self.files, self.tokenizer, options.prompt_format)
        is_thinker = thinks(self.tokenizer, options.format)
        self.format = replace(options.format, thinking=False) if is_thinker else options.format
        self.longest = min(options.max_length, self.files.context_tokens or options.max_length)
        self.passages = read_passages(options.ordinary_text, self.tokenizer, self.longest)

    @abstractmethod
    def setup(self, run: TrainingRun) -> "Setup": ...

    @abstractmethod
    def size(self, run: TrainingRun) -> str:
        """What the run is trained on, as in "49 answers"."""

    def preflight(self) -> None:
        """Fail now, and not after hours of training, if something that the measurements need is missing."""

    def plan(self) -> dict[str, Any]:
        """What a resumed run must share with the one that was begun."""
        return self._settings() | {"model": self.files.revision} | self._habits()

    def _habits(self) -> dict[str, Any]:
        tokenizer, chosen = self.tokenizer, self.format
        prefix, ending = answer_frame(tokenizer, chosen)
        found = {
            "answer prefix": chosen.style == "chat" and prefix,
            "end of turn": ending != (tokenizer.eos_token_id,) and tokenizer.decode(ending),
            "thinking": chosen.thinking is False and "off",
            "date": tells_date(tokenizer, chosen) and chosen.day,
        }
        habits = {name: value for name, value in found.items() if value}
        return {HABITS: habits} if habits else {}

    def description(self) -> dict[str, Any]:
        """What the report says about the experiment. It names no folder, since results get published."""
        base = self.files.base
        return self._settings() | {
            "base": base.folder.resolve().name if base.revision.startswith("sha256:") else self.files.name,
            "base revision": base.revision,
            "device": self.options.device.partition(":")[0],
            "ordinary text": self.options.ordinary_text and self.options.ordinary_text.name,
            **self._habits(),
        }

    def _settings(self) -> dict[str, Any]:
        names = {*Recipe.model_fields, "dtype", "four_bit", "seed", *self.fixed}
        return self.options.model_dump(mode="json", include=names) | {"processes": process_count()}

    @property
    def adapter(self) -> Path:
        """The folder of the adapter to hand over."""
        return self.folder / self.runs[0].name

    def train_all(self) -> None:
        for run in self._searches:
            for rate in self.rates:
                self._train(run, _trial_name(run, rate), rate, f"Trying a learning rate of {rate:g}")
            self._copy(_trial_name(run, self._rate(run)), run.name)
        for number, run in enumerate(self.runs, start=1):
            if run not in self._searches:
                self._train(run, run.name, self._rate(run), f"Training adapter {number} of {len(self.runs)}")
        leave_group()

    def _train(self, run: TrainingRun, name: str, rate: float, opening: str) -> None:
        from .lora import save_adapter  # torch is slow to import, so bad input is refused first
        from .training import train

        folder = self.folder / name
        if (folder / CURVE).exists():
            return
        if is_main_process():
            log.info("%s on %s.", opening, self.size(run))
        options = self.options.model_copy(update={"learning_rate": rate})
        with _explaining_shortage():
            setup = replace(self.setup(run), anchors=self._anchors())
            model, curve = train(self._load(None), setup, options, run.seed, folder)
            if is_main_process():
                save_adapter(model, folder, self.files, self.format)
                finish_run(folder, curve)
        wait_for_others()

    def _anchors(self) -> list[tuple[int, ...]]:
        """They are written once, for every run and every resumption."""
        from .anchor import own_passages

        path = self.folder / ANCHORS
        if self.options.anchor and not path.exists():
            write_atomically(path, json.dumps(own_passages(self._load(None), self.longest)))
        return list(map(tuple, json.loads(path.read_bytes()))) if self.options.anchor else []

    def _copy(self, name: str, new_name: str) -> None:
        if is_main_process() and not (self.folder / new_name / CURVE).exists():
            unfinished = shutil.ignore_patterns(CURVE)
            shutil.copytree(self.folder / name, self.folder / new_name, ignore=unfinished, dirs_exist_ok=True)
            finish_run(self.folder / new_name, json.loads((self.folder / name / CURVE).read_bytes()))

    @property
    def _searches(self) -> list[TrainingRun]:
        """The runs in which each of the rates is tried: the first seed's, in every fold."""
        return [run for run in self.runs if self.rates and run.test and run.seed == self.runs[0].seed]

    def _rate(self, run: TrainingRun) -> float:
        """A fold's rate is chosen within it, since another fold may validate on this one's test questions."""
        searches = [each for each in self._searches if run.fold in (each.fold, ALL_DATA)]

        def loss(rate: float) -> float:
            return sum(self._curve(each, _trial_name(each, rate))[VALIDATION_LOSS].min() for each in searches)

        return min(self.rates, key=loss, default=self.options.learning_rate)

    def curves(self) -> pd.DataFrame:
        """`seed, fold, step, epoch, loss, learning_rate`, and at an epoch's end perhaps `validation_loss`."""
        return pd.concat([self._curve(run, run.name) for run in self.runs], ignore_index=True)

    def _curve(self, run: TrainingRun, name: str) -> pd.DataFrame:
        curve = pd.DataFrame(json.loads((self.folder / name / CURVE).read_bytes()))
        columns = ["seed", "fold", "step", "epoch", "loss", "learning_rate", VALIDATION_LOSS]
        return curve.assign(seed=run.seed, fold=run.fold).reindex(columns=columns)

    def validation(self) -> pd.DataFrame:
        """`seed, fold, rate, epoch, validation_loss, kept`: all that was tried, and what was chosen."""
        parts = []
        for run in self.runs:
            tried = {rate: _trial_name(run, rate) for rate in self.rates if run in self._searches}
            own = pd.concat(
                self._curve(run, name).dropna(subset=VALIDATION_LOSS).assign(rate=rate)
                for rate, name in (tried or {self._rate(run): run.name}).items()
            )
            parts.append(own.assign(kept=own[VALIDATION_LOSS].rank(method="first") == 1))
        return pd.concat(parts, ignore_index=True)[["seed", "fold", "rate", "epoch", VALIDATION_LOSS, "kept"]]

    def losses_on(
        self, run: TrainingRun | None, examples: Sequence[Example], file: str = "losses.json"
    ) -> list[float]:
        """Each example's loss, in nats a token. `file` keeps them."""
        from ..cpu_kernels import speed_up_frozen_layers
        from .losses import held_out_losses

        path = self.folder / run.name / file if run else self.folder / f"base-{file}"
        if examples and not path.exists():
            with _explaining_shortage():
                model = self._load(run).model.requires_grad_(False)
                speed_up_frozen_layers(model)
                losses = held_out_losses(model, examples)
            write_atomically(path, json.dumps(losses))
        return json.loads(path.read_bytes()) if examples else []

    def ordinary_losses(self, runs: Sequence[TrainingRun]) -> pd.DataFrame:
        """`seed, passage, tokens, base, tuned`: the loss on each passage, in nats a token."""
        passages = self.passages
        file = f"losses-{digest([each.answer for each in passages])[:8]}.json"
        table = pd.DataFrame({"passage": range(1, len(passages) + 1)}).assign(
            tokens=[len(each.answer) for each in passages], base=self.losses_on(None, passages, file)
        )
        parts = [table.assign(seed=run.seed, tuned=self.losses_on(run, passages, file)) for run in runs]
        return pd.concat(parts, ignore_index=True)[["seed", "passage", "tokens", "base", "tuned"]]

    def _load(self, run: TrainingRun | None) -> loading.LoadedModel:
        free_memory()
        return loading.load_model(
            self.options.model if run else self.files, LocalOptions(**self._loading(run))
        )

    def _loading(self, run: TrainingRun | None) -> dict[str, Any]:
        return self.options.model_dump(include=_LOADING) | {"adapter": run and str(self.folder / run.name)}

    def asking(self, run: TrainingRun | None, name: str) -> dict[str, Any]:
        """The options of `collect` that load this model. `name` is what the store calls it."""
        return self._loading(run) | {"model": self.options.model, "name": name}

    @contextlib.contextmanager
    def session(self, task: Task, options: CollectOptions) -> Iterator[Session]:
        """Models are asked through the engine behind `collect`, so an interrupted comparison resumes."""
        free_memory()
        with open_store(self.store(task), task.name, str(task.kind)) as store:
            session = Session(Ledger(store), options, {})
            # The base model records no prompt format, and must be asked in the adapter's.
            backend = cast(LocalBackend, session.backend)
            backend.files = replace(backend.files, trained_format=self.format)
            yield session

    def store(self, task: Task) -> Path:
        return self.folder / f"{task.name}.jsonl"


def _trial_name(run: TrainingRun, rate: float) -> str:
    return f"{run.name}-rate-{rate}"


def _locate_base(options: AdapterOptions) -> loading.ModelFiles:
    if not CollectOptions(model=options.model).can.has_weights:
        raise InputError(f"{options.model} is a hosted model. Tuning needs one that runs on this machine.")
    files = loading.locate_model(options.model, LocalOptions(revision=options.revision))
    if files.adapter:
        raise InputError(f"{options.model} is an adapter. Give its base model.")
    return files


def _on_this_device(options: T, begun_in: str | None) -> T:
    """With the device and the precision settled, so that training, asking and resuming use the same."""
    device = training_device(options.device)
    usual = (begun_in or loading.choose_dtype("auto", device)) if device.startswith("cuda") else "float32"
    dtype = usual if options.dtype == "auto" else options.dtype
    if dtype == "float16" and device == "cpu":
        raise InputError("Training in float16 needs a GPU. Use --dtype bfloat16 or float32.")
    return options.model_copy(update={"device": device, "dtype": dtype})


def free_memory() -> None:
    """A model refers to itself, so it would otherwise still be in memory when the next one loads."""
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
