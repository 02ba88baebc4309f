"""Samples for resizing, padding and pooling. oracle_samples.py describes them."""

import itertools

import torch
import torch.nn.functional as F

from oracle_moves import with_self
from oracle_networks import unfoldings
from oracle_samples import drawn

BOTH = (False, True)


def dimensions_of(row):
    return int(next(filter(str.isdigit, row.name)))


def with_gradient(row, sample, result):
    """A result of two tensors has the indices, which a gradient is given."""
    out, *indices = result if isinstance(result, tuple) else (result,)
    given = {"indices": indices[0]} if indices and row.name.endswith("Backward") else {}
    return sample | given | {"gradOutput": drawn(out.shape, out.dtype)}


def scalings(row, dtype):
    count = dimensions_of(row)
    cases = [(5, 2.0), (9, 1.75), (14, 0.375), (4, 1.0)]
    for (old, scale), aligns in itertools.product(cases, BOTH):
        shape, size = [2, 3, 8, 16][: count + 1] + [old], [4, 32][: count - 1] + [int(old * scale)]
        scales = {"scale": scale, "scaleW": scale} | dict(
            zip(("scaleD", "scaleH")[3 - count :], (0.5, 2.0), strict=False)
        )
        sample = {"self": drawn(shape, dtype), "gradOut": drawn((2, 3, *size), dtype)}
        yield sample | scales | {"outputSize": size, "inputSize": shape, "alignCorners": aligns}


def borders(row, dtype):
    count = dimensions_of(row)
    for rank, padding in [(count + 1, [5, 1, 0, 2, 3, 3]), (count + 2, [-1, 2] * 3)]:
        x = drawn((2, 3, 4, 5, 6)[-rank:], dtype)
        sample = {"self": x, "padding": padding[: 2 * count]}
        yield with_gradient(row, sample, F.pad(x, sample["padding"]))


def grids(row, dtype):
    count = dimensions_of(row)
    for mode, padding, aligns in itertools.product(range(5 - count), range(3), BOTH):
        points = (3, 2, 5)[-count:]
        yield {
            "input": drawn((2, 3, *(1, 4, 7)[-count:]), dtype),
            # No point is on the edge between two pixels, where rounding would decide.
            "grid": ((torch.randint(-30, 30, (2, *points, count)) * 4 + 1) / 64).to(dtype),
            "gradOutput": drawn((2, 3, *points), dtype),
            **{"interpolationMode": mode, "paddingMode": padding, "alignCorners": aligns},
            "outputMask": [True, True],
        }


def affine_maps(row, dtype):
    for size, aligns in itertools.product([[2, 3, 4, 5], [1, 1, 2, 3, 7]], BOTH):
        theta = drawn((size[0], len(size) - 2, len(size) - 1), dtype)
        yield {"theta": theta, "size": size, "alignCorners": aligns}


def adaptations(row, dtype):
    cases = [((2, 3, 7, 7), [1, 1]), ((2, 8, 12), [4, 3]), ((1, 2, 5, 9), [3, 11])]
    if dimensions_of(row) == 3:
        cases = [((*shape, 5), [*size, 2]) for shape, size in cases]
    pool = getattr(F, f"adaptive_max_pool{dimensions_of(row)}d")
    for sample in with_self(dtype, "outputSize", cases):
        yield with_gradient(row, sample, pool(*sample.values(), True))


def volumes(row, dtype):
    cases = [((2, 2, 5, 6, 9), [3, 2, 3], [1, 2, 3], [1, 1, 0]), ((2, 4, 5, 7), [2], [], [0])]
    for (shape, size, strides, padding), rounds_up in itertools.product(cases, BOTH):
        x, dilation = drawn(shape, dtype), [1, 1, 2 if "Max" in row.name else 1]
        sample = {"self": x, "kernelSize": size, "strides": strides, "dilation": dilation}
        sample |= {"padding": padding, "paddings": padding, "ceilMode": rounds_up}
        pooled = F.max_pool3d(x, size, strides or size, padding, dilation, rounds_up, True)
        for counts, divisor in [(False, 0), (True, 0), (True, 5)]:
            more = {"countIncludePad": counts, "divisorOverride": divisor}
            yield with_gradient(row, sample | more, pooled)


def unpoolings(row, dtype):
    count = dimensions_of(row)
    size = [4, 6, 8][:count]
    x, indices = getattr(F, f"max_pool{count}d_with_indices")(drawn((2, 3, *size), dtype), 2)
    yield {"self": x, "indices": indices, "outputSize": size, "stride": [2] * 3, "padding": [0] * 3}


def foldings(row, dtype):
    for sample in unfoldings(row, dtype):
        columns = F.unfold(
            *(sample[name] for name in ("self", "kernelSize", "dilation", "padding", "stride"))
        )
        yield with_gradient(row, sample | {"inputSize": sample["self"].shape[-2:]}, columns)


def depthwise(row, dtype):
    tensors = {"input": drawn((2, 3, 7, 9), dtype), "weight": drawn((6, 1, 3, 2), dtype)}
    options = {"kernelSize": [3, 2], "stride": [1, 2], "padding": [1, 0], "dilation": [2, 1]}
    yield tensors | options | {"bias": drawn((6,), dtype), "cubeMathType": 0}


def time_first(row, dtype):
    shapes = {"input": (9, 2, 3), "weight": (4, 3, 5), "bias": (5,), "gradOutput": (8, 2, 5)}
    yield {name: drawn(shape, dtype) for name, shape in shapes.items()} | {
        "pad": 1,
        "cubeMathType": 0,
    }
