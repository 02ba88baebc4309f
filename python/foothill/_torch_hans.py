"""The HANS operators in PyTorch's dispatcher, in forms that change none of their operands."""

from collections.abc import Sequence
from typing import Any

import torch

from foothill import _dispatch, _hans
from foothill._torch_library import define


def _fake_encoded(input: Any, reshuff: bool) -> tuple[Any, ...]:
    new_size = torch.library.get_ctx().new_dynamic_size
    mantissa = input.numel() * (input.itemsize - 1) // input.itemsize
    parts = (input.new_empty(size) for size in (mantissa, new_size(), new_size()))
    return input.new_empty(256, dtype=torch.int32), *parts


def _encoded_over(input: Any, pdf: Any, statistic: bool, reshuff: bool, *parts: Any) -> Any:
    pdf, *copies = (each.clone() for each in (pdf, *parts))
    _dispatch.run("HansEncode", input, pdf, statistic, reshuff, *copies)
    return pdf, *copies


def _fake_encoded_over(input: Any, pdf: Any, statistic: bool, reshuff: bool, *parts: Any) -> Any:
    return tuple(torch.empty_like(each) for each in (pdf, *parts))


_PARTS = "Tensor mantissa, Tensor fixed, Tensor var"
_FOUR = "(Tensor, Tensor, Tensor, Tensor)"
define("HansEncode", f"(Tensor input, bool reshuff) -> {_FOUR}", _hans.encoded, _fake_encoded)
define(
    "HansEncodeOver",
    f"(Tensor input, Tensor pdf, bool statistic, bool reshuff, {_PARTS}) -> {_FOUR}",
    _encoded_over,
    _fake_encoded_over,
)
define(
    "HansDecode",
    f"({_PARTS}, Tensor pdf, bool reshuff) -> Tensor",
    _hans.decoded,
    lambda mantissa, *rest: _hans.room_for_original(mantissa),
)


def _require_no_gradient(name: str, operands: Sequence[Any]) -> None:
    tensors = [each for each in operands if isinstance(each, torch.Tensor)]
    if torch.is_grad_enabled() and any(each.requires_grad for each in tensors):
        raise ValueError(
            f"aclnn{name}: it has no gradient; call detach() on a tensor that requires grad"
        )


def call_for_new_results(name: str, operands: Sequence[Any]) -> Any:
    _require_no_gradient(name, operands)
    return getattr(torch.ops.foothill, name)(*operands)


def call(name: str, operands: Sequence[Any]) -> Any:
    """The operands are in aclnn's order, and the outputs among them are written."""
    _require_no_gradient(name, operands)
    if name == "HansEncode":
        pdf, *parts = torch.ops.foothill.HansEncodeOver(*operands)
        if operands[2]:
            operands[1].copy_(pdf)
        for out, part in zip(operands[4:], parts, strict=True):
            out.copy_(part)
        return operands[-1]
    out, original = operands[-1], torch.ops.foothill.HansDecode(*operands[:-1])
    if out.dtype != original.dtype:
        raise TypeError(f"aclnn{name}: out has dtype {out.dtype}; it must be {original.dtype}")
    if out.numel() != original.numel():
        raise ValueError(
            f"aclnn{name}: out has {out.numel()} elements; it must have {original.numel()}"
        )
    return out.copy_(original.view(out.shape))
