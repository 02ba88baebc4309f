"""Makes room for an operator's results from PyTorch tensors, which may have no data."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch.utils._pytree import tree_leaves, tree_map_only

from foothill import _core

ARITHMETIC = {f"{name}{form}" for name in ("Add", "Sub", "Mul", "Div") for form in ("", "s")}
_DTYPES = {number: getattr(torch, name) for name, number in _core.dtypes.items()}


def _device_of(tensors: Sequence[Any]) -> Any:
    return next((each.device for each in tensors if each.device.type != "cpu"), "cpu")


def elementwise_result(name: str, inputs: Sequence[Any]) -> Any:
    """Sizes that are symbols stay symbols, so a compiled program serves every shape."""
    tensors = [each for each in inputs if isinstance(each, torch.Tensor)]
    like, dtype = tensors[-1], tensors[0].dtype
    shape = list(like.shape)
    if name in ARITHMETIC:
        dtype = torch.result_type(*inputs[:2])
        if name.startswith("Div") and not dtype.is_floating_point:
            dtype = torch.float32
        try:
            shape = list(torch.broadcast_shapes(*(each.shape for each in tensors)))
        except RuntimeError as error:
            raise ValueError(f"aclnn{name}: {error}") from None
        like = tensors[0]
    elif name == "Cast":
        dtype = _DTYPES.get(inputs[1], dtype)
    elif name == "SwiGlu" and -len(shape) <= inputs[1] < len(shape):
        shape[inputs[1]] //= 2
        return like.new_empty(shape)
    if shape == list(like.shape):
        return torch.empty_like(like, dtype=dtype, device=_device_of(tensors))
    return like.new_empty(shape, dtype=dtype, device=_device_of(tensors))


def _without_data(tensor: Any) -> Any:
    one = np.empty((), str(tensor.dtype).removeprefix("torch."))
    return np.broadcast_to(one, [int(size) for size in tensor.shape])


def inferred_results(name: str, operands: Sequence[Any]) -> tuple[Any, ...]:
    """Asks the operator's own `Infer`, which needs real sizes. Each output among them is None."""
    first, *rest = tree_map_only(torch.Tensor, _without_data, list(operands))
    device = _device_of([each for each in tree_leaves(operands) if isinstance(each, torch.Tensor)])
    return tuple(
        torch.empty(shape, dtype=getattr(torch, dtype), device=device)
        for dtype, shape in _core.infer(name, first, tuple(rest))
    )
