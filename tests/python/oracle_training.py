"""Samples for the rows that training needs. oracle_samples.py describes them."""

import itertools
import math

import torch
import torch.nn.functional as F

from oracle_formulas import average_pool, convolution, rms_norm
from oracle_gradients import flash_attention, nll_loss
from oracle_moves import along_a_dimension, indices, with_self
from oracle_networks import LINES, POOLS, averages, convolutions, groups
from oracle_samples import drawn

FP32 = torch.float32
ALL = [True] * 3


def embedding_gradients(row, dtype):
    for shape, padding, scales in [((0,), -1, False), ((3, 9), 2, False), ((20,), -1, True)]:
        sample = {"grad": drawn((*shape, 33), dtype), "indices": indices(shape, 6)}
        yield sample | {"numWeights": 7, "paddingIdx": padding, "scaleGradByFreq": scales}


def added_products(row, dtype):
    left, right = (each.name for each in row.arguments[1:3])
    batch = (2,) if row.name.endswith("bmm") else ()
    for (m, k, n), beta, alpha in itertools.product([(1, 9, 33), (20, 7, 3)], (0, 1, 2.5), (1, -2)):
        columns = () if row.name == "Addmv" else (n,)
        whole = (*(() if row.name == "Addbmm" else batch), m, *columns)
        yield {
            "self": drawn(whole if row.base or m == 1 else whole[-1:], dtype),
            "selfRef": drawn(whole, dtype),
            left: drawn((*batch, m, k), dtype),
            right: drawn((*batch, k, *columns), dtype),
            "beta": beta,
            "alpha": alpha,
            "cubeMathType": 0,
        }


def dots(row, dtype):
    for length in (0, 1, 133):
        yield {"self": drawn((length,), dtype), "tensor": drawn((length,), dtype)}


def batches(row, dtype):
    for shape, training in itertools.product([(5, 3), (2, 4, 33), (3, 2, 4, 5)], (False, True)):
        weight, bias, mean, spread = (drawn(shape[1:2], FP32) for _ in range(4))
        sample = {"input": drawn(shape, dtype), "training": training, "momentum": 0.2, "eps": 1e-3}
        sample |= {"runningMean": mean, "runningVar": spread.abs() + 0.5}
        yield sample | {"weight": weight, "bias": bias}
        yield sample | {"weight": None, "bias": None}


def statistics(x, dims):
    variance, mean = torch.var_mean(x.double(), dims, correction=0)
    return mean.float(), torch.rsqrt(variance + 1e-3).float()


def batch_gradients(row, dtype):
    for sample in batches(row, dtype):
        x = sample["input"]
        mean, rstd = statistics(x, [0, *range(2, x.dim())])
        sample |= {"saveMean": mean, "saveInvstd": rstd}
        yield sample | {"gradOut": drawn(x.shape, dtype), "outputMask": ALL}


def layer_gradients(row, dtype):
    for shape, inner in LINES[2:]:
        x = drawn(shape, dtype)
        mean, rstd = statistics(x, list(range(-inner, 0)))
        sample = {"gradOut": drawn(shape, dtype), "input": x, "normalizedShape": shape[-inner:]}
        sample |= {name: drawn(shape[-inner:], dtype) for name in ("weight", "bias")}
        yield sample | {"mean": mean, "rstd": rstd, "outputMask": ALL}
        neither = {"weight": None, "bias": None, "outputMask": [True, False, False]}
        yield sample | {"mean": mean, "rstd": rstd} | neither


def group_gradients(row, dtype):
    for sample in groups(row, dtype):
        x = sample["self"]
        if x.dim() > 2 and x.numel():
            mean, rstd = statistics(x.reshape(len(x), sample["group"], -1), [2])
            mask = [True, *[sample["gamma"] is not None] * 2]
            sample |= {"input": x, "gradOut": drawn(x.shape, dtype), "outputMask": mask}
            yield sample | {"mean": mean, "rstd": rstd}


