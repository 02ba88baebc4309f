"""What `foothill profile` gives, for the launches of a `with` block."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from foothill import _core


class Profile:
    """The kernels that a `with profile()` block launched. It is filled when the block ends.

    Its times are estimates from published figures for Atlas A2, not measurements.
    """

    def __init__(self) -> None:
        self.kernels: list[dict[str, Any]] = []  # as in the JSON of `foothill profile`
        self._pictures: list[str] = []

    @property
    def estimated_us(self) -> float:
        """The time of all the launches together."""
        return sum(map(_time_of_all_launches, self._launched()))

    @property
    def bound_by(self) -> str:
        """The busiest pipe of the kernel that takes the longest, such as "MTE2" or "V"."""
        return str(max(self._launched(), key=_time_of_all_launches)["bound_by"])

    def __str__(self) -> str:
        return "\n".join(self._pictures)

    def _launched(self) -> list[dict[str, Any]]:
        if not self.kernels:
            raise ValueError("the profile is empty: its block has not ended, or launched no kernel")
        return self.kernels


def _time_of_all_launches(kernel: dict[str, Any]) -> float:
    return float(kernel["estimated_us"] * kernel["launches"])


@contextmanager
def profile() -> Iterator[Profile]:
    """Profiles every kernel that runs on the virtual core within the block, on any thread."""
    result = Profile()
    first = _core.begin_profiles()
    try:
        yield result
    finally:
        for text, picture in _core.end_profiles(first):
            result.kernels.append(json.loads(text))
            result._pictures.append(picture)
