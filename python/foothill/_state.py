"""Nested state, such as an optimizer's, in a `.fh` file.

The tensors are those of a safetensors file, named by their places. Its metadata has the rest as
JSON, in which every value but a plain one is a list that starts with its kind.
"""

import base64
import json
import sys
from collections import OrderedDict
from typing import Any

import numpy as np

from foothill._arrays import dtype_name
from foothill._base import BaseLike, PathLike
from foothill._files import safe_open, save_file
from foothill._safetensors import DTYPES
from foothill._tracing import never_compiled

_KEY = "foothill.state.1"
_DEEPEST = 100
_SEQUENCES = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
_MAPPINGS = {"dict": dict, "OrderedDict": OrderedDict}


class _Flattener:
    def __init__(self) -> None:
        self.tensors: dict[str, Any] = {}
        self._names: dict[int, str] = {}  # by the identity of each tensor

    def tree_of(self, value: Any, place: tuple[str, ...]) -> Any:
        if len(place) > _DEEPEST:
            raise ValueError(f"the state holds itself, or is nested more than {_DEEPEST} deep")
        kind = type(value)
        if value is None or kind in (bool, int, float, str):
            return value
        if isinstance(value, dict):
            pairs = [
                [self.tree_of(key, (*place, "key")), self.tree_of(each, (*place, str(key)))]
                for key, each in value.items()
            ]
            return ["OrderedDict" if kind is OrderedDict else "dict", *pairs]
        if kind in _SEQUENCES.values():
            return [
                kind.__name__,
                *(self.tree_of(each, (*place, str(i))) for i, each in enumerate(value)),
            ]
        if kind is bytes:
            return ["bytes", base64.b64encode(value).decode()]
        if kind is complex:
            return ["complex", value.real, value.imag]
        if (kind is np.ndarray or isinstance(value, np.generic)) and dtype_name(value) in DTYPES:
            return ["array" if kind is np.ndarray else "scalar", self._name_of(value, place)]
        if (torch := sys.modules.get("torch")) is not None:
            if isinstance(value, torch.Tensor):
                is_parameter = isinstance(value, torch.nn.Parameter)
                return [
                    "parameter" if is_parameter else "tensor",
                    self._name_of(value, place),
                    value.requires_grad,
                ]
            if kind is torch.Size:
                return ["size", *value]
            if kind in (torch.dtype, torch.device):
                return [kind.__name__, str(value).removeprefix("torch.")]
        subject = ".".join(place) or "the state"
        raise TypeError(f"{subject} is a {kind.__name__}, which cannot be saved without code")

    def _name_of(self, tensor: Any, place: tuple[str, ...]) -> str:
        if id(tensor) not in self._names:
            name = ".".join(place).encode(errors="replace").decode()
            while name in self.tensors or name == "__metadata__":
                name += "+"
            self._names[id(tensor)] = name
            self.tensors[name] = tensor
        return self._names[id(tensor)]


class _Builder:
    def __init__(self, arrays: dict[str, Any], device: Any) -> None:
        self._arrays, self._device = arrays, device
        self._tensors: dict[str, Any] = {}

    def value_of(self, tree: Any) -> Any:
        if not isinstance(tree, list):
            return tree
        kind, *parts = tree
        if kind in _MAPPINGS:
            return _MAPPINGS[kind]((self.value_of(key), self.value_of(each)) for key, each in parts)
        if kind in _SEQUENCES:
            return _SEQUENCES[kind](map(self.value_of, parts))
        if kind == "bytes":
            return base64.b64decode(parts[0])
        if kind == "complex":
            return complex(*parts)
        if kind in ("array", "scalar"):
            return self._arrays[parts[0]] if kind == "array" else self._arrays[parts[0]][()]
        return self._for_torch(kind, parts)

    def _for_torch(self, kind: str, parts: list[Any]) -> Any:
        import torch

        if kind == "size":
            return torch.Size(parts)
        if kind == "device":
            return torch.device(parts[0])
        if kind == "dtype" and isinstance(dtype := vars(torch)[parts[0]], torch.dtype):
            return dtype
        if kind not in ("tensor", "parameter"):
            raise KeyError(kind)
        name, requires_grad = parts
        if name not in self._tensors:
            array = self._arrays[name]
            # PyTorch takes none of NumPy's newer floats, so the elements pass as integers.
            bits = torch.from_numpy(array.view(f"i{array.itemsize}"))
            tensor = bits.view(vars(torch)[array.dtype.name]).to(self._device)
            is_parameter = kind == "parameter"
            self._tensors[name] = (
                torch.nn.Parameter(tensor, requires_grad)
                if is_parameter
                else tensor.requires_grad_(requires_grad)
            )
        return self._tensors[name]


@never_compiled
def save(state: Any, path: PathLike, *, base: BaseLike = None) -> None:
    """Saves tensors, arrays, numbers and strings, nested in dicts, lists, tuples and sets.

    `base` is as in `save_file`: with an earlier state, only the differences are stored.
    """
    flattener = _Flattener()
    tree = flattener.tree_of(state, ())
    save_file(flattener.tensors, path, {_KEY: json.dumps(tree, separators=(",", ":"))}, base=base)


@never_compiled
def load(path: PathLike, device: Any = "cpu", *, base: BaseLike = None) -> Any:
    """Restores what `save` stored, with the tensors on `device`. It runs no code from the file."""
    with safe_open(path, base=base) as file:
        if (text := (file.metadata() or {}).get(_KEY)) is None:
            raise ValueError(f"{path} was not written by foothill.save; load_file reads it")
        arrays = file.get_tensors()
    try:
        return _Builder(arrays, device).value_of(json.loads(text))
    except (LookupError, RecursionError, TypeError, ValueError) as error:
        raise ValueError(f"{path} has a state that cannot be built: {error!r}") from None
