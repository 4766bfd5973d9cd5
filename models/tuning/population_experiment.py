"""Training an adapter toward people's distributions for each seed, and asking it beside the base model."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from ...core.errors import InputError
from ..answers import Answer, Request
from ..store import digest
from .adapters import Adapters, freeing_memory
from .asking import Asker
from .examples import Example
from .holdouts import TRAINING, VALIDATION
from .options import VALIDATION_LOSS, PopulationOptions
from .processes import leave_group
from .shares import ShareCollator, ShareTrainer, mean_share_loss
from .showings import Prompter, Showings
from .training import Lesson


@dataclass(frozen=True, eq=False)
class PopulationExperiment:
    """`cells` has `item, population, weights, part`."""

    adapters: Adapters
    options: PopulationOptions
    prompter: Prompter
    cells: pd.DataFrame

    @property
    def names(self) -> Mapping[int, str]:
        """Each seed's adapter. The first is the one to hand over."""
        first = self.options.seed
        return {seed: f"seed-{seed}" for seed in range(first, first + self.options.seeds)}

    @property
    def adapter(self) -> Path:
        return self.adapters.folder / self.names[self.options.seed]

    def train_all(self) -> None:
        count = (self.cells["part"] == TRAINING).sum()
        for number, (seed, name) in enumerate(self.names.items(), start=1):
            announcement = f"Training adapter {number} of {len(self.names)} on {count:,} cells."
            self.adapters.train(name, seed, functools.partial(self._lesson, seed), announcement)
        leave_group()

    def curves(self) -> pd.DataFrame:
        """`seed, step, epoch, loss, learning_rate, validation_loss`."""
        curves = [self.adapters.curve(name).assign(seed=seed) for seed, name in self.names.items()]
        return pd.concat(curves, ignore_index=True).reindex(
            columns=["seed", "step", "epoch", "loss", "learning_rate", VALIDATION_LOSS]
        )

    def ask(self, seed: int | None, questions: Sequence[tuple[Prompter, pd.DataFrame]]) -> list[pd.DataFrame]:
        """Each table of `item, population, order` with `chances` and `option_mass`. No seed asks the base.

        The chances are in the questionnaire's order, whatever order the options were shown in.
        """
        requests = [
            prompter.request(*row)
            for prompter, rows in questions
            for row in rows[["item", "population", "order"]].itertuples(index=False)
        ]
        name = "base" if seed is None else self.names[seed]
        adapter = None if seed is None else self.adapters.folder / name
        with freeing_memory():
            answers = Asker(self.options, self.adapters.folder).ask_all(adapter, name, requests)
        pairs = zip(requests, answers, strict=True)
        return [
            rows.join(pd.DataFrame([_read(prompter, *next(pairs)) for _ in rows.index], rows.index))
            for prompter, rows in questions
        ]

    def ordinary_losses(self, passages: Sequence[Example]) -> pd.DataFrame:
        """`seed, passage, tokens, base, tuned`: the loss on each passage, in nats a token."""
        file = f"losses-{digest([each.answer for each in passages])[:8]}.json"
        table = pd.DataFrame({"passage": range(1, len(passages) + 1)}).assign(
            tokens=[len(each.answer) for each in passages], base=self.adapters.losses(None, passages, file)
        )
        parts = [
            table.assign(seed=seed, tuned=self.adapters.losses(name, passages, file))
            for seed, name in self.names.items()
        ]
        return pd.concat(parts, ignore_index=True)[["seed", "passage", "tokens", "base", "tuned"]]

    def _lesson(self, seed: int) -> Lesson:
        examples = self._showings(TRAINING, self.options.translated_share, seed)
        held_out = self._showings(VALIDATION, 0, self.options.seed)
        validation = [held_out[at] for at in range(len(held_out))]
        loss = functools.partial(mean_share_loss, examples=validation) if validation else None
        return Lesson(examples, ShareCollator, ShareTrainer, loss)

    def _showings(self, part: str, translated: float, seed: int) -> Showings:
        cells, options = self.cells[self.cells["part"] == part], self.options
        return Showings(cells, self.prompter, options.order, translated, options.populations_at_once, seed)


def _read(prompter: Prompter, request: Request, answer: Answer) -> dict[str, Any]:
    item, derived = str(request.key["item"]), prompter.requests.derive(request, answer)
    if "distribution" not in derived:
        cause = answer.detail or "it gave its options no probability"
        raise InputError(f"The model could not be asked item {item}: {cause}.")
    by_position = sorted(
        zip(prompter.positions(item, str(request.key["order"])), derived["distribution"], strict=True)
    )
    return {"chances": [chance for _, chance in by_position], "option_mass": derived["option_mass"]}
