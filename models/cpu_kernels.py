"""Faster matrix products on a CPU, through the oneDNN library that torch ships.

By default torch multiplies 32-bit matrices with MKL, which runs at half the speed on many processors and
rearranges the weights at every call.
"""

import functools
import os
import platform
from typing import Any

import torch

_MOST_BYTES_TO_COPY = 2 * 2**30
_USUAL_ROWS = 64

# oneDNN and torch each keep a routine for the last 1,024 shapes of input, which comes to hundreds of
# megabytes when every pass has another length. They read these limits at their first product.
for _name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.setdefault(_name, "64")


def speed_up_linear_layers(model: Any) -> None:
    """Route the model's plain linear layers through oneDNN, for inference only, where that works."""
    layers = _suitable_layers(model)
    # Weights in oneDNN's own layout are faster still, but they are a second copy.
    may_copy = sum(layer.weight.nbytes for layer in layers) <= _MOST_BYTES_TO_COPY
    for layer in layers:
        layer.forward = _inference(layer, may_copy)


def speed_up_frozen_layers(model: Any) -> None:
    """The same for training, in the layers whose weights need no gradient."""
    # On Intel's own processors MKL is the faster at the sizes of training, by about a fifth.
    if "Intel" in torch.cpu.get_capabilities().get("cpu_name", ""):
        return
    for layer in _suitable_layers(model):
        if not any(parameter.requires_grad for parameter in layer.parameters()):
            layer.forward = _training(layer)


def _suitable_layers(model: Any) -> list[Any]:
    layers = [
        layer
        for layer in model.modules()
        if type(layer) is torch.nn.Linear and layer.weight.is_cpu and layer.weight.dtype == torch.float32
    ]
    return layers if layers and _works() else []


def _product(inputs: torch.Tensor, weight: torch.Tensor, bias: Any) -> torch.Tensor:
    return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")


def _inference(layer: Any, may_copy: bool) -> Any:
    weight = layer.weight.detach()
    if may_copy:
        weight = torch.ops.mkldnn._reorder_linear_weight(weight, _USUAL_ROWS)

    def forward(inputs: torch.Tensor) -> torch.Tensor:
        if torch.is_grad_enabled() or not inputs.numel():
            return torch.nn.functional.linear(inputs, layer.weight, layer.bias)
        return _product(inputs, weight, layer.bias)

    return forward


def _training(layer: Any) -> Any:
    return lambda inputs: _FrozenLinear.apply(inputs, layer.weight, layer.bias)


class _FrozenLinear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: torch.Tensor, weight: torch.Tensor, bias: Any) -> torch.Tensor:
        context.weight = weight
        return _product(inputs, weight, bias)

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, None, None]:
        return _product(gradient, context.weight.t(), None), None, None


@functools.cache
def _works() -> bool:
    """These operators are torch's own business, so another release may lack them or change them."""
    if platform.machine().lower() not in ("x86_64", "amd64"):
        return False
    try:
        with torch.inference_mode(False), torch.enable_grad():
            layer = torch.nn.utils.skip_init(torch.nn.Linear, 3, 2).requires_grad_(False)
            layer.weight.copy_(torch.arange(6.0).reshape(2, 3))
            layer.bias.fill_(1)
            inputs = torch.arange(12.0).reshape(2, 2, 3).requires_grad_()
            usual, trained = layer(inputs), _training(layer)(inputs)
            first, second = (torch.autograd.grad(each.square().sum(), inputs)[0] for each in (usual, trained))
            with torch.no_grad():
                inferred = [_inference(layer, may_copy)(inputs) for may_copy in (True, False)]
    except (AttributeError, RuntimeError, TypeError):
        return False
    return first.equal(second) and all(usual.equal(each) for each in [trained, *inferred])
