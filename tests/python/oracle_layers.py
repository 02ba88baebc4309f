"""Oracles and samples for the fused norms, the norms that ranks share, and recurrent layers."""

import torch
import torch.nn.functional as F

from oracle_formulas import widest
from oracle_gradients import batch_norm, doubled, gradients
from oracle_networks import attentions
from oracle_samples import drawn
from oracle_training import FP32, batches, statistics

BOTH = (False, True)


def add_layer_norm(x1, x2, gamma, beta, bias, epsilon):
    x = x1.double() + x2 + bias
    y, mean, rstd = torch.native_layer_norm(x, gamma.shape, *doubled(gamma, beta), epsilon)
    return y.to(x1.dtype), mean.to(widest(x1)), rstd.to(widest(x1)), x.to(x1.dtype)


def added_layers(row, dtype):
    sample = {name: drawn((2, 3, 40), dtype) for name in ("x1", "x2", "dy", "dsum")}
    sample |= {name: drawn((40,), dtype) for name in ("gamma", "beta", "bias")}
    mean, rstd = statistics(sample["x1"].double() + sample["x2"], [-1])
    yield sample | {
        "mean": mean[..., None],
        "rstd": rstd[..., None],
        "epsilon": 1e-3,
        "additionalOutput": True,
    }


def group_norm_silu(x, gamma, beta, *sizes):
    out, mean, rstd = torch.native_group_norm(*doubled(x, gamma, beta), *sizes)
    return F.silu(out).to(x.dtype), mean.to(widest(x)), rstd.to(widest(x))


def channel_sums(x):
    return x.double().sum([0, *range(2, x.dim())]).float()


def channel_statistics(x, eps):
    return tuple(each.float() for each in batch_norm(x, *[None] * 4, True, 0, eps)[3:])


def gradient_sums(upstream, x, mean):
    centred = (x.double().movedim(1, -1) - mean).movedim(-1, 1)
    return channel_sums(upstream), channel_sums(upstream * centred)


def gathered_statistics(**call):
    names = ("runningMean", "runningVar", "training", "momentum", "eps")
    mean, variance, _, *saved = batch_norm(
        call["input"], None, None, *(call[each] for each in names)
    )
    return mean, variance, *saved


def shared_batches(row, dtype):
    """Two ranks have parts of the input."""
    for sample in batches(row, dtype):
        x, upstream = sample["input"], drawn(sample["input"].shape, dtype)
        if not sample["training"] or x.dim() == 2:
            continue
        mean, invstd = channel_statistics(x, 1e-3)
        parts = x[:1], x[1:]
        means, invstds = zip(*(channel_statistics(each, 1e-3) for each in parts), strict=True)
        sum_dy, sum_dy_xmu = gradient_sums(upstream, x, mean)
        yield sample | {
            **{"givenMean": mean, "givenInvstd": invstd, "gradOut": upstream},
            **{"means": torch.stack(means), "invstds": torch.stack(invstds)},
            "sums": torch.stack([channel_sums(each) for each in parts]),
            "squareSums": torch.stack([channel_sums(each.double() ** 2) for each in parts]),
            "counts": torch.tensor([each[:, 0].numel() for each in parts], dtype=FP32),
            **{"givenSumDy": sum_dy, "givenSumDyXmu": sum_dy_xmu},
            **dict.fromkeys(("inputG", "weightG", "biasG"), True),
        }


def as_fused(call):
    lists = {name: [call[name]] for name in ("key", "value") if not isinstance(call[name], list)}
    return {"actualSeqLengths": None} | call | lists


def prompts(row, dtype):
    for call in attentions(row, dtype):
        layout, is_prompt = call["inputLayout"], row.name.startswith("Prompt")
        if is_prompt and len(call["key"]) == 1:
            yield call | {"key": call["key"][0], "value": call["value"][0]}
        elif not is_prompt and call["query"].shape[layout.index("S")] == 1 and "_" not in layout:
            yield call


