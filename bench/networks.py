"""Matmul beside OpenBLAS and PyTorch, and the other layers of networks beside PyTorch."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import threadpoolctl
import torch
import torch.nn.functional as F

import peers
from acl import Foothill, Operand
from suites import Libraries, Row
from timing import median_seconds

SHAPES = [(64, 576), (4096, 128), (512, 4096), (8, 49152)]

# Its family, its name, our operator and its operands, and PyTorch's call.
Layer = tuple[str, str, str, tuple[Operand, ...], Callable[[], object]]


def gemm(libraries: Libraries) -> Iterator[Row]:
    """NumPy's wheel brings OpenBLAS."""
    threadpoolctl.threadpool_limits(1)
    for size, rounds in ((512, 200), (2048, 15)):
        a, b, out = (
            libraries.one_thread.empty(size * size, torch.float32).view(size, size)
            for _ in range(3)
        )
        a.normal_()
        b.normal_()
        contenders: dict[str, Callable[[], object]] = {
            "foothill": libraries.one_thread.operator("aclnnMm", a, b, out, 0),
            "openblas": partial(np.matmul, a.numpy(), b.numpy(), out=out.numpy()),
            "torch": partial(torch.mm, a, b, out=out),
        }
        seconds = median_seconds(contenders, rounds)
        yield {
            "size": size,
            "gflops": {name: 2 * size**3 / each / 1e9 for name, each in seconds.items()},
        }


def along(x: torch.Tensor, out: torch.Tensor, dim: int) -> Iterator[Layer]:
    """The layers that work along either dimension."""
    where = ("across rows", "along rows")[dim]
    line = out.view(-1)[: x.shape[1 - dim]]
    places = torch.empty(x.shape, dtype=torch.int64)
    place = places.view(-1)[: len(line)]
    picks = torch.randint(x.shape[dim], (x.shape[dim],))
    elements = torch.randint(x.shape[dim], x.shape)
    layers: list[tuple[str, str, tuple[Operand, ...], Callable[[], object]]] = [
        ("softmax", "Softmax", (x, dim, out), partial(torch.softmax, x, dim, out=out)),
        ("softmax", "LogSoftmax", (x, dim, out), partial(torch.log_softmax, x, dim, out=out)),
        (
            "reductions",
            "ReduceSum",
            (x, [dim], False, x.dtype, line),
            partial(torch.sum, x, dim, out=line),
        ),
        (
            "reductions",
            "Mean",
            (x, [dim], False, x.dtype, line),
            partial(torch.mean, x, dim, out=line),
        ),
        (
            "reductions",
            "Norm",
            (x, (2.0,), [dim], False, line),
            partial(torch.linalg.vector_norm, x, 2, dim, out=line),
        ),
        ("reductions", "ArgMax", (x, dim, False, place), partial(torch.argmax, x, dim, out=place)),
        ("reductions", "Cumsum", (x, dim, x.dtype, out), partial(torch.cumsum, x, dim, out=out)),
        (
            "gathers",
            "IndexSelect",
            (x, dim, picks, out),
            partial(torch.index_select, x, dim, picks, out=out),
        ),
        (
            "gathers",
            "Gather",
            (x, dim, elements, out),
            partial(torch.gather, x, dim, elements, out=out),
        ),
        (
            "gathers",
            "InplaceIndexCopy",
            (out, dim, picks, x),
            partial(out.index_copy_, dim, picks, x),
        ),
        ("sorting", "Argsort", (x, dim, False, places), partial(torch.argsort, x, dim)),
    ]
    for family, name, operands, theirs in layers:
        yield family, f"{name} {where}", name, operands, theirs


def norms(x: torch.Tensor, out: torch.Tensor) -> Iterator[Layer]:
    rows, width = x.shape
    weight, bias = x[0].clone(), x[1].clone()
    yield (
        "norms",
        "RmsNorm",
        "RmsNorm",
        (x, weight, 1e-5, out, None),
        partial(F.rms_norm, x, [width], weight, 1e-5),
    )
    operands: tuple[Operand, ...] = (x, [width], weight, bias, 1e-5, out, None, None)
    yield (
        "norms",
        "LayerNorm",
        "LayerNorm",
        operands,
        partial(F.layer_norm, x, [width], weight, bias),
    )
    image, gamma, beta = x.view(rows // 8, 16, width // 2), weight[:16], bias[:16]
    operands = (image, gamma, beta, *image.shape, 4, 1e-5, out.view(image.shape), None, None)
    yield "norms", "GroupNorm", "GroupNorm", operands, partial(F.group_norm, image, 4, gamma, beta)


def measure_layers(foothill: Foothill, shape: tuple[int, int], dtype: torch.dtype) -> Iterator[Row]:
    x, out = (foothill.empty(shape[0] * shape[1], dtype).view(shape) for _ in range(2))
    x.normal_()
    for family, name, operator, operands, theirs in (
        *along(x, out, 1),
        *along(x, out, 0),
        *norms(x, out),
    ):
        ours = foothill.operator(f"aclnn{operator}", *operands)
        seconds = median_seconds(
            {"foothill": ours, "torch": theirs}, 3 if family == "sorting" else 15
        )
        case = f"{name}, {shape[0]} x {shape[1]}, {str(dtype).removeprefix('torch.')}"
        yield {"family": family, "case": case, "speedup": seconds["torch"] / seconds["foothill"]}


def layers(libraries: Libraries) -> Iterator[Row]:
    # PyTorch allocates the results of its norms, and should not pay for fresh pages.
    with peers.warm_pages():
        for shape in SHAPES:
            for dtype in (torch.float32, torch.bfloat16):
                yield from measure_layers(libraries.one_thread, shape, dtype)
