"""The operators as `torch.ops.foothill.NAME`, for autograd and for PyTorch's transforms."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch

from foothill import _core, _dispatch, _torch_hans
from foothill._torch_library import define
from foothill._torch_results import ARITHMETIC, elementwise_result, inferred_results


class _Parameter(NamedTuple):
    name: str
    type: str
    access: str
    is_optional: bool


_dispatch.is_compiling = torch.compiler.is_dynamo_compiling

_PARAMETERS = {
    name: [_Parameter(*each) for each in listed] for name, listed in _core.parameters.items()
}
_ELEMENTWISE = frozenset(_core.elementwise)


def _has_functional_form(name: str) -> bool:
    """Whether the operator only makes new tensors from its inputs. HANS has forms of its own."""
    return not name.startswith(("Inplace", "Hans")) and all(
        each.access != "modify" and (each.type == "Tensor" or each.access == "read")
        for each in _PARAMETERS[name]
    )


_FUNCTIONAL = frozenset(filter(_has_functional_form, _PARAMETERS))


def _in_aclnn_order(name: str, inputs: Any, outputs: Any) -> list[Any]:
    inputs, outputs = iter(inputs), iter(outputs)
    return [next(outputs if each.access == "write" else inputs) for each in _PARAMETERS[name]]


def _results_for(name: str, *inputs: Any) -> Any:
    """Makes room for the results. The real operator and its stand-in both use this, to agree."""
    if name in _ELEMENTWISE:
        return elementwise_result(name, inputs)
    results = inferred_results(name, _in_aclnn_order(name, inputs, [None] * len(_PARAMETERS[name])))
    return results[0] if len(results) == 1 else results


def _run(name: str, *inputs: Any) -> Any:
    results = _results_for(name, *inputs)
    outputs = results if isinstance(results, tuple) else (results,)
    return _dispatch.run(name, *_in_aclnn_order(name, inputs, outputs))


def _schema(parameters: list[_Parameter]) -> str:
    inputs = [each for each in parameters if each.access == "read"]
    listed = ", ".join(f"{each.type}{'?' * each.is_optional} {each.name}_" for each in inputs)
    outputs = ["Tensor"] * (len(parameters) - len(inputs))
    return f"({listed}) -> " + (outputs[0] if len(outputs) == 1 else f"({', '.join(outputs)})")


for _name in sorted(_FUNCTIONAL):
    define(_name, _schema(_PARAMETERS[_name]), partial(_run, _name), partial(_results_for, _name))


def _checked(name: str, parameter: _Parameter, operand: Any) -> Any:
    if operand is None and (parameter.is_optional or parameter.access == "write"):
        return None
    if parameter.type.endswith("[]"):
        member = _Parameter(parameter.name, parameter.type[:-2], "read", False)
        return [_checked(name, member, each) for each in operand]
    is_tensor = parameter.type == "Tensor"
    # While compiling, a NumPy scalar is an array.
    if not is_tensor and isinstance(operand, (np.generic, np.ndarray)):
        operand = operand.item()
    if is_tensor != isinstance(operand, torch.Tensor) or (
        parameter.type == "Scalar" and isinstance(operand, str)
    ):
        wanted = "a PyTorch tensor, like the others" if is_tensor else "a real number"
        raise TypeError(
            f"aclnn{name}: {parameter.name} is a {type(operand).__name__}; it must be {wanted}"
        )
    if is_tensor and (
        operand.device.type not in ("cpu", "cuda", "meta") or operand.layout != torch.strided
    ):
        raise ValueError(
            f"aclnn{name}: {parameter.name} must be dense, and on the CPU or a CUDA GPU"
        )
    return operand


def _delivered(name: str, result: Any, out: Any) -> Any:
    if out is None:
        return result
    if result.shape != out.shape:
        raise ValueError(f"aclnn{name}: out has shape {out.shape}; it must be {result.shape}")
    fits = torch.can_cast(result.dtype, out.dtype) if name in ARITHMETIC else False
    if not fits and result.dtype != out.dtype:
        raise TypeError(
            f"aclnn{name}: out has dtype {out.dtype}, but the result has {result.dtype}"
        )
    return out.copy_(result)


def _proxies_among(operands: Any) -> list[Any]:
    lists = [each if isinstance(each, (list, tuple)) else [each] for each in operands]
    return [each for members in lists for each in members if isinstance(each, torch.fx.Proxy)]


def call(name: str, operands: tuple[Any, ...]) -> Any:
    """Calls an operator on tensors that PyTorch's dispatcher has to see."""
    if proxies := _proxies_among(operands):
        # A symbolic trace knows no shapes or dtypes, so its graph makes the whole call later.
        return torch.overrides.handle_torch_function(
            _dispatch.call, proxies, name, operands[0], operands[1:]
        )
    parameters = _PARAMETERS[name]
    checked = [_checked(name, *each) for each in zip(parameters, operands, strict=True)]
    if name.startswith("Hans"):
        return _torch_hans.call(name, checked)
    if name == "InplaceCopy":
        destination, source = checked
        number = _core.dtypes.get(str(destination.dtype).removeprefix("torch."), -1)
        return destination.copy_(torch.ops.foothill.Cast(source, number))
    if name not in _FUNCTIONAL:
        raise ValueError(f"aclnn{name}: it cannot run under autograd, a tracer or a mode")
    pairs = list(zip(parameters, checked, strict=True))
    outs = [operand for each, operand in pairs if each.access == "write"]
    # Autograd may keep an input, which an output would overwrite.
    inputs = [
        operand.clone() if operand is not None and any(operand is out for out in outs) else operand
        for each, operand in pairs
        if each.access == "read"
    ]
    results = getattr(torch.ops.foothill, name)(*inputs)
    if len(outs) == 1:
        return _delivered(name, results, outs[0])
    return tuple(_delivered(name, *each) for each in zip(results, outs, strict=True))
