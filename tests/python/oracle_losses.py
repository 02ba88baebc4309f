"""Oracles and samples for the rarer losses and activations, and for the scale of a loss."""

import itertools
import math

import torch

from oracle_gradients import gradients
from oracle_moves import indices, with_self
from oracle_samples import drawn
from oracle_training import differences

BOTH = (False, True)


def divergences(row, dtype):
    for sample, is_log in itertools.product(list(differences(row, dtype)), BOTH):
        target = sample["target"] / 2
        yield sample | {"target": target if is_log else target.sigmoid(), "logTarget": is_log}


def label_rows(row, dtype):
    target = torch.tensor([[3, 0, -1, 1], [-1, 2, 2, 2], [0, 1, 2, 3]])
    for reduction, rows in itertools.product(range(3), (0, slice(None))):
        yield {"self": drawn((3, 4), dtype)[rows], "target": target[rows], "reduction": reduction}


def smoothed_targets(row, dtype):
    for reduction, smoothing in itertools.product(("none", "mean", "sum"), (0.0, 0.25)):
        x = drawn((6, 9), dtype)
        yield {
            **{"x": x, "target": torch.tensor([0, 8, -100, 3, 3, 5]), "ignoreIndex": -100},
            "weight": torch.rand(9) + 0.5 if smoothing else None,
            "gradLoss": drawn((6,) if reduction == "none" else (), dtype),
            **({"logProb": x.log_softmax(1)} if row.name.endswith("Grad") else {}),
            **{"reduction": reduction, "labelSmoothing": smoothing},
            **{"lseSquareScaleForZloss": 0.0, "returnZloss": False},
        }


def from_logs(upstream, loss, logs):
    """With two classes certain in turn, the gradients tell each row's total share of the loss.

    The logarithms may be rounded, and the total says what that adds."""
    wide = logs.double()
    first, second = (
        gradients(upstream, loss, 1e3 * torch.eye(9)[[i] * 6].double())[0] for i in (0, 1)
    )
    rounding = (first - second)[:, :1] * (wide.exp() - wide.softmax(1))
    return (gradients(upstream, loss, wide)[0] + rounding).to(logs.dtype)


def ctc_loss(logs, targets, steps, lengths, blank):
    loss, alphas = torch._ctc_loss(logs.double(), targets, steps, lengths, blank)
    for each, count, length in zip(alphas, steps, lengths, strict=True):
        each[count:] = each[:, 2 * length + 1 :] = -math.inf
    return loss.to(logs.dtype), alphas.to(logs.dtype)


def spellings(row, dtype):
    rows = torch.tensor([[1, 1, 3], [4, 0, 0], [0, 0, 0], [3, 3, 3]])
    for targets in (rows, torch.tensor([1, 1, 3, 4, 3, 3, 3])):
        yield {
            **{"logProbs": drawn((7, 4, 5), dtype).log_softmax(2), "gradOut": drawn((4,), dtype)},
            **{"targets": targets, "inputLengths": [7, 5, 2, 4], "targetLengths": [3, 1, 0, 3]},
            **{"blank": 2, "zeroInfinity": True},
        }


def unscaled(grads, found, factor):
    grads, found = [each.float().clone() for each in grads], found.float().clone()
    torch._amp_foreach_non_finite_check_and_unscale_(grads, found, factor.float())
    return grads, found


def scaled_gradients(row, dtype):
    for first, found in itertools.product((1, math.inf, math.nan), (0.0, 1.0)):
        grads = [drawn((7, 9), torch.float16), drawn((0,), dtype), drawn((3,), dtype)]
        grads[0][2, 2] = first
        yield {
            "scaledGrads": grads,
            "foundInf": torch.tensor([found]),
            "invScale": torch.tensor(0.25),
        }


def loss_scales(row, dtype):
    for scale, steps, found in itertools.product((8.0, 3e38), (0, 4), (0.0, 1.0)):
        yield {
            **{"scale": torch.tensor([scale]), "foundInf": torch.tensor([found])},
            "tracker": torch.tensor([steps], dtype=torch.int32),
            **{"growthFactor": 2.0, "backoffFactor": 0.25, "growthInterval": 5},
        }


def slopes(row, dtype):
    for shape, count in [((), 1), ((7, 33), 1), ((4, 3), 3), ((2, 3, 5, 2), 3)]:
        yield {name: drawn(shape, dtype) for name in ("self", "gradOutput")} | {
            "weight": drawn((count,), dtype)
        }


def odds(row, dtype):
    for eps in (-1.0, 0.125, 0.625):
        x = ((indices((7, 33), 70) - 3) / 64).to(dtype)
        yield {"self": x, "gradOutput": drawn(x.shape, dtype), "eps": eps}


def gelu_halves(row, dtype):
    modes = ("tanh", "none") if row.name == "GeluMul" else (0, 1)
    for mode, is_left in itertools.product(modes, BOTH):
        sample = {"self": drawn((3, 66), dtype), "gradOutput": drawn((3, 33), dtype), "dim": -1}
        yield sample | {"approximate": mode, "activateLeft": is_left}


def decimal_places(row, dtype):
    return with_self(dtype, "decimals", [((7, 33), 2), ((9,), 0), ((40,), -1)])
