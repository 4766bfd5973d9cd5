"""The folder that `tune` writes, which is both a peft adapter and a results folder."""

import os
from pathlib import Path
from typing import Any

from ...analysis.results import Results
from ...analysis.run import analyse_records
from ...analysis.tuning.audit import TuningSettings
from ...analysis.tuning.options import TuneOptions
from ...analysis.tuning.preparing import prepare
from ...analysis.tuning.recording import check_scorers, record
from ...core.options import check_options
from ...models.tuning.processes import is_main_process
from ...models.tuning.workspace import ADAPTER_FILES, CARD
from ..output import save
from .card import model_card


def tune(data: str | os.PathLike[str], output: str | os.PathLike[str], **options: Any) -> Results | None:
    """Train a LoRA adapter on people's answers, and compare the model before and after on held-out questions.

    Running it again after an interruption resumes from the last checkpoint.

    Args:
        data: A file of questions with human answers, in any layout of responses.
        output: Gets the adapter, its model card and the results. `collect` and `report` both accept it.
        **options: The options of `culturestat tune`, such as `model`, `folds` and `learning_rate`.

    Returns:
        The results; under `accelerate launch`, None in every process but the main one.

    Raises:
        InputError: If an input or an option is wrong, or if `output` already holds an adapter.

    Example:
        >>> tune("answers.csv", "tuned", model="HuggingFaceTB/SmolLM2-135M-Instruct", folds=5)
    """
    checked, folder = check_options(TuneOptions, options), Path(output).expanduser()
    with prepare(Path(data).expanduser(), folder, checked) as prepared:
        if is_main_process():
            check_scorers(prepared.options)
        prepared.experiment.train_all()
        if not is_main_process():
            return None
        records = {"tuning": record(prepared)}
        results = analyse_records(
            records, check_options(TuningSettings, {"seed": checked.seed}), prepared.inputs
        )
        adapter = {name: (prepared.experiment.adapter / name).read_bytes() for name in ADAPTER_FILES}
        save(results, folder, adapter | {CARD: model_card(results).encode()})
    return results
