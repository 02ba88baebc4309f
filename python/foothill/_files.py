"""`.fh` files of named tensors, with the safetensors library's interface."""

from __future__ import annotations

import copy
import operator
import os
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from foothill import _core
from foothill._arrays import AnyArray, checked_framework
from foothill._base import BaseLike, opened, require_apart
from foothill._base import PathLike as PathLike
from foothill._safetensors import DTYPES, Contents, Entry, parts_of, read_range
from foothill._tracing import never_compiled

_DEVICE = re.compile(r"(cpu|cuda|hpu|meta|mlu|mps|musa|npu|xla|xpu)(:[0-9]+)?|[0-9]+")


def _one_of(function: str, **spellings: Any) -> Any:
    """The value of a required argument that has several names."""
    given = [value for value in spellings.values() if value is not None]
    if len(given) != 1:
        names = " or ".join(map(repr, spellings))
        raise TypeError(f"{function}() takes one argument named {names}, but got {len(given)}")
    return given[0]


def _is_cpu(device: Any) -> bool:
    return device is None or str(device) == "cpu"


@never_compiled
def save_file(
    tensors: Mapping[str, AnyArray] | None = None,
    path: PathLike | None = None,
    metadata: Mapping[str, str] | None = None,
    *,
    tensor_dict: Mapping[str, AnyArray] | None = None,
    filename: PathLike | None = None,
    base: BaseLike = None,
) -> None:
    """Writes the archive of a safetensors file. It replaces `path` only once whole and flushed.

    `tensor_dict` and `filename` are safetensors' names for `tensors` and `path`.
    With `base`, only the differences from that model are stored, and loading needs it too. It is a
    file, a folder or an archive; or a list of them, in which each is the base of the one before.
    """
    tensors = _one_of("save_file", tensors=tensors, tensor_dict=tensor_dict)
    path = _one_of("save_file", path=path, filename=filename)
    require_apart(path, base)
    _core.compress_to_file(parts_of(tensors, metadata), os.fsencode(path), opened(base))


@never_compiled
def load_file(
    path: PathLike | None = None,
    framework: Any = None,
    device: Any = "cpu",
    *,
    filename: PathLike | None = None,
    backend: str = "mmap",
    base: BaseLike = None,
) -> dict[str, Any]:
    """Reads every tensor, as NumPy arrays or, with `"pt"`, as PyTorch tensors on `device`.

    `filename` is safetensors' name for `path`. A device in place of `framework`, or one other than
    the CPU without a framework, gives tensors, as `safetensors.torch.load_file` does.
    Raises ValueError if the file is damaged, or if it needs a `base` and that is missing or wrong.
    """
    path = _one_of("load_file", path=path, filename=filename)
    if framework is None:
        framework = "np" if _is_cpu(device) else "pt"
    elif _DEVICE.fullmatch(str(framework)) and _is_cpu(device):
        framework, device = "pt", framework
    with safe_open(path, framework, device, backend=backend, base=base) as file:
        return file.get_tensors()


@never_compiled
def read_bytes(path: PathLike, *, base: BaseLike = None) -> bytes:
    """The original of any archive, such as a compressed `config.json`."""
    archive = _core.Archive(os.fsencode(path), True, opened(base))
    archive.verify_structure()
    return read_range(archive, 0, archive.size)


