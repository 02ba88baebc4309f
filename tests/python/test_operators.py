import itertools
import math
import re
import sys
import threading
import time

import numpy as np
import pytest
import torch
import torch.nn.functional as F

import foothill
from conftest import FLOATS, run_python, same_bits, to_numpy

# Thresholds are numbers that every dtype has.
UNARY = {
    **{
        name: (getattr(F, name), {})
        for name in ["sigmoid", "silu", "relu", "tanh", "mish", "hardsigmoid", "hardswish", "gelu"]
    },
    **{name: (getattr(torch, name), {}) for name in ["exp", "log", "sqrt", "rsqrt", "abs", "neg"]},
    "hardshrink": (F.hardshrink, {"lambd": 0.75}),
    "softshrink": (F.softshrink, {"lambd": 0.75}),
    "leaky_relu": (F.leaky_relu, {"negative_slope": 0.2}),
    "elu": (F.elu, {"alpha": 1.5}),
    "gelu tanh": (F.gelu, {"approximate": "tanh"}),
    "softplus": (F.softplus, {"beta": 2, "threshold": 3}),
    "hardtanh": (F.hardtanh, {"min_val": -0.5, "max_val": 2}),
    "swish": (lambda x, beta: x * torch.sigmoid(beta * x), {"beta": -1.5}),
    "swiglu": (lambda x, dim: F.silu(x.chunk(2, dim)[0]) * x.chunk(2, dim)[1], {"dim": 0}),
}
NUMBERS = [
    *FLOATS,
    torch.float64,
    torch.int8,
    torch.int16,
    torch.int32,
    torch.int64,
    torch.uint8,
    torch.bool,
]


def ours(name):
    return getattr(foothill, name.split()[0])


def sample(dtype):
    corners = torch.tensor([0, 0.75, -0.75, -0.5, 2, 3, -3, 1.5])
    return torch.cat([corners, torch.randn(992) * 2]).reshape(10, 100).to(dtype)


def assert_near(actual, exact, atol=1e-12):
    rtol = torch.finfo(actual.dtype).eps * (8 if actual.dtype == torch.float32 else 1)
    atol = max(atol, torch.finfo(actual.dtype).tiny)
    torch.testing.assert_close(actual.double(), exact, rtol=rtol, atol=atol, equal_nan=True)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", UNARY)
def test_values_are_pytorchs_in_float64(name, dtype):
    theirs, options = UNARY[name]
    x = sample(dtype)
    y = ours(name)(x, **options)
    assert y.dtype == dtype
    assert_near(y, theirs(x.double(), **options))
    assert same_bits(ours(name)(to_numpy(x), **options), to_numpy(y))


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", UNARY)
def test_gradients_are_pytorchs_in_float64(name, dtype):
    theirs, options = UNARY[name]
    x = sample(dtype)
    x = (x.abs() + 0.5 if name in ("log", "sqrt", "rsqrt") else x).requires_grad_()
    wide = x.detach().double().requires_grad_()
    y = ours(name)(x, **options)
    g = torch.randn_like(y).clamp(-2, 2)
    y.backward(g)
    theirs(wide, **options).backward(g.double())
    eps = torch.finfo(dtype).eps
    torch.testing.assert_close(x.grad.double(), wide.grad, rtol=8 * eps, atol=8 * eps)
    if by_hand := getattr(foothill, f"{name.split()[0]}_backward", None):
        saved = y if name in ("sigmoid", "tanh") else x
        assert same_bits(
            by_hand(to_numpy(g), to_numpy(saved.detach()), **options), to_numpy(x.grad)
        )


@pytest.mark.parametrize("name", ["add", "sub", "mul", "div"])
def test_arithmetic_promotes_and_rounds_as_pytorch_does(name):
    def numbers(shape, dtype):
        return (
            (torch.randn(shape) * 40)
            .to(torch.int32 if not dtype.is_floating_point else dtype)
            .to(dtype)
        )

    dtypes = [each for each in NUMBERS if name != "sub" or each != torch.bool]
    for first, second, shapes in itertools.product(
        dtypes, dtypes, [((5, 1), (70,)), ((9,), ()), ((), ())]
    ):
        a, b = numbers(shapes[0], first), numbers(shapes[1], second)
        common = getattr(torch, name)(a, b).dtype
        is_kept = name in ("mul", "div") and b.ndim == 0
        expected = (
            getattr(torch, name)(a, b)
            if is_kept
            else getattr(torch, name)(a.to(common), b.to(common))
        )
        torch.testing.assert_close(ours(name)(a, b), expected, rtol=0, atol=0, equal_nan=True)
    for dtype, scalar in itertools.product(dtypes, [3, -2.5, *([True] if name != "sub" else [])]):
        a = numbers((70,), dtype)
        torch.testing.assert_close(ours(name)(a, scalar), getattr(torch, name)(a, scalar))


def test_a_loss_scale_is_not_rounded_to_16_bits():
    assert foothill.div(torch.tensor([49152.0]).half(), torch.tensor(131072.0)) == 0.375
    assert foothill.mul(torch.tensor([0.25]).half(), torch.tensor(131072)) == 32768


