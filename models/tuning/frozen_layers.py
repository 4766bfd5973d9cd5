"""Computing the layers below an adapter only once for each batch, however many epochs see it."""

import contextlib
from collections.abc import Iterator
from typing import Any

import torch

from ..backends.packed_model import longest_packable
from .lora import decoder_layers

_MOST_BYTES = 2**30


@contextlib.contextmanager
def remembering_frozen_layers(model: Any, adapted: int | None) -> Iterator[None]:
    """While this lasts, a batch that was seen before starts at the `adapted` top layers.

    That is sound where layers pass nothing but their output to each other, and draw no random numbers.
    """
    frozen = list(decoder_layers(model))[:-adapted] if adapted else []
    rates = [value for name, value in model.config.to_dict().items() if name.endswith(("dropout", "pdrop"))]
    if not frozen or any(rates) or not longest_packable(model.config):
        yield
        return
    memory = _Memory()
    hook = model.get_decoder().register_forward_pre_hook(memory.begin, with_kwargs=True)
    for layer in frozen:
        layer.forward = memory.through(layer.forward, is_last=layer is frozen[-1])
    try:
        yield
    finally:
        hook.remove()
        for layer in frozen:
            del layer.forward


class _Memory:
    def __init__(self) -> None:
        self._outputs: dict[bytes, torch.Tensor] = {}
        self._key, self._bytes = b"", 0

    def begin(self, decoder: Any, arguments: tuple[Any, ...], named: dict[str, Any]) -> None:
        """Tokens and positions settle the mask too, in a packed sequence as in rows padded on the right."""
        given = [*arguments[:1], named.get("input_ids"), named.get("position_ids")]
        self._key = repr([each.tolist() for each in given if each is not None]).encode()

    def through(self, forward: Any, is_last: bool) -> Any:
        def remembered(hidden: torch.Tensor, *arguments: Any, **named: Any) -> torch.Tensor:
            if self._key in self._outputs:
                return self._outputs[self._key].to(hidden.device) if is_last else hidden
            with torch.no_grad():
                output = forward(hidden, *arguments, **named)
            if is_last and self._bytes + output.nbytes <= _MOST_BYTES:
                self._outputs[self._key] = output.cpu()
                self._bytes += output.nbytes
            return output

        return remembered
