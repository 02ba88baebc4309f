"""Samples for the layers of networks. oracle_samples.py describes them."""

import itertools
import math

import torch

from oracle_moves import along_a_dimension, with_self
from oracle_samples import drawn

FP32 = torch.float32


def logits(row, dtype):
    for sample in along_a_dimension(dtype):
        yield sample
        yield sample | {"self": (sample["self"] * 20).masked_fill(sample["self"] > 2, -math.inf)}
    yield {
        "self": torch.tensor([[-math.inf] * 2, [1, math.nan], [0, math.inf]], dtype=dtype),
        "dim": 1,
    }


def labelled(row, dtype):
    for shape in [(0, 3), (1, 1), (7, 33)]:
        yield {"features": drawn(shape, dtype), "labels": torch.rand(shape).softmax(1).to(dtype)}


LINES = [((1,), 1), ((0, 4), 1), ((7, 133), 1), ((2, 3, 5, 4), 2), ((2, 2500), 1)]


def scaled(row, dtype):
    for number, (shape, inner) in enumerate(LINES):
        sample = {name: drawn(shape, dtype) for name in ("x1", "x2")}
        sample = sample if row.name.startswith("AddRmsNorm") else {"x": sample["x1"]}
        sample |= {"gamma": drawn(shape[-inner:], FP32 if number % 2 else dtype), "epsilon": 1e-3}
        yield sample | ({"rstd": None} if number == 2 else {})


def layers(row, dtype):
    for number, (shape, inner) in enumerate(LINES):
        weight, bias = (drawn(shape[-inner:], dtype) for _ in range(2))
        sample = {"input": drawn(shape, dtype) + 3, "normalizedShape": shape[-inner:], "eps": 1e-3}
        yield sample | {"weight": weight, "bias": bias}
        some = {"weight": weight if number % 2 else None, "bias": None if number % 2 else bias}
        yield sample | some | {"mean": None, "rstd": None}


def groups(row, dtype):
    for shape, group in [((2, 6), 3), ((0, 4, 3), 2), ((2, 6, 5, 7), 2), ((1, 4, 40), 4)]:
        sizes = {"n": shape[0], "c": shape[1], "hxw": math.prod(shape[2:]), "group": group}
        sample = {"self": drawn(shape, dtype), "eps": 1e-3} | sizes
        yield sample | {name: drawn(shape[1:2], dtype) for name in ("gamma", "beta")}
        yield sample | {"gamma": None, "beta": None}


PRODUCTS = [
    ((0, 3), (3, 2)),
    ((2, 0), (0, 3)),
    ((1, 1), (1, 1)),
    ((1, 133), (133, 70)),
    ((5, 40), (40, 33)),
    ((70, 9), (9, 3)),
    ((23, 600), (600, 81)),
    ((101, 35), (35, 270)),
    ((3, 1, 17), (3, 17, 20)),
    ((1, 13, 8), (2, 8, 14)),
    ((4, 7, 8), (1, 8, 14)),
    ((37, 50), (50,)),
    ((0, 5), (5,)),
    ((9,), (9,)),
    ((9,), (2, 9, 4)),
    ((2, 3, 1, 16), (2, 1, 16, 21)),
    ((2, 1, 3, 2, 5), (4, 1, 5, 3)),
    ((2, 12, 6), (6, 11)),
]


def products(row, dtype):
    ranks = {"Mm": (2, 2), "BatchMatMul": (3, 3), "Mv": (2, 1)}.get(row.name)
    for number, (left, right) in enumerate(PRODUCTS):
        if ranks in (None, (len(left), len(right))):
            first = drawn(left, FP32 if number % 3 == 0 else dtype)
            yield {
                "self": first,
                row.arguments[1].name: drawn(right, dtype),
                "cubeMathType": number % 3,
            }