def rotated_pairs(row, dtype):
    for mode, name in enumerate(("half", "interleave", "quarter")):
        heads = {"queryRef": 4, "keyRef": 2, "cos": 1, "sin": 1}
        sample = {each: drawn((2, 3, count, 16), dtype) for each, count in heads.items()}
        yield sample | {"layout": 1, "rotaryMode": name, "mode": mode}


def recurrent(call, x, *rest):
    count = 2 if isinstance(call["hx"], list) else 1
    states, params = doubled(*rest[:count]), doubled(*rest[count:])
    options = (
        call[name]
        for name in ("hasBiases", "numLayers", "dropout", "train", "bidirectional", "batchFirst")
    )
    function, hx = (torch.lstm, states) if count == 2 else (torch.gru, states[0])
    return tuple(each.to(x.dtype) for each in function(x.double(), hx, params, *options))


def joined_up(tensors):
    return torch.cat([each.flatten() for each in tensors])


def recurrent_gradients(call, upstreams, *inputs):
    found = gradients(
        joined_up(upstreams),
        lambda *each: joined_up(recurrent(call, *each)),
        *inputs,
        *call["params"],
    )
    return *found[: len(inputs)], list(found[len(inputs) :])


def sequences(row, dtype):
    is_lstm = "GRU" not in row.name
    for layers, ways, is_plain in [(1, 1, True), (2, 2, False)]:
        gates, params = 5 * (4 if is_lstm else 3), []
        for run in range(layers * ways):
            shapes = [(gates, 3 if run < ways else 5 * ways), (gates, 5), (gates,), (gates,)]
            params += [drawn(shape, dtype) / 8 for shape in shapes[: 2 if is_plain else 4]]
        h, c, dh, dc = (drawn((layers * ways, 2, 5), dtype) for _ in range(4))
        leading = (4, 2) if is_plain else (2, 4)
        yield {
            **{
                "input": drawn((*leading, 3), dtype),
                "params": params,
                "hx": [h, c] if is_lstm else h,
            },
            **{"dy": drawn((*leading, 5 * ways), dtype), "dh": dh, "dc": dc},
            **{"hasBiases": not is_plain, "batchFirst": not is_plain, "numLayers": layers},
            **{"bidirectional": ways == 2, "dropout": 0.0, "train": False},
        }


def lstm_cell(*given):
    sums, more, c, *biases = doubled(*given)
    sums = sums + more + sum(biases)
    identity = torch.eye(sums.shape[1]).double()
    h, c = torch.lstm_cell(sums, (c, c), identity, identity[:, : c.shape[1]] * 0)
    i, f, g, o = sums.chunk(4, 1)
    gates = torch.cat([i.sigmoid(), f.sigmoid(), g.tanh(), o.sigmoid()], 1)
    return tuple(each.to(given[0].dtype) for each in (h, c, gates))


def lstm_cell_gradients(by_h, by_c, c, gates):
    i, f, g, o = gates.double().chunk(4, 1)
    sums, zero = torch.cat([i.logit(), f.logit(), g.atanh(), o.logit()], 1), torch.zeros(())
    by_sums, by_old = gradients(
        torch.stack([by_h, by_c]), lambda x, c: torch.stack(lstm_cell(x, zero, c)[:2]), sums, c
    )
    return by_sums.to(c.dtype), by_old, by_sums.sum(0).to(c.dtype)


def cells(row, dtype):
    sample = {name: drawn((3, 5), dtype) for name in ("cx", "givenCy", "gradHy", "gradCy")}
    sample |= {name: drawn((3, 20), dtype) for name in ("inputGates", "hiddenGates")}
    sample |= {name: drawn((20,), dtype) for name in ("inputBias", "hiddenBias")}
    yield sample | {"gates": (torch.rand(3, 20) * 0.8 + 0.1).to(dtype), "hasBias": True}
