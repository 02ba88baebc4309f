"""Every elementwise operator beside PyTorch's, both from Python with `out=`, on one thread."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch

import foothill
import peers
from suites import ACTIVATION_DEVIATION, DTYPES, Libraries, Row
from timing import median_seconds

LARGE_BYTES = 64 << 20
aten, nn = torch.ops.aten, torch._C._nn

# Ours by its name; then PyTorch's, and the scalars that both take.
ACTIVATIONS: dict[str, tuple[Any, ...]] = {
    "elu": (nn.elu, 1.0),
    "gelu": (nn.gelu,),
    "hardshrink": (torch.hardshrink, 0.5),
    "hardsigmoid": (nn.hardsigmoid,),
    "hardswish": (nn.hardswish,),
    "hardtanh": (nn.hardtanh, -1.0, 1.0),
    "leaky_relu": (nn.leaky_relu, 0.01),
    "mish": (nn.mish,),
    "relu": (partial(torch.clamp_min, min=0),),  # which is what torch.relu calls
    "sigmoid": (torch.sigmoid,),
    "silu": (nn.silu,),
    "softplus": (nn.softplus, 1.0, 20.0),
    "softshrink": (nn.softshrink, 0.5),
    "tanh": (torch.tanh,),
}
# PyTorch's scalars, where they are not the forward operator's.
BACKWARD_SCALARS = {"leaky_relu": (0.01, False), "relu": (0,)}


@dataclass(frozen=True)
class Work:
    group: str
    name: str
    ours: Callable[[], object]
    theirs: Callable[[], object]
    tensors_moved: float


def activations(x: torch.Tensor, g: torch.Tensor, out: torch.Tensor) -> Iterator[Work]:
    for name, (theirs, *scalars) in ACTIVATIONS.items():
        ours = partial(getattr(foothill, name), x, *scalars, out=out)
        yield Work("activations", name, ours, partial(theirs, x, *scalars, out=out), 2)
    yield Work(
        "activations",
        "gelu, tanh form",
        lambda: foothill.gelu(x, "tanh", out=out),
        lambda: nn.gelu(x, approximate="tanh", out=out),
        2,
    )
    gate, value = x.chunk(2, -1)
    half = out.view(-1)[: gate.numel()].view(gate.shape)
    yield Work(
        "activations",
        "swiglu",
        lambda: foothill.swiglu(x, out=half),
        lambda: nn.silu(gate, out=half).mul_(value),
        1.5,
    )


def gradients(x: torch.Tensor, g: torch.Tensor, out: torch.Tensor) -> Iterator[Work]:
    for name, (_, *scalars) in ACTIVATIONS.items():
        op = getattr(aten, f"{'threshold' if name == 'relu' else name}_backward")
        operands = (
            (g, 1, 1, 1, False, x)
            if name == "elu"
            else (g, x, *BACKWARD_SCALARS.get(name, scalars))
        )
        # These two have no kernel that writes to a given tensor, so both sides allocate.
        allocates = name in ("hardswish", "mish")
        ours = partial(
            getattr(foothill, f"{name}_backward"), g, x, *scalars, out=None if allocates else out
        )
        theirs = (
            partial(op, *operands)
            if allocates
            else partial(op.grad_input, *operands, grad_input=out)
        )
        yield Work("gradients", f"{name}_backward", ours, theirs, 3)
    tanh_form = partial(aten.gelu_backward.grad_input, g, x, approximate="tanh", grad_input=out)
    yield Work(
        "gradients",
        "gelu_backward, tanh form",
        lambda: foothill.gelu_backward(g, x, "tanh", out=out),
        tanh_form,
        3,
    )
    (gate, value), (to_gate, to_value), g_half = x.chunk(2, -1), out.chunk(2, -1), g.chunk(2, -1)[0]

    def swiglu_backward() -> None:
        aten.silu_backward.grad_input(
            torch.mul(g_half, value, out=to_gate), gate, grad_input=to_gate
        )
        nn.silu(gate, out=to_value).mul_(g_half)

    yield Work(
        "gradients",
        "swiglu_backward",
        lambda: foothill.swiglu_backward(g_half, x, out=out),
        swiglu_backward,
        2.5,
    )


def the_rest(x: torch.Tensor, g: torch.Tensor, out: torch.Tensor) -> Iterator[Work]:
    def both(group: str, name: str, note: str, moved: float, *operands: object) -> Work:
        ours, theirs = (
            partial(getattr(side, name), *operands, out=out) for side in (foothill, torch)
        )
        return Work(group, name + note, ours, theirs, moved)

    for name in ("exp", "log", "sqrt", "rsqrt", "abs", "neg"):
        yield both("math", name, "", 2, g if name in ("log", "sqrt", "rsqrt") else x)
    for name in ("add", "sub", "mul", "div"):
        yield both("arithmetic", name, "", 3, x, g)
        yield both("arithmetic", name, ", by a scalar", 2, x, 1.5)
    other = torch.zeros_like(x, dtype=torch.bfloat16 if x.dtype == torch.float32 else torch.float32)
    moved = 1 + other.nbytes / x.nbytes
    for name, to, source, size in (
        ("copy_", out, x, 2),
        ("cast, to or from fp32", other, x, moved),
        ("cast, and back", out, other, moved),
    ):
        yield Work(
            "conversions",
            name,
            partial(foothill.copy_, to, source),
            partial(to.copy_, source),
            size,
        )
    turned = x.view(x.shape[::-1]).T
    yield both("layouts", "add", ", a row", 2, x, g[0])
    yield both("layouts", "mul", ", a column", 2, x, g[:, :1].contiguous())
    yield both("layouts", "add", ", one transposed", 3, turned, g)
    yield both("layouts", "sigmoid", ", transposed", 2, turned)
    yield Work(
        "layouts",
        "copy_, transposed",
        partial(foothill.copy_, out, turned),
        partial(out.copy_, turned),
        2,
    )


def repeated(call: Callable[[], object], times: int) -> Callable[[], None]:
    def run() -> None:
        for _ in range(times):
            call()

    return run


def family(libraries: Libraries) -> Iterator[Row]:
    for dtype in DTYPES:
        for place, columns, times in (("cache", 512, 8), ("memory", 4096, 1)):
            count = 512 * 512 if place == "cache" else LARGE_BYTES // DTYPES[dtype].itemsize
            x, out = (
                each.view(-1, columns)
                for each in libraries.normal(count, dtype, ACTIVATION_DEVIATION)
            )
            g = libraries.normal(count, dtype, 1)[0].view(-1, columns).abs_().add_(0.125)
            for work in (*activations(x, g, out), *gradients(x, g, out), *the_rest(x, g, out)):
                calls = {"ours": work.ours, "theirs": work.theirs, "memcpy": peers.memcpy(x, out)}
                seconds = median_seconds(
                    {name: repeated(call, times) for name, call in calls.items()},
                    9 if place == "cache" else 3,
                )
                yield {
                    "group": work.group,
                    "work": work.name,
                    "dtype": dtype,
                    "place": place,
                    "over_pytorch": round(seconds["theirs"] / seconds["ours"], 3),
                    "of_memcpy": round(
                        work.tensors_moved / 2 * seconds["memcpy"] / seconds["ours"], 3
                    ),
                }
