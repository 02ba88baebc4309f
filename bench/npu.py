"""PyTorch on `npu`, through Huawei's torch_npu wheel, beside the same script on `cpu`."""

import itertools
import json
from collections.abc import Iterator
from pathlib import Path

from programs import on_cores, output_and_peak_mib, run
from suites import Libraries, Row

HERE = Path(__file__).parent
WORKS = [
    *itertools.product(["SmolLM2"], ["generate", "training"], ["bfloat16", "float32"]),
    *itertools.product(["ResNet-18"], ["inference", "training"], ["float32"]),
]


def run_once(programs: Path, threads: int, *arguments: str) -> tuple[dict[str, float], float]:
    """Returns the seconds on each device, and the peak MiB."""
    command: list[str | Path] = [
        *on_cores(threads),
        *(programs / "foothill", "run", "--"),
        *(programs / "python", HERE / "npu_work.py"),
        *arguments,
    ]
    settings = dict.fromkeys(("FOOTHILL_THREADS", "OMP_NUM_THREADS"), str(threads))
    # Python may keep its compiled modules, which saves seconds at each start.
    output, mib = output_and_peak_mib(*command, **settings, PYTHONDONTWRITEBYTECODE="")
    return json.loads(output), mib


def npu(libraries: Libraries) -> Iterator[Row]:
    said = run(libraries.build.parent / "dev", "npu-environment")
    programs = Path(said.splitlines()[-1])
    for work in WORKS:
        yield {
            "work": " ".join(work),
            "seconds": [run_once(programs, count, *work, "cpu", "npu")[0] for count in (1, 2)],
            "mib": {device: run_once(programs, 2, *work, device)[1] for device in ("cpu", "npu")},
        }
