"""The activations, with the names and arguments of `torch.nn.functional`."""

from foothill._arrays import Array
from foothill._dispatch import call


def _target(input: Array, out: Array | None) -> Array:
    if out is not None:
        raise ValueError("inplace and out cannot both be given")
    return input


def _gelu_mode(approximate: str) -> int:
    if approximate not in ("none", "tanh"):
        raise ValueError(f"approximate is {approximate!r}; it must be 'none' or 'tanh'")
    return int(approximate == "tanh")


def hardshrink(input: Array, lambd: float = 0.5, *, out: Array | None = None) -> Array:
    """0 where |x| <= lambd, and x elsewhere."""
    return call("Hardshrink", input, (lambd, out))


def softshrink(input: Array, lambd: float = 0.5, *, out: Array | None = None) -> Array:
    """x, moved towards 0 by up to lambd."""
    return call("Softshrink", input, (lambd, out))


def sigmoid(input: Array, *, out: Array | None = None) -> Array:
    """1 / (1 + exp(-x))."""
    return call("Sigmoid", input, (out,))


def silu(input: Array, inplace: bool = False, *, out: Array | None = None) -> Array:
    """x * sigmoid(x)."""
    return call("Silu", input, (_target(input, out) if inplace else out,))


def swish(input: Array, beta: float = 1.0, *, out: Array | None = None) -> Array:
    """x * sigmoid(beta * x)."""
    return call("Swish", input, (beta, out))


def swiglu(input: Array, dim: int = -1, *, out: Array | None = None) -> Array:
    """silu of the first half along dim, times the second half."""
    return call("SwiGlu", input, (dim, out))


def relu(input: Array, inplace: bool = False, *, out: Array | None = None) -> Array:
    """max(x, 0)."""
    return call("Relu", input, (_target(input, out) if inplace else out,))


def leaky_relu(
    input: Array, negative_slope: float = 0.01, inplace: bool = False, *, out: Array | None = None
) -> Array:
    """x where it is positive, and negative_slope * x elsewhere."""
    return call("LeakyRelu", input, (negative_slope, _target(input, out) if inplace else out))


def elu(
    input: Array, alpha: float = 1.0, inplace: bool = False, *, out: Array | None = None
) -> Array:
    """x, or where it is negative, alpha * (exp(x) - 1)."""
    return call("Elu", input, (alpha, 1, 1, _target(input, out) if inplace else out))


def gelu(input: Array, approximate: str = "none", *, out: Array | None = None) -> Array:
    """x times the normal distribution function, or with `"tanh"` the usual approximation."""
    return call("GeluV2", input, (_gelu_mode(approximate), out))


def tanh(input: Array, *, out: Array | None = None) -> Array:
    """The hyperbolic tangent."""
    return call("Tanh", input, (out,))


def mish(input: Array, inplace: bool = False, *, out: Array | None = None) -> Array:
    """x * tanh(softplus(x))."""
    return call("Mish", input, (_target(input, out) if inplace else out,))


def softplus(
    input: Array, beta: float = 1.0, threshold: float = 20.0, *, out: Array | None = None
) -> Array:
    """log(1 + exp(beta * x)) / beta; or x, where beta * x > threshold."""
    return call("Softplus", input, (beta, threshold, out))


def hardsigmoid(input: Array, inplace: bool = False, *, out: Array | None = None) -> Array:
    """min(max(x + 3, 0), 6) / 6."""
    return call("Hardsigmoid", input, (_target(input, out) if inplace else out,))


def hardswish(input: Array, inplace: bool = False, *, out: Array | None = None) -> Array:
    """x * hardsigmoid(x)."""
    return call("Hardswish", input, (_target(input, out) if inplace else out,))


def hardtanh(
    input: Array,
    min_val: float = -1.0,
    max_val: float = 1.0,
    inplace: bool = False,
    *,
    out: Array | None = None,
) -> Array:
    """x, held from min_val to max_val."""
    if min_val > max_val:
        raise ValueError(f"min_val is {min_val}, which is more than max_val, {max_val}")
    return call("Hardtanh", input, (min_val, max_val, _target(input, out) if inplace else out))