def test_alpha_and_large_integers():
    a, b = torch.tensor([2**62 + 1, -5]), torch.tensor([3, 2**53 + 1])
    assert same_bits(foothill.sub(a, b, alpha=3), torch.sub(a, b, alpha=3))
    assert same_bits(foothill.add(a, 2**53 + 1, alpha=-1), torch.add(a, 2**53 + 1, alpha=-1))
    assert foothill.sub(np.float32([1]), np.float32(2), alpha=0.25) == 0.5


@pytest.mark.parametrize("name", ["add", "sub", "mul", "div"])
def test_arithmetic_gradients_follow_broadcasts(name):
    def gradients(function):
        torch.manual_seed(2)
        a, b = torch.randn(4, 1).requires_grad_(), (torch.rand(3) + 1).double().requires_grad_()
        options = {"alpha": 2} if name in ("add", "sub") else {}
        return torch.autograd.grad(function(function(a, b, **options), 1.5).square().sum(), (a, b))

    torch.testing.assert_close(gradients(ours(name)), gradients(getattr(torch, name)))


def test_cast_and_copy():
    for first, second in itertools.product(NUMBERS, NUMBERS):
        x = (torch.rand(3, 70) * 120).to(first)
        assert same_bits(foothill.cast(x, second), x.to(second))
        assert same_bits(
            foothill.copy_(torch.empty(70, 3, dtype=second).T, x[0]), x[0].expand(3, 70).to(second)
        )
    wild = np.array([math.nan, math.inf, -1e30, -1.9])
    assert foothill.cast(wild, np.int32).tolist() == [0, 2**31 - 1, -(2**31), -1]
    assert foothill.cast(wild, "bfloat16").dtype.name == "bfloat16"


def test_any_strides_in_and_out():
    base = np.random.default_rng(1).normal(size=(6, 70, 8)).astype(np.float32)
    records = np.zeros(9, [("tag", "u1"), ("x", "f4")])
    records["x"] = base[0, :9, 0]
    views = [
        base.T,
        base[::-1, 3::2],
        np.broadcast_to(base[0, 0], (4, 8)),
        base[:0],
        base[0, 0, 0, ...],
        records["x"],
    ]
    for x in views:
        expected = foothill.silu(x.copy(order="C"))
        assert same_bits(foothill.silu(x), expected)
        room = np.zeros((*x.shape, 2), np.float32)
        out = room[..., 1]
        assert foothill.silu(x, out=out) is out
        assert same_bits(out, expected) and not room[..., 0].any()
    channels_last = torch.randn(2, 3, 40, 50).to(memory_format=torch.channels_last)
    assert foothill.relu(channels_last).stride() == channels_last.stride()
    negated = torch.tensor([1 + 2j]).conj().imag
    assert foothill.abs(negated) == 2 and foothill.relu(negated) == 0


def test_in_place():
    x = torch.randn(50)
    expected = F.relu(x)
    assert foothill.relu(x, inplace=True) is x and same_bits(x, expected)
    leaf = torch.randn(50, requires_grad=True)
    (gradient,) = torch.autograd.grad(foothill.silu(leaf * 1, inplace=True).sum(), leaf)
    torch.testing.assert_close(gradient, torch.autograd.grad(F.silu(leaf).sum(), leaf)[0])
    with pytest.raises(RuntimeError, match="leaf"):
        foothill.relu(leaf, inplace=True)


def test_autograd_is_never_misled():
    weight, saved = torch.randn(4, requires_grad=True), torch.randn(4)
    product = (weight * saved).sum()
    foothill.neg(saved, out=saved)
    with pytest.raises(RuntimeError, match="inplace"):
        product.backward()
    with torch.no_grad():
        assert not foothill.silu(weight).requires_grad
    with pytest.raises(TypeError, match="PyTorch tensor"):
        foothill.silu(weight, out=np.zeros(4, np.float32))
    with pytest.raises(TypeError, match="real number"):
        foothill.swish(saved, weight[0])
    with pytest.raises(ValueError, match="detach"):
        foothill.hans_encode(torch.zeros(32768, requires_grad=True))
    with torch.autograd.forward_ad.dual_level(), pytest.raises(ValueError, match="forward-mode"):
        foothill.silu(torch.autograd.forward_ad.make_dual(saved, saved))
    (slope,) = torch.autograd.grad(foothill.silu(weight).sum(), weight, create_graph=True)
    with pytest.raises(RuntimeError, match="SiluBackward"):
        slope.sum().backward()


