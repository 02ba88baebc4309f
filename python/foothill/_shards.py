"""The files that hold a rank's shards of a distributed checkpoint.

Each is the archive of a safetensors file. A tensor of a dtype that safetensors lacks is stored as
bytes, in one more dimension, and the file's metadata names its dtype.
"""

from __future__ import annotations

import io
import re
import uuid
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.distributed.checkpoint.planner import ReadItem, WriteItem, WriteItemType
from torch.distributed.checkpoint.storage import WriteResult

from foothill import _core
from foothill._arrays import bytes_of, dtype_name
from foothill._files import safe_open, save_file
from foothill._safetensors import DTYPES

SHARD_FILE = re.compile(r"[0-9a-f]{32}-[0-9]+\.safetensors\.fh")

# Shards gather until they fill a file of this size, since each file costs a flush to the disk.
_FILE_BYTES = 32 << 20
_ENTRY_BYTES = 256  # for a shard's entry in the header, beside its name


class ShardWriter:
    """Writes files under new names, so that a save never touches an earlier checkpoint.

    If its `with` block fails, it removes them.
    """

    def __init__(self, folder: Path, data_is_stable: bool, base: _core.Base | None) -> None:
        """Data that is not stable is copied, as its planner may free it or fill it again."""
        self._folder = folder
        self._base = base
        self._data_is_stable = data_is_stable
        self._save = uuid.uuid4().hex
        self._written: list[Path] = []
        self._start_file()

    def __enter__(self) -> ShardWriter:
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        if failure is not None:
            for path in self._written:
                path.unlink(missing_ok=True)

    def add(self, item: WriteItem, data: torch.Tensor | io.BytesIO) -> WriteResult:
        # The same shard has the same name in every checkpoint, so a base's can be found.
        name = f"{item.index.fqn}#{','.join(map(str, item.index.offset or ()))}"
        while name in self._arrays:
            name += "+"
        array = self._array_of(item, name, data)
        result = WriteResult(item.index, array.nbytes, (self._file, name))
        self._size += array.nbytes + len(name) + _ENTRY_BYTES
        is_full = self._size >= _FILE_BYTES
        self._arrays[name] = array if is_full or self._data_is_stable else array.copy()
        if is_full:
            self.flush()
        return result

    def flush(self) -> None:
        if self._arrays:
            self._written.append(self._folder / self._file)
            save_file(self._arrays, self._written[-1], self._other_dtypes, base=self._base)
            self._start_file()

    def _start_file(self) -> None:
        self._file = f"{self._save}-{len(self._written)}.safetensors.fh"
        self._arrays: dict[str, Any] = {}
        self._other_dtypes: dict[str, str] = {}
        self._size = 0

    def _array_of(self, item: WriteItem, name: str, data: Any) -> Any:
        if item.type == WriteItemType.BYTE_IO and isinstance(data, io.BytesIO):
            return np.frombuffer(data.getbuffer(), np.uint8)
        if not isinstance(data, torch.Tensor):
            wanted = "BytesIO" if item.type == WriteItemType.BYTE_IO else "tensor"
            raise TypeError(
                f"the planner gave a {type(data).__name__} for {item.index.fqn!r}, not a {wanted}"
            )
        data = data.detach()  # Another thread may give the planner's tensor a new shape or dtype.
        try:
            raw = bytes_of(data)
        except ValueError as error:
            raise ValueError(f"{item.index.fqn!r} cannot be saved: {error}") from None
        if dtype_name(data) in DTYPES:
            return raw.view(dtype_name(data)).reshape(data.shape)
        self._other_dtypes[name] = dtype_name(data)
        return raw.reshape(*data.shape, data.itemsize)


class ShardReader(safe_open):
    def get_part(self, name: str, item: ReadItem, planned: torch.dtype) -> torch.Tensor:
        """What `item` asks for, in the dtype that was saved, which need not be the planned one."""
        shard = self.get_slice(name)
        spans = zip(item.storage_offsets, item.lengths, strict=True)
        index = tuple(slice(at, at + length) for at, length in spans)
        dimensions = len(shard.get_shape())
        if (other_dtypes := self.metadata()) is not None:
            other = getattr(torch, other_dtypes[name]) if name in other_dtypes else None
        else:  # Foothill's first release wrote no metadata.
            is_bytes = shard.get_dtype() == "U8" and dimensions == len(index) + 1
            is_other = str(planned).removeprefix("torch.") not in DTYPES
            other = planned if is_bytes and is_other else None
        if other is None:
            return shard[index[:dimensions]]
        raw = shard[index[: dimensions - 1]]
        return raw.reshape(-1).view(other).reshape(raw.shape[:-1])
