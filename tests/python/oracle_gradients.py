"""The oracles of the rows that training needs. Most gradients come from PyTorch's autograd."""

import math

import torch
import torch.nn.functional as F

from oracle_draws import dropped
from oracle_formulas import convolution, hidden_pairs, widest

REDUCTIONS = ("none", "mean", "sum")


def greatest(result):
    return result.abs().nan_to_num(0, 0).max() if result.numel() else 0


def gradients(upstream, function, *inputs):
    """Returns the gradient of each input, in its dtype. It is None for an input that is None."""
    leaves = [each if each is None else each.double().detach().requires_grad_() for each in inputs]
    function(*leaves).backward(upstream.double())
    return tuple(
        each if each is None else leaf.grad.to(each.dtype)
        for each, leaf in zip(inputs, leaves, strict=True)
    )


def doubled(*tensors):
    return [each if each is None else each.double().clone() for each in tensors]


def batch_norm(x, weight, bias, mean, variance, training, momentum, eps):
    wide = doubled(x, weight, bias, mean, variance)
    out, *saved = torch.native_batch_norm(*wide, training, momentum, eps)
    saved = [each.to(widest(x)) if training else None for each in saved]
    return *wide[3:], out.to(x.dtype), *saved


def batch_norm_gradients(upstream, x, weight, mean, variance, training, eps):
    def normalised(x, weight, bias):
        return F.batch_norm(x, *doubled(mean, variance), weight, bias, training, 0.1, eps)

    weight = x.new_ones(x.shape[1]) if weight is None else weight
    return gradients(upstream, normalised, x, weight, weight)


def nll_loss(x, target, weight, reduction, ignored):
    wide = x.double(), target.long(), weight.double()
    loss = F.nll_loss(*wide, ignore_index=ignored, reduction=REDUCTIONS[reduction])
    return loss.to(x.dtype), weight.double()[target[target != ignored].long()].sum().to(x.dtype)


def nll_loss_gradient(upstream, x, target, weight, reduction, ignored, total):
    """The total is given, and may have been rounded."""
    upstream = upstream.double() / (total if reduction == 1 else 1)
    summed = 2 if reduction else 0
    return gradients(upstream, lambda x: nll_loss(x, target, weight, summed, ignored)[0], x)


def adamw(**call):
    x, m, v, most, grad = doubled(
        *(call[name] for name in ("varRef", "mRef", "vRef", "maxGradNormRef", "grad"))
    )
    x.grad = grad
    optimizer = torch.optim.AdamW(
        [x],
        call["lr"],
        (call["beta1"], call["beta2"]),
        call["eps"],
        call["weightDecay"],
        call["amsgrad"],
        maximize=call["maximize"],
    )
    step = call["step"].double().sum()
    optimizer.state[x] = {"step": step, "exp_avg": m, "exp_avg_sq": v, "max_exp_avg_sq": most}
    optimizer.step()
    return x, m, v, most


def convolution_gradients(**call):
    names = ("stride", "padding", "dilation", "transposed", "outputPadding", "groups")
    bias = call["weight"].new_zeros(call["gradOutput"].shape[1])
    return gradients(
        call["gradOutput"],
        lambda *tensors: convolution(*tensors, *(call[name] for name in names)),
        call["input"],
        call["weight"],
        bias,
    )


ORDERS = {"BNSD": (0, 1, 2, 3), "BSND": (0, 2, 1, 3), "BSH": (0, 2, 1, 3), "SBH": (1, 2, 0, 3)}


def flash_scores(query, key, value, call):
    """Returns the output in the call's layout, and the logarithm of each row's sum."""
    layout, heads = call["inputLayout"], call["headNum"]
    if len(layout) == 3:
        depth = query.shape[2] // heads
        query, key, value = (each.unflatten(2, (-1, depth)) for each in (query, key, value))
    q, k, v = (each.permute(ORDERS[layout]) for each in (query, key, value))
    k, v = (each.repeat_interleave(heads // k.shape[1], 1) for each in (k, v))
    as_inference = call | {"query": q, "inputLayout": "BNSD"}
    hidden = hidden_pairs(as_inference, 0, q.shape[2], k.shape[2])
    scores = (q @ k.mT * call["scaleValue"]).masked_fill(hidden, -math.inf)
    weights = scores.softmax(-1)
    if call["keepProb"] < 1:
        weights = dropped(weights, call["dropMask"], 1 - call["keepProb"])
    out = (weights @ v).permute(*torch.tensor(ORDERS[layout]).argsort().tolist())
    return out.flatten(2) if len(layout) == 3 else out, scores.logsumexp(-1, keepdim=True)


def flash_attention(**call):
    out, logs = flash_scores(*doubled(call["query"], call["key"], call["value"]), call)
    logs = logs.expand(-1, -1, -1, 8).to(widest(call["query"]))
    return logs, torch.ones_like(logs), None, out.to(call["query"].dtype)


def flash_attention_gradients(**call):
    inputs = call["query"], call["key"], call["value"]
    return *gradients(call["dy"], lambda *wide: flash_scores(*wide, call)[0], *inputs), None
