"""Times contenders in turns, so that a machine's slow spells fall on all of them alike."""

import statistics
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Contender:
    run: Callable[[], object]
    prepare: Callable[[], object] = lambda: None  # not timed


def median_seconds(
    contenders: Mapping[str, Contender | Callable[[], object]], rounds: int
) -> dict[str, float]:
    """Each contender's median over `rounds`, after one round to warm up."""
    seconds: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds + 1):
        for name, given in contenders.items():
            contender = given if isinstance(given, Contender) else Contender(given)
            contender.prepare()
            start = time.perf_counter()
            contender.run()
            seconds[name].append(time.perf_counter() - start)
    return {name: statistics.median(times[1:]) for name, times in seconds.items()}
