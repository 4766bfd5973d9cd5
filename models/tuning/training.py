"""Training one adapter with transformers' Trainer, from its last checkpoint if it has one."""

import functools
import json
import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import peft
import transformers

from ...core.errors import InputError
from ...core.progress import log, progress
from ..cpu_kernels import speed_up_frozen_layers
from ..loading import LoadedModel
from .examples import Collator, Example, answer_loss, held_out_losses
from .frozen_layers import remembering_frozen_layers
from .lora import add_lora
from .options import VALIDATION_LOSS, AdapterOptions
from .processes import is_main_process, process_count
from .validation import Validation
from .whitening import WhitenedMuon, whiten_inputs

_CURVE = ("step", "epoch", "loss", "learning_rate", VALIDATION_LOSS)
_MOST_TO_WHITEN_BY = 200
_SCHEDULES = {"linear": "linear", "cosine": "cosine", "constant": "constant_with_warmup"}
# transformers is renaming this setting.
_CHECKPOINTING = next(
    name
    for name in ("activation_checkpointing", "gradient_checkpointing")
    if hasattr(transformers.TrainingArguments, name)
)


@dataclass(frozen=True)
class Lesson:
    """What an adapter is taught.

    Attributes:
        examples: One epoch's. If they vary from epoch to epoch, they have an `epoch` that is kept up to date.
        collator: Given the model, gives the function that makes a batch of examples.
        trainer: The Trainer that knows the loss.
        validation_loss: A model's loss on examples that are neither trained on nor tested.
    """

    examples: Any
    collator: Callable[[Any], Any]
    trainer: Callable[..., Any]
    validation_loss: Callable[[Any], float] | None = None

    @classmethod
    def of_answers(cls, examples: Sequence[Example], validation: Sequence[Example] = ()) -> "Lesson":
        def validation_loss(model: Any) -> float:
            return statistics.fmean(held_out_losses(model, validation))

        trainer = functools.partial(transformers.Trainer, compute_loss_func=answer_loss)
        return cls(list(examples), Collator, trainer, validation_loss if validation else None)


def train(
    base: LoadedModel, lesson: Lesson, options: AdapterOptions, seed: int, folder: Path
) -> tuple[Any, list[dict[str, float]]]:
    """The peft model, and the `step, epoch, loss, learning_rate` of each update, with any `validation_loss`.

    Checkpoints go in `folder`. `base.model` gains the adapter, so it serves for one call only.
    """
    model = base.model
    if options.four_bit:
        model = peft.prepare_model_for_kbit_training(model, use_gradient_checkpointing=False)
    model = add_lora(model, options, seed)
    if base.dtype == "float32":
        speed_up_frozen_layers(model)
    callbacks = [_Progress(folder.name, base.dtype)]
    if hasattr(lesson.examples, "epoch"):
        callbacks.append(_Epochs(lesson.examples))
    if lesson.validation_loss:
        callbacks.append(Validation(lesson.validation_loss, folder))
    with remembering_frozen_layers(model, options.top_layers):
        trainer = lesson.trainer(
            model=model,
            args=_arguments(options, base, seed, folder),
            train_dataset=lesson.examples,
            data_collator=lesson.collator(model),
            callbacks=callbacks,
            optimizer_cls_and_kwargs=_muon(model, lesson, options) if options.optimizer == "muon" else None,
        )
        trainer.remove_callback(transformers.PrinterCallback)
        if (checkpoint := last_checkpoint(folder)) and trainer.is_world_process_zero():
            log.info("Resuming %s from %s.", folder.name, checkpoint.name)
        trainer.train(resume_from_checkpoint=str(checkpoint) if checkpoint else None)
    curve: dict[int, dict[str, float]] = {}
    for entry in trainer.state.log_history:
        if "loss" in entry or VALIDATION_LOSS in entry:
            curve.setdefault(entry["step"], {}).update({n: entry[n] for n in _CURVE if n in entry})
    return trainer.accelerator.unwrap_model(model, keep_fp32_wrapper=False).eval(), list(curve.values())


def _muon(model: Any, lesson: Lesson, options: AdapterOptions) -> tuple[Any, dict[str, Any]]:
    collate, count = lesson.collator(model), len(lesson.examples)
    sample = range(0, count, math.ceil(count / _MOST_TO_WHITEN_BY))
    shown = progress(
        sample, "Measuring the inputs", len(sample), unit="example", disable=not is_main_process()
    )
    whiteners = whiten_inputs(model, (collate([lesson.examples[at]]) for at in shown))
    return WhitenedMuon, {"lr": options.learning_rate, "whiteners": whiteners}


def _arguments(options: AdapterOptions, base: LoadedModel, seed: int, folder: Path) -> Any:
    recompute = options.gradient_checkpointing
    arguments = transformers.TrainingArguments(
        output_dir=str(folder),
        num_train_epochs=options.epochs,
        per_device_train_batch_size=options.batch_size,
        gradient_accumulation_steps=options.accumulation,
        learning_rate=options.learning_rate,
        lr_scheduler_type=_SCHEDULES[options.schedule],
        warmup_steps=options.warmup_steps,
        weight_decay=options.weight_decay,
        max_grad_norm=options.max_grad_norm,
        seed=seed,
        data_seed=seed,
        use_cpu=base.device == "cpu",
        bf16=base.dtype == "bfloat16",
        fp16=base.dtype == "float16",
        **({_CHECKPOINTING: True, f"{_CHECKPOINTING}_kwargs": {"use_reentrant": False}} if recompute else {}),
        ddp_find_unused_parameters=False,
        dataloader_pin_memory=base.device.startswith("cuda"),
        remove_unused_columns=False,
        label_names=["labels"],
        save_steps=options.checkpoint_steps,
        save_total_limit=2,
        logging_steps=1,
        logging_nan_inf_filter=False,
        disable_tqdm=True,
        report_to="none",
    )
    # Left alone, one process spreads over every GPU it sees, which multiplies the batch.
    if process_count() == 1 and arguments.n_gpu > 1:
        arguments._n_gpu = 1
    return arguments


def last_checkpoint(folder: Path) -> Path | None:
    """The newest checkpoint that is whole. The Trainer writes its state last, so that tells."""
    whole = {}
    for state in folder.glob("checkpoint-*/trainer_state.json"):
        try:
            whole[json.loads(state.read_bytes())["global_step"]] = state.parent
        except (ValueError, KeyError):
            continue
    return whole[max(whole)] if whole else None


class _Epochs(transformers.TrainerCallback):
    def __init__(self, examples: Any) -> None:
        self._examples = examples

    def on_epoch_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._examples.epoch = int(state.epoch or 0)


class _Progress(transformers.TrainerCallback):
    """Shows the updates and the loss, and stops a run whose loss is no longer a number."""

    def __init__(self, label: str, dtype: str) -> None:
        self._label, self._dtype = label, dtype

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        hidden = not state.is_world_process_zero
        self._bar = progress(
            None, self._label, state.max_steps, initial=state.global_step, unit="update", disable=hidden
        )

    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, float], **_: Any) -> None:
        if "loss" not in logs:
            return
        if not math.isfinite(logs["loss"]):
            wider = " or --dtype bfloat16" if self._dtype == "float16" else ""
            raise InputError(
                f"The loss overflowed at update {state.global_step}. "
                f"Use a lower --learning-rate{wider}, and a new output folder."
            )
        self._bar.set_postfix(loss=f"{logs['loss']:.3f}", refresh=False)
        self._bar.update()

    def on_train_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._bar.close()
