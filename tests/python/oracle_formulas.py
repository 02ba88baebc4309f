"""The functions that the rows' keys `oracle` and `scale` may call, where one line is too short."""

import math

import torch
import torch.nn.functional as F


def bytes_of(tensor):
    """Returns a row of bytes for each element."""
    return tensor.new_empty(tensor.numel(), 1).copy_(tensor.reshape(-1, 1)).view(torch.uint8)


def hans_parts(whole):
    """The coded bytes have no formula. HansDecode's oracle shows that they give `whole` back."""
    elements = bytes_of(whole)
    pdf = torch.bincount(elements[:, -1].long(), minlength=256).int()
    return pdf, elements[:, :-1].flatten().contiguous().view(whole.dtype), None, None


def geglu(x, dim, approximate, activates_left):
    gate, value = x.tensor_split(2, dim)[:: 1 if activates_left else -1]
    # 1 + tanh(u) and 1 + erf(u) cancel in the tail, even in float64.
    if approximate == 0:
        gelu = gate * torch.sigmoid(math.sqrt(8 / math.pi) * (gate + 0.044715 * gate**3))
    else:
        gelu = gate * torch.special.erfc(-gate / math.sqrt(2)) / 2
    return gelu * value, gelu


def scatter(x, dim, index, source, reduce):
    if reduce == 0:
        return x.scatter(dim, index.long(), source)
    return x.scatter_reduce(dim, index.long(), source, "sum" if reduce == 1 else "prod")


def as_subscript(indices):
    return tuple(slice(None) if each.shape == (0,) else each.long() for each in indices)


def index_put(x, indices, values, accumulates):
    whole = [None if each.shape == (0,) else each.long() for each in indices]
    return torch.ops.aten.index_put(x, whole, values, accumulates)


def in_front(values, room):
    return torch.cat([values, room[len(values) :]])


def widest(*tensors):
    return torch.float64 if tensors[0].dtype == torch.float64 else torch.float32


def rms_norm(x, gamma, epsilon):
    dims = list(range(-gamma.dim(), 0))
    rstd = torch.rsqrt(x.to(widest(x)).square().mean(dims, keepdim=True) + epsilon)
    return (x * rstd * gamma).to(x.dtype), rstd


def norm_terms(x, dims, weight, bias, epsilon):
    """The mean is rounded to a float, so the error follows the size of x, not that of x - mean."""
    size = x.abs().mean(dims, keepdim=True)
    rstd = torch.rsqrt((x - x.mean(dims, keepdim=True)).square().mean(dims, keepdim=True) + epsilon)
    terms = (x.abs() + size) * rstd * (1 if weight is None else weight.abs())
    return terms + (0 if bias is None else bias.abs()), size, rstd


def layer_norm_terms(x, shape, weight, bias, epsilon):
    return norm_terms(x, list(range(-len(shape), 0)), weight, bias, epsilon)


