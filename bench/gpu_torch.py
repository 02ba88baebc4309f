"""PyTorch's own activations on a GPU, measured as gpu.cc measures the cuda engine's."""

from collections.abc import Callable
from functools import partial
from statistics import median

import torch

BYTES = 256 << 20
CALLS = 10


def speed(queue: Callable[[], object]) -> float:
    """In GB/s of one tensor: the median of 7 batches, after one more."""
    times = []
    for _ in range(8):
        start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        start.record()
        for _ in range(CALLS):
            queue()
        end.record()
        end.synchronize()
        times.append(float(start.elapsed_time(end)))
    return BYTES * CALLS / median(times[1:]) / 1e6


def main() -> None:
    print(f"PyTorch {torch.__version__}")
    source = torch.ones(BYTES, dtype=torch.uint8, device="cuda")
    copy = speed(partial(torch.empty_like(source).copy_, source))
    print(f"{'device-to-device copy':<34} {copy:8.0f} GB/s")
    for name, dtype in {
        "bf16": torch.bfloat16,
        "fp16": torch.float16,
        "fp32": torch.float32,
    }.items():
        x = torch.randn(BYTES // dtype.itemsize, dtype=dtype, device="cuda")
        for work in ("relu", "sigmoid", "silu", "gelu"):
            result = speed(partial(getattr(torch.nn.functional, work), x))
            print(f"{work:<28} {name:<5} {result:8.0f} GB/s {result / copy:6.2f} of the copy")


if __name__ == "__main__":
    main()
