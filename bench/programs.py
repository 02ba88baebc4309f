"""Runs other programs, with none of this process's FOOTHILL_ settings."""

import os
import subprocess
import tempfile
from pathlib import Path


def environment(**settings: str) -> dict[str, str]:
    return {k: v for k, v in os.environ.items() if not k.startswith("FOOTHILL_")} | settings


def run(*command: str | Path, **settings: str) -> str:
    return subprocess.run(
        command, check=True, stdout=subprocess.PIPE, text=True, env=environment(**settings)
    ).stdout


def output_and_peak_mib(*command: str | Path, **settings: str) -> tuple[str, float]:
    with tempfile.NamedTemporaryFile("r") as kib:
        output = run("time", "-f", "%M", "-o", kib.name, *command, **settings)
        return output, int(kib.read()) / 1024


def on_cores(count: int) -> tuple[str, ...]:
    """The start of a command line that holds the rest of it to that many cores."""
    return "taskset", "-c", ",".join(map(str, sorted(os.sched_getaffinity(0))[:count]))
