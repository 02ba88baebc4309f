"""A launch works on copies, each an allocation of its own, so that the checks know its bounds."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from foothill import _core
from foothill._arrays import Bytes, bytes_of, dtype_name, empty, framework_of


class Placed:
    """A tensor in the kernel's memory."""

    def __init__(self, dtype: str, shape: Sequence[int], size: int) -> None:
        self.dtype, self.shape = dtype, list(shape)
        self._memory = _core.KernelMemory(size)
        self.address = self._memory.address

    @classmethod
    def unwritten(cls, dtype: str, shape: Sequence[int]) -> "Placed":
        placed = cls(dtype, shape, math.prod(shape) * np.dtype(dtype).itemsize)
        placed.bytes()[:] = 0xFF  # NaN in every float, so an element that is left out shows
        return placed

    def bytes(self) -> Bytes:
        """Valid while this object lives."""
        return np.frombuffer(self._memory.view(), np.uint8)

    def description(self) -> tuple[int, str, list[int]]:
        return self.address, self.dtype, self.shape

    def fetch(self, like: Any) -> Any:
        """As a new array of the same kind as that one."""
        framework = framework_of(like, "an operand")
        array = empty(framework, self.dtype, self.shape)
        bytes_of(array)[:] = self.bytes()
        return array.to(like.device) if framework == "pt" else array

    def store(self, array: Any) -> None:
        if isinstance(array, np.ndarray):
            array[...] = self.bytes().view(array.dtype).reshape(array.shape)
        else:
            array.detach().copy_(self.fetch(array))


class Copies:
    """Those of one launch. An array that is given twice has one copy, as for work in place."""

    def __init__(self) -> None:
        self._placed: dict[int, tuple[Any, Placed]] = {}

    def place(self, array: Any, name: str) -> Placed:
        if id(array) not in self._placed:
            _require_plain(array, name)
            given = bytes_of(array)
            placed = Placed(dtype_name(array), array.shape, given.size)
            placed.bytes()[:] = given
            self._placed[id(array)] = array, placed
        return self._placed[id(array)][1]


def is_writable(array: Any) -> bool:
    if isinstance(array, np.ndarray | np.generic):
        return isinstance(array, np.ndarray) and array.flags.writeable
    return True


def _require_plain(array: Any, name: str) -> None:
    if framework_of(array, name) == "np":
        if array.dtype.hasobject or not array.dtype.isnative:
            raise TypeError(f"{name} has dtype {array.dtype}, which a kernel cannot take")
        return
    import torch

    if array.requires_grad and torch.is_grad_enabled():
        raise ValueError(f"{name} requires a gradient, which a kernel has not; detach it")
