"""An entry of a kernel file."""

import numbers
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from foothill import _core
from foothill._arrays import bytes_of
from foothill.ascendc import _findings, _socs
from foothill.ascendc._memory import Copies, Placed, is_writable

_FLOATS = {"float": "float32", "half": "float16", "bfloat16_t": "bfloat16", "double": "float64"}


class _Parameter(NamedTuple):
    name: str  # empty if the source gives none
    kind: str
    size: int
    dtype: str | None  # what a pointer leads to, where that is known

    def __str__(self) -> str:
        kind = f"{self.dtype} pointer" if self.dtype else self.kind
        return f"{self.name}: {kind}" if self.name else kind


def _parameters_of(loaded: _core.LoadedKernel) -> Iterator[_Parameter]:
    for (kind, size, pointee), note in zip(loaded.parameters(), loaded.notes.split(), strict=True):
        name, _, cast = note.partition(":")
        dtype = None
        # A workspace is room, and not values of a type.
        if kind == "pointer" and "workspace" not in name.lower():
            dtype = _FLOATS.get(cast) if pointee in ("uint8", "int8", "struct") else pointee
        yield _Parameter(name, kind, size, dtype)


class Kernel:
    """Call it with the entry's arguments, by position or by name.

    It writes into the arrays that it is given. A pointer is an array, bytes or None. A struct is
    its bytes, a ctypes structure or a NumPy record.
    """

    def __init__(self, name: str, loaded: _core.LoadedKernel) -> None:
        self.name = name
        self._loaded = loaded
        self._parameters = list(_parameters_of(loaded))

    def __repr__(self) -> str:
        return f"<kernel {self.name}({', '.join(map(str, self._parameters))})>"

    def _bound(self, arguments: tuple[Any, ...], named: dict[str, Any]) -> list[Any]:
        rest = [each.name for each in self._parameters[len(arguments) :]]
        for name in named.keys() - set(rest):
            is_known = any(each.name == name for each in self._parameters)
            raise TypeError(f"{self!r} was given {name}{' twice' if is_known else ''}")
        if len(arguments) + len(named) != len(self._parameters):
            missing = ", ".join(name for name in rest if name and name not in named)
            count = f"{self!r} was given {len(arguments) + len(named)} arguments"
            raise TypeError(f"{count}; it needs {missing} too" if missing else count)
        return [*arguments, *(named[name] for name in rest)]

    def __call__(
        self, /, *arguments: Any, blocks: int = 1, tiling_key: int = 0, **named: Any
    ) -> None:
        copies, packed = Copies(), bytearray()
        arrays: list[tuple[str, Any, Placed]] = []
        for index, (given, (own_name, kind, size, dtype)) in enumerate(
            zip(self._bound(arguments, named), self._parameters, strict=True)
        ):
            name = f"{own_name}{': ' if own_name else ''}argument {index} of {self.name}"
            if kind == "pointer" and given is not None:
                array = given if hasattr(given, "dtype") else _buffer(given, name, "an array")
                arrays.append((name, array, copies.place(array, name)))
                _require_dtype(arrays[-1][2].dtype, dtype, name)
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


def _require_dtype(given: str, wanted: str | None, name: str) -> None:
    """Unsigned integers and records stand for raw bits, and a complex number for two floats."""
    if wanted is None or given == wanted or f"u{given}" == wanted:
        return
    parts = {"complex64": "float32", "complex128": "float64"}
    if not given.startswith(("uint", "void")) and parts.get(given) != wanted:
        raise TypeError(
            f"{name} has dtype {given}, but the kernel takes it as {wanted}; "
            "convert it, or view it as uint8 to pass its bytes"
        )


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
