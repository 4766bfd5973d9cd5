"""The ways of reaching a model."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

from ...core.errors import InputError
from ..answers import Deliver, Request
from ..options import HOSTED_PREFIX, CollectOptions


class Backend(Protocol):
    """Making one is cheap: a run that finds everything stored loads no weights and needs no key."""

    counts_exactly: bool

    @property
    def identity(self) -> dict[str, Any]:
        """Everything that changes the answers and is known without loading. Never a secret."""

    @property
    def context_tokens(self) -> int | None:
        """The most tokens that a prompt and its reply may hold, if that is known."""

    def count_tokens(self, text: str) -> int: ...

    def show(self, request: Request) -> str:
        """The prompt as the model would get it."""

    def start(self) -> Mapping[str, Any]:
        """Get ready to answer, and give the rest of the identity."""

    def answer(self, requests: Sequence[Request], deliver: Deliver) -> None:
        """Deliver each answer once, as soon as it is known. Raises InputError if going on is useless."""


def open_backend(options: CollectOptions) -> Backend:
    if options.model is None:
        raise InputError("No model was given. Name one with --model.")
    if options.is_hosted:
        from .hosted import HostedBackend

        return HostedBackend(options.model.removeprefix(HOSTED_PREFIX), options)
    from .local import LocalBackend

    return LocalBackend(options.model, options)


def display_name(options: CollectOptions) -> str:
    """The given name, or the last part of the model's own, and of its adapter's."""
    if options.name or not options.model:
        return (options.name or "").strip()
    if options.is_hosted:
        return options.model.removeprefix(HOSTED_PREFIX).rstrip("/").rpartition("/")[2]
    paths = [Path(name).expanduser() for name in (options.model, options.adapter) if name]
    return "+".join(path.resolve().name if path.name in ("", "..") else path.name for path in paths)
