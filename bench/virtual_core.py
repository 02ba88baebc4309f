"""The virtual AI core: building and running a kernel, and what the checks cost."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from acl import Foothill
from programs import run
from report import figure, rounded, times
from suites import ACTIVATION_DEVIATION, Libraries, Row
from timing import median_seconds

ROOT = Path(__file__).resolve().parent.parent
SWISH_COUNTS = (1 << 24, 10 << 24)
MATMUL_SIZES = (1024, 2208)  # The second is ten times the work.


def building(foothill: Path, work: Path) -> Iterator[Row]:
    (work / "plain.cpp").write_text("#include <iostream>\n#include <vector>\nint main() {}\n")
    example = ROOT / "examples/kernels/sigmoid.asc"
    seconds = median_seconds(
        {
            "plain": lambda: run("c++", work / "plain.cpp", "-o", work / "plain"),
            "cc": lambda: run(foothill, "cc", example, "-o", work / "sigmoid"),
            "matmul": lambda: run(foothill, "cc", ROOT / "bench/matmul.asc", "-o", work / "matmul"),
            "run": lambda: run(work / "sigmoid"),
        },
        rounds=11,
    )
    for key, what in (
        ("plain", "for comparison, `c++` of a file with only `<iostream>` and `<vector>`"),
        ("cc", "`foothill cc` of the Sigmoid example"),
        ("run", "running that example, from start to exit"),
        ("matmul", "`foothill cc` of a kernel with a Matmul object, and its host code"),
    ):
        yield figure(what, f"{rounded(1000 * seconds[key])} ms") | {
            "key": key,
            "seconds": seconds[key],
        }


def swish_speed(libraries: Libraries) -> Iterator[Row]:
    engines = {
        "native": libraries.one_thread,
        "checks off": Foothill(libraries.build, 1, engine="aicore", checks="off"),
        "checks on": Foothill(libraries.build, 1, engine="aicore"),
    }
    x, out = libraries.normal(SWISH_COUNTS[-1], "fp32", ACTIVATION_DEVIATION)
    for count in SWISH_COUNTS:
        # To the other copies of the library these tensors are plain host memory, which they take.
        runs = {
            name: engine.operator("aclnnSwish", x[:count], None, out[:count])
            for name, engine in engines.items()
        }
        seconds = median_seconds(runs, rounds=7)
        native = seconds.pop("native")
        shares = (f"{times(native / each)} with {name}" for name, each in seconds.items())
        yield figure(f"Swish of {count:,} fp32 elements, beside `native`", ", ".join(shares))


def matmul_speed(program: Path) -> Iterator[Row]:
    for size in MATMUL_SIZES:
        shares = []
        for threads, words in (("1", "one thread"), ("2", "two")):
            on_core, native = map(
                float, run(program, str(size), "11", FOOTHILL_THREADS=threads).split()
            )
            shares.append(f"{times(native / on_core)} on {words}")
        work = f"the Matmul object on half, M = N = K = {size:,}, checks on, beside `native`"
        yield figure(work, ", ".join(shares))


def observers(foothill: Path, work: Path) -> Iterator[Row]:
    for what, *command in (
        ("Swish on 64 MiB", work / "footprint", "swish", str(SWISH_COUNTS[0])),
        ("the larger matmul", work / "matmul", str(MATMUL_SIZES[1]), "1"),
    ):
        on_core = partial(
            run, FOOTHILL_THREADS="1", FOOTHILL_ENGINE="native" if "matmul" in what else "aicore"
        )
        seconds = median_seconds(
            {
                "off": partial(on_core, *command, FOOTHILL_CHECKS="off"),
                "checks on": partial(on_core, *command),
                "`foothill profile`": partial(on_core, foothill, "profile", "--", *command),
            },
            rounds=5,
        )
        unchecked = seconds.pop("off")
        costs = (f"{times(each / unchecked)} with {way}" for way, each in seconds.items())
        yield figure(
            f"{what}: the process's time, beside its time with checks off", ", ".join(costs)
        )


def memory(foothill: Path, work: Path) -> Iterator[Row]:
    run(foothill, "cc", ROOT / "bench/footprint.asc", "-o", work / "footprint")

    def row(what: str, mode: str, count: int, checks: str) -> Row:
        peak = run(
            work / "footprint", mode, str(count), FOOTHILL_ENGINE="aicore", FOOTHILL_CHECKS=checks
        )
        return figure(f"peak memory: {what}", f"{int(peak) / 1024:.0f} MiB")

    for checks in ("off", "on"):
        yield row(
            f"Swish on two tensors of 64 MiB, checks {checks}", "swish", SWISH_COUNTS[0], checks
        )
    for blocks, checks in ((48, "off"), (65535, "off"), (65535, "on")):
        yield row(
            f"{blocks:,} blocks that each fill the UB, checks {checks}", "blocks", blocks, checks
        )


def virtual_core(libraries: Libraries) -> Iterator[Row]:
    foothill = libraries.build / "bin/foothill"
    with tempfile.TemporaryDirectory() as folder:
        yield from building(foothill, Path(folder))
        yield from swish_speed(libraries)
        yield from matmul_speed(Path(folder) / "matmul")
        yield from memory(foothill, Path(folder))
        yield from observers(foothill, Path(folder))
