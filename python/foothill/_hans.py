"""The HANS operators, with the arguments of torch_npu's `npu_hans_encode` and `npu_hans_decode`."""

import math
import sys
from typing import Any

import numpy as np

from foothill import _core
from foothill._arrays import Array, bytes_of, dtype_name, empty, framework_of
from foothill._dispatch import call, run
from foothill._tracing import never_compiled

_HEADER_BYTES = 512


def _beside(like: Any, dtype: str, count: int) -> Any:
    return empty(framework_of(like, "input"), dtype, [count], like.device)


def _of_bytes(like: Any, size: int) -> Any:
    return _beside(like, dtype_name(like), -(-size // like.itemsize))


def _front(buffer: Any, size: int) -> Any:
    front = buffer[: size // buffer.itemsize]
    return front.copy() if isinstance(front, np.ndarray) else front.clone()


@never_compiled
def encoded(input: Any, reshuff: bool) -> tuple[Any, Any, Any, Any]:
    pdf = _beside(input, "int32", 256)
    count = math.prod(input.shape)
    bound = _core.hans_bound(count)
    mantissa = _of_bytes(input, count * (input.itemsize - 1))
    fixed = _of_bytes(input, bound if reshuff else _HEADER_BYTES)
    var = _of_bytes(input, 0 if reshuff else bound)
    run("HansEncode", input, pdf, True, reshuff, mantissa, fixed, var)
    header = bytes_of(fixed[: _HEADER_BYTES // fixed.itemsize]).view(np.uint32)
    in_fixed, in_var = int(header[8:64].sum()), int(header[64:120].sum())
    return pdf, mantissa, _front(fixed, _HEADER_BYTES + in_fixed), _front(var, in_var)


def hans_bound(count: int) -> int:
    """The most bytes that `fixed` and `var` need together for so many elements."""
    if count < 0:
        raise ValueError(f"count is {count}; it must not be negative")
    return _core.hans_bound(count)


def room_for_original(mantissa: Any) -> Any:
    size = math.prod(mantissa.shape) * mantissa.itemsize
    return _beside(mantissa, dtype_name(mantissa), size // max(mantissa.itemsize - 1, 1))


@never_compiled
def decoded(mantissa: Any, fixed: Any, var: Any, pdf: Any, reshuff: bool) -> Any:
    return run("HansDecode", mantissa, fixed, var, pdf, reshuff, room_for_original(mantissa))


def _are_for_dispatcher(*operands: Any) -> bool:
    """A tracer has to see the results being made, since their sizes depend on the operands."""
    if "foothill._torch" not in sys.modules:
        return False
    torch = sys.modules["torch"]
    return all(isinstance(each, (torch.Tensor, torch.fx.Proxy)) for each in operands)


def _dispatched(name: str, *operands: Any) -> Any:
    from foothill import _torch_hans

    return _torch_hans.call_for_new_results(name, operands)


def hans_encode(
    input: Array,
    statistic: bool = False,
    reshuff: bool = False,
    *,
    out: tuple[Array, Array, Array, Array] | None = None,
) -> tuple[Array, Array, Array, Array]:
    """Compresses fp32, fp16 or bf16 elements into `(pdf, mantissa, fixed, var)`.

    There must be a multiple of 64 of them, and at least 32,768; `compress` takes any array.
    `statistic` counts `pdf` instead of using the one in `out`. `reshuff` puts all the coded bytes
    in `fixed`. Without `out`, `pdf` is always counted, and the results have only the bytes in use.
    """
    if out is not None:
        pdf, mantissa, fixed, var = out
        call("HansEncode", input, (pdf, statistic, reshuff, mantissa, fixed, var))
        return pdf, mantissa, fixed, var
    if not _are_for_dispatcher(input):
        return encoded(input, reshuff)
    pdf, mantissa, fixed, var = _dispatched("HansEncode", input, reshuff)
    return pdf, mantissa, fixed, var


def hans_decode(
    mantissa: Array,
    fixed: Array,
    var: Array,
    pdf: Array,
    reshuff: bool = False,
    *,
    out: Array | None = None,
) -> Array:
    """Restores what `hans_encode` compressed: into `out`, or else as a flat array.

    Raises ValueError if `fixed` or `var` is damaged, or `pdf` or `reshuff` is not the encoder's.
    """
    if not _are_for_dispatcher(mantissa):
        framework_of(mantissa, "mantissa")
    if dtype_name(mantissa) == "int32":
        raise TypeError(
            "mantissa has dtype int32, as a pdf does; the order differs: hans_encode returns "
            "(pdf, mantissa, fixed, var), but hans_decode takes (mantissa, fixed, var, pdf)"
        )
    if out is not None:
        return call("HansDecode", mantissa, (fixed, var, pdf, reshuff, out))
    operands = mantissa, fixed, var, pdf, reshuff
    is_dispatched = _are_for_dispatcher(*operands[:-1])
    result: Array = _dispatched("HansDecode", *operands) if is_dispatched else decoded(*operands)
    return result
