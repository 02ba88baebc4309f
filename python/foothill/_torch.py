"""The operators as `torch.ops.foothill.NAME`, for autograd and for PyTorch's transforms."""

from functools import partial
from typing import Any

import numpy as np
import torch

from foothill import _core, _dispatch, _torch_hans
from foothill._torch_library import define

_DTYPES = {number: getattr(torch, name) for name, number in _core.dtypes.items()}
_ARITHMETIC = {f"{name}{form}" for name in ("Add", "Sub", "Mul", "Div") for form in ("", "s")}


def _result_for(name: str, *operands: Any) -> Any:
    """Room for the result. The real operator and its stand-in both use this, so that they agree."""
    tensors = [each for each in operands if isinstance(each, torch.Tensor)]
    like, dtype = tensors[-1], tensors[0].dtype
    device = next((each.device for each in tensors if each.device.type != "cpu"), like.device)
    shape = list(like.shape)
    if name in _ARITHMETIC:
        dtype = torch.result_type(*operands[:2])
        if name.startswith("Div") and not dtype.is_floating_point:
            dtype = torch.float32
        try:
            shape = list(torch.broadcast_shapes(*(each.shape for each in tensors)))
        except RuntimeError as error:
            raise ValueError(f"aclnn{name}: {error}") from None
        like = tensors[0]
    elif name == "Cast":
        dtype = _DTYPES.get(operands[1], dtype)
    elif name == "SwiGlu" and -len(shape) <= operands[1] < len(shape):
        shape[operands[1]] //= 2
        return like.new_empty(shape)
    if shape == list(like.shape):
        return torch.empty_like(like, dtype=dtype, device=device)
    return like.new_empty(shape, dtype=dtype, device=device)


def _run(name: str, *operands: Any) -> Any:
    return _dispatch.run(name, *operands, _result_for(name, *operands))


def _register() -> None:
    for name, parameters in _core.parameters.items():
        if not name.startswith(("Inplace", "Hans")):
            listed = ", ".join(f"{kind} {each}_" for kind, each in parameters[:-1])
            define(name, f"({listed}) -> Tensor", partial(_run, name), partial(_result_for, name))


_register()


def _checked(name: str, kind: str, parameter: str, operand: Any) -> Any:
    # While compiling, a NumPy scalar is an array.
    if kind != "Tensor" and isinstance(operand, (np.generic, np.ndarray)):
        operand = operand.item()
    if (kind == "Tensor") != isinstance(operand, torch.Tensor) or (
        kind == "Scalar" and isinstance(operand, str)
    ):
        wanted = "a PyTorch tensor, like the others" if kind == "Tensor" else "a real number"
        raise TypeError(
            f"aclnn{name}: {parameter} is a {type(operand).__name__}; it must be {wanted}"
        )
    if kind != "Tensor":
        return (
            operand.item()
            if isinstance(operand, np.generic)
            else 1
            if operand is None and parameter.endswith("Optional")
            else operand
        )
    if operand.device.type not in ("cpu", "cuda", "meta") or operand.layout != torch.strided:
        raise ValueError(f"aclnn{name}: {parameter} must be dense, and on the CPU or a CUDA GPU")
    return operand


def call(name: str, operands: tuple[Any, ...]) -> Any:
    """For tensors that PyTorch's dispatcher has to see."""
    if proxies := [each for each in operands if isinstance(each, torch.fx.Proxy)]:
        # A symbolic trace knows no shapes or dtypes, so its graph makes the whole call later.
        return torch.overrides.handle_torch_function(
            _dispatch.call, proxies, name, operands[0], operands[1:]
        )
    parameters = _core.parameters[name]
    out = operands[-1]
    inputs = [
        _checked(name, *each, operand)
        for each, operand in zip(parameters[:-1], operands[:-1], strict=True)
    ]
    if out is None:
        return getattr(torch.ops.foothill, name)(*inputs)
    _checked(name, *parameters[-1], out)
    if name.startswith("Hans"):
        return _torch_hans.call(name, [*inputs, out])
    if name == "InplaceCopy":
        number = _core.dtypes.get(str(inputs[0].dtype).removeprefix("torch."), -1)
        return inputs[0].copy_(torch.ops.foothill.Cast(out, number))
    # Autograd may keep an input, which `out` would overwrite.
    result = getattr(torch.ops.foothill, name)(
        *(each.clone() if each is out else each for each in inputs)
    )
    if result.shape != out.shape:
        raise ValueError(f"aclnn{name}: out has shape {out.shape}; it must be {result.shape}")
    if not (
        torch.can_cast(result.dtype, out.dtype)
        if name in _ARITHMETIC
        else result.dtype == out.dtype
    ):
        raise TypeError(
            f"aclnn{name}: out has dtype {out.dtype}, but the result has {result.dtype}"
        )
    return out.copy_(result)
