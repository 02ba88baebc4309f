"""Samples for the rows that move, pick or reduce elements. oracle_samples.py describes them."""

import itertools
import math

import torch

from oracle_samples import drawn


def filler_for(dtype):
    return -math.inf if dtype.is_floating_point else dtype == torch.bool or 7


def with_self(dtype, names, cases):
    """Each case is the shape of `self`, and then a value for each name."""
    for shape, *values in cases:
        yield {"self": drawn(shape, dtype)} | dict(zip(names.split(), values, strict=True))


def indices(shape, length, dtype=torch.int64):
    return torch.randint(0, max(length, 1), shape, dtype=dtype)


def ranges(row, dtype):
    cases = [(0, 0, 1, (0,)), (3, 100, 7, (14,)), (100, 1, -3, (3, 1, 11)), (0.5, 4.0, 0.25, (14,))]
    if dtype.itemsize > 1:
        cases += [(-1500, 1500, 1, (3000,)), (0.0, 204.8, 0.1, (2, 1024))]
    for start, end, step, shape in cases:
        yield {"start": start, "end": end, "step": step, "out": torch.ones(shape, dtype=dtype)}


def joined(row, dtype):
    for shapes, dim in [
        ([(3,)], 0),
        ([(0,), (0,)], -1),
        ([(2, 5), (0,), (2, 0), (2, 33)], 1),
        ([(1, 3, 4), (5, 3, 4)], -3),
    ]:
        yield {"tensors": [drawn(shape, dtype) for shape in shapes], "dim": dim}
    yield {"tensors": [drawn((2,), dtype), drawn((3,), torch.int8)], "dim": 0}


def slices(row, dtype):
    most = 2**63 - 1
    cases = [((9,), 0, 2, 7, 2), ((4, 33), -1, -30, most, 1), ((4, 3), 0, 3, 1, 1)]
    cases += [((2, 9, 3), 1, -most, -1, 4), ((0, 3), 1, 0, 2, 1), ((5,), 0, 1, 5, 2**40)]
    return with_self(dtype, "dim start end step", cases)


def permutations(row, dtype):
    cases = [((), []), ((0, 3), [1, 0]), ((32, 48), [-1, 0]), ((2, 3, 4, 5), [2, 0, 3, 1])]
    return with_self(dtype, "dims", cases)


def tilings(row, dtype):
    cases = [((), [3]), ((2, 3), [0, 2]), ((2, 3), [1, 1]), ((3, 1, 5), [2, 2, 4, 3])]
    return with_self(
        dtype, "repeats", [*cases, ((2, 1, 2, 1, 2, 1, 2, 1), [2, 1, 1, 2, 2, 1, 3, 2])]
    )


def interleavings(row, dtype):
    cases = [((5,), 3, 0, 15), ((2, 3), 0, 1, 0), ((2, 1, 32), 2, -1, 64), ((3, 4, 2), 2, 1, 8)]
    cases += [((2, 3, 2, 2, 2, 2, 2, 2), 2, 1, 6)]
    return with_self(dtype, "repeats dim outputSize", cases)


def rolls(row, dtype):
    cases = [((0, 2), [1], [0]), ((9,), [-20], [0]), ((4, 5), [7], [])]
    return with_self(dtype, "shifts dims", [*cases, ((3, 4, 5), [1, -2, 3, 5], [0, 2, -2, 0])])


def paddings(row, dtype):
    cases = [((3,), [2, 1]), ((2, 3), []), ((0, 3), [1, 1, 1, 0]), ((2, 5, 6), [-2, 3, 1, -4])]
    cases += [((4,), [-3, 2]), ((2, 2, 3, 33), [0, 5, 0, 0, 1, 1, 2, 0])]
    return with_self(dtype, "pad value", [(*case, filler_for(dtype)) for case in cases])


def reflections(row, dtype):
    cases = [((2, 1), [0, 0]), ((2, 5), [4, 0]), ((0, 2, 3), [1, 2]), ((2, 3, 40), [7, 39])]
    return with_self(dtype, "padding", cases)


def triangles(row, dtype):
    shapes = [(0, 3), (1, 1), (5, 64), (2, 7, 3)]
    for sample in with_self(dtype, "diagonal", itertools.product(shapes, (-9, -1, 0, 2))):
        sample["self"].view(-1)[::3] = filler_for(dtype)
        yield sample


def picks(row, dtype, cases=None):
    usual = [((5,), 0, ()), ((5, 33), 0, (2, 3)), ((3, 7, 2), -2, (4, 1, 2)), ((3, 4), 1, (0,))]
    for (shape, dim, picked), kind in itertools.product(cases or usual, (torch.int32, torch.int64)):
        yield {"self": drawn(shape, dtype), "dim": dim, "index": indices(picked, shape[dim], kind)}


