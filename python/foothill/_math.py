"""Math and arithmetic, with PyTorch's names, arguments and type promotion."""

from typing import Any

import numpy as np

from foothill._arrays import Array
from foothill._core import dtypes
from foothill._dispatch import call

_NUMBERS = (float, int, np.generic)


def exp(input: Array, *, out: Array | None = None) -> Array:
    """e to the power of x."""
    return call("Exp", input, (out,))


def log(input: Array, *, out: Array | None = None) -> Array:
    """The natural logarithm."""
    return call("Log", input, (out,))


def sqrt(input: Array, *, out: Array | None = None) -> Array:
    """The square root."""
    return call("Sqrt", input, (out,))


def rsqrt(input: Array, *, out: Array | None = None) -> Array:
    """1 / sqrt(x)."""
    return call("Rsqrt", input, (out,))


def abs(input: Array, *, out: Array | None = None) -> Array:
    """|x|."""
    return call("Abs", input, (out,))


def neg(input: Array, *, out: Array | None = None) -> Array:
    """-x."""
    return call("Neg", input, (out,))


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
