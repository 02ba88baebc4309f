"""`.fh` files of named tensors, with the safetensors library's interface."""

from __future__ import annotations

import copy
import operator
import os
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from foothill import _core
from foothill._arrays import AnyArray, checked_framework
from foothill._safetensors import DTYPES, Contents, Entry, parts_of, read_range
from foothill._tracing import never_compiled

PathLike: TypeAlias = str | os.PathLike[str]


@never_compiled
def save_file(
    tensors: Mapping[str, AnyArray], path: PathLike, metadata: Mapping[str, str] | None = None
) -> None:
    """Writes the archive of a safetensors file. It replaces `path` only once whole and flushed."""
    _core.compress_to_file(parts_of(tensors, metadata), os.fsencode(path))


@never_compiled
def load_file(path: PathLike, framework: str = "np", device: Any = "cpu") -> dict[str, Any]:
    """Reads every tensor, as NumPy arrays or, with `"pt"`, as PyTorch tensors on `device`.

    Raises ValueError if the file is damaged.
    """
    with safe_open(path, framework, device) as file:
        return file.get_tensors()


@never_compiled
def read_bytes(path: PathLike) -> bytes:
    """The original of any archive, such as a compressed `config.json`."""
    archive = _core.Archive(os.fsencode(path), True)
    archive.verify_structure()
    return read_range(archive, 0, archive.size)


class safe_open:
    """An open archive, from which only what is asked for is read. Threads may share it."""

    @never_compiled
    def __init__(self, filename: PathLike, framework: str = "np", device: Any = "cpu") -> None:
        self._framework = checked_framework(framework)
        if self._framework == "np" and str(device) != "cpu":
            raise ValueError(f"device is {device!r}; NumPy has only 'cpu'")
        self._device = device
        self._name = os.fsdecode(filename)
        archive = _core.Archive(os.fsencode(filename), True)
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
        return self._read([self._entry(name)])[0]

    def get_tensors(self) -> dict[str, Any]:
        """Reads all the tensors, and checks the rest of the file."""
        archive, contents = self._opened()
        archive.verify_structure()
        return dict(zip(contents.entries, self._read(list(contents.entries.values())), strict=True))

    def get_slice(self, name: str) -> TensorSlice:
        """A tensor that is read only when it is indexed."""
        return TensorSlice(copy.copy(self), self._entry(name))  # which outlasts the `with`

    def _opened(self) -> tuple[_core.Archive, Contents]:
        if (opened := self._open) is None:
            raise ValueError(f"{self._name} is closed")
        return opened

    def _entry(self, name: str) -> Entry:
        if (entry := self._opened()[1].entries.get(name)) is None:
            raise KeyError(f"{self._name} has no tensor named {name!r}")
        return entry

    def _read(self, entries: list[Entry]) -> list[Any]:
        arrays = self._opened()[1].read(entries, self._framework)
        return arrays if self._framework == "np" else [each.to(self._device) for each in arrays]


class TensorSlice:
    """Indexing it reads only the rows that a leading integer or slice spans."""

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
        entry = self._entry
        indices = index if isinstance(index, tuple) else (index,)
        first = indices[0] if indices and entry.shape else None
        if isinstance(first, slice) and (rows := range(entry.shape[0])[first]) is not None:
            if not rows:
                entry, first = entry.rows(0, 0), slice(None)
            else:
                entry, first = (
                    entry.rows(min(rows[0], rows[-1]), max(rows[0], rows[-1]) + 1),
                    slice(None, None, rows.step),
                )
            indices = (first, *indices[1:])
        elif isinstance(first, int | np.integer) and not isinstance(first, bool):
            row = range(entry.shape[0])[operator.index(first)]
            entry, indices = entry.rows(row, row + 1), (0, *indices[1:])
        return self._file._read([entry])[0][indices]
