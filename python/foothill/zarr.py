"""A Zarr 3 compressor. Zarr finds it by its name, `foothill`, wherever the package is installed."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass
from typing import Any

import numpy as np
from zarr.abc.codec import BytesBytesCodec
from zarr.core.array_spec import ArraySpec
from zarr.core.buffer import Buffer

from foothill import _core
from foothill._safetensors import DTYPES

__all__ = ["FoothillCodec"]


def _float_coding(chunk_spec: ArraySpec) -> str:
    name = chunk_spec.dtype.to_native_dtype().name
    if name == "complex128":
        return "fp64"
    return DTYPES[name][1] if name in DTYPES and ("float" in name or "complex" in name) else ""


def _decoded(data: Any) -> Any:
    archive = _core.Archive(data, False)
    archive.verify_structure()
    original = np.empty(archive.size, np.uint8)
    archive.read_into([(0, original)])
    return original


@dataclass(frozen=True)
class FoothillCodec(BytesBytesCodec):
    """Stores each chunk as a `.fh` archive, coded by the array's own element type."""

    is_fixed_size = False

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> FoothillCodec:
        if data.get("name") != "foothill" or data.get("configuration"):
            raise ValueError(
                f"{data!r} does not describe the codec 'foothill', which has no settings"
            )
        return cls()

    def to_dict(self) -> dict[str, Any]:
        return {"name": "foothill", "configuration": {}}

    def compute_encoded_size(self, input_byte_length: int, chunk_spec: ArraySpec) -> int:
        raise NotImplementedError("an archive's size depends on its content")

    async def _encode_single(self, chunk_data: Buffer, chunk_spec: ArraySpec) -> Buffer:
        parts = [np.ascontiguousarray(chunk_data.as_numpy_array())]
        packed = await asyncio.to_thread(_core.compress, parts, _float_coding(chunk_spec))
        return chunk_spec.prototype.buffer.from_bytes(packed)

    async def _decode_single(self, chunk_data: Buffer, chunk_spec: ArraySpec) -> Buffer:
        original = await asyncio.to_thread(_decoded, chunk_data.as_numpy_array())
        return chunk_spec.prototype.buffer.from_bytes(original.data)
