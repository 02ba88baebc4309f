"""One array as an archive in memory."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np

from foothill import _core, _npy
from foothill._arrays import (
    AnyArray,
    bytes_of,
    checked_framework,
    dtype_name,
    framework_of,
    memory_of,
)
from foothill._safetensors import DTYPES, Contents, parts_of
from foothill._tracing import never_compiled


@never_compiled
def compress(array: AnyArray) -> bytes:
    """Compresses an array losslessly, with its dtype and shape.

    The result is a `.fh` archive: of a safetensors file with the one tensor `data`, or else of a
    `.npy` file, for a dtype that only NumPy has.
    """
    framework = framework_of(array, "array")
    if dtype_name(array) in DTYPES:
        return _core.compress(parts_of({"data": array}, None), "")
    given: Any = array
    if framework == "pt" and dtype_name(array) == "complex128":
        given = bytes_of(array).view(np.complex128).reshape(array.shape)
    elif framework == "pt" or not _npy.can_hold(given.dtype):
        raise TypeError(f"array has dtype {array.dtype}, which cannot be stored")
    return _core.compress(_npy.parts_of(given), "")


def _require_room(out: Any, dtype: str, shape: tuple[int, ...]) -> None:
    is_tensor = framework_of(out, "out") == "pt"
    if dtype_name(out) != dtype or tuple(out.shape) != shape:
        raise ValueError(
            f"out is {dtype_name(out)} of shape {tuple(out.shape)}; "
            f"the data is {dtype} of shape {shape}"
        )
    if is_tensor and out.requires_grad and sys.modules["torch"].is_grad_enabled():
        raise ValueError("out requires a gradient; fill it under torch.no_grad()")
    if not is_tensor and not (isinstance(out, np.ndarray) and out.flags.writeable):
        raise ValueError("out is read-only")


def _takes_bytes_directly(out: Any, data: Any) -> bool:
    if isinstance(out, np.ndarray):
        is_plain = out.flags.c_contiguous
    else:
        is_plain = out.is_cpu and out.is_contiguous() and not (out.is_conj() or out.is_neg())
    return is_plain and not np.may_share_memory(bytes_of(out), np.frombuffer(data, np.uint8))


def _filled(out: Any, values: Any) -> Any:
    out[...] = values
    return out


@never_compiled
def decompress(
    data: bytes | bytearray | memoryview, framework: str = "np", *, out: AnyArray | None = None
) -> Any:
    """Restores what `compress` made, as a new NumPy array, or with `"pt"` a PyTorch tensor.

    With `out`, which must have that dtype and shape, the result goes there.
    Raises ValueError if any bit of `data` is damaged. `out` may then be partly written.
    """
    framework = checked_framework(framework)
    archive = _core.Archive(data, False)
    archive.verify_structure()
    if archive.describe()[0] == "safetensors":
        contents = Contents(archive, "data")
        if len(contents.entries) != 1:
            raise ValueError(f"data has {len(contents.entries)} tensors; load_file reads those")
        (entry,) = contents.entries.values()
        if out is None:
            return contents.read([entry], framework)[0]
        _require_room(out, entry.checked_dtype(), entry.shape)
        if not _takes_bytes_directly(out, data):
            return _filled(out, contents.read([entry], framework_of(out, "out"))[0])
        archive.read_into(
            [(entry.offset, memory_of(out.detach() if hasattr(out, "detach") else out))]
        )
        if not isinstance(out, np.ndarray):
            sys.modules["torch"].autograd.graph.increment_version(out)
        return out
    array = _npy.read(archive)
    if out is not None:
        _require_room(out, dtype_name(array), array.shape)
        return _filled(
            out, array if isinstance(out, np.ndarray) else sys.modules["torch"].from_numpy(array)
        )
    if framework == "np":
        return array
    import torch

    return torch.from_numpy(array)
