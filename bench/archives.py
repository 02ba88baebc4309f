"""The .fh archive in memory, on one thread, beside ZipNN and zstd."""

import ctypes
import os
import sys
from collections.abc import Iterator
from ctypes import c_size_t, c_void_p
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file, save

import peers
from suites import DTYPES, LARGE_BYTES, WEIGHT_DEVIATION, Libraries, Row, gb_per_second
from timing import median_seconds

# With the dtype of their weights, and whether they must be cast to it.
MODELS = [
    ("HuggingFaceTB/SmolLM2-135M-Instruct", "bf16", False),
    ("HuggingFaceTB/SmolLM2-135M-Instruct", "fp16", True),
    ("openai-community/gpt2", "fp32", False),
    ("sentence-transformers/all-MiniLM-L6-v2", "fp32", False),
    ("google-bert/bert-base-uncased", "fp32", False),
    ("google-bert/bert-base-uncased", "fp16", True),
    ("google-bert/bert-base-uncased", "bf16", True),
]


class Archive:
    def __init__(self, build: Path) -> None:
        os.environ["FOOTHILL_THREADS"] = "1"
        self._lib = ctypes.CDLL(str(build / "lib64/libfoothill_bench_archive.so"))

    def call(self, name: str, *arguments: torch.Tensor | str) -> int:
        passed: list[object] = []
        for each in arguments:
            if isinstance(each, str):
                passed.append(each.encode())
            else:
                passed += [c_void_p(each.data_ptr()), c_size_t(each.nbytes)]
        function = self._lib[name]
        function.restype = ctypes.c_int64
        size: int = function(*passed)
        if size < 0:
            raise RuntimeError(f"{name} failed")
        return size


def measure(
    libraries: Libraries, name: str, file: torch.Tensor, floats: torch.Tensor, dtype: str
) -> Row:
    """`floats` is what ZipNN gets: the file without its header, which is left out of its size."""
    archive = Archive(libraries.build)
    room = libraries.one_thread.empty(file.nbytes + file.nbytes // 500 + 512, torch.uint8)
    out = libraries.one_thread.empty(file.nbytes, torch.uint8)
    packed = room[: archive.call("Pack", file, room, dtype)]
    archive.call("Unpack", packed, out)
    if not torch.equal(out, file.view(torch.uint8)):
        raise RuntimeError(f"{name} did not come back")
    zipnn, zstd = peers.Zipnn(floats), peers.Zstd(file, out)
    with peers.warm_pages():
        seconds = median_seconds(
            {
                "compress": lambda: archive.call("Pack", file, room, dtype),
                "decompress": lambda: archive.call("Unpack", packed, out),
                "zipnn_compress": zipnn.encoder(),
                "zipnn_decompress": zipnn.decoder(),
                "zstd_compress": zstd.encode,
                "zstd_decompress": zstd.decode,
            },
            rounds=max(3, (9 << 27) // file.nbytes),
        )
    sizes = {"foothill": len(packed), "zipnn": zipnn.size, "zstd": zstd.size}
    return {
        "data": name,
        "bytes": file.nbytes,
        "size_percent": {k: round(100 * size / file.nbytes, 3) for k, size in sizes.items()},
        "gb_per_s": gb_per_second(file.nbytes, seconds),
    }


def model_file(model: str, dtype: str, cast: bool) -> bytes | None:
    try:
        path = hf_hub_download(model, "model.safetensors")
    except Exception as error:  # whichever HTTP client the hub library uses
        print(f"skipped {model}, which could not be downloaded: {error}", file=sys.stderr)
        return None
    if not cast:
        return Path(path).read_bytes()
    file: bytes = save({key: tensor.to(DTYPES[dtype]) for key, tensor in load_file(path).items()})
    return file


def archives(libraries: Libraries) -> Iterator[Row]:
    for model, dtype, cast in MODELS:
        if (content := model_file(model, dtype, cast)) is None:
            continue
        file = libraries.one_thread.empty(len(content), torch.uint8)
        ctypes.memmove(file.data_ptr(), content, len(content))
        floats = file[8 + int.from_bytes(content[:8], "little") :].clone().view(DTYPES[dtype])
        name = f"{model.split('/')[1]}, {'cast to ' if cast else ''}{dtype}"
        yield measure(libraries, name, file, floats, "")

    bf16, _ = libraries.normal(LARGE_BYTES // 2, "bf16", WEIGHT_DEVIATION)
    fp16, _ = libraries.normal(LARGE_BYTES // 2, "fp16", WEIGHT_DEVIATION)
    for name, x, dtype in (
        ("Gaussian bf16", bf16, "bf16"),
        ("Gaussian fp16", fp16, "fp16"),
        ("fp32 widened from bf16", bf16[: len(bf16) // 2].float(), "fp32"),
        ("bf16 after ReLU", bf16.relu(), "bf16"),
    ):
        yield measure(libraries, name, x, x, dtype)
