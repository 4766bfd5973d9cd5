"""Which answers a command wants, which of them its store lacks, and which it has added."""

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ..core.errors import InputError, quoted
from .answers import Answer, Key
from .estimate import Estimate
from .store import slot_of
from .store_writer import Store


@dataclass(frozen=True)
class Place:
    """Where an answer belongs, and a hash of the request that it must answer."""

    model: str
    answered_by: str
    key: Key
    request: str

    @functools.cached_property
    def slot(self) -> bytes:
        return slot_of(self.model, self.answered_by, self.key)

    @property
    def owner(self) -> tuple[str, str]:
        return self.model, self.answered_by


@dataclass
class Ledger:
    """What the sessions of one command share. `estimate` is set in a dry run, which writes nothing.

    `is_new` holds each slot that the command wanted, and whether it was this run that filled it.
    """

    store: Store
    estimate: Estimate | None = None
    is_new: dict[bytes, bool] = field(default_factory=dict)
    files: list[Path] = field(default_factory=list)

    def pin(self, owners: Iterable[tuple[str, str]], settings: Mapping[str, Any]) -> None:
        for model, answered_by in owners:
            self.store.pin(model, answered_by, settings)

    def is_missing(self, place: Place, seen: dict[bytes, str]) -> bool:
        """Whether this request has no final answer yet and is not among those `seen`, which it joins."""
        if place.slot in seen:
            if seen[place.slot] != place.request:
                raise ValueError(f"Two different requests have the key {place.key}.")
            return False
        seen[place.slot] = place.request
        self.is_new.setdefault(place.slot, False)
        if self.store.contents.outcome(place.slot) == "failed":
            return True
        if (entry := self.store.contents.answers[place.slot]).request != place.request:
            key = ", ".join(f"{name} {quoted(value, 30)}" for name, value in place.key.items() if value != "")
            raise InputError(
                f"{self.store.path.name}, line {entry.line} holds the answer for {key}, but the prompt or "
                "its settings have changed since. Answers to different prompts are never mixed: restore the "
                "earlier input, or use another output file."
            )
        return False

    def keep(self, place: Place, answer: Answer) -> None:
        where = {each.name: getattr(place, each.name) for each in fields(place)}
        given = {name: value for name, value in vars(answer).items() if value not in (None, "", {})}
        time = datetime.now(UTC).isoformat(timespec="seconds")
        self.store.append({"type": "answer", **where, **given, "time": time})
        self.is_new[place.slot] = True
