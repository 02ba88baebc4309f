"""What NumPy arrays and PyTorch tensors have in common: a dtype, a shape and bytes."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import ml_dtypes  # noqa: F401  (it gives NumPy the names of bfloat16 and the fp8 kinds)
import numpy as np
import numpy.typing as npt

# Not as `np.ma`, which loads on first use: a child forked during that would wait for it for ever.
from numpy.ma import MaskedArray

from foothill._tracing import require_untraced

if TYPE_CHECKING:
    import torch

AnyArray: TypeAlias = "npt.NDArray[Any] | torch.Tensor"
Array = TypeVar("Array", bound=AnyArray)
Bytes: TypeAlias = npt.NDArray[np.uint8]

_FRAMEWORKS = {"np": "np", "numpy": "np", "pt": "pt", "torch": "pt", "pytorch": "pt"}


def checked_framework(name: str) -> str:
    if name not in _FRAMEWORKS:
        raise ValueError(f"framework is {name!r}; it must be 'np' or 'pt'")
    return _FRAMEWORKS[name]


def framework_of(array: object, name: str) -> str:
    if isinstance(array, MaskedArray):
        raise TypeError(f"{name} is a masked array, whose mask would be lost")
    if isinstance(array, np.ndarray | np.generic):
        return "np"
    if (module := sys.modules.get("torch")) is not None and isinstance(array, module.Tensor):
        return "pt"
    kind = type(array).__name__
    raise TypeError(f"{name} is a {kind}; it must be a NumPy array or a PyTorch tensor")


def dtype_name(array: Any) -> str:
    """As NumPy and PyTorch both spell it. One in another byte order is as in `>f4`."""
    return str(array.dtype).removeprefix("torch.")


def bytes_of(array: Any) -> Bytes:
    """In row-major order. It shares the memory of an array that is in that order on the CPU."""
    if not isinstance(array, np.ndarray | np.generic):
        import torch

        if array.layout != torch.strided or array.is_meta or array.is_quantized or array.is_nested:
            raise ValueError("a sparse, nested, quantized or meta tensor has no plain elements")
        require_untraced(array)
        return memory_of(array.detach().cpu().resolve_conj().resolve_neg().contiguous())
    return memory_of(np.ascontiguousarray(array))


def memory_of(dense: Any) -> Bytes:
    """The memory of a plain array or tensor that is in row-major order on the CPU."""
    if isinstance(dense, np.ndarray):
        return dense.reshape(-1).view(np.uint8) if dense.nbytes else np.empty(0, np.uint8)
    import torch

    result: Bytes = dense.as_strided((dense.numel(),), (1,)).view(torch.uint8).numpy()
    return result


def empty(framework: str, dtype: str, shape: Sequence[int], device: Any = "cpu") -> Any:
    if framework == "np":
        return np.empty(shape, dtype)
    import torch

    if not isinstance(known := getattr(torch, dtype, None), torch.dtype):
        raise TypeError(f"PyTorch has no dtype {dtype}")
    return torch.empty(tuple(shape), dtype=known, device=device)
