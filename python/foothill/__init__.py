"""Ascend's operators, and lossless compression of tensors, for NumPy and PyTorch.

Operators take arrays or tensors of any strides without a copy, and return the same kind. `out=`
names where the result goes. `foothill.zarr` and `foothill.checkpoint` need Zarr and PyTorch.
`foothill.ascendc` runs your own kernels.
"""

import importlib
from types import ModuleType

from foothill import _core, _on_import
from foothill._activations import (
    elu,
    gelu,
    hardshrink,
    hardsigmoid,
    hardswish,
    hardtanh,
    leaky_relu,
    mish,
    relu,
    sigmoid,
    silu,
    softplus,
    softshrink,
    swiglu,
    swish,
    tanh,
)
from foothill._backward import (
    elu_backward,
    gelu_backward,
    hardshrink_backward,
    hardsigmoid_backward,
    hardswish_backward,
    hardtanh_backward,
    leaky_relu_backward,
    mish_backward,
    relu_backward,
    sigmoid_backward,
    silu_backward,
    softplus_backward,
    softshrink_backward,
    swiglu_backward,
    swish_backward,
    tanh_backward,
)
from foothill._codec import compress, decompress
from foothill._files import load_file, read_bytes, safe_open, save_file
from foothill._hans import hans_decode, hans_encode
from foothill._math import abs, add, cast, copy_, div, exp, log, mul, neg, rsqrt, sqrt, sub

__version__: str = _core.version

_on_import.register_with_torch()

__all__ = [
    "abs",
    "add",
    "cast",
    "compress",
    "copy_",
    "decompress",
    "div",
    "elu",
    "elu_backward",
    "exp",
    "gelu",
    "gelu_backward",
    "hans_decode",
    "hans_encode",
    "hardshrink",
    "hardshrink_backward",
    "hardsigmoid",
    "hardsigmoid_backward",
    "hardswish",
    "hardswish_backward",
    "hardtanh",
    "hardtanh_backward",
    "leaky_relu",
    "leaky_relu_backward",
    "load_file",
    "log",
    "mish",
    "mish_backward",
    "mul",
    "neg",
    "read_bytes",
    "relu",
    "relu_backward",
    "rsqrt",
    "safe_open",
    "save_file",
    "sigmoid",
    "sigmoid_backward",
    "silu",
    "silu_backward",
    "softplus",
    "softplus_backward",
    "softshrink",
    "softshrink_backward",
    "sqrt",
    "sub",
    "swiglu",
    "swiglu_backward",
    "swish",
    "swish_backward",
    "tanh",
    "tanh_backward",
]


def __getattr__(name: str) -> ModuleType:
    if name in ("ascendc", "checkpoint", "zarr"):
        return importlib.import_module(f"foothill.{name}")
    raise AttributeError(f"module 'foothill' has no attribute {name!r}")
