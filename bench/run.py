"""Measures Foothill beside its peers, and prints tables. A whole run also updates the manual."""

import argparse
import json
import os
import platform
import re
import time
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
from programs import run
from publish import publish
from suites import Libraries, Row, activations, codec, models, scaling, short_calls, small_tensors
from training import training
from virtual_core import virtual_core


def growth(libraries: Libraries) -> Iterator[Row]:
    return measure(libraries.build / "bin/foothill")


SUITES = {
    suite.__name__: suite
    for suite in (
        archives,
        commands,
        containers,
        training,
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
    simd = re.findall(r"SIMD target\s+(\S+)", run(build / "bin/foothill", "info"))[0]
    names = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    cores = len(os.sched_getaffinity(0))
    nothing = torch.zeros(1)
    return {
        "CPU": f"{names[0] if names else platform.machine()}, {cores} cores",
        "SIMD target": simd,
        "compiler": run("c++", "--version").splitlines()[0],
        "PyTorch": version("torch"),
        "ZipNN": version("zipnn"),
        "zstd": peers.Zstd(nothing, nothing).version,
    }


def main() -> None:
    root = Path(__file__).resolve().parent.parent
    build = root / "build"
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SUITES, help="run these, and leave the manual")
    parser.add_argument("--out", type=Path, default=build / "bench", help="the folder for results")
    parser.add_argument("--resume", action="store_true", help="finish the run in that folder")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    saved = options.out / "results.json"

    peers.keep_freed_pages(False)
    torch.set_num_threads(1)
    results: dict[str, Any] = {"machine": describe_machine(build)}
    if options.resume:
        earlier = json.loads(saved.read_text()) if saved.exists() else {}
        if earlier.get("machine") != results["machine"]:
            parser.error(f"{saved} is not from a run on this machine with these peers")
        results = earlier
    libraries = Libraries(build, Foothill(build, threads=1), Foothill(build, threads=2))
    print(", ".join(f"{name} {value}" for name, value in results["machine"].items()))
    for name in options.only or SUITES:
        if name in results:
            continue
        print(f"\n{name}\n", flush=True)
        start = time.monotonic()
        results[name] = list(SUITES[name](libraries))
        saved.write_text(json.dumps(results, indent=1) + "\n")
        print(*report.tables({name: results[name]}).values(), sep="\n\n")
        print(f"\nThat took {time.monotonic() - start:.0f} s.", flush=True)

    if {"codec", "activations"} <= results.keys():
        chart.draw(results, options.out / "chart.svg")
    print(f"\nThe results are in {options.out}.")
    if not options.only:
        chart.draw(results, root / "docs/chart.svg")
        publish(results, root)
        print("The manual has the new figures; `git diff` shows them.")


if __name__ == "__main__":
    main()