def rms_gradients(row, dtype):
    for shape, inner in LINES[2:]:
        x, gamma = drawn(shape, dtype), drawn(shape[-inner:], dtype)
        yield {
            "dy": drawn(shape, dtype),
            "x": x,
            "gamma": gamma,
            "rstd": rms_norm(x, gamma, 1e-3)[1],
        }


def softmax_gradients(row, dtype):
    function = F.log_softmax if row.name.startswith("Log") else F.softmax
    for sample in along_a_dimension(dtype):
        x, dim = sample["self"], sample["dim"]
        yield {"gradOutput": drawn(x.shape, dtype), "output": function(x, dim), "dim": dim}


def targets(row, dtype):
    shapes = [(2, 5, 3, 4)] if "2d" in row.name else [(5,), (33, 5)]
    for shape, reduction in itertools.product(shapes, range(3)):
        x, weight = drawn(shape, dtype), drawn((5,), dtype).abs() + 1
        target = indices(shape[:1] + shape[2:] if len(shape) > 1 else (), 5)
        target.view(-1)[1::4] = -100
        loss, total = nll_loss(x, target, weight, reduction, -100)
        sample = {"self": x, "target": target, "weight": weight, "reduction": reduction}
        given = {"totalWeight": total} if row.name.endswith("Backward") else {}
        yield sample | given | {"ignoreIndex": -100, "gradOutput": drawn(loss.shape, dtype)}


def differences(row, dtype):
    for shape, reduction in itertools.product([(), (7, 33)], range(3)):
        sample = {name: drawn(shape, dtype) for name in ("self", "target")} | {"beta": 1.5}
        yield sample | {
            "reduction": reduction,
            "gradOutput": drawn(() if reduction else shape, dtype),
        }


def adam_states(row, dtype):
    for step, amsgrad, maximize in [(0, False, False), (9, True, False), (3, False, True)]:
        x, m, v, most, grad = (drawn((3, 33), dtype) for _ in range(5))
        yield {
            "varRef": x,
            "mRef": m,
            "vRef": v.abs(),
            "maxGradNormRef": most.abs() if amsgrad else None,
            "grad": grad,
            "step": torch.tensor([float(step)]),
            **{"lr": 0.125, "beta1": 0.875, "beta2": 0.96875, "weightDecay": 0.25, "eps": 2**-10},
            **{"amsgrad": amsgrad, "maximize": maximize},
        }


def convolution_gradient_calls(row, dtype):
    names = [
        "input",
        "weight",
        "bias",
        "stride",
        "padding",
        "dilation",
        "transposed",
        "outputPadding",
        "groups",
    ]
    for sample in convolutions(row, dtype):
        sample |= {} if sample["transposed"] else {"outputPadding": [0]}
        shape = convolution(*(sample[name] for name in names)).shape
        yield sample | {"gradOutput": drawn(shape, dtype), "biasSizes": None, "outputMask": ALL}


def indexed_maxima(row, dtype):
    cases = [(*pool, [1], rounds_up) for pool in POOLS for rounds_up in (False, True)]
    for sample in with_self(dtype, "kernelSize strides padding dilation ceilMode", cases):
        x, size, strides, *rest = sample.values()
        out, places = F.max_pool2d(x, size, strides or size, *rest, True)
        given = {"indices": places} if row.name.endswith("Backward") else {}
        yield sample | given | {"gradOutput": drawn(out.shape, dtype)}


def average_gradients(row, dtype):
    for sample in averages(row, dtype):
        yield sample | {"gradOutput": drawn(average_pool(*list(sample.values())[:-1]).shape, dtype)}


