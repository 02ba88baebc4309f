"""Keeps the activations that autograd saves for the backward pass compressed, by HANS."""

from __future__ import annotations

import sys
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from foothill._hans import decoded, encoded

_LEAST_ELEMENTS = 32768  # These two are HANS's own limits.
_MULTIPLE = 64


@dataclass
class Savings:
    """The bytes of the tensors that were compressed so far."""

    original_bytes: int = 0
    stored_bytes: int = 0


class _Packed:
    def __init__(self, flat: Any) -> None:
        whole = flat.numel() // _MULTIPLE * _MULTIPLE
        self._pdf, self._mantissa, self._fixed, self._var = encoded(flat[:whole], False)
        self._tail = flat[whole:].clone()
        self.bytes: int = sum(each.nbytes for each in vars(self).values())

    def restored(self) -> Any:
        flat = decoded(self._mantissa, self._fixed, self._var, self._pdf, False)
        return sys.modules["torch"].cat([flat, self._tail]) if self._tail.numel() else flat


def _is_worth_packing(tensor: Any) -> bool:
    """A weight, or a part of a larger tensor, stays in memory whether it is packed or not."""
    torch = sys.modules["torch"]
    whole = tensor if tensor._base is None else tensor._base
    if (
        type(tensor) is not torch.Tensor
        or isinstance(whole, torch.nn.Parameter)
        or (whole.is_leaf and whole.requires_grad)
    ):
        return False
    if (
        tensor.layout != torch.strided
        or tensor.is_nested
        or tensor.device.type not in ("cpu", "cuda")
    ):
        return False
    return (
        tensor.dtype in (torch.float32, torch.float16, torch.bfloat16)
        and tensor.numel() >= _LEAST_ELEMENTS
        and not tensor.is_neg()
        and tensor.nbytes >= tensor.untyped_storage().nbytes() // 4
    )


@contextmanager
def compressed_activations() -> Iterator[Savings]:
    """Within this block, what PyTorch saves for the backward pass is kept compressed, losslessly.

    The backward pass may come after the block, and gives the same gradients bit for bit.
    """
    import torch

    savings = Savings()
    # Several operators may save one storage, and views of it. It is packed once for all of them.
    packs: weakref.WeakKeyDictionary[Any, dict[tuple[Any, int], weakref.ref[_Packed]]] = (
        weakref.WeakKeyDictionary()
    )

    def pack(tensor: Any) -> Any:
        if not _is_worth_packing(tensor):
            return tensor.detach(), tensor._version
        storage = tensor.untyped_storage()
        known = packs.setdefault(storage, {})
        key = tensor.dtype, tensor._version
        if key not in known or (packed := known[key]()) is None:
            flat = tensor.detach().as_strided([storage.nbytes() // tensor.itemsize], [1], 0)
            if flat.numel() < _LEAST_ELEMENTS:
                return tensor.detach(), tensor._version
            packed = _Packed(flat)
            known[key] = weakref.ref(packed)
            savings.original_bytes += flat.nbytes
            savings.stored_bytes += packed.bytes
        return packed, (tensor.shape, tensor.stride(), tensor.storage_offset())

    def unpack(saved: Any) -> Any:
        held, facts = saved
        if isinstance(held, _Packed):
            return held.restored().as_strided(*facts)
        # Autograd leaves this check to whoever holds its tensors.
        if held._version != facts:
            raise RuntimeError("a tensor that the backward pass needs has been changed in place")
        return held

    with torch.autograd.graph.saved_tensors_hooks(pack, unpack):
        yield savings
