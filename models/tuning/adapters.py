"""Training the adapters of a plan, and loading them again."""

import contextlib
import gc
import json
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from ...core.errors import InputError
from ...core.files import write_atomically
from ...core.progress import log
from .. import loading
from ..cpu_kernels import speed_up_frozen_layers
from ..options import LocalOptions
from .examples import Example, held_out_losses
from .lora import save_adapter
from .options import AdapterOptions
from .processes import is_main_process, wait_for_others
from .training import Lesson, train
from .workspace import CURVE, finish_run

_LESS_MEMORY = (
    "Try --batch-size 1 with a higher --accumulation, --gradient-checkpointing, --four-bit, "
    "--dtype bfloat16, a lower --max-length or --populations-at-once, or a smaller model."
)


@dataclass(frozen=True, eq=False)
class Adapters:
    """Each adapter has its own folder in `folder`. Every step keeps its work there, and is done only once."""

    files: loading.ModelFiles
    options: AdapterOptions
    folder: Path

    def train(self, name: str, seed: int, lesson: Callable[[], Lesson], announcement: str) -> None:
        folder = self.folder / name
        if (folder / CURVE).exists():
            return
        if is_main_process():
            log.info("%s", announcement)
        with _explaining_shortage(), freeing_memory():
            self._train(lesson(), seed, folder)
        wait_for_others()

    def _train(self, lesson: Lesson, seed: int, folder: Path) -> None:
        model, curve = train(self._load(), lesson, self.options, seed, folder)
        if is_main_process():
            save_adapter(model, folder, self.files, self.options.format)
            finish_run(folder, curve)

    def at_rate(self, learning_rate: float) -> "Adapters":
        return replace(self, options=self.options.model_copy(update={"learning_rate": learning_rate}))

    def copy(self, name: str, new_name: str) -> None:
        if is_main_process() and not (self.folder / new_name / CURVE).exists():
            unfinished = shutil.ignore_patterns(CURVE)
            shutil.copytree(self.folder / name, self.folder / new_name, ignore=unfinished, dirs_exist_ok=True)
            finish_run(self.folder / new_name, json.loads((self.folder / name / CURVE).read_bytes()))

    def curve(self, name: str) -> pd.DataFrame:
        """`step, epoch, loss, learning_rate`, and at the end of each epoch perhaps `validation_loss`."""
        return pd.DataFrame(json.loads((self.folder / name / CURVE).read_bytes()))

    def losses(self, name: str | None, examples: Sequence[Example], file: str = "losses.json") -> list[float]:
        """Each example's loss under the named adapter, or under the base model. `file` keeps them."""
        path = self.folder / name / file if name else self.folder / f"base-{file}"
        if not path.exists():
            with _explaining_shortage(), freeing_memory():
                losses = held_out_losses(self._frozen(name), examples) if examples else []
            write_atomically(path, json.dumps(losses))
        return json.loads(path.read_bytes())

    def _load(self, name: str | None = None) -> loading.LoadedModel:
        chosen = self.options.model_dump(include={"revision", "device", "dtype", "four_bit"})
        options = LocalOptions(**chosen, adapter=str(self.folder / name) if name else None)
        return loading.load_model(self.options.model if name else self.files, options)

    def _frozen(self, name: str | None) -> Any:
        model = self._load(name).model.requires_grad_(False)
        speed_up_frozen_layers(model)
        return model


def longest_text(files: loading.ModelFiles, options: AdapterOptions) -> int:
    """The most tokens that an example may have."""
    config = json.loads((files.base.folder / "config.json").read_bytes())
    config = config.get("text_config") or config
    return min(
        options.max_length, config.get("max_position_embeddings") or config.get("n_positions") or 2**31
    )


@contextlib.contextmanager
def freeing_memory() -> Iterator[None]:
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
