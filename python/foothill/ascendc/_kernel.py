"""An entry of a kernel file."""

import numbers
from typing import Any

import numpy as np

from foothill import _core
from foothill._arrays import bytes_of
from foothill.ascendc import _findings, _socs
from foothill.ascendc._memory import Copies, Placed, is_writable


class Kernel:
    """Call it with the entry's arguments. It writes into the arrays that it is given.

    A pointer is an array, bytes or None. A struct is its bytes, a ctypes structure or a NumPy
    record.
    """

    def __init__(self, name: str, loaded: _core.LoadedKernel) -> None:
        self.name = name
        self._loaded = loaded
        self._parameters = loaded.parameters()

    def __repr__(self) -> str:
        return f"<kernel {self.name}({', '.join(kind for kind, _ in self._parameters)})>"

    def __call__(self, *arguments: Any, blocks: int = 1, tiling_key: int = 0) -> None:
        if len(arguments) != len(self._parameters):
            raise TypeError(f"{self!r} was given {len(arguments)} arguments")
        copies, packed = Copies(), bytearray()
        arrays: list[tuple[str, Any, Placed]] = []
        for index, (given, (kind, size)) in enumerate(
            zip(arguments, self._parameters, strict=True)
        ):
            name = f"argument {index} of {self.name}"
            if kind == "pointer" and given is not None:
                array = given if hasattr(given, "dtype") else _buffer(given, name, "an array")
                arrays.append((name, array, copies.place(array, name)))
                packed += arrays[-1][2].address.to_bytes(size, "little")
            else:
                packed += bytes(size) if kind == "pointer" else _by_value(given, kind, size, name)
            packed += bytes(-len(packed) % 8)
        soc = _socs.choice()
        soc.launches += 1
        _findings.report(self._loaded.launch(bytes(packed), blocks, tiling_key, soc.name))
        changed = [
            each for each in arrays if not np.array_equal(bytes_of(each[1]), each[2].bytes())
        ]
        for name, array, _ in changed:
            if not is_writable(array):
                raise ValueError(f"{name} is read-only, but the kernel wrote to it")
        for _, array, placed in changed:
            placed.store(array)


def _buffer(given: Any, name: str, wanted: str) -> Any:
    try:
        return np.frombuffer(given, np.uint8)
    except TypeError:
        raise TypeError(f"{name} is a {type(given).__name__}; it must be {wanted}") from None


def _by_value(given: Any, kind: str, size: int, name: str) -> bytes:
    if kind == "struct" and isinstance(given, numbers.Integral):  # an enumerator
        kind = f"{'int' if int(given) < 0 else 'uint'}{8 * size}" if size <= 8 else kind
    if kind == "struct":
        data: bytes = _buffer(given, name, f"a struct of {size} bytes").tobytes()
        if len(data) != size:
            raise ValueError(f"{name} has {len(data)} bytes; the struct has {size}")
        return data
    is_whole = "int" in kind
    accepted: Any = numbers.Integral if is_whole else numbers.Real
    if not isinstance(given, (accepted, np.bool_)):
        wanted = "an integer" if is_whole else "a number"
        raise TypeError(f"{name} is a {type(given).__name__}; it must be {wanted}")
    if not is_whole:
        return np.array(float(given), kind).tobytes()
    try:
        return int(given).to_bytes(size, "little", signed=kind.startswith("int"))
    except OverflowError:
        raise ValueError(f"{name} is {given}, which {kind} cannot hold") from None
