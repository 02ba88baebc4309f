"""The measurements. Each suite yields rows of plain values; speeds count the input's bytes."""

import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file

import peers
from acl import Foothill, Hans
from report import figure, rounded
from timing import median_seconds

Row = dict[str, Any]

LARGE_BYTES = 128 << 20
IN_CACHE_ELEMENTS = 512 * 512
ROUNDS = 15
DTYPES = {"bf16": torch.bfloat16, "fp16": torch.float16, "fp32": torch.float32}
ACTIVATIONS = {"aclnnHardShrink": 0.5, "aclnnSwish": 1.0, "aclnnSigmoid": None}
WEIGHT_DEVIATION, ACTIVATION_DEVIATION = 0.02, 2.0
MODELS = {
    "HuggingFaceTB/SmolLM2-135M-Instruct": "bf16",
    "sentence-transformers/all-MiniLM-L6-v2": "fp32",
}


@dataclass(frozen=True)
class Libraries:
    build: Path
    one_thread: Foothill
    two_threads: Foothill

    def normal(self, count: int, dtype: str, deviation: float) -> tuple[torch.Tensor, torch.Tensor]:
        """Seeded input, and room for an output. Past 2^26 elements the input repeats."""
        x, out = (self.one_thread.empty(count, DTYPES[dtype]) for _ in range(2))
        generator = torch.Generator().manual_seed(1)
        sample = torch.randn(min(count, 1 << 26), generator=generator).mul_(deviation)
        for part in x.split(len(sample)):
            part.copy_(sample[: len(part)])
        return x, out


def gb_per_second(size: int, seconds: dict[str, float]) -> dict[str, float]:
    return {name: round(size / time / 1e9, 3) for name, time in seconds.items()}


def floor_percent(x: torch.Tensor) -> float:
    """The size if the top byte took exactly its entropy; counted here, not by Foothill."""
    size: int = x.element_size()
    counts = torch.bincount(x.view(torch.uint8)[size - 1 :: size]).double()
    shares = counts[counts > 0] / x.numel()
    return 100 * (float(-(shares * shares.log2()).sum()) / 8 + size - 1) / size


def size_percent(x: torch.Tensor, sizes: dict[str, int]) -> dict[str, float]:
    percents = {name: 100 * size / x.nbytes for name, size in sizes.items()}
    return {name: round(p, 3) for name, p in {**percents, "floor": floor_percent(x)}.items()}


def codec_row(libraries: Libraries, x: torch.Tensor, out: torch.Tensor) -> Row:
    one, two = libraries.one_thread, libraries.two_threads
    hans, zipnn, zstd = Hans(one, x, out), peers.Zipnn(x), peers.Zstd(x, out)
    sizes = {"foothill": hans.round_trip(one), "zipnn": zipnn.size, "zstd": zstd.size}
    with peers.warm_pages():
        seconds = median_seconds(
            {
                "encode_statistic": hans.encoder(one, statistic=True),
                "encode_given_pdf": hans.encoder(one, statistic=False),
                "memcpy": peers.memcpy(x, out),
                "decode": hans.decoder(one),
                "encode_statistic_2_threads": hans.encoder(two, statistic=True),
                "decode_2_threads": hans.decoder(two),
                "zipnn_decode": zipnn.decoder(),
                "zipnn_encode": zipnn.encoder(),
                "zstd_encode": zstd.encode,
                "zstd_decode": zstd.decode,
            },
            ROUNDS,
        )
    return {
        "bytes": x.nbytes,
        "size_percent": size_percent(x, sizes),
        "gb_per_s": gb_per_second(x.nbytes, seconds),
    }