def flash_calls(row, dtype):
    def laid_out(layout, heads, length):
        sizes = {"B": 2, "N": heads, "S": length, "D": 8, "H": 8 * heads}
        return drawn([sizes[letter] for letter in layout], dtype)

    holes = (torch.rand(21, 110) < 0.4).index_fill(1, torch.tensor([0]), False)
    cases = [("BNSD", None, 0), ("BSND", holes, 1), ("BSH", holes, 2), ("SBH", holes, 3)]
    for layout, mask, mode in cases:
        call = {
            "query": laid_out(layout, 4, 21),
            "key": laid_out(layout, 2, 110),
            "value": laid_out(layout, 2, 110),
            "attenMask": mask,
            **{"scaleValue": 0.25 / math.sqrt(8), "keepProb": 1.0, "headNum": 4},
            **{"preTokens": 2**31 - 1, "nextTokens": 2**31 - 1, "sparseMode": mode},
            **{"inputLayout": layout, "innerPrecise": 0},
        }
        if mode % 2 and (dtype == FP32 or row.name == "FlashAttentionScore"):
            call |= {"keepProb": 0.75, "dropMask": torch.randint(256, (2310,), dtype=torch.uint8)}
        if row.name == "FlashAttentionScore":
            yield call
        elif dtype == FP32:  # A rounded attentionIn would not be the one that autograd sees.
            logs, ones, _, out = flash_attention(**call)
            call |= {"softmaxMax": logs, "softmaxSum": ones, "attentionIn": out}
            yield call | {"dy": drawn(out.shape, dtype)}
        else:
            yield call | uniform_attention(call)


def uniform_attention(call):
    """With equal values, the output is exact in any dtype."""
    call = call | {"value": torch.ones_like(call["value"])}
    logs, ones, _, out = flash_attention(**call)
    given = {"softmaxMax": logs, "softmaxSum": ones, "attentionIn": out}
    return call | given | {"dy": drawn(out.shape, out.dtype)}


def rotation_gradients(row, dtype):
    for (shape, table), mode in itertools.product(
        [((4,), (4,)), ((2, 5, 3, 72), (1, 5, 1, 72))], (0, 1)
    ):
        sample = {name: drawn(shape, dtype) for name in ("x", "dy")}
        yield sample | {name: drawn(table, dtype) for name in ("cos", "sin")} | {"mode": mode}


def lists(row, dtype):
    """The floats are from 0.5 to 1.5, so that no term of a result is above 8."""

    def member(shape):
        return (
            (torch.rand(shape) + 0.5).to(dtype) if dtype.is_floating_point else drawn(shape, dtype)
        )

    shapes = [(), (0, 2), (7, 33), (5,)]
    sample = {name: [member(shape) for shape in shapes] for name in "xyz"}
    sample["scalars"] = torch.tensor([0.5, 1, -1.25, 0.75])
    yield sample | {"scalar": 1.25 if dtype.is_floating_point else 2}


def rounding_lists(row, dtype):
    for mode in (1, 2, 3, 5, 7):
        yield {"x": [drawn((7, 9), dtype), drawn((), dtype)], "mode": mode}


def rounded(x, mode):
    return {1: x.round, 2: x.floor, 3: x.ceil, 5: x.trunc, 7: x.frac}[mode]()


def probabilities(row, dtype):
    for sample, is_weighted in itertools.product(list(differences(row, dtype)), (False, True)):
        shape = sample["self"].shape
        weights = {
            name: drawn(shape, dtype).abs() if is_weighted else None
            for name in ("weight", "posWeight")
        }
        squeezed = ("target",) if "Logits" in row.name else ("self", "target")
        yield sample | weights | {name: (sample[name] / 2).sigmoid() for name in squeezed}


def gates(row, dtype):
    for sample in with_self(dtype, "dim", [((2,), 0), ((3, 66), -1), ((2, 4, 5), 1)]):
        yield sample | {"gradOutput": drawn(F.glu(*sample.values()).shape, dtype)}


def outer_products(row, dtype):
    for beta in (0, 1.5):
        x = drawn((4, 33) if row.base else (33,), dtype) * (1 if beta else math.nan)
        vectors = {"vec1": drawn((4,), dtype), "vec2": drawn((33,), dtype)}
        yield vectors | {"self": x, "beta": beta, "alpha": -2}
