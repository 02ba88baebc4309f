"""One array as an archive in memory."""

import io
from typing import Any

import numpy as np

from foothill import _core
from foothill._arrays import AnyArray, bytes_of, checked_framework, dtype_name, framework_of
from foothill._safetensors import DTYPES, Contents, parts_of, read_range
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
    elif framework == "pt" or given.dtype.hasobject or not _survives_npy(given.dtype):
        raise TypeError(f"array has dtype {array.dtype}, which cannot be stored")
    header = io.BytesIO()
    descr = np.lib.format.dtype_to_descr(given.dtype)
    facts = {"descr": descr, "fortran_order": False, "shape": given.shape}
    np.lib.format.write_array_header_2_0(header, facts)
    return _core.compress([header.getvalue(), bytes_of(given)], "")


def _survives_npy(dtype: np.dtype[Any]) -> bool:
    try:
        str(dtype).encode("latin-1")
        return bool(np.lib.format.descr_to_dtype(np.lib.format.dtype_to_descr(dtype)) == dtype)
    except (TypeError, UnicodeEncodeError):
        return False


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
    array = _read_npy(archive)
    if framework == "np":
        return array
    import torch

    return torch.from_numpy(array)


def _read_npy(archive: _core.Archive) -> Any:
    front = io.BytesIO(read_range(archive, 0, min(archive.size, 1 << 20)))
    readers = {
        b"\x93NUMPY\x01\x00": np.lib.format.read_array_header_1_0,
        b"\x93NUMPY\x02\x00": np.lib.format.read_array_header_2_0,
    }
    if (reader := readers.get(front.read(8))) is None:
        raise ValueError("data is an archive, but not of an array")
    shape, is_fortran, dtype = reader(front, max_header_size=1 << 20)
    if dtype.hasobject:
        raise ValueError("data holds Python objects, which are never unpickled")
    array = np.empty(shape[::-1] if is_fortran else shape, dtype)
    archive.read_into([(front.tell(), bytes_of(array))])
    return array.T if is_fortran else array
