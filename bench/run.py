"""Measures Foothill beside its peers; writes results.json and chart.svg, and prints tables."""

import argparse
import json
import platform
import re
import subprocess
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch

import chart
import peers
import report
from acl import Foothill
from archives import archives
from commands import commands
from containers import containers
from family import family
from from_python import from_python
from growth import measure
from llama import llama
from networks import gemm, layers
from npu import npu
from suites import Libraries, Row, activations, codec, models, scaling, short_calls, small_tensors
from virtual_core import virtual_core


def growth(libraries: Libraries) -> Iterator[Row]:
    return measure(libraries.build / "bin/foothill")


SUITES = {
    suite.__name__: suite
    for suite in (
        archives,
        commands,
        containers,
        codec,
        small_tensors,
        models,
        activations,
        short_calls,
        family,
        gemm,
        layers,
        llama,
        npu,
        scaling,
        growth,
        from_python,
        virtual_core,
    )
}


def describe_machine(build: Path) -> dict[str, str]:
    info = subprocess.run(
        [build / "bin/foothill", "info"], check=True, capture_output=True, text=True
    ).stdout
    simd = re.findall(r"SIMD target\s+(\S+)", info)[0]
    names = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    nothing = torch.zeros(1)
    return {
        "cpu": f"{names[0] if names else platform.machine()} ({simd})",
        "foothill": info.split()[1],
        "torch": version("torch"),
        "zipnn": version("zipnn"),
        "zstd": peers.Zstd(nothing, nothing).version,
    }


def main() -> None:
    build = Path(__file__).resolve().parent.parent / "build"
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SUITES, default=list(SUITES))
    parser.add_argument("--out", type=Path, default=build / "bench", help="the folder to write to")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)

    peers.keep_freed_pages(False)
    torch.set_num_threads(1)
    results: dict[str, Any] = {"machine": describe_machine(build)}
    libraries = Libraries(build, Foothill(build, threads=1), Foothill(build, threads=2))
    print(", ".join(f"{name} {value}" for name, value in results["machine"].items()))
    for name in options.only:
        print(f"\n{name}\n", flush=True)
        results[name] = list(SUITES[name](libraries))
        print(report.TABLES[name](results[name]), flush=True)

    (options.out / "results.json").write_text(json.dumps(results, indent=1) + "\n")
    if {"codec", "activations"} <= results.keys():
        chart.draw(results, options.out / "chart.svg")
    print(f"\nWritten to {options.out}")


if __name__ == "__main__":
    main()
