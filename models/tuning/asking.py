"""Asking the base model and its adapters alike, through the engine behind `collect`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

from ...core.tables import Table
from ..answers import Answer, Request
from ..backends.local import LocalBackend
from ..engine import Session
from ..ledger import Ledger
from ..options import CollectOptions
from ..store import store_table
from ..store_writer import open_store
from ..tasks import Task, questionnaire, questions, values
from .options import AdapterOptions


@dataclass(frozen=True)
class Asker:
    """Answers are kept in `folder`, so an interrupted comparison resumes. No adapter means the base model."""

    options: AdapterOptions
    folder: Path

    def answers(self, adapter: Path | None, name: str, seed: int, asked: Sequence[str]) -> list[Answer]:
        """For one seed, all models draw the same random numbers for a question, which sharpens the pairs."""
        sampling = self.options.model_dump(include={"temperature", "max_tokens"})
        options = CollectOptions(**self._loading(adapter, name), **sampling, seed=seed)
        requests = [Request({"question": question}, question) for question in asked]
        return self._in_session(questions.TASK, options, lambda session: session.ask(requests))

    def values(self, adapter: Path) -> Table:
        """The ten items of the map in every wording, read from the probabilities of their options."""
        for name, each in (("base", None), ("tuned", adapter)):
            options = values.ValuesOptions(**self._loading(each, name), readout=("probabilities",))
            self._in_session(values.TASK, options, lambda session: values.TASK.run(session, session.options))
        return store_table(self._store(values.TASK))[1]

    def ask_all(self, adapter: Path | None, name: str, requests: Sequence[Request]) -> list[Answer]:
        """For requests of the questionnaire task."""
        options = CollectOptions(**self._loading(adapter, name))
        return self._in_session(questionnaire.TASK, options, lambda session: session.ask(requests))

    def _loading(self, adapter: Path | None, name: str) -> dict[str, Any]:
        shared = self.options.model_dump(include={"model", "revision", "device", "dtype", "four_bit"})
        return shared | {"adapter": adapter and str(adapter), "name": name}

    def _store(self, task: Task) -> Path:
        return self.folder / f"{task.name}.jsonl"

    def _in_session(self, task: Task, options: CollectOptions, work: Callable[[Session], Any]) -> Any:
        with open_store(self._store(task), task.name, str(task.kind)) as store:
            session = Session(Ledger(store), options, {})
            # The base model records no prompt format, and must be asked in the adapter's.
            backend = cast(LocalBackend, session.backend)
            backend.files = replace(backend.files, trained_format=self.options.format)
            return work(session)
