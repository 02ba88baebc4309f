"""Oracles and samples for searching, counting, putting and linear algebra."""

import itertools
import math

import torch

from oracle_formulas import in_front
from oracle_moves import indices, sums, with_self
from oracle_samples import drawn

BOTH = (False, True)


def running_products(row, dtype):
    for sample in with_self(dtype, "dim", [((), 0), ((0, 3), 1), ((5, 6), -1), ((4, 33), 0)]):
        yield sample | {"dtype": dtype if dtype.is_floating_point else torch.int64}


def middles(row, dtype):
    for sample in with_self(
        dtype, "dim keepDim", [((), 0, False), ((4, 33), 1, True), ((6, 3), 0, False)]
    ):
        yield sample
        if dtype.is_floating_point and sample["self"].dim():
            sample["self"][1:3, 1] = math.nan
            yield sample


def gappy_sums(row, dtype):
    for sample in sums(row, dtype):
        if dtype.is_floating_point:
            sample["self"].view(-1)[::3] = math.nan
        if sample["dtype"].is_floating_point or not dtype.is_floating_point:
            yield sample


def searches(row, dtype):
    is_scalar = row.name.endswith("s")
    for rows, right, has_sorter in itertools.product([()] + [(3,)] * (not is_scalar), BOTH, BOTH):
        x = drawn((*rows, 20), dtype)
        ordered, sorter = x.sort()
        sought = torch.cat([x[..., :4], drawn((*rows, 5), dtype)], -1)
        sample = {"sortedSequence": x if has_sorter else ordered, "right": right, "outInt32": right}
        yield sample | {
            "self": x[0].item() if is_scalar else sought,
            "sorter": sorter if has_sorter else None,
        }


def members(row, dtype):
    x = drawn((3, 9), dtype)
    for number, invert in itertools.product((x[1, 2].item(), 100), BOTH):
        sample = {"element": x if row.name.endswith("Scalar") else number, "invert": invert}
        yield sample | {"testElements": x, "testElement": number, "assumeUnique": False}


def histograms(row, dtype):
    return with_self(
        dtype,
        "bins min max",
        [((0,), 2, 0, 1), ((7, 9), 8, -2, 6), ((1,), 3, 0, 0), ((50,), 1, 0, 0)],
    )


def tallies(row, dtype):
    for weights, least in [(None, 0), (torch.randn(40), 12)]:
        yield {"self": indices((40,), 9, dtype), "weights": weights, "minlength": least}


def distinct(function, x, dim, *rooms):
    found = function(x, return_inverse=True, return_counts=True, dim=dim)
    return tuple(
        in_front(each.flatten(), room.flatten()).reshape(room.shape)
        for each, room in zip(found, rooms, strict=False)
    )


def repetitions(row, dtype):
    dims = {"UniqueDim": [0, -2], "UniqueConsecutive": [1000, 1]}.get(row.name, [1000])
    for dim in dims:
        x = (
            indices((2, 12, 2), 2).to(dtype)
            if dim != 1000
            else drawn((5, 8), dtype).long().to(dtype)
        )
        slices = x.numel() if dim == 1000 else x.shape[dim]
        rooms = {"values": torch.ones_like(x.flatten() if dim == 1000 else x)}
        rooms |= {name: indices((slices,), 9) for name in ("inverse", "counts")}
        flags = dict.fromkeys(("sorted", "returnInverse", "returnCounts"), True)
        yield {"self": x, "dim": dim} | rooms | flags


def repeatings(row, dtype):
    x, dim = drawn((2, 5, 3), dtype), 1 if "dim" in (each.name for each in row.arguments) else None
    repeats = indices((5 if dim else 30,), 4, dtype if row.name.endswith("Tensor") else torch.int64)
    repeats = 3 if row.name.endswith("Int") else repeats
    out = x.repeat_interleave(repeats, dim)
    sample = {"self": x, "repeats": repeats, "dim": dim, "outputSize": out.shape[dim or 0]}
    yield sample | {"grad": drawn(out.shape, dtype)}


def puts(row, dtype):
    for accumulates in BOTH:
        index = torch.tensor([[0, -1, 7], [3, 7 if accumulates else 8, -9]])
        sample = {"selfRef": drawn((4, 5), dtype), "index": index, "source": drawn((6,), dtype)}
        yield sample | {"accumulate": accumulates}


