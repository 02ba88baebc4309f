"""Differences from a base, and weights in other containers, through the command on one thread."""

import os
import tarfile
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import gguf
import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file, save_file

from programs import run
from suites import Libraries, Row
from timing import median_seconds

BASE = "distilbert/distilbert-base-uncased"
TUNED = f"{BASE}-finetuned-sst-2-english"

# Each has its words, its file and its base.
CASES = [
    ("bf16 in safetensors", "base.bf16", None),
    ("bf16 in tar", "bf16.tar", None),
    ("bf16 in GGUF", "BF16.gguf", None),
    ("Q8_0 in GGUF", "Q8_0.gguf", None),
    ("Q4_0 in GGUF", "Q4_0.gguf", None),
    ("fp32 in safetensors", "base.fp32", None),
    ("fp32 in `.npz`", "fp32.npz", None),
    ("the fine-tune against its base, fp32", "tuned.fp32", "base.fp32"),
    ("the fine-tune against its base, bf16", "tuned.bf16", "base.bf16"),
]


def write_gguf(weights: dict[str, torch.Tensor], path: Path) -> None:
    writer, kind = gguf.GGUFWriter(path, "bert"), gguf.GGMLQuantizationType[path.stem]
    for name, weight in weights.items():
        if weight.ndim == 2:
            writer.add_tensor(name, gguf.quants.quantize(weight.numpy(), kind), raw_dtype=kind)
        else:
            writer.add_tensor(name, weight.numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def write_files(folder: Path) -> None:
    for name, model in (("tuned", TUNED), ("base", BASE)):
        weights = load_file(hf_hub_download(model, "model.safetensors"))
        save_file(weights, folder / f"{name}.fp32")
        save_file({key: each.bfloat16() for key, each in weights.items()}, folder / f"{name}.bf16")
    with tarfile.open(folder / "bf16.tar", "w") as tar:
        tar.add(folder / "base.bf16", "model.safetensors")
    np.savez(folder / "fp32.npz", *(each.numpy() for each in weights.values()))
    for kind in ("BF16", "Q8_0", "Q4_0"):
        write_gguf(weights, folder / f"{kind}.gguf")


def containers(libraries: Libraries) -> Iterator[Row]:
    foothill = partial(run, libraries.build / "bin/foothill", FOOTHILL_THREADS="1")
    with tempfile.TemporaryDirectory() as name:
        write_files(folder := Path(name))
        runs = {}
        for _, file, base in CASES:
            options = ["--base", str(folder / base)] if base else []
            foothill("compress", folder / file, *options)
            for way, source in (("compress", file), ("decompress", f"{file}.fh")):
                runs[f"{way} {file}"] = partial(
                    foothill, way, folder / source, *options, "-o", os.devnull
                )
        seconds = median_seconds(runs, rounds=7)
        for what, file, _ in CASES:
            size = (folder / file).stat().st_size
            yield {
                "data": what,
                "share": (folder / f"{file}.fh").stat().st_size / size,
                **{
                    way: size / seconds[f"{way} {file}"] / 1e9 for way in ("compress", "decompress")
                },
            }