def group_norm_terms(x, gamma, beta, groups, epsilon):
    grouped = x.reshape(len(x), groups, x.shape[1] // groups, math.prod(x.shape[2:]))
    gamma, beta = (each if each is None else each.reshape(groups, -1, 1) for each in (gamma, beta))
    terms, size, rstd = norm_terms(grouped, [2, 3], gamma, beta, epsilon)
    return terms.reshape(x.shape), size[..., 0, 0], rstd[..., 0, 0]


def product(left, right):
    dtype = torch.promote_types(left.dtype, right.dtype)
    return (left.double() @ right.double()).to(dtype)


def for_each_row(values, depth, group):
    return values if group == 0 else values.repeat_interleave(group, 0)[:depth]


def quantised(x, weight, scale, offset, bias, group):
    offset = 0 if offset is None else for_each_row(offset, len(weight), group)
    weights = (weight.double() + offset) * for_each_row(scale, len(weight), group)
    return (x.double() @ weights + (0 if bias is None else bias)).to(x.dtype)


def quantised_terms(x, weight, scale, offset, bias, group):
    """With few rows, each 32 elements of x keep 15 bits of the greatest among them."""
    depth = x.shape[1]
    chunks = F.pad(x.abs(), (0, -depth % 32)).reshape(len(x), (depth + 31) // 32, 32)
    greatest = chunks.amax(2).repeat_interleave(32, 1)[:, :depth]
    offset, bias = (each if each is None else each.abs() for each in (offset, bias))
    return quantised(greatest, weight.double().abs(), scale.abs(), offset, bias, group)


def triangular_solve(b, a, upper, transpose, unitriangular):
    matrix = (a.mT if transpose else a).double()
    x = torch.linalg.solve_triangular(
        matrix, b.double(), upper=upper != transpose, unitriangular=unitriangular
    )
    return x.to(b.dtype), a.expand(*x.shape[:-2], *a.shape[-2:])


def rotary(x, cos, sin, mode, sign=-1):
    if mode == 3:
        x = torch.cat([x[..., ::2], x[..., 1::2]], -1)
    if mode == 1:
        turned = torch.stack([sign * x[..., 1::2], x[..., ::2]], -1).flatten(-2)
    else:
        parts = x.tensor_split(4 if mode == 2 else 2, -1)
        pairs = zip(parts[::2], parts[1::2], strict=True)
        turned = torch.cat([each for a, b in pairs for each in (sign * b, a)], -1)
    return (x * cos + turned * sin).to(x.dtype)


def heads_first(tensor, layout, heads):
    if layout == "BSH":
        tensor = tensor.unflatten(2, (heads, -1))
    return tensor if layout.startswith("BNSD") else tensor.transpose(1, 2)


def hidden_pairs(call, batch, queries, keys):
    """Returns which keys each query of one batch does not see."""
    mask, mode = call["attenMask"], call["sparseMode"]
    hidden = torch.zeros(queries, keys, dtype=torch.bool)
    if mask is None:
        return hidden
    is_single = call["query"].shape[2 if call["inputLayout"].startswith("BNSD") else 1] == 1
    if mode < 2 or is_single:
        own = mask if mask.dim() == 2 and not is_single else mask[batch % len(mask)]
        hidden = torch.atleast_2d(own)[..., :queries, :keys] != 0
    if is_single or mode == 1:
        return hidden
    ahead = torch.arange(keys) - torch.arange(queries)[:, None] - (keys - queries) * (mode >= 3)
    if mode in (2, 3):
        return ahead > 0
    return hidden | (ahead > call["nextTokens"]) | (ahead < -call["preTokens"])


def attention(measures=False, **call):
    layout, heads = call["inputLayout"], call["numHeads"]
    key_heads = call["numKeyValueHeads"] or heads
    query = heads_first(call["query"], layout, heads).double()
    keys, values = (
        [one for tensor in call[name] for one in heads_first(tensor, layout, key_heads).double()]
        for name in ("key", "value")
    )
    out = query.new_zeros(
        *query.shape[:3], heads_first(call["value"][0], layout, key_heads).shape[3]
    )
    sums = query.new_full((*query.shape[:3], 1), 0 if measures else -math.inf)
    for batch, (q, k, v) in enumerate(zip(query, keys, values, strict=True)):
        s = (call["actualSeqLengths"] or [q.shape[1]] * len(query))[batch]
        t = (call["actualSeqLengthsKv"] or [k.shape[1]] * len(query))[batch]
        k, v = (each[:, :t].repeat_interleave(heads // key_heads, 0) for each in (k, v))
        shift = call["pseShift"]
        bias = 0 if shift is None else shift[batch % len(shift), :, :s, :t].double()
        scores = q[:, :s] @ k.mT * call["scaleValue"] + bias
        scores = scores.masked_fill(hidden_pairs(call, batch, s, t), -math.inf)
        weights = scores.softmax(-1).nan_to_num(0)
        out[batch, :, :s], sums[batch, :, :s] = weights @ v, scores.logsumexp(-1, keepdim=True)
        if measures:
            # An error in a score is a relative error in its weight.
            terms = q[:, :s].abs() @ k.abs().mT * call["scaleValue"] + scores.abs().nan_to_num(0, 0)
            sums[batch, :, :s] = F.pad(terms, (1, 0)).amax(-1, keepdim=True) + 1
            out[batch, :, :s] = weights @ v.abs() * sums[batch, :, :s]
    out = out if layout == "BNSD" else out.transpose(1, 2)
    out = (out.flatten(2) if layout == "BSH" else out).to(call["query"].dtype)
    return out, sums.to(widest(out)) if call["softmaxLseFlag"] else None


def attention_terms(**call):
    return attention(measures=True, **call)


def convolution(x, weight, bias, stride, padding, dilation, transposed, extra, groups):
    dimensions = weight.dim() - 2
    if len(padding) == 2 * dimensions:
        pairs = [padding[at : at + 2] for at in range(0, len(padding), 2)]
        x, padding = F.pad(x, [each for pair in reversed(pairs) for each in pair]), [0]
    lists = [
        each * dimensions if len(each) == 1 else each for each in (stride, padding, dilation, extra)
    ]
    wide = [each if each is None else each.double() for each in (x, weight, bias)]
    return torch.convolution(*wide, *lists[:3], transposed, lists[3], groups).to(x.dtype)


def average_pool(x, size, strides, padding, rounds_up, counts_padding, divisor):
    return F.avg_pool2d(
        x, size, strides or size, padding, rounds_up, counts_padding, divisor or None
    )


def max_pool(x, size, strides, pads, dilations, rounds_up):
    if len(pads) == 4:
        x, pads = F.pad(x, (pads[1], pads[3], pads[0], pads[2]), value=-math.inf), [0]
    return F.max_pool2d(x, size, strides or size, pads or 0, dilations or 1, bool(rounds_up))
