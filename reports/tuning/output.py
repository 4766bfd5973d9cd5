"""The folder that `tune` writes, which is both a peft adapter and a results folder."""

from pathlib import Path
from typing import Any

from ...analysis.population_tuning import preparing, recording
from ...analysis.results import Results
from ...analysis.run import analyse_records
from ...analysis.settings import Settings
from ...analysis.tuning.audit import TuningSettings
from ...analysis.tuning.options import TuneOptions
from ...analysis.tuning.preparing import prepare
from ...analysis.tuning.recording import check_scorers, record
from ...core.errors import InputError
from ...core.files import FilePath
from ...core.options import Options, check_options
from ...models.tuning.options import PopulationOptions
from ...models.tuning.processes import is_main_process
from ...models.tuning.workspace import ADAPTER_FILES, CARD
from ..output import save
from ..population_tuning.card import population_card
from .card import model_card


def tune(
    data: FilePath, output: FilePath, *, questionnaire: FilePath | None = None, **options: Any
) -> Results | None:
    """Train a LoRA adapter on people's answers, and compare the model before and after on held-out questions.

    Running it again after an interruption resumes from the last checkpoint.

    Args:
        data: A file of questions with human answers, in any layout of responses; or, with a
            `questionnaire`, of the shares in which populations answered its items.
        output: Gets the adapter, its model card and the results. `collect` and `report` both accept it.
        questionnaire: The items that `data` is about: a table, a folder or a built-in name.
        **options: The options of `culturestat tune`, such as `model`, `folds` and `learning_rate`.

    Returns:
        The results; under `accelerate launch`, None in every process but the main one.

    Raises:
        InputError: If an input or an option is wrong, or if `output` already holds an adapter.

    Example:
        >>> tune("answers.csv", "tuned", model="HuggingFaceTB/SmolLM2-135M-Instruct", folds=5)
    """
    path, folder = Path(data).expanduser(), Path(output).expanduser()
    if questionnaire is None:
        _refuse_others(options, TuneOptions, PopulationOptions, "needs --questionnaire")
        return _on_answers(path, folder, check_options(TuneOptions, options))
    _refuse_others(
        options, PopulationOptions, TuneOptions, "is for written answers, so not for a questionnaire"
    )
    return _toward_populations(
        path, folder, check_options(PopulationOptions, options | {"questionnaire": questionnaire})
    )


def _refuse_others(given: dict[str, Any], own: type[Options], other: type[Options], reason: str) -> None:
    for name in given:
        if name in other.model_fields.keys() - own.model_fields.keys():
            raise InputError(f"--{name.replace('_', '-')} {reason}.")


def _on_answers(data: Path, folder: Path, options: TuneOptions) -> Results | None:
    with prepare(data, folder, options) as prepared:
        if is_main_process():
            check_scorers(prepared.options)
        prepared.experiment.train_all()
        if not is_main_process():
            return None
        records = {"tuning": record(prepared)}
        results = analyse_records(
            records, check_options(TuningSettings, {"seed": options.seed}), prepared.inputs
        )
        _save(results, folder, prepared.experiment.adapter, model_card(results))
    return results


def _toward_populations(data: Path, folder: Path, options: PopulationOptions) -> Results | None:
    with preparing.prepare(data, folder, options) as prepared:
        prepared.experiment.train_all()
        if not is_main_process():
            return None
        records = {"population_tuning": recording.record(prepared)}
        results = analyse_records(records, check_options(Settings, {"seed": options.seed}), prepared.inputs)
        _save(results, folder, prepared.experiment.adapter, population_card(results))
    return results


def _save(results: Results, folder: Path, adapter: Path, card: str) -> None:
    files = {name: (adapter / name).read_bytes() for name in ADAPTER_FILES}
    save(results, folder, files | {CARD: card.encode()})
