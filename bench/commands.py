"""`foothill compress` and `decompress` as whole commands, on files in the page cache."""

import json
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import torch

from archives import MODELS, Archive, model_file
from programs import output_and_peak_mib, run
from report import figure, rounded, times
from suites import WEIGHT_DEVIATION, Libraries, Row
from timing import Contender, median_seconds

SMALL_TENSOR_BYTES = 4 << 20


def writing(out: Path, *command: str | Path, flush: bool = False, **settings: str) -> Contender:
    def work() -> None:
        run(*command, **settings)
        if flush:
            run("sync", out, out.parent)

    def prepare() -> None:
        out.unlink(missing_ok=True)
        os.sync()

    return Contender(work, prepare)


def beside_cp(foothill: Path, work: Path) -> Iterator[Row]:
    if (content := model_file(*MODELS[0])) is None:
        return
    model, out, fh, zst = (work / name for name in ("model", "out", "model.fh", "model.zst"))
    model.write_bytes(content)
    run(foothill, "compress", model)
    run("zstd", "-1", "-q", model)
    contenders = {"`cp`": writing(out, "cp", "--reflink=never", model, out, flush=True)}
    for threads, words in (("1", "one thread"), ("2", "two threads")):
        for verb, source in (("compress", model), ("decompress", fh)):
            command = (foothill, verb, source, "-o", out)
            contenders[f"`foothill {verb}`, {words}"] = writing(
                out, *command, FOOTHILL_THREADS=threads
            )
        contenders[f"`zstd -1`, {words}"] = writing(
            out, "zstd", "-1q", f"-T{threads}", model, "-o", out, flush=True
        )
    contenders["`zstd -d`"] = writing(out, "zstd", "-dq", zst, "-o", out, flush=True)
    seconds = median_seconds(contenders, rounds=7)
    copying = seconds.pop("`cp`")
    for name, time in seconds.items():
        yield figure(f"SmolLM2: {name}", f"{times(copying / time)} the speed of `cp`")


def write_two_tensors(path: Path, large_bytes: int) -> None:
    piece = (
        torch.randn(1 << 25).mul_(WEIGHT_DEVIATION).bfloat16().view(torch.uint8).numpy().tobytes()
    )
    spans = {"large": (0, large_bytes), "small": (large_bytes, large_bytes + SMALL_TENSOR_BYTES)}
    entries = {
        k: {"dtype": "BF16", "shape": [(b - a) // 2], "data_offsets": [a, b]}
        for k, (a, b) in spans.items()
    }
    header = json.dumps(entries).encode()
    with path.open("wb") as file:
        file.write(len(header).to_bytes(8, "little") + header)
        file.writelines([piece] * (large_bytes // len(piece)) + [piece[:SMALL_TENSOR_BYTES]])


def large_files(build: Path, work: Path) -> Iterator[Row]:
    foothill, model, fh = build / "bin/foothill", work / "large", work / "large.fh"
    for gib in (0.5, 5):
        write_two_tensors(model, int(gib * (1 << 30)))
        _, packing = output_and_peak_mib(foothill, "compress", "-f", model)
        _, unpacking = output_and_peak_mib(foothill, "decompress", fh, "-o", work / "back")
        run("cmp", model, work / "back")
        (work / "back").unlink()
        yield figure(
            f"a tensor of {gib} GiB: peak memory",
            f"{rounded(packing)} MiB to compress, {rounded(unpacking)} MiB to decompress",
        )
        read = median_seconds(
            {"": lambda: Archive(build).call("OpenAndRead", str(fh), "small")}, rounds=21
        )
        yield figure(
            f"a tensor of {gib} GiB: opening the archive, and reading the 4 MiB tensor after it",
            f"{rounded(1000 * read[''])} ms",
        )


def commands(libraries: Libraries) -> Iterator[Row]:
    # Not in the system's temporary folder, which may be memory, where a flush is free.
    with tempfile.TemporaryDirectory(dir=libraries.build) as folder:
        yield from beside_cp(libraries.build / "bin/foothill", Path(folder))
        yield from large_files(libraries.build, Path(folder))
