"""Registers the operators with PyTorch as soon as both packages are imported, in either order.

A saved program names them, and is loaded before any call. Importing PyTorch takes seconds, so
Foothill leaves that to the programs that use it.
"""

import copy
import importlib
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


def _register(torch: ModuleType) -> None:
    # Arrays can be saved and loaded beside a PyTorch that is too old for the operators.
    if torch.__version__ >= (2, 6):
        importlib.import_module("foothill._torch")


class _TorchFinder:
    """Finds PyTorch as the finders after it would, and adds a step to its loading."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != "torch":
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        spec: Any = next(filter(None, (each.find_spec(name, path, target) for each in later)), None)
        if spec is None or spec.loader is None:
            return None
        loader = spec.loader

        def exec_module(module: ModuleType) -> None:
            module.__loader__ = spec.loader = loader
            loader.exec_module(module)
            _register(module)

        spec.loader = copy.copy(loader)  # Other modules may share the loader.
        spec.loader.exec_module = exec_module
        found: ModuleSpec = spec
        return found


def register_with_torch() -> None:
    if (torch := sys.modules.get("torch")) is not None:
        _register(torch)
    else:
        sys.meta_path.insert(0, _TorchFinder())
