"""Samples for the rows that compare, divide, order or pick. oracle_samples.py describes them."""

import itertools
import math

import torch

from oracle_moves import REDUCTIONS, along_a_dimension, indices, with_self, with_ties
from oracle_samples import SHAPES, drawn, promoted


def with_specials(dtype):
    x = drawn((40,), dtype)
    if dtype.is_floating_point:
        x[::7], x[1::7], x[2::7] = math.inf, -math.inf, math.nan
    return x


def near(row, dtype):
    for equal_nan in (False, True):
        x = with_specials(dtype)
        other = torch.where(torch.rand(40) < 0.5, x, with_specials(dtype))
        yield {"self": x, "other": other, "rtol": 0.3, "atol": 0.7, "equalNan": equal_nan}


def not_finite(row, dtype):
    yield {"self": with_specials(dtype), "nan": 1.5, "posinf": 100.0, "neginf": -3.0}


def conditions(row, dtype):
    for shapes in [[(), (), ()], [(0, 3), (3,), ()], [(7, 33)] * 3, [(4, 1), (5,), (2, 1, 1)]]:
        chosen = {"self": drawn(shapes[1], dtype), "other": drawn(shapes[2], dtype)}
        yield chosen | {"condition": torch.rand(shapes[0]) < 0.5}


def divisors(row, dtype):
    """The numbers are multiples of a quarter, so no quotient is near a whole number by chance."""
    for sample in promoted(row, dtype) if row.name != "DivMods" else scalar_divisors(dtype):
        for name in ("self", "other"):
            if isinstance(value := sample[name], torch.Tensor):
                value = ((value.double() * 4).round() / 4).to(value.dtype)
                sample[name] = value.masked_fill(value == 0, 3)
        yield sample


def scalar_divisors(dtype):
    for shape, mode in itertools.product(SHAPES, range(3)):
        yield {"self": drawn(shape, dtype), "other": 3, "mode": mode}


def fillers(row, dtype):
    for shape in SHAPES:
        yield {"selfRef": drawn(shape, dtype), "value": drawn((), dtype)}


def stacks(row, dtype):
    for shape, count, dim in [((), 1, 0), ((0, 2), 2, 1), ((3, 33), 3, -1), ((2, 5), 4, 0)]:
        yield {"tensors": [drawn(shape, dtype) for _ in range(count)], "dim": dim}


def flips(row, dtype):
    return with_self(dtype, "dims", [((), []), ((0, 2), [1]), ((33,), [0]), ((2, 3, 9), [-1, 0])])


def eyes(row, dtype):
    for n, m in [(0, 2), (1, 1), (3, 7), (33, 5)]:
        yield {"n": n, "m": m, "out": drawn((n, m), dtype)}


def factors(row, dtype):
    cases = [((), 0, False), ((0, 2), 0, True), ((2, 3), 1, False), ((3, 2), -2, True)]
    for sample in with_self(dtype, "dim keepDim", cases):
        yield sample | {"dtype": dtype if dtype.is_floating_point else torch.int64}


def reductions(row, dtype):
    for sample in with_self(dtype, "dims keepDims", REDUCTIONS):
        yield sample
        yield sample | {"self": sample["self"] * (torch.rand(sample["self"].shape) < 0.02)}


def extremes(row, dtype):
    for sample in with_self(dtype, "dims keepDims", REDUCTIONS):
        if sample["self"].numel():
            yield sample


def plain_places(row, dtype):
    for sample, keeps in zip(
        along_a_dimension(dtype), itertools.cycle((False, True)), strict=False
    ):
        yield sample | {"keepDim": keeps}


def tops(row, dtype):
    for sample, largest in itertools.product(with_ties(dtype), (False, True)):
        if sample["self"].dim():
            k = (sample["self"].shape[sample["dim"]] + 2) // 3
            yield sample | {"k": k, "largest": largest, "sorted": True, "keepDim": False}


def spreads(row, dtype):
    for number, sample in enumerate(with_self(dtype, "dims keepDims", REDUCTIONS[3:])):
        yield sample | {"correction": number % 2}


def additions(row, dtype):
    for shape, dim, count in [((5,), 0, 9), ((9, 33), 0, 4), ((3, 4, 2), 1, 7), ((3, 4), -1, 0)]:
        x, index = drawn(shape, dtype), indices((count,), shape[dim])
        source = drawn(x.index_select(dim, index).shape, dtype)
        yield {"self": x, "dim": dim, "index": index, "source": source, "alpha": 1 + dim % 2}


def subscripts(row, dtype):
    for shape, picks, picked in [
        ((9,), [(4,)], (4,)),
        ((9, 33), [(2, 3)], (33,)),
        ((4, 9, 2), [None, (5,)], ()),
        ((9, 3, 8), [(4, 1), None, (2,)], (4, 2, 3)),
        ((2, 7, 8, 3), [None, (5,), (5,)], (1, 5, 1)),
    ]:
        for accumulate in (False, True):
            # PyTorch does not say which of two equal indices wins. Some count from the end.
            lists = [
                drawn((0,), dtype)
                if pick is None
                else torch.randperm(length)[: math.prod(pick)].reshape(pick) // (1 + accumulate)
                - length * (dim % 2)
                for dim, (pick, length) in enumerate(zip(picks, shape, strict=False))
            ]
            x = drawn(shape, dtype)
            sample = {"self": x, "selfRef": x, "indices": lists, "values": drawn(picked, dtype)}
            yield sample | {"accumulate": accumulate, "unsafe": False}


def selected(row, dtype):
    for shape in SHAPES[1:]:
        mask = torch.rand(shape) < 0.5
        x = drawn(shape, dtype)
        if row.name == "Nonzero":
            yield {"self": x * mask, "out": drawn((x.numel(), x.dim()), torch.int64)}
        elif row.name == "NonzeroV2":
            yield {"self": x * mask, "out": drawn((x.dim(), x.numel()), torch.int64)}
        elif row.name == "InplaceMaskedScatter":
            yield {"selfRef": x, "mask": mask, "source": drawn((int(mask.sum()),), dtype)}
        else:
            yield {"self": x, "mask": mask, "out": drawn((x.numel(),), dtype)}


def takings(row, dtype):
    for shape in [(), (0,), (4, 9)]:
        yield {"self": drawn((3, 5), dtype), "index": torch.randint(-15, 15, shape)}


def twins(row, dtype):
    for shape in SHAPES:
        x = drawn(shape, dtype)
        for other in (x.clone(), x[None], drawn(shape, dtype)):
            yield {"self": x, "other": other}


def matrices(row, dtype):
    return with_self(dtype, "", [((0, 2),), ((1, 1),), ((33, 7),)])


def spacings(row, dtype):
    for steps in (0, 1, 50):
        yield {"start": -1.5, "end": 3, "steps": steps, "base": 2.5, "out": drawn((steps,), dtype)}