X = np.zeros((2, 3), np.float32)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (
            lambda: foothill.silu(X.astype("f8")),
            TypeError,
            "aclnnSilu: self has dtype fp64; it must be one of fp32",
        ),
        (lambda: foothill.silu(X.astype(">f4")), TypeError, "dtype >f4"),
        (lambda: foothill.silu([1.0]), TypeError, "self is a list"),
        (lambda: foothill.silu(np.ma.array(X)), TypeError, "masked"),
        (lambda: foothill.silu(X, out=X.T), ValueError, "out has shape (3, 2); it must be (2, 3)"),
        (lambda: foothill.silu(X, out=X.astype("f2")), TypeError, "out has dtype fp16"),
        (lambda: foothill.silu(X, out=np.broadcast_to(X, (2, 3))), ValueError, "read-only"),
        (lambda: foothill.silu(X.reshape((1,) * 8 + (6,))), ValueError, "9 dimensions"),
        (
            lambda: foothill.silu(torch.zeros(3), out=torch.zeros(1).expand(3)),
            ValueError,
            "overlap",
        ),
        (lambda: foothill.silu(torch.eye(2).to_sparse()), ValueError, "dense"),
        (lambda: foothill.swish(X, "1"), TypeError, "real number"),
        (lambda: foothill.softshrink(X, -1), ValueError, "lambd is -1"),
        (lambda: foothill.gelu(X, "fast"), ValueError, "'fast'"),
        (lambda: foothill.swiglu(X), ValueError, "must be even"),
        (lambda: foothill.swiglu(X, 2), ValueError, "dim is 2"),
        (lambda: foothill.add(X, X.T), ValueError, "do not broadcast"),
        (lambda: foothill.add(X, X, out=X.astype("i4")), TypeError, "cannot hold"),
        (lambda: foothill.add(X.astype("i4"), 1, alpha=0.5), TypeError, "alpha is 0.5"),
        (lambda: foothill.sub(X > 0, X), TypeError, "bool"),
        (lambda: foothill.cast(X, "complex64"), TypeError, "complex64"),
        (lambda: foothill.copy_(X[0], X), ValueError, "does not broadcast"),
        (lambda: foothill.hans_encode(X), ValueError, "multiple of 64"),
    ],
)
def test_errors(call, error, words):
    with pytest.raises(error, match=re.escape(words)):
        call()


def test_other_threads_run_during_a_call():
    # With no forced switches, the other thread runs only if the call lets go of the GIL.

    x, state, seen = np.zeros(1 << 22, np.float32), ["before"], set()

    def watch():
        while state[0] != "done":
            seen.add(state[0])
            time.sleep(0.0001)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    watcher = threading.Thread(target=watch)
    watcher.start()
    state[0] = "during"
    for _ in range(2000):
        foothill.gelu(x, out=x)
        if "during" in seen:
            break
    state[0] = "done"
    watcher.join()
    sys.setswitchinterval(interval)
    assert "during" in seen


@pytest.mark.parametrize("reshuff", [False, True])
@pytest.mark.parametrize("dtype", FLOATS)
def test_hans(dtype, reshuff):
    tensor = (torch.randn(4, 65536) * 0.02).to(dtype)
    for x in (tensor, to_numpy(tensor)):
        pdf, mantissa, fixed, var = foothill.hans_encode(x, reshuff=reshuff)
        tops = tensor.view(torch.uint8).flatten()[dtype.itemsize - 1 :: dtype.itemsize]
        assert pdf.tolist() == torch.bincount(tops, minlength=256).tolist()
        assert mantissa.nbytes + fixed.nbytes + var.nbytes < 0.9 * x.nbytes
        assert same_bits(foothill.hans_decode(mantissa, fixed, var, pdf, reshuff), x.reshape(-1))
        with pytest.raises(ValueError, match="aclnnHansDecode"):
            foothill.hans_decode(mantissa, fixed, var, pdf, not reshuff)
    stale = torch.ones(1, 256, dtype=torch.int32)
    out = (
        stale,
        torch.from_numpy(mantissa.view(np.uint8)).view(dtype),
        torch.empty_like(tensor),
        torch.empty(0, dtype=dtype),
    )
    assert foothill.hans_encode(tensor, False, reshuff, out=out)[0] is stale and stale.sum() == 256
    assert same_bits(
        foothill.hans_decode(*out[1:], stale, reshuff, out=torch.empty_like(tensor)), tensor
    )


def test_hans_on_the_aicore_engine_writes_the_same_bytes():
    code = """
import foothill, hashlib, numpy as np
x = np.random.default_rng(1).normal(size=32768 + 64).astype(np.float16)
pdf, mantissa, fixed, var = foothill.hans_encode(x)
assert (foothill.hans_decode(mantissa, fixed, var, pdf) == x).all()
print(hashlib.sha256(b"".join(part.tobytes() for part in (pdf, mantissa, fixed, var))).hexdigest())
var.view(np.uint8)[999] ^= 1
try:
    foothill.hans_decode(mantissa, fixed, var, pdf)
except ValueError as error:
    print(error)
"""
    native, aicore = (
        run_python(code, FOOTHILL_ENGINE=engine).splitlines() for engine in ("native", "aicore")
    )
    assert aicore[0] == native[0]
    assert "checksum is wrong" in native[1] and "checksum is wrong" in aicore[1]
    assert "in kernel HansDecode" in aicore[1]
