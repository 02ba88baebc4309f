"""The Python package as its users call it, on one thread."""

import os
import shutil
import sys
import tempfile
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import torch
import torch.distributed.checkpoint as dcp
from safetensors.torch import load

import foothill
import peers
from archives import MODELS, Archive, model_file
from family import repeated
from foothill.checkpoint import FoothillReader, FoothillWriter
from programs import output_and_peak_mib
from report import figure, rounded, times
from suites import DTYPES, LARGE_BYTES, WEIGHT_DEVIATION, Libraries, Row
from timing import Contender, median_seconds

PYTORCH = {
    "hardshrink": torch.nn.functional.hardshrink,
    "relu": torch.nn.functional.relu,
    "silu": torch.nn.functional.silu,
    "sigmoid": torch.sigmoid,
}


def calls() -> Iterator[Row]:
    ratios = {}
    for name, theirs in PYTORCH.items():
        for dtype in DTYPES:
            x = (torch.randn(512, 512) * 2).to(DTYPES[dtype])
            sides = {"ours": partial(getattr(foothill, name), x), "theirs": partial(theirs, x)}
            seconds = median_seconds({side: repeated(call, 10) for side, call in sides.items()}, 21)
            ratios[f"{name}, {dtype}"] = seconds["theirs"] / seconds["ours"]
    worst = min(ratios, key=lambda case: ratios[case])
    mean = geometric_mean(ratios.values())
    yield figure(
        "four activations in three dtypes, 512 x 512",
        f"{times(mean)} the speed of PyTorch; at worst {times(ratios[worst])} ({worst})",
    )
    for name, theirs in PYTORCH.items():
        x = torch.randn(16)
        sides = {
            "a tensor": partial(getattr(foothill, name), x),
            "an array": partial(getattr(foothill, name), x.numpy()),
            "PyTorch": partial(theirs, x),
        }
        seconds = median_seconds({side: repeated(call, 1000) for side, call in sides.items()}, 51)
        yield figure(
            f"`{name}` of 16 elements",
            ", ".join(f"{side} {rounded(1000 * time)} µs" for side, time in seconds.items()),
        )


def beside_cpp(libraries: Libraries) -> Iterator[Row]:
    """The C++ side also gets new memory each time, so its page faults are the same."""
    x, _ = libraries.normal(LARGE_BYTES // 2, "bf16", WEIGHT_DEVIATION)
    archive, packed = Archive(libraries.build), foothill.compress(x)
    as_tensor = torch.from_numpy(np.frombuffer(packed, np.uint8).copy())
    room = partial(torch.empty, x.nbytes + (1 << 20), dtype=torch.uint8)
    seconds = median_seconds(
        {
            "compress": lambda: foothill.compress(x),
            "compress in C++": lambda: archive.call("Pack", x, room(), "bf16"),
            "decompress": lambda: foothill.decompress(packed, "pt"),
            "decompress in C++": lambda: archive.call("Unpack", as_tensor, room()),
        },
        21,
    )
    for way in ("compress", "decompress"):
        share = seconds[f"{way} in C++"] / seconds[way]
        yield figure(
            f"`{way}`, 128 MiB of bf16 into new pages",
            f"{times(share)} the speed of the same call from C++",
        )


def files(state: dict[str, torch.Tensor], work: Path) -> Iterator[Row]:
    size = sum(tensor.nbytes for tensor in state.values())
    foothill.save_file(state, work / "model.fh")
    program: list[str | Path] = [
        sys.executable,
        "-c",
        "import foothill, sys; foothill.load_file(sys.argv[1])",
        work / "model.fh",
    ]
    _, mib = output_and_peak_mib(*program)
    yield figure(
        "SmolLM2: the peak memory of a process that calls `load_file`",
        f"the tensors, and {mib - size / 2**20:.0f} MiB",
    )

    def clear(folder: Path) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        os.sync()

    sides = {
        "Foothill's": (FoothillWriter, FoothillReader),
        "PyTorch's": (dcp.FileSystemWriter, dcp.FileSystemReader),
    }
    contenders = {}
    for name, (writer, reader) in sides.items():
        contenders[f"{name} save"] = Contender(
            partial(dcp.save, state, storage_writer=writer(work / name)),
            partial(clear, work / name),
        )
        contenders[f"{name} load"] = Contender(
            partial(dcp.load, state, storage_reader=reader(work / name))
        )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # that there is only one rank
        seconds = median_seconds(contenders, 7)
    for name in sides:
        stored = sum(path.stat().st_size for path in (work / name).iterdir())
        yield figure(
            f"SmolLM2: a checkpoint by {name} writer",
            f"{stored / 1e6:.0f} MB; saved in {rounded(seconds[f'{name} save'])} s, "
            f"loaded in {rounded(seconds[f'{name} load'])} s",
        )


def from_python(libraries: Libraries) -> Iterator[Row]:
    with peers.warm_pages():
        yield from calls()
    yield from beside_cpp(libraries)
    if (content := model_file(*MODELS[0])) is not None:
        with tempfile.TemporaryDirectory(dir=libraries.build) as folder:
            yield from files(load(content), Path(folder))
