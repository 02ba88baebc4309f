"""One array as an archive in memory."""

from typing import Any

import numpy as np

from foothill import _core, _npy
from foothill._arrays import AnyArray, bytes_of, checked_framework, dtype_name, framework_of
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


@never_compiled
def decompress(data: bytes | bytearray | memoryview, framework: str = "np") -> Any:
    """Restores what `compress` made, as a new NumPy array, or with `"pt"` a PyTorch tensor.

    Raises ValueError if any bit of `data` is damaged.
    """
    framework = checked_framework(framework)
    archive = _core.Archive(data, False)
    archive.verify_structure()
    if archive.describe()[0] == "safetensors":
        contents = Contents(archive, "data")
        if len(contents.entries) != 1:
            raise ValueError(f"data has {len(contents.entries)} tensors; load_file reads those")
        return contents.read(list(contents.entries.values()), framework)[0]
    array = _npy.read(archive)
    if framework == "np":
        return array
    import torch

    return torch.from_numpy(array)
