"""Makes gdb print the values of Ascend C's tensors, and half and bfloat16_t as numbers."""

from __future__ import annotations

import struct
from collections.abc import Iterator

import gdb


class _ShortFloat:
    def __init__(self, value: gdb.Value) -> None:
        self._bits = int(value["bits_"])
        self._is_half = "<5>" in str(value.type.strip_typedefs())

    def to_string(self) -> str:
        if self._is_half:
            return f"{struct.unpack('<e', struct.pack('<H', self._bits))[0]:.5g}"
        return f"{struct.unpack('<f', struct.pack('<I', self._bits << 16))[0]:.4g}"


class _Tensor:
    def __init__(self, heading: str, first: gdb.Value, count: int) -> None:
        self._heading, self._first, self._count = heading, first, count

    def to_string(self) -> str:
        return self._heading

    def display_hint(self) -> str:
        return "array"

    def children(self) -> Iterator[tuple[str, gdb.Value]]:
        for index in range(self._count):
            value = self._first[index]
            # gdb would show a number of one byte as a character.
            is_byte = (
                value.type.sizeof == 1 and value.type.strip_typedefs().code == gdb.TYPE_CODE_INT
            )
            yield str(index), int(value) if is_byte else value


def _local(value: gdb.Value, element: gdb.Type) -> _Tensor:
    address = int(value["span_"]["local"]["address"])
    count = int(value["span_"]["bytes"]) // element.sizeof
    start = gdb.parse_and_eval("(unsigned char*)(long)foothill_unified_buffer")
    if int(start) == 0 or int(value["span_"]["local"]["buffer"]) == 0:
        return _Tensor(f"LocalTensor<{element}> with no buffer", start, 0)
    heading = f"LocalTensor<{element}> of {count} at UB byte {address}"
    return _Tensor(heading, (start + address).cast(element.pointer()), count)


def _global(value: gdb.Value, element: gdb.Type) -> _Tensor:
    first, count = value["address_"], int(value["bufferSize_"])
    if count == 0 and int(first) != 0:
        heading = f"GlobalTensor<{element}> at {int(first):#x}, of no stated size; the first 8"
        return _Tensor(heading, first, 8)
    return _Tensor(f"GlobalTensor<{element}> of {count} at {int(first):#x}", first, count)


def _printer_for(value: gdb.Value) -> _ShortFloat | _Tensor | None:
    is_reference = value.type.code == gdb.TYPE_CODE_REF
    value = value.referenced_value() if is_reference else value
    kind = value.type.strip_typedefs()
    name = kind.tag or ""
    if name.startswith("foothill::isa::ShortFloat<"):
        return _ShortFloat(value)
    if name.startswith("AscendC::LocalTensor<"):
        return _local(value, kind.template_argument(0))
    if name.startswith("AscendC::GlobalTensor<"):
        return _global(value, kind.template_argument(0))
    return None


gdb.pretty_printers.append(_printer_for)
