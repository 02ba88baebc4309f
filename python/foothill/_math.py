"""Arithmetic and conversions, with PyTorch's names, arguments and type promotion."""

from typing import Any

import numpy as np

from foothill._arrays import Array
from foothill._core import dtypes
from foothill._dispatch import call

# A pickle may name this module for `exp` and its like, as version 0.1.0 had them here.
from foothill._operators import *  # noqa: F403

_NUMBERS = (float, int, np.generic)


def add(input: Array, other: Array | float, *, alpha: float = 1, out: Array | None = None) -> Array:
    """input + alpha * other."""
    return call("Adds" if isinstance(other, _NUMBERS) else "Add", input, (other, alpha, out))


def sub(input: Array, other: Array | float, *, alpha: float = 1, out: Array | None = None) -> Array:
    """input - alpha * other."""
    return call("Subs" if isinstance(other, _NUMBERS) else "Sub", input, (other, alpha, out))


def mul(input: Array, other: Array | float, *, out: Array | None = None) -> Array:
    """input * other."""
    return call("Muls" if isinstance(other, _NUMBERS) else "Mul", input, (other, out))


def div(input: Array, other: Array | float, *, out: Array | None = None) -> Array:
    """input / other. Integers give float32."""
    return call("Divs" if isinstance(other, _NUMBERS) else "Div", input, (other, out))


def cast(input: Array, dtype: Any, *, out: Array | None = None) -> Array:
    """A copy in another dtype: NumPy's, PyTorch's, or the name of one."""
    name = str(dtype).removeprefix("torch.")
    if name not in dtypes and not str(dtype).startswith("torch."):
        name = str(np.dtype(dtype))
    if name not in dtypes:
        raise TypeError(f"dtype is {name}; it must be one of {', '.join(dtypes)}")
    return call("Cast", input, (dtypes[name], out))


def copy_(destination: Array, source: Array) -> Array:
    """Overwrites destination with source, broadcast and converted, and returns it."""
    call("InplaceCopy", destination, (source,))
    return destination
