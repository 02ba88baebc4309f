"""The activations' gradients. Autograd calls them itself; these are for use by hand."""

from foothill._arrays import Array
from foothill._dispatch import call


def hardshrink_backward(
    grad_output: Array, input: Array, lambd: float = 0.5, *, out: Array | None = None
) -> Array:
    """The gradient of `hardshrink`, from its input."""
    return call("HardshrinkBackward", grad_output, (input, lambd, out))


def softshrink_backward(
    grad_output: Array, input: Array, lambd: float = 0.5, *, out: Array | None = None
) -> Array:
    """The gradient of `softshrink`, from its input."""
    return call("SoftshrinkBackward", grad_output, (input, lambd, out))


def sigmoid_backward(grad_output: Array, output: Array, *, out: Array | None = None) -> Array:
    """The gradient of `sigmoid`, from its result."""
    return call("SigmoidBackward", grad_output, (output, out))


def silu_backward(grad_output: Array, input: Array, *, out: Array | None = None) -> Array:
    """The gradient of `silu`, from its input."""
    return call("SiluBackward", grad_output, (input, out))


def swish_backward(
    grad_output: Array, input: Array, beta: float = 1.0, *, out: Array | None = None
) -> Array:
    """The gradient of `swish`, from its input."""
    return call("SwishBackward", grad_output, (input, beta, out))


def swiglu_backward(
    grad_output: Array, input: Array, dim: int = -1, *, out: Array | None = None
) -> Array:
    """The gradient of `swiglu`, from its input."""
    return call("SwiGluGrad", grad_output, (input, dim, out))


def relu_backward(grad_output: Array, input: Array, *, out: Array | None = None) -> Array:
    """The gradient of `relu`, from its input."""
    return call("ThresholdBackward", grad_output, (input, 0, out))


def leaky_relu_backward(
    grad_output: Array, input: Array, negative_slope: float = 0.01, *, out: Array | None = None
) -> Array:
    """The gradient of `leaky_relu`, from its input."""
    return call("LeakyReluBackward", grad_output, (input, negative_slope, False, out))


def elu_backward(
    grad_output: Array, input: Array, alpha: float = 1.0, *, out: Array | None = None
) -> Array:
    """The gradient of `elu`, from its input."""
    return call("EluBackward", grad_output, (alpha, 1, 1, False, input, out))


def gelu_backward(
    grad_output: Array, input: Array, approximate: str = "none", *, out: Array | None = None
) -> Array:
    """The gradient of `gelu`, from its input."""
    return call("GeluBackwardV2", grad_output, (input, approximate, out))


def tanh_backward(grad_output: Array, output: Array, *, out: Array | None = None) -> Array:
    """The gradient of `tanh`, from its result."""
    return call("TanhBackward", grad_output, (output, out))


def mish_backward(grad_output: Array, input: Array, *, out: Array | None = None) -> Array:
    """The gradient of `mish`, from its input."""
    return call("MishBackward", grad_output, (input, out))


def softplus_backward(
    grad_output: Array,
    input: Array,
    beta: float = 1.0,
    threshold: float = 20.0,
    *,
    out: Array | None = None,
) -> Array:
    """The gradient of `softplus`, from its input."""
    return call("SoftplusBackward", grad_output, (input, beta, threshold, out))


def hardsigmoid_backward(grad_output: Array, input: Array, *, out: Array | None = None) -> Array:
    """The gradient of `hardsigmoid`, from its input."""
    return call("HardsigmoidBackward", grad_output, (input, out))


def hardswish_backward(grad_output: Array, input: Array, *, out: Array | None = None) -> Array:
    """The gradient of `hardswish`, from its input."""
    return call("HardswishBackward", grad_output, (input, out))


def hardtanh_backward(
    grad_output: Array,
    input: Array,
    min_val: float = -1.0,
    max_val: float = 1.0,
    *,
    out: Array | None = None,
) -> Array:
    """The gradient of `hardtanh`, from its input."""
    return call("HardtanhBackward", grad_output, (input, min_val, max_val, out))
