"""The oracles and samples of the random rows: SplitMix64, in Python's own integers."""

import math

import torch

from oracle_samples import SHAPES, drawn

WORD = 2**64


def mixed(bits):
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % WORD
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % WORD
    return bits ^ bits >> 31


def words(count, seed, offset):
    state = mixed((mixed(seed % WORD) + offset) % WORD)
    return [mixed((state + step * 0x9E3779B97F4A7C15) % WORD) for step in range(1, count + 1)]


def fractions(like, seed, offset):
    values = [(word >> 11) / 2**53 for word in words(like.numel(), seed, offset)]
    return torch.tensor(values, dtype=torch.float64).reshape(like.shape)


def uniform(like, least, most, seed, offset):
    return least + (most - least) * fractions(like, seed, offset)


def normal(like, seed, offset):
    first, second = fractions(torch.empty(*like.shape, 2), seed, offset).unbind(-1)
    return torch.sqrt(-2 * torch.log1p(-first)) * torch.cos(2 * math.pi * second)


def integers(like, least, most, seed, offset):
    values = [least + word % (most - least) for word in words(like.numel(), seed, offset)]
    return torch.tensor(values, dtype=torch.int64).reshape(like.shape).to(like.dtype)


def multinomial(weights, count, replaces, seed, offset):
    if replaces or count == 1:
        sums = weights.double().cumsum(-1)
        drawn_sums = (
            fractions(torch.empty(*weights.shape[:-1], count), seed, offset) * sums[..., -1:]
        )
        return torch.searchsorted(sums, drawn_sums, right=True)
    return (-torch.log1p(-fractions(weights, seed, offset)) / weights).argsort(-1)[..., :count]


def rrelu(x, noise, lower, upper, training, seed, offset):
    slopes = uniform(x, lower, upper, seed, offset) if training else (lower + upper) / 2
    slopes = torch.where(x > 0, 1, torch.as_tensor(slopes).double())
    return slopes if training else noise, (x * slopes).to(x.dtype)


def kept_bits(mask, prob, seed, offset):
    bits = fractions(torch.empty(len(mask), 8), seed, offset) >= prob
    return (bits * 2 ** torch.arange(8)).sum(1).byte()


def dropped(x, mask, prob):
    bits = (mask[:, None] >> torch.arange(8) & 1).flatten()[: x.numel()].reshape(x.shape)
    return torch.where(bits.bool(), x / (1 - prob), 0)


def draws(row, dtype):
    # No fraction rounds up to this upper bound, in any dtype.
    bounds = {"least": -2.0, "most": 3.0009} if row.name == "InplaceUniform" else {}
    for number, shape in enumerate([*SHAPES, (3, 700)]):
        tensor = drawn(shape, dtype)
        yield {
            "selfRef": tensor,
            "out": tensor,
            "least": 0,
            "most": 2 if dtype == torch.bool else 100,
            "mean": 1.5,
            "std": 0.25,
            "prob": torch.rand(shape[-1:]) if row.name.endswith("Tensor") else 0.3,
            "seed": number - 2,
            "offset": 12 * number,
        } | bounds


def spread_draws(row, dtype):
    mean = 1.5 if "FloatTensor" in row.name else drawn((3, 40), dtype)
    std = 0.25 if "TensorFloat" in row.name else drawn((3, 40), dtype).abs()
    yield {"mean": mean, "std": std, "seed": 3, "offset": 8, "out": drawn((3, 40), dtype)}


def noisy_slopes(row, dtype):
    for training in (False, True):
        sample = {
            "self": drawn((3, 40), dtype),
            "noise": drawn((3, 40), dtype),
            "training": training,
        }
        yield sample | {"lower": 0.125, "upper": 0.5, "seed": 3, "offset": 8}


def shuffles(row, dtype):
    for n in (0, 1, 100):
        yield {"n": n, "seed": 5, "offset": n, "out": drawn((n,), dtype)}


def chances(row, dtype):
    for shape, count, replaces in [((9,), 1, False), ((3, 40), 20, False), ((2, 5), 30, True)]:
        weights = torch.rand(shape).to(dtype) + 0.01
        weights[..., 2] = 0
        yield {
            "self": weights,
            "numsamples": count,
            "replacement": replaces,
            "seed": 1,
            "offset": 4,
        }


def dropouts(row, dtype):
    for shape in SHAPES:
        mask = torch.randint(256, (math.prod(shape) // 8 + 3,), dtype=torch.uint8)
        sample = {"prob": 0.25, "seed": 7, "offset": 8, "probDataType": torch.float32}
        own = {"out": mask} if dtype == torch.uint8 else {"self": drawn(shape, dtype), "mask": mask}
        yield sample | own | {"shape": list(shape)}
