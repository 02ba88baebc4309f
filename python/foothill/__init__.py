"""Ascend's operators, and lossless compression of tensors, for NumPy and PyTorch.

Operators take arrays or tensors of any strides without a copy, and return the same kind. `out=`
names where the result goes. `foothill.checkpoint` and `foothill.nn` need PyTorch, and
`foothill.zarr` and `foothill.transformers` the packages of those names. `foothill.ascendc` runs
your own kernels.
"""

import importlib
import typing
from types import ModuleType

from foothill import _core, _on_import
from foothill._activations import gelu as gelu
from foothill._activations import hardtanh as hardtanh
from foothill._codec import compress as compress
from foothill._codec import decompress as decompress
from foothill._files import load_file as load_file
from foothill._files import read_bytes as read_bytes
from foothill._files import safe_open as safe_open
from foothill._files import save_file as save_file
from foothill._hans import hans_bound as hans_bound
from foothill._hans import hans_decode as hans_decode
from foothill._hans import hans_encode as hans_encode
from foothill._math import add as add
from foothill._math import cast as cast
from foothill._math import copy_ as copy_
from foothill._math import div as div
from foothill._math import mul as mul
from foothill._math import sub as sub
from foothill._operators import *  # noqa: F403
from foothill._saved_tensors import compressed_activations as compressed_activations
from foothill._state import load as load
from foothill._state import save as save

__version__: str = _core.version

# Type checkers cannot follow a computed list, and find the same names in the imports above.
if not typing.TYPE_CHECKING:
    __all__ = [
        name
        for name, value in globals().items()
        if callable(value) and value.__module__.startswith("foothill.")
    ]

_on_import.register_with_torch()


def __getattr__(name: str) -> ModuleType:
    if name in ("ascendc", "checkpoint", "nn", "transformers", "zarr"):
        return importlib.import_module(f"foothill.{name}")
    raise AttributeError(f"module 'foothill' has no attribute {name!r}")
