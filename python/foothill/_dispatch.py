"""The way from a public function to an operator of the table."""

from sys import modules
from typing import Any

from foothill._arrays import Array
from foothill._core import operators


def call(name: str, first: Array, *rest: Any) -> Array:
    """The operands are in aclnn's order. The last is the result, or None for a new one."""
    if "torch" not in modules or not modules["torch"].compiler.is_dynamo_compiling():
        result: Array = operators[name](first, *rest)
        if result is not NotImplemented:
            return result
    from foothill import _torch

    result = _torch.call(name, (first, *rest))
    return result
