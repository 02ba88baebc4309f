"""The way from a public function to an operator of the table."""

from typing import Any

from foothill._arrays import Array
from foothill._core import call as call_directly


def is_compiling() -> bool:
    """PyTorch's own function takes this one's place, once PyTorch is imported."""
    return False


def call(name: str, input: Array, rest: tuple[Any, ...]) -> Array:
    """The operands are in aclnn's order. An output that is None is made."""
    if not is_compiling():
        result: Array = call_directly(name, input, rest)
        if result is not NotImplemented:
            return result
    from foothill import _torch

    dispatched: Array = _torch.call(name, (input, *rest))
    return dispatched


def in_place_target(input: Array, out: Array | None) -> Array:
    if out is not None:
        raise ValueError("inplace and out cannot both be given")
    return input


def run(name: str, *operands: Any) -> Any:
    """Runs an operator on operands that PyTorch's dispatcher has nothing more to do with."""
    result = call_directly(name, operands[0], operands[1:])
    if result is NotImplemented:
        raise TypeError(f"aclnn{name}: it takes only dense tensors on the CPU or a CUDA GPU")
    return result
