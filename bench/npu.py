"""PyTorch on `npu`, through Huawei's torch_npu wheel, beside the same script on `cpu`."""

import itertools
import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from suites import Libraries, Row

HERE = Path(__file__).parent
WORKS = [
    *itertools.product(["SmolLM2"], ["generate", "training"], ["bfloat16", "float32"]),
    *itertools.product(["ResNet-18"], ["inference", "training"], ["float32"]),
]


def run_once(programs: Path, threads: int, *arguments: str) -> tuple[dict[str, float], float]:
    """Returns the seconds on each device, and the peak MiB."""
    cores = ",".join(map(str, sorted(os.sched_getaffinity(0))[:threads]))
    command: list[str | Path] = [
        *("time", "-f", "%M", "taskset", "-c", cores, programs / "foothill", "run", "--"),
        *(programs / "python", HERE / "npu_work.py"),
        *arguments,
    ]
    settings = os.environ | dict.fromkeys(("FOOTHILL_THREADS", "OMP_NUM_THREADS"), str(threads))
    done = subprocess.run(command, env=settings, check=True, capture_output=True, text=True)
    return json.loads(done.stdout), int(done.stderr.split()[-1]) / 1024


def npu(libraries: Libraries) -> Iterator[Row]:
    prepare: list[str | Path] = [libraries.build.parent / "dev", "npu-environment"]
    said = subprocess.run(prepare, check=True, stdout=subprocess.PIPE, text=True).stdout
    programs = Path(said.splitlines()[-1])
    for work in WORKS:
        yield {
            "work": " ".join(work),
            "seconds": [run_once(programs, count, *work, "cpu", "npu")[0] for count in (1, 2)],
            "mib": {device: run_once(programs, 2, *work, device)[1] for device in ("cpu", "npu")},
        }
