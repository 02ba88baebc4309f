"""llama.cpp's Ascend back end on Foothill, beside its CPU back end, through its own llama-bench."""

import itertools
import json
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

from programs import on_cores, output_and_peak_mib, run
from suites import Libraries, Row

ROUNDS = 3
MODELS = ("F16", "Q8_0", "Q4_0")
DEVICES = {"foothill": "CANN0", "cpu": "none"}


def run_once(folder: Path, model: str, device: str, threads: int, *flags: str) -> dict[str, float]:
    """The process may use only as many cores as it has threads, so a stream's worker is no help."""
    command: list[str | Path] = [
        *on_cores(threads),
        *(folder / "kit/bin/foothill", "run", "--"),
        *(folder / "build/bin/llama-bench", "-m", folder / f"{model}.gguf", "-dev", device),
        # On a device, llama.cpp's own threads have only the embedding to look up.
        *("-t", str(threads if device == "none" else 1), "-fa", "1", "-nopo", "1"),
        *("-p", "512", "-n", "128", "-r", "1", "-o", "json", *flags),
    ]
    output, mib = output_and_peak_mib(*command, FOOTHILL_THREADS=str(threads))
    prompt, generation = (each["avg_ts"] for each in json.loads(output))
    return {"prompt": prompt, "generation": generation, "mib": mib}


def llama(libraries: Libraries) -> Iterator[Row]:
    prepare = Path(__file__).parents[1] / "tests/llama/prepare.py"
    folder = Path(run(sys.executable, prepare, libraries.build, "--without-tests").strip())
    for threads, model in itertools.product((1, 2), MODELS):
        rounds = [
            {name: run_once(folder, model, device, threads) for name, device in DEVICES.items()}
            for _ in range(ROUNDS)
        ]
        row: Row = {"model": model, "threads": threads}
        for name, device in DEVICES.items():
            runs = [each[name] for each in rounds]
            row[name] = {key: statistics.median(each[key] for each in runs) for key in runs[0]}
            # A mapped file counts as resident, beside the device's copy of it.
            row[name]["unmapped"] = run_once(folder, model, device, threads, "-lm", "none")["mib"]
        yield row
