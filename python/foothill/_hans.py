"""The HANS operators, with the arguments of torch_npu's `npu_hans_encode` and `npu_hans_decode`."""

import math
from typing import Any

import numpy as np

from foothill import _core
from foothill._arrays import Array, bytes_of, dtype_name, empty, framework_of
from foothill._dispatch import call

_HEADER_BYTES = 512


def _beside(like: Any, dtype: str, count: int) -> Any:
    return empty(framework_of(like, "input"), dtype, [count], like.device)


def _of_bytes(like: Any, size: int) -> Any:
    return _beside(like, dtype_name(like), -(-size // like.itemsize))


def _front(buffer: Any, size: int) -> Any:
    front = buffer[: size // buffer.itemsize]
    return front.copy() if isinstance(front, np.ndarray) else front.clone()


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
    pdf = _beside(input, "int32", 256)
    count = math.prod(input.shape)
    bound = _core.hans_bound(count)
    mantissa = _of_bytes(input, count * (input.itemsize - 1))
    fixed = _of_bytes(input, bound if reshuff else _HEADER_BYTES)
    var = _of_bytes(input, 0 if reshuff else bound)
    call("HansEncode", input, (pdf, True, reshuff, mantissa, fixed, var))
    header = bytes_of(fixed[: _HEADER_BYTES // fixed.itemsize]).view(np.uint32)
    in_fixed, in_var = int(header[8:64].sum()), int(header[64:120].sum())
    return pdf, mantissa, _front(fixed, _HEADER_BYTES + in_fixed), _front(var, in_var)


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
    if out is None:
        framework = framework_of(mantissa, "mantissa")
        count = mantissa.nbytes // max(mantissa.itemsize - 1, 1)
        out = empty(framework, dtype_name(mantissa), [count], mantissa.device)
    return call("HansDecode", mantissa, (fixed, var, pdf, reshuff, out))
