"""The `base` argument: the model that an archive stores only its differences from."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

from foothill import _core

PathLike: TypeAlias = str | os.PathLike[str]
BaseLike: TypeAlias = "PathLike | Sequence[PathLike] | _core.Base | None"


def chain_of(base: BaseLike) -> list[PathLike]:
    if base is None or isinstance(base, _core.Base):
        return []
    return [base] if isinstance(base, str | bytes | os.PathLike) else list(base)


def opened(base: BaseLike) -> _core.Base | None:
    if base is None or isinstance(base, _core.Base):
        return base
    return _core.Base([os.fsencode(path) for path in chain_of(base)])


def require_apart(output: PathLike, base: BaseLike) -> None:
    """An archive that replaced its own base could never be read."""
    place = Path(os.fsdecode(output)).resolve()
    for each in chain_of(base):
        if place.is_relative_to(Path(os.fsdecode(each)).resolve()):
            raise ValueError(
                f"{os.fsdecode(output)} is the base, or is inside it; save it elsewhere"
            )