def codec(libraries: Libraries) -> Iterator[Row]:
    for name, dtype in DTYPES.items():
        x, out = libraries.normal(LARGE_BYTES // dtype.itemsize, name, WEIGHT_DEVIATION)
        yield {"dtype": name, **codec_row(libraries, x, out)}


def small_tensors(libraries: Libraries) -> Iterator[Row]:
    """Each block costs a few hundred bytes, and small tensors have short blocks."""
    for name in DTYPES:
        for count in (1 << 15, 1 << 20, 1 << 22):
            x, out = libraries.normal(count, name, WEIGHT_DEVIATION)
            size = Hans(libraries.one_thread, x, out).round_trip(libraries.one_thread)
            percent = size_percent(x, {"foothill": size})
            yield {"dtype": name, "elements": count, "size_percent": percent}


def models(libraries: Libraries) -> Iterator[Row]:
    """The size of all of a model's tensors of its main dtype, coded as one."""
    for model, name in MODELS.items():
        try:
            path = hf_hub_download(model, "model.safetensors")
        except Exception as error:  # whichever HTTP client the hub library uses
            print(f"skipped {model}, which could not be downloaded: {error}", file=sys.stderr)
            continue
        parts = [t.flatten() for t in load_file(path).values() if t.dtype == DTYPES[name]]
        count = sum(len(part) for part in parts)
        x, out = (libraries.one_thread.empty(-(-count // 64) * 64, DTYPES[name]) for _ in range(2))
        torch.cat(parts, out=x[:count])
        sizes = {
            "foothill": Hans(libraries.one_thread, x, out).round_trip(libraries.one_thread),
            "zipnn": peers.Zipnn(x).size,
            "zstd": peers.Zstd(x, out).size,
        }
        yield {"model": model.split("/")[1], "dtype": name, "size_percent": size_percent(x, sizes)}


def activations(libraries: Libraries) -> Iterator[Row]:
    for name, dtype in DTYPES.items():
        places = {
            "memory": (LARGE_BYTES // dtype.itemsize, 1, ROUNDS),
            "cache": (IN_CACHE_ELEMENTS, 10, 10 * ROUNDS),
        }
        for place, (count, times, rounds) in places.items():
            x, out = libraries.normal(count, name, ACTIVATION_DEVIATION)
            for op, scalar in ACTIVATIONS.items():
                contenders: dict[str, Callable[[], object]] = {
                    "foothill": libraries.one_thread.activation(op, x, scalar, out, times),
                    "pytorch": peers.pytorch(op, x, out, times),
                }
                if place == "memory":
                    contenders["memcpy"] = peers.memcpy(x, out)
                    two = libraries.two_threads.activation(op, x, scalar, out)
                    contenders["foothill_2_threads"] = two
                seconds = {k: s / times for k, s in median_seconds(contenders, rounds).items()}
                yield {
                    "operator": op,
                    "dtype": name,
                    "place": place,
                    "elements": count,
                    "gb_per_s": gb_per_second(x.nbytes, seconds),
                }


def short_calls(libraries: Libraries) -> Iterator[Row]:
    names = ("aclnnRelu", "aclnnSigmoid", "aclnnSilu")
    calls = {name: libraries.one_thread.with_descriptors(name, 1000) for name in names}
    for name, seconds in median_seconds(calls, 10 * ROUNDS).items():
        yield figure(f"`{name}`", f"{rounded(1000 * seconds)} µs")


def scaling(libraries: Libraries) -> Iterator[Row]:
    """Time per element as tensors grow. The sizes take turns, on the start of one buffer."""
    one = libraries.one_thread
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    counts = [count for count in (10**7, 10**8, 10**9) if 14 * count < memory]

    def row(work: str, runs: dict[int, Callable[[], None]]) -> Row:
        seconds = median_seconds({str(count): run for count, run in runs.items()}, rounds=7)
        nanoseconds = {count: round(s / int(count) * 1e9, 3) for count, s in seconds.items()}
        return {"work": work, "ns_per_element": nanoseconds}

    for name, op in (("fp32", "aclnnSwish"), ("bf16", "aclnnSwish"), ("bf16", "aclnnHardShrink")):
        x, out = libraries.normal(counts[-1], name, ACTIVATION_DEVIATION)
        scalar = ACTIVATIONS[op]
        yield row(f"{op}, {name}", {n: one.activation(op, x[:n], scalar, out[:n]) for n in counts})
        del x, out
    x, out = libraries.normal(counts[-1], "bf16", WEIGHT_DEVIATION)
    jobs = {n: Hans(one, x[:n], out[:n]) for n in counts}
    yield row("aclnnHansEncode, bf16", {n: job.encoder(one, True) for n, job in jobs.items()})
    yield row("aclnnHansDecode, bf16", {n: job.decoder(one) for n, job in jobs.items()})