def selections(row, dtype):
    return picks(
        row, dtype, [((5,), 0, ()), ((5, 33), 0, (9,)), ((3, 7), -1, (40,)), ((0, 2), 0, (0,))]
    )


def embeddings(row, dtype):
    for sample in picks(row, dtype, [((5, 33), 0, (2, 3)), ((4, 1), 0, ()), ((4, 0), 0, (2,))]):
        yield {"weight": sample["self"], "indices": sample["index"]}


def element_picks(row, dtype):
    return picks(row, dtype, [((5,), 0, (9,)), ((5, 6), 1, (4, 33)), ((3, 4, 5), -3, (7, 2, 5))])


def replacements(row, dtype):
    for shape, dim, count in [((5,), 0, 3), ((9, 33), 0, 4), ((3, 40, 1), 1, 40), ((3, 4), -1, 0)]:
        x, index = drawn(shape, dtype), torch.randperm(shape[dim])[:count]
        source = drawn(x.index_select(dim, index).shape, dtype)
        yield {"self": x, "dim": dim, "index": index.int() if dim else index, "source": source}


def fills(row, dtype):
    cases = [((5,), 0, [1, -1, 1]), ((4, 33), 0, [3, 0]), ((2, 6, 3), -2, [5, -6]), ((3,), 0, [])]
    return with_self(dtype, "dim index value", [(*case, filler_for(dtype)) for case in cases])


def scatterings(row, dtype):
    for sample, reduce in itertools.product(element_picks(row, dtype), range(3)):
        shape, dim = sample["index"].shape, sample["dim"]
        if reduce == 0:  # PyTorch does not say which of two equal indices wins.
            whole = list(shape)
            whole[dim] = sample["self"].shape[dim]
            sample = sample | {"index": torch.rand(whole).argsort(dim).narrow(dim, 0, 3)}
        source = drawn([length + 1 for length in sample["index"].shape], dtype)
        yield sample | {"src": source, "reduce": reduce, "value": dtype == torch.bool or 2}


REDUCTIONS = [
    ((), [], False),
    ((0, 3), [0], True),
    ((3, 0), [0], False),
    ((7, 131), [-1], False),
    ((131, 35), [0], True),
    ((40, 3), [1], False),
    ((4, 5, 6, 7), [0, 3, 2], False),
    ((3, 20, 9), [], True),
    ((2, 9001), [1], False),
    ((1100, 17), [0], False),
]


def sums(row, dtype):
    for number, sample in enumerate(with_self(dtype, "dims keepDims", REDUCTIONS)):
        usual = dtype if dtype.is_floating_point else torch.int64
        yield sample | {"dtype": usual if number % 3 else torch.float64 if number % 2 else dtype}


def means(row, dtype):
    for sample in with_self(dtype, "dims keepDims", REDUCTIONS):
        yield sample | {"dtype": dtype if dtype.is_floating_point else torch.float32}


def norms(row, dtype):
    orders = itertools.cycle([1, math.inf, 0, 3.5, -math.inf, -1, 1.5])
    for sample in with_self(dtype, "dims keepDims dtype", [(*each, dtype) for each in REDUCTIONS]):
        yield sample | {"p": 2.0}
        if sample["self"].numel():
            yield sample | {"p": next(orders)}
    yield from with_self(dtype, "dims keepDims p dtype", [((2,) * 8, [7], False, math.inf, dtype)])


def along_a_dimension(dtype):
    cases = [((), 0), ((0, 3), 1), ((1,), 0), ((5, 40), -1), ((70, 35), 0), ((2, 3, 1000), 2)]
    return with_self(dtype, "dim", cases)


def with_ties(dtype):
    """Floats get equal elements, both zeros, infinities and NaNs."""
    for sample in along_a_dimension(dtype):
        yield sample
        if dtype.is_floating_point and sample["self"].numel() > 100:
            x = sample["self"].round().flatten()
            x[5::97], x[7::89], x[11::83], x[13::131] = math.inf, -math.inf, math.nan, -math.nan
            yield sample | {"self": x.reshape(sample["self"].shape)}


def places(row, dtype):
    for sample, keeps in zip(with_ties(dtype), itertools.cycle((False, True)), strict=False):
        yield sample | {"keepDim": keeps}


def running_sums(row, dtype):
    for sample in along_a_dimension(dtype):
        yield sample | {"dtype": dtype if dtype.is_floating_point else torch.int64}


def orders(row, dtype):
    for sample, descending in itertools.product(with_ties(dtype), (False, True)):
        yield sample | {"descending": descending, "stable": descending}