def updates(row, dtype):
    places = torch.tensor([[[0, 4], [2, 1]], [[1, 1], [2, 0]]])
    for rest in [(), (7,)]:
        sample = {"varRef": drawn((3, 5, *rest), dtype), "indices": places}
        yield sample | {"updates": drawn((2, 2, *rest), dtype)}


def classes(row, dtype):
    for shape, axis in [((), -1), ((3, 4), -1), ((3, 4), 1)]:
        values = {"onValue": torch.tensor(2.5), "offValue": torch.tensor(-1.0)}
        yield {"self": indices(shape, 5, dtype), "numClasses": 5, "axis": axis} | values


def renormed_rows(row, dtype):
    for p in (1.0, 2.0, 3.5, math.inf):
        x = drawn((6, 5), dtype)
        sample = {"self": x, "selfRef": x, "indices": torch.tensor([4, 0, 4, 1]), "dim": -1}
        yield sample | {"p": p, "normType": p, "maxNorm": 4.0}


def bags(**call):
    names = (
        "weight",
        "indices",
        "offsets",
        "scaleGradByFreq",
        "mode",
        "sparse",
        "perSampleWeights",
    )
    given = [call[name] for name in (*names, "includeLastOffset", "paddingIdx")]
    out, owners, _, winners = torch.ops.aten._embedding_bag(*given)
    sizes = torch.bincount(owners[call["indices"] != call["paddingIdx"]], minlength=len(out))
    return out, owners, sizes, winners if call["mode"] == 2 else torch.zeros(len(out)).long()


def bag_calls(row, dtype):
    for mode, has_last in itertools.product(range(3), BOTH):
        yield {
            "weight": drawn((6, 9), dtype),
            "indices": indices((12,), 6),
            "offsets": torch.tensor([0, 3, 3, 8, 12][: 4 + has_last]),
            "perSampleWeights": drawn((12,), dtype) if mode == 0 and has_last else None,
            **{"mode": mode, "includeLastOffset": has_last, "paddingIdx": 2},
            **{"scaleGradByFreq": False, "sparse": False},
        }


def diagonals(row, dtype):
    for shape, wrap in [((3, 5), True), ((9, 3), True), ((9, 3), False), ((3, 3, 3), False)]:
        yield {
            "selfRef": drawn(shape, dtype),
            "fillValue": True if dtype == torch.bool else 7,
            "wrap": wrap,
        }


def shuffled_channels(row, dtype):
    return with_self(dtype, "groups", [((2, 6, 5), 2), ((1, 12, 2, 3), 4)])


def closed_ranges(row, dtype):
    for start, end, step, count in [(1, 9, 2, 5), (8, 1, -3, 3), (4, 4, 1, 1)]:
        yield {"start": start, "end": end, "step": step, "out": drawn((count,), dtype)}


def squares(row, dtype):
    for shape in [(0, 2, 2), (1, 1), (2, 3, 6, 6)]:
        yield {"self": (drawn(shape, dtype) + 20 * torch.eye(shape[-1]).roll(1, 0)).to(dtype)}


def rectangles(row, dtype):
    for shape, mode in itertools.product([(1, 1), (2, 7, 4), (3, 8), (5, 5)], range(3)):
        yield {
            "self": drawn(shape, dtype),
            "mode": mode,
            "fullMatrices": False,
            "computeUV": mode > 0,
        }


def qr(x, mode):
    q, r = torch.linalg.qr(x.double(), ("reduced", "complete", "r")[mode])
    return q.to(x.dtype), r.to(x.dtype)


def svd(x, has_vectors):
    u, sigma, rows = torch.linalg.svd(x.double(), False)
    signs = rows.mT.gather(-2, rows.mT.abs().argmax(-2, keepdim=True)).sign()
    vectors = (u * signs, rows.mT * signs) if has_vectors else (torch.empty(0),) * 2
    return tuple(each.to(x.dtype) for each in (sigma, *vectors))


def crossings(row, dtype):
    for own, other, dim in [((3,), (3,), 0), ((4, 3, 5), (1, 3, 5), -2)]:
        yield {"self": drawn(own, dtype), "other": drawn(other, dtype), "dim": dim}


def distances(row, dtype):
    for p in (0.0, 1.0, 2.0, 2.5, math.inf):
        yield {"x1": drawn((6, 9), dtype), "x2": drawn((2, 4, 9), dtype), "p": p, "computeMode": 0}
