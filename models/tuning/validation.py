"""Choosing how long to train: the epoch with the lowest validation loss gives the adapter."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
import transformers

from .options import VALIDATION_LOSS
from .workspace import BEST


class Validation(transformers.TrainerCallback):
    """The losses go into the Trainer's own history, so that a checkpoint holds those before it."""

    def __init__(self, loss_of: Callable[[Any], float], folder: Path) -> None:
        self._loss_of, self._folder = loss_of, folder / BEST

    def on_step_end(self, args: Any, state: Any, control: Any, model: Any, **_: Any) -> None:
        # The hook for an epoch's end comes after the checkpoint, so a resumed run could miss it.
        is_due = float(state.epoch).is_integer() or state.global_step == state.max_steps
        if not is_due or not state.is_world_process_zero:
            return
        with torch.no_grad():
            state.log_history.append(
                {"step": state.global_step, VALIDATION_LOSS: self._loss_of(model.eval())}
            )
        if _best_step(state) == state.global_step:
            self._folder.mkdir(parents=True, exist_ok=True)
            weights = {name: each.detach() for name, each in model.named_parameters() if each.requires_grad}
            safetensors.torch.save_file(weights, self._path(state.global_step))

    def on_train_end(self, args: Any, state: Any, control: Any, model: Any, **_: Any) -> None:
        if state.is_world_process_zero:
            model.load_state_dict(safetensors.torch.load_file(self._path(_best_step(state))), strict=False)

    def _path(self, step: int) -> Path:
        return self._folder / f"{step}.safetensors"


def _best_step(state: Any) -> int:
    return min(
        (entry for entry in state.log_history if VALIDATION_LOSS in entry),
        key=lambda entry: entry[VALIDATION_LOSS],
    )["step"]
