"""How CPU time grows when there is ten times as much of something.

This suite needs only Python's own library, so it also runs alone:
    PYTHONPATH=tools/manual python3 bench/growth.py build/bin/foothill [WORDS OF A ROW]
"""

import json
import os
import random
import statistics
import struct
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import report
from programs import environment

ROUNDS = 3
TENSOR_BYTES = 256

Command = list[str | Path]


@dataclass(frozen=True)
class Workload:
    title: str
    count: int
    prepare: Callable[[int], Command]  # writes the input for a count, in the working folder
    status: int = 0


def cpu_seconds(command: Command, status: int) -> float:
    """The user and system time of a command, with that of all its children."""
    settings = environment(FOOTHILL_THREADS="1")
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, env=settings)
        _, ended, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(ended)
        if process.returncode != status:
            output.seek(0)
            raise RuntimeError(f"{command} ended with {process.returncode}: {output.read(2000)!r}")
    return usage.ru_utime + usage.ru_stime


def weights(count: int) -> bytes:
    """Seeded bf16 values for that many tensors."""
    numbers = random.Random(1)
    floats = [numbers.gauss(0, 0.02) for _ in range(count * TENSOR_BYTES // 2)]
    return memoryview(struct.pack(f"<{len(floats)}f", *floats)).cast("H")[1::2].tobytes()


def write_safetensors(path: Path, count: int) -> Path:
    header = {
        f"layer.{i}": {
            "dtype": "BF16",
            "shape": [TENSOR_BYTES // 2],
            "data_offsets": [i * TENSOR_BYTES, (i + 1) * TENSOR_BYTES],
        }
        for i in range(count)
    }
    text = json.dumps(header).encode()
    path.write_bytes(len(text).to_bytes(8, "little") + text + weights(count))
    return path


def write_checkpoint(path: Path, count: int) -> Path:
    """A PyTorch file whose pickle is a list of storages."""

    def text(value: str) -> bytes:
        return b"X" + struct.pack("<I", len(value)) + value.encode()

    def storage(key: int) -> bytes:
        fields = text("storage") + b"ctorch\nBFloat16Storage\n" + text(str(key)) + text("cpu")
        return b"(" + fields + b"J" + struct.pack("<i", TENSOR_BYTES // 2) + b"tQa"

    values = weights(count)
    with zipfile.ZipFile(path, "w") as file:
        file.writestr("m/data.pkl", b"\x80\x02]" + b"".join(map(storage, range(count))) + b".")
        for key in range(count):
            file.writestr(f"m/data/{key}", values[key * TENSOR_BYTES : (key + 1) * TENSOR_BYTES])
    return path


def programs(foothill: Path, program: Path) -> Iterator[Workload]:
    for tool, name, title, count, status in (
        ("check", "uploads-and-launches", "an upload and a launch", 2000, 0),
        ("check", "uploads-and-operators", "an upload and an operator", 2000, 0),
        ("check", "columns", "an operator on a column of a matrix", 1000, 0),
        ("check", "unsynchronised", "a `missing-sync` finding", 500, 1),
        ("check", "failing-launches", "a launch that fails", 1000, 1),
        ("check", "allocations", "an allocation, which a launch finds by a pointer", 300, 0),
        ("check", "events", "an event", 5000, 0),
        ("profile", "uploads-and-launches", "an upload and a launch", 1000, 0),
        ("profile", "blocks", "a block", 6000, 0),
        ("profile", "buffers", "a buffer", 2000, 0),
        ("", "streams", "a stream", 5000, 0),
        ("", "blocks", "a block", 6000, 0),
        ("", "window", "a copy to GM that overlaps the last", 3000, 0),
        ("", "within-ub", "a copy within the UB that overlaps itself", 20000, 0),
        ("", "turns", "a copy to the same bytes, by two blocks in turn", 1000, 0),
        ("", "barriers", "a `SyncAll`", 1000, 0),
        ("", "buffers", "a buffer", 5000, 0),
        ("", "pointers", "an allocation, all used by one launch", 5000, 0),
    ):
        start: Command = [foothill, tool, "--", program, name] if tool else [program, name]

        def prepare(count: int, start: Command = start) -> Command:
            return [*start, str(count)]

        yield Workload(f"`{tool}`: {title}" if tool else title, count, prepare, status)


def files(foothill: Path, program: Path, work: Path) -> Iterator[Workload]:
    def compressing(write: Callable[[Path, int], Path]) -> Callable[[int], Command]:
        return lambda count: [foothill, "compress", "-f", write(work / "model", count)]

    def reading(*command: str | Path) -> Callable[[int], Command]:
        def prepare(count: int) -> Command:
            subprocess.run(compressing(write_safetensors)(count), check=True)
            return [*command, work / "model.fh"]

        return prepare

    def folder(count: int) -> Command:
        (path := work / f"folder{count}").mkdir()
        for i in range(count):
            write_safetensors(path / f"{i}.safetensors", 1)
        return [foothill, "compress", "-f", path]

    def cases(count: int) -> Command:
        inputs = [{"dtype": "fp32", "shape": [2], "range_values": [-1, 1]}]
        (work / "cases").write_text(json.dumps([{"aclnn_name": "Abs", "inputs": inputs}] * count))
        return [foothill, "accuracy", work / "cases"]

    def source(count: int) -> Command:
        kernel = (
            "struct T{0} {{ int n; }};\n__global__ __aicore__ void k{0}(T{0} tiling) {{}}\n"
            "void f{0}() {{ k{0}<<<1, nullptr, nullptr>>>(T{0}{{}}); }}\n"
        )
        (work / "k.asc").write_text("".join(map(kernel.format, range(count))))
        return [foothill, "cc", "--launch-headers", work / "k.h", work / "k.asc"]

    yield Workload("`compress`: a tensor of safetensors", 5000, compressing(write_safetensors))
    yield Workload("`compress`: a tensor of a PyTorch file", 5000, compressing(write_checkpoint))
    yield Workload("`compress`: a file in a folder", 100, folder)
    yield Workload("`inspect`: a tensor", 2000, reading(foothill, "inspect"))
    yield Workload("`Reader::ReadTensor`: a tensor", 3000, reading(program, "ReadTensor"))
    yield Workload("`Reader::ReadInto`: a tensor", 200, reading(program, "ReadInto"))
    yield Workload("`accuracy`: a case", 2000, cases)
    yield Workload("`cc --launch-headers`: a kernel and its launch", 1000, source)


def measure(foothill: Path, chosen: str = "") -> Iterator[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        work, source = Path(folder), Path(__file__).with_suffix(".asc")
        program = work / "growth"
        subprocess.run([foothill, "cc", source, "-o", program], check=True)
        for workload in (*programs(foothill, program), *files(foothill, program, work)):
            if chosen not in workload.title:
                continue
            medians = []
            for count in (1, workload.count, 10 * workload.count):
                command = workload.prepare(count)
                rounds = (cpu_seconds(command, workload.status) for _ in range(ROUNDS))
                medians.append(statistics.median(rounds))
            # The run with a count of one stands for the cost of starting.
            seconds = [median - medians[0] for median in medians[1:]]
            yield {"work": workload.title, "count": workload.count, "cpu_seconds": seconds}


if __name__ == "__main__":
    print(report.growth(list(measure(Path(sys.argv[1]).resolve(), " ".join(sys.argv[2:])))))
