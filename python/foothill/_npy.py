"""NumPy's `.npy` layout, as the original of an archive."""

import io
from typing import Any

import numpy as np

from foothill import _core
from foothill._arrays import bytes_of
from foothill._safetensors import read_range

_MAGIC = b"\x93NUMPY"
_MOST_HEADER_BYTES = 1 << 20  # Python's parser is not safe on a text of any length.

# By version: the bytes that give the header's length, and the header's encoding.
_VERSIONS = {b"\1\0": (2, "latin-1"), b"\2\0": (4, "latin-1"), b"\3\0": (4, "utf-8")}


def can_hold(dtype: np.dtype[Any]) -> bool:
    if dtype.hasobject:
        return False
    try:
        return bool(np.lib.format.descr_to_dtype(np.lib.format.dtype_to_descr(dtype)) == dtype)
    except TypeError:
        return False


def parts_of(array: Any) -> list[Any]:
    """A header, and then the array's own memory."""
    descr = np.lib.format.dtype_to_descr(array.dtype)
    text = repr({"descr": descr, "fortran_order": False, "shape": array.shape})
    header = text.encode()
    header += b" " * (-(len(header) + 13) % 64) + b"\n"  # The elements are aligned.
    if len(header) > _MOST_HEADER_BYTES:
        raise ValueError("array has a dtype whose description passes the limit of 1 MiB")
    version = b"\2\0" if text.isascii() else b"\3\0"
    return [_MAGIC + version + len(header).to_bytes(4, "little") + header, bytes_of(array)]


def read(archive: _core.Archive) -> Any:
    front = read_range(archive, 0, min(archive.size, 12))
    if len(front) < 12 or not front.startswith(_MAGIC):
        raise ValueError("data is an archive, but not of an array")
    if front[6:8] not in _VERSIONS:
        raise ValueError(f"data has version {front[6]}.{front[7]} of .npy, which is not supported")
    length_bytes, encoding = _VERSIONS[front[6:8]]
    begin = 8 + length_bytes
    length = int.from_bytes(front[8:begin], "little")
    if length > _MOST_HEADER_BYTES:
        raise ValueError("data has a .npy header that passes the limit of 1 MiB")
    # NumPy has no public reader for version 3.0, but with escapes any header is one of 2.0.
    text = read_range(archive, begin, length).decode(encoding).encode("ascii", "backslashreplace")
    shape, is_fortran, dtype = np.lib.format.read_array_header_2_0(
        io.BytesIO(len(text).to_bytes(4, "little") + text), max_header_size=len(text)
    )
    if dtype.hasobject:
        raise ValueError("data holds Python objects, which are never unpickled")
    array = np.empty(shape[::-1] if is_fortran else shape, dtype)
    archive.read_into([(begin + length, bytes_of(array))])
    return array.T if is_fortran else array
