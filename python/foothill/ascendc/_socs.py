"""The product that kernels run as."""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import NamedTuple

from foothill import _core


class Soc(NamedTuple):
    name: str
    vector_cores: int
    unified_buffer_bytes: int


class NotConfigured(ValueError):
    """No AddConfig of an operator covers the product that was asked for."""


@dataclass
class Choice:
    name: str = ""  # empty for the usual product
    launches: int = 0


_choice: ContextVar[Choice] = ContextVar("foothill_soc")


def choice() -> Choice:
    return _choice.get(Choice())


def soc_named(name: str) -> Soc:
    known, _, cores, buffer_bytes = _core.find_soc(name)
    return Soc(known, cores, buffer_bytes)


def distinct_socs() -> list[Soc]:
    """The first product of each profile."""
    first: dict[tuple[int, ...], str] = {}
    for name, *profile in _core.socs():
        first.setdefault(tuple(profile), name)
    return [soc_named(name) for name in first.values()]


def current_soc() -> Soc:
    """The product that `on_soc` or `sweep` has chosen; else FOOTHILL_SOC's, or the default."""
    return soc_named(choice().name)


@contextlib.contextmanager
def on_soc(name: str) -> Iterator[Soc]:
    """Within it, this thread's kernels and operators run as that product."""
    soc = soc_named(name)
    token = _choice.set(Choice(soc.name))
    try:
        yield soc
    finally:
        _choice.reset(token)
