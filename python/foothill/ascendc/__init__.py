"""Ascend C kernels and registered operators, run on NumPy arrays and PyTorch tensors.

They run on the virtual AI core, with every check. An error that one finds is a `KernelError`.
"""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from foothill import _core
from foothill.ascendc._build import BuildError, built_kernels, built_operators
from foothill.ascendc._findings import Finding, KernelError, KernelWarning
from foothill.ascendc._kernel import Kernel
from foothill.ascendc._operator import Operator
from foothill.ascendc._profile import Profile, profile
from foothill.ascendc._socs import Soc, current_soc, on_soc
from foothill.ascendc._sweep import SweepFailure, lengths, sweep

__all__ = [
    "BuildError",
    "Finding",
    "Kernel",
    "KernelError",
    "KernelWarning",
    "Operator",
    "Profile",
    "Soc",
    "SweepFailure",
    "current_soc",
    "lengths",
    "load",
    "on_soc",
    "profile",
    "sweep",
]


def load(
    path: str | os.PathLike[str], name: str | None = None, *, flags: Sequence[str] = ()
) -> Any:
    """Builds a kernel file into a `Kernel`, or a folder with op_host/ into an `Operator`.

    `name` picks one, where there are several. `flags` go to the compiler. What was built is kept,
    and used again until a source or a flag changes.
    """
    if isinstance(flags, str):
        raise TypeError("flags is a string; it must be a list of them")
    source = Path(path).resolve(strict=True)
    if source.is_dir():
        with built_operators(source, name, list(flags)) as library:
            operators = {each.name: each for each in _core.load_operators(os.fsencode(library))}
        return Operator(operators[_chosen(name, list(operators), source)])
    with built_kernels(source, list(flags)) as (library, names):
        name = _chosen(name, names, source)
        return Kernel(name, _core.LoadedKernel(os.fsencode(library), name))


def _chosen(name: str | None, names: list[str], source: Path) -> str:
    if not names:
        raise ValueError(
            f"{source} has no __global__ function, other than templates, overloads and static ones"
        )
    if name is None and len(names) == 1:
        return names[0]
    if name not in names:
        raise ValueError(f"name is {name!r}; for {source} it must be one of {', '.join(names)}")
    return str(name)