class safe_open:
    """An open archive, from which only what is asked for is read. Threads may share it.

    Both of safetensors' values of `backend` are accepted, and make no difference.
    """

    @never_compiled
    def __init__(
        self,
        filename: PathLike,
        framework: str = "np",
        device: Any = "cpu",
        *,
        backend: str = "mmap",
        base: BaseLike = None,
    ) -> None:
        if backend not in ("mmap", "pread"):
            raise ValueError(f"backend is {backend!r}; it must be 'mmap' or 'pread'")
        self._framework = checked_framework(framework)
        if self._framework == "np" and not _is_cpu(device):
            raise ValueError(f"device is {device!r}; NumPy has only 'cpu'")
        self._device = device
        self._name = os.fsdecode(filename)
        archive = _core.Archive(os.fsencode(filename), True, opened(base))
        self._open: tuple[_core.Archive, Contents] | None = archive, Contents(archive, self._name)

    def __enter__(self) -> safe_open:
        return self

    def __exit__(self, *exception: object) -> None:
        self._open = None

    def keys(self) -> list[str]:
        """The tensors' names, sorted."""
        return sorted(self.offset_keys())

    def offset_keys(self) -> list[str]:
        """The tensors' names, in the order of their bytes."""
        return list(self._opened()[1].entries)

    def metadata(self) -> dict[str, str] | None:
        """What `save_file` was given."""
        return self._opened()[1].metadata

    def get_tensor(self, name: str) -> Any:
        """Reads one tensor. Raises KeyError if there is none of that name."""
        return self._on_device(self._read([self._entry(name)])[0])

    def get_tensors(self) -> dict[str, Any]:
        """Reads all the tensors, and checks the rest of the file."""
        archive, contents = self._opened()
        archive.verify_structure()
        arrays = self._read(list(contents.entries.values()))
        return dict(zip(contents.entries, map(self._on_device, arrays), strict=True))

    def get_slice(self, name: str) -> TensorSlice:
        """A tensor that is read only when it is indexed."""
        return TensorSlice(copy.copy(self), self._entry(name))  # which outlasts the `with`

    def _opened(self) -> tuple[_core.Archive, Contents]:
        if (both := self._open) is None:
            raise ValueError(f"{self._name} is closed")
        return both

    def _entry(self, name: str) -> Entry:
        if (entry := self._opened()[1].entries.get(name)) is None:
            raise KeyError(f"{self._name} has no tensor named {name!r}")
        return entry

    def _read(self, entries: list[Entry]) -> list[Any]:
        return self._opened()[1].read(entries, self._framework)

    def _on_device(self, array: Any) -> Any:
        return array if self._framework == "np" else array.to(self._device)


class TensorSlice:
    """Indexing it reads only the rows that a leading integer or slice spans.

    The result holds no memory but its own.
    """

    def __init__(self, file: safe_open, entry: Entry) -> None:
        self._file, self._entry = file, entry

    def get_shape(self) -> list[int]:
        """The whole tensor's shape."""
        return list(self._entry.shape)

    def get_dtype(self) -> str:
        """Its dtype as safetensors names it, such as `BF16`."""
        return DTYPES[self._entry.checked_dtype()][0]

    @never_compiled
    def __getitem__(self, index: Any) -> Any:
        entry, index = _rows_for(self._entry, index)
        rows = self._file._read([entry])[0]
        part = rows[index]
        if part.nbytes < rows.nbytes:  # A view would keep all the rows alive.
            part = part.copy() if self._file._framework == "np" else part.clone()
        return self._file._on_device(part)


def _rows_for(entry: Entry, index: Any) -> tuple[Entry, Any]:
    """The rows that must be read, and the index that picks the same elements from them."""
    # A list of numbers picks rows, but a list with slices in it stands for a tuple.
    if isinstance(index, list) and any(
        isinstance(each, slice) or each is ... or each is None for each in index
    ):
        index = tuple(index)
    indices = index if isinstance(index, tuple) else (index,)
    first = indices[0] if indices and entry.shape else None
    if isinstance(first, slice):
        if not (rows := range(entry.shape[0])[first]):
            return entry.rows(0, 0), (slice(None), *indices[1:])
        lowest, highest = sorted((rows[0], rows[-1]))
        return entry.rows(lowest, highest + 1), (slice(None, None, rows.step), *indices[1:])
    if isinstance(first, int | np.integer) and not isinstance(first, bool):
        row = range(entry.shape[0])[operator.index(first)]
        return entry.rows(row, row + 1), (0, *indices[1:])
    return entry, index