def quantised_weights(row, dtype):
    cases = [(1, 96, 40, 32), (3, 640, 17, 128), (30, 608, 70, 32), (2, 32, 5, 0), (1, 160, 9, 0)]
    cases += [(4, 50, 7, 32), (260, 64, 3, 64), (0, 32, 4, 32), (2, 0, 3, 0)]
    for (number, (rows, depth, columns, group)), bits in itertools.product(
        enumerate(cases), (4, 8)
    ):
        weight = torch.randint(
            -(2 ** (bits - 1)), 2 ** (bits - 1), (depth, columns), dtype=torch.int8
        )
        weight.is_int4 = bits == 4
        scales = (
            (math.ceil(depth / group), columns) if group else (columns,) if number % 2 else (1,)
        )
        yield {
            "x": drawn((rows, depth), dtype),
            "weight": weight,
            "antiquantScale": drawn(scales, dtype) / 64,
            "antiquantOffset": drawn(scales, dtype) if number in (5, 6) else None,
            "bias": drawn((columns,), dtype) if number % 2 else None,
            "antiquantGroupSize": group,
        }


def systems(row, dtype):
    shapes = [((1, 1), (1, 1)), ((2, 9, 20), (9, 9)), ((5, 3), (3, 1, 5, 5)), ((0, 2), (0, 0))]
    for (b, a), flags in itertools.product(shapes, itertools.product((False, True), repeat=3)):
        matrix = drawn(a, dtype) / 8 + 2 * torch.eye(a[-1], dtype=dtype)
        named = zip(("upper", "transpose", "unitriangular"), flags, strict=True)
        yield {"self": drawn(b, dtype), "a": matrix} | dict(named)


def rotations(row, dtype):
    shapes = [((4,), (4,)), ((0, 8), (8,)), ((2, 5, 3, 72), (1, 5, 1, 72)), ((3, 2, 128), (2, 128))]
    for (shape, table), mode in itertools.product(shapes, range(4)):
        tables = {name: drawn(table, dtype) for name in ("cos", "sin")}
        yield {"x": drawn(shape, dtype), "mode": mode} | tables


def attention_call(dtype, layout, sizes, **more):
    batches, heads, key_heads, queries, keys, depth, width = sizes

    def laid_out(count, length, size):
        tensor = drawn((batches, count, length, size), dtype)
        tensor = tensor if layout.startswith("BNSD") else tensor.transpose(1, 2)
        return (tensor.flatten(2) if layout == "BSH" else tensor).contiguous()

    unused = ("sparseMode", "innerPrecise", "blockSize", "antiquantMode")
    return {
        **dict.fromkeys((*unused, "keyAntiquantMode", "valueAntiquantMode"), 0),
        "query": laid_out(heads, queries, depth),
        "key": [laid_out(key_heads, keys, depth)],
        "value": [laid_out(key_heads, keys, width)],
        "numHeads": heads,
        "numKeyValueHeads": 0 if key_heads == heads else key_heads,
        "scaleValue": 0.5 / math.sqrt(depth),
        "preTokens": 2**31 - 1,
        "nextTokens": 2**31 - 1,
        "inputLayout": layout,
        "softmaxLseFlag": queries % 2 == 1,
    } | more


