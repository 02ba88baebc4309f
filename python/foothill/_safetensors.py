"""The safetensors layout, as the original of an archive."""

import json
import math
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np

from foothill import _core
from foothill._arrays import bytes_of, dtype_name, empty, framework_of, memory_of
from foothill._tracing import never_compiled, unobserved

_MOST_HEADER_BYTES = 32 << 20  # the archive's limit

# By Python's name: safetensors' name, and the archive's.
DTYPES = {
    "bfloat16": ("BF16", "bf16"),
    "float16": ("F16", "fp16"),
    "float32": ("F32", "fp32"),
    "float64": ("F64", "fp64"),
    "float8_e4m3fn": ("F8_E4M3", "fp8_e4m3"),
    "float8_e5m2": ("F8_E5M2", "fp8_e5m2"),
    "float8_e8m0fnu": ("F8_E8M0", "fp8_e8m0"),
    "float8_e4m3fnuz": ("F8_E4M3FNUZ", "fp8_e4m3fnuz"),
    "float8_e5m2fnuz": ("F8_E5M2FNUZ", "fp8_e5m2fnuz"),
    "complex64": ("C64", "complex64"),
    "bool": ("BOOL", "bool"),
    **{f"int{bits}": (f"I{bits}", f"int{bits}") for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": (f"U{bits}", f"uint{bits}") for bits in (8, 16, 32, 64)},
}
_BY_ARCHIVE_NAME = {ours: name for name, (_, ours) in DTYPES.items()}


def parts_of(tensors: Mapping[str, Any], metadata: Mapping[str, str] | None) -> list[Any]:
    """A header, and then the tensors' own memory."""
    if not isinstance(tensors, Mapping):
        raise TypeError(f"tensors is a {type(tensors).__name__}; it must be a dict")
    header: dict[str, Any] = {}
    if metadata is not None:
        if not all(isinstance(text, str) for pair in dict(metadata).items() for text in pair):
            raise TypeError("the keys and values of metadata must be strings")
        header["__metadata__"] = dict(metadata)
    arrays = {}
    for name, array in tensors.items():
        if not isinstance(name, str) or name == "__metadata__":
            raise ValueError(f"{name!r} cannot name a tensor")
        if framework_of(array, f"tensor {name!r}") == "np" and not array.dtype.isnative:
            arrays[name] = array.astype(array.dtype.newbyteorder("="))
        else:
            # Another thread may give the array a new shape or dtype, but this view keeps its own.
            is_numpy = isinstance(array, np.ndarray | np.generic)
            arrays[name] = np.asarray(array).view() if is_numpy else array.detach()
        if dtype_name(arrays[name]) not in DTYPES:
            raise TypeError(f"tensor {name!r} has dtype {array.dtype}, which cannot be saved")
        if array.ndim > 64:
            raise ValueError(f"tensor {name!r} has {array.ndim} dimensions; the limit is 64")
    parts, end = [], 0
    # The widest first, so that each tensor is aligned.
    for name, array in sorted(arrays.items(), key=lambda item: -item[1].itemsize):
        parts.append(bytes_of(array))
        begin, end = end, end + parts[-1].nbytes
        dtype = DTYPES[dtype_name(array)][0]
        header[name] = {"dtype": dtype, "shape": list(array.shape), "data_offsets": [begin, end]}
    text = json.dumps(header, separators=(",", ":"), ensure_ascii=False).encode()
    text += b" " * (-len(text) % 8)
    if len(text) > _MOST_HEADER_BYTES:
        raise ValueError("the names and metadata pass the limit of 32 MiB; use several files")
    return [len(text).to_bytes(8, "little") + text, *parts]


@dataclass(frozen=True)
class Entry:
    name: str
    dtype: str
    shape: tuple[int, ...]
    offset: int

    def checked_dtype(self) -> str:
        if self.dtype not in DTYPES:
            raise TypeError(
                f"tensor {self.name!r} has dtype {self.dtype!r}, which is not supported"
            )
        return self.dtype

    def rows(self, begin: int, end: int) -> "Entry":
        row_bytes = math.prod(self.shape[1:]) * np.dtype(self.checked_dtype()).itemsize
        shape = (end - begin, *self.shape[1:])
        return Entry(self.name, self.dtype, shape, self.offset + begin * row_bytes)


class Contents:
    """The tensors of an open archive."""

    def __init__(self, archive: _core.Archive, subject: str) -> None:
        kind, tensors = archive.describe()
        if kind != "safetensors":
            raise ValueError(f"{subject} is not the archive of a safetensors file")
        self._archive = archive
        self.entries = {
            name: Entry(name, _BY_ARCHIVE_NAME.get(dtype, f"<{dtype}>"), tuple(shape), offset)
            for name, dtype, shape, offset, _ in tensors
        }
        size = int.from_bytes(read_range(archive, 0, 8), "little")
        try:
            header = json.loads(read_range(archive, 8, size))
        except RecursionError:
            raise ValueError(f"{subject} has a header that is nested too deeply") from None
        self.metadata: dict[str, str] | None = header.pop("__metadata__", None)
        if lost := header.keys() - self.entries.keys():
            raise ValueError(f"{subject} holds a file that ends before tensor {min(lost)!r} does")

    @never_compiled
    def read(self, entries: list[Entry], framework: str) -> list[Any]:
        """The entries are in the order of their bytes."""
        with unobserved() if framework == "pt" else nullcontext():
            arrays = [empty(framework, each.checked_dtype(), each.shape) for each in entries]
            pairs = zip(entries, arrays, strict=True)
            self._archive.read_into([(entry.offset, memory_of(array)) for entry, array in pairs])
        return arrays


@never_compiled
def read_range(archive: _core.Archive, offset: int, size: int) -> bytes:
    buffer = np.empty(size, np.uint8)
    archive.read_into([(offset, buffer)])
    return buffer.tobytes()
