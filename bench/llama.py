"""llama.cpp's Ascend back end on Foothill, beside its CPU back end, through its own llama-bench."""

import itertools
import json
import os
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from suites import Libraries, Row

ROUNDS = 5
MODELS = ("F16", "Q8_0", "Q4_0")
DEVICES = {"foothill": "CANN0", "cpu": "none"}


def run_once(folder: Path, model: str, device: str, threads: int, *flags: str) -> dict[str, float]:
    """The process may use only as many cores as it has threads, so a stream's worker is no help."""
    cores = ",".join(map(str, sorted(os.sched_getaffinity(0))[:threads]))
    command: list[str | Path] = [
        *("time", "-f", "%M", "taskset", "-c", cores, folder / "kit/bin/foothill", "run", "--"),
        *(folder / "build/bin/llama-bench", "-m", folder / f"{model}.gguf", "-dev", device),
        # On a device, llama.cpp's own threads have only the embedding to look up.
        *("-t", str(threads if device == "none" else 1), "-fa", "1", "-nopo", "1"),
        *("-p", "512", "-n", "128", "-r", "1", "-o", "json", *flags),
    ]
    settings = os.environ | {"FOOTHILL_THREADS": str(threads)}
    done = subprocess.run(command, env=settings, check=True, capture_output=True, text=True)
    prompt, generation = (each["avg_ts"] for each in json.loads(done.stdout))
    return {"prompt": prompt, "generation": generation, "mib": int(done.stderr.split()[-1]) / 1024}


def llama(libraries: Libraries) -> Iterator[Row]:
    prepare: list[str | Path] = [
        sys.executable,
        Path(__file__).parents[1] / "tests/llama/prepare.py",
        libraries.build,
    ]
    folder = Path(
        subprocess.run(prepare, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()
    )
    for threads, model in itertools.product((1, 2), MODELS):
        rounds = [
            {name: run_once(folder, model, device, threads) for name, device in DEVICES.items()}
            for _ in range(ROUNDS)
        ]
        row: Row = {"model": model, "threads": threads}
        for name, device in DEVICES.items():
            runs = [each[name] for each in rounds]
            row[name] = {key: statistics.median(run[key] for run in runs) for key in runs[0]}
            # A mapped file counts as resident, beside the device's copy of it.
            row[name]["unmapped"] = run_once(folder, model, device, threads, "-lm", "none")["mib"]
        yield row