def attentions(row, dtype):
    def holes(*shape):
        return torch.rand(shape) < 0.4

    def shifts(*shape):
        return drawn(shape, dtype).masked_fill(holes(*shape), -math.inf)

    yield attention_call(dtype, "BNSD", (1, 1, 1, 1, 1, 1, 1))
    yield attention_call(dtype, "BNSD", (1, 2, 2, 3, 0, 4, 4))
    yield attention_call(dtype, "BSND", (1, 6, 2, 1, 230, 64, 64), pseShift=shifts(1, 6, 1, 256))
    yield attention_call(dtype, "BSH", (2, 4, 1, 1, 100, 20, 20), attenMask=holes(2, 100))
    yield attention_call(dtype, "BSND", (2, 3, 1, 45, 200, 24, 17), pseShift=shifts(1, 3, 45, 200))
    yield attention_call(
        dtype, "BNSD_BSND", (2, 2, 2, 9, 3, 8, 8), attenMask=holes(2, 1, 9, 5).byte()
    )
    lengths = {"actualSeqLengths": [20, 7], "actualSeqLengthsKv": [5, 110]}
    for mode, more in itertools.product(range(5), ({}, lengths)):
        band = {"sparseMode": mode, "preTokens": 9, "nextTokens": 2, "attenMask": holes(128, 128)}
        yield attention_call(dtype, "BSH", (2, 2, 1, 21, 110, 8, 8), **band, **more)
    ragged = attention_call(dtype, "BNSD", (2, 2, 1, 2, 30, 8, 8))
    yield ragged | {
        name: [ragged[name][0][:1], ragged[name][0][1:, :, :11]] for name in ("key", "value")
    }


def convolutions(row, dtype):
    cases = [
        ((2, 3, 20), (4, 3, 5), [2], [1], [2], 1),
        ((1, 6, 40), (6, 1, 4), [1], [0], [1], 6),
        ((0, 2, 5), (2, 2, 3), [1], [1], [1], 1),
        ((2, 4, 9, 11), (12, 2, 3, 2), [2, 1], [1, 2], [1, 2], 2),
        ((1, 20, 6, 6), (30, 20, 1, 1), [1], [0], [1], 1),
        ((1, 2, 5, 6, 7), (2, 2, 2, 3, 2), [1, 2, 3], [1], [1], 1),
    ]
    for (shape, kernel, stride, padding, dilation, count), transposed in itertools.product(
        cases, (False, True)
    ):
        channels = kernel[1] * count if transposed else kernel[0]
        shape = (shape[0], kernel[0], *shape[2:]) if transposed else shape
        sample = {
            "input": drawn(shape, dtype),
            "weight": drawn(kernel, dtype),
            "bias": drawn((channels,), dtype) if shape[0] != 1 else None,
            "stride": stride,
            "padding": padding,
            "dilation": dilation,
            "transposed": transposed,
            "outputPadding": [each - 1 for each in stride],
            "groups": count,
            "cubeMathType": 0,
        }
        yield sample
        if len(shape) == 4 and not transposed:
            yield sample | {"padding": [0, 2, 1, 0]}


def unfoldings(row, dtype):
    cases = [
        ((2, 3, 7, 9), [2, 3], [1, 2], [1, 0], [2, 1]),
        ((2, 4, 40), [1, 1], [1, 1], [0, 0], [1, 1]),
    ]
    return with_self(dtype, "kernelSize dilation padding stride", cases)


POOLS = [
    ((2, 3, 9, 40), [3, 2], [2, 3], [1, 1]),
    ((2, 7, 6), [2], [], [0]),
    ((0, 1, 4, 4), [3], [1], [1]),
]


def averages(row, dtype):
    options = itertools.product(POOLS, (False, True), (False, True), (0, 5))
    cases = [(*pool, rounds_up, counts, divisor, 0) for pool, rounds_up, counts, divisor in options]
    names = "kernelSize strides paddings ceilMode countIncludePad divisorOverride cubeMathType"
    return with_self(dtype, names, cases)


def maxima(row, dtype):
    cases = [(*pool, [1], rounds_up, 0) for pool in POOLS for rounds_up in (0, 1)]
    cases += [((1, 2, 9, 30), [3, 3], [1, 2], [0, 1, 1, 0], [2, 1], 0, 0)]
    return with_self(dtype, "kernelShape strides pads dilations ceilMode autoPad", cases)


def resizings(row, dtype):
    cases = [((1, 2, 3, 5), [6, 10]), ((2, 1, 9, 14), [4, 46]), ((0, 1, 2, 2), [3, 3])]
    return with_self(dtype, "outputSize", cases)
