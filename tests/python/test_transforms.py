"""Under each of PyTorch's transforms, tracers and modes, each public function is right or refused.

The reference is the same transform of PyTorch's own functions.
"""

import io
import os
from contextlib import contextmanager

import pytest
import torch
import torch.distributed as dist
import torch.nn.functional as F
from torch import func
from torch._subclasses import FakeTensorMode
from torch.autograd import forward_ad
from torch.distributed.tensor import Shard, distribute_tensor, init_device_mesh
from torch.fx.experimental.proxy_tensor import make_fx
from torch.fx.experimental.symbolic_shapes import ShapeEnv
from torch.overrides import TorchFunctionMode
from torch.utils import checkpoint
from torch.utils._pytree import tree_map_only
from torch.utils.flop_counter import FlopCounterMode

import foothill
from conftest import run_python

pytestmark = pytest.mark.filterwarnings("ignore")


def swiglu(x):
    return F.silu(x[..., :2]) * x[..., 2:]


def through_hans(x):
    pdf, *parts = foothill.hans_encode(x.reshape(-1).repeat(4096))
    return foothill.hans_decode(*parts, pdf)[-8:].reshape(2, 4)


def through_hans_buffers(x):
    many = x.reshape(-1).repeat(4096)
    pdf = x.new_zeros(256, dtype=torch.int32)
    parts = x.new_zeros(24576), x.new_zeros(128), x.new_zeros(32768)
    foothill.hans_encode(many, True, out=(pdf, *parts))
    return foothill.hans_decode(*parts, pdf, out=torch.zeros_like(many))[-8:].reshape(2, 4)


def through_file(x):
    foothill.save_file({"x": x}, "x.fh")
    return foothill.load_file("x.fh", "pt")["x"]


def through_state(x):
    foothill.save([x], "x.fh")
    return foothill.load("x.fh")[0].detach()


STORED = torch.arange(8.0).reshape(2, 4)
PACKED = foothill.compress(STORED)
ACTIVATIONS = "elu gelu hardshrink hardsigmoid hardswish hardtanh leaky_relu mish relu silu"
ACTIVATIONS += " softplus softshrink"


def unary(name, theirs):
    ours = getattr(foothill, name)
    return lambda x: ours(x), lambda x: theirs(x)


def binary(name, other):
    ours, theirs = getattr(foothill, name), getattr(torch, name)
    return lambda x: ours(x, other(x)), lambda x: theirs(x, other(x))


def by_hand(name, theirs, saves_result=False):
    ours = getattr(foothill, f"{name}_backward")
    return (
        lambda x: ours(theirs(x).cos(), theirs(x) if saves_result else x),
        lambda x: func.vjp(theirs, x)[1](theirs(x).cos())[0],
    )


FORMULAS = {name: getattr(F, name) for name in ACTIVATIONS.split()}
FORMULAS |= {"swish": F.silu, "swiglu": swiglu, "sigmoid": torch.sigmoid, "tanh": torch.tanh}

# By kind: Foothill's function of a (2, 4) tensor, and PyTorch's.
FUNCTIONS = {
    "differentiable": {
        **{name: unary(name, theirs) for name, theirs in FORMULAS.items()},
        **{n: unary(n, getattr(torch, n)) for n in ("exp", "log", "sqrt", "rsqrt", "abs", "neg")},
        **{name: binary(name, lambda x: x[0].exp()) for name in ("add", "sub", "mul", "div")},
        **{f"{name} scalar": binary(name, lambda x: 1.5) for name in ("add", "sub", "mul", "div")},
        "cast": (lambda x: foothill.cast(x, "float64"), lambda x: x.double()),
        "copy_": (lambda x: foothill.copy_(x * 0, x[1]), lambda x: x[1].repeat(2, 1)),
        "silu in place": (lambda x: foothill.silu(x * 2, inplace=True), lambda x: F.silu(x * 2)),
        "exp of a view": (lambda x: foothill.exp((x * 2)[1:]), lambda x: (x * 2)[1:].exp()),
    },
    "gradient": {
        f"{name}_backward": by_hand(name, theirs, name in ("sigmoid", "tanh"))
        for name, theirs in FORMULAS.items()
    },
    "hans": {
        "hans_encode hans_decode": (through_hans, torch.clone),
        "hans_encode with out": (through_hans_buffers, torch.clone),
    },
    "writer": {
        "compress": (lambda x: foothill.decompress(foothill.compress(x), "pt"), torch.detach),
        "save_file": (through_file, torch.detach),
        "save load": (through_state, torch.detach),
    },
    "reader": {
        "decompress": (lambda x: x * foothill.decompress(PACKED, "pt"), lambda x: x * STORED),
        "load_file": (
            lambda x: x * foothill.load_file("stored.fh", "pt")["x"],
            lambda x: x * STORED,
        ),
        "safe_open": (
            lambda x: x * foothill.safe_open("stored.fh", "pt").get_slice("x")[1:, :1],
            lambda x: x * STORED[1:, :1],
        ),
    },
}


def example():
    """A tracer sees other values than the test does, so that a result taken as constant shows."""
    return torch.full((2, 4), 3.0)


def total(f):
    return lambda x: f(x).sum()


def backward(f, x, order=1):
    x = x.clone().requires_grad_()
    result = f(x)
    for _ in range(order):
        (result,) = torch.autograd.grad((result * x.sum()).sum(), x, create_graph=order > 1)
    return result


def dual(f, x):
    with forward_ad.dual_level():
        return forward_ad.unpack_dual(f(forward_ad.make_dual(x, x.cos()))).tangent


def tangent(f):
    return lambda x: func.jvp(f, (x,), (x.cos(),))[1]


def compiled(f, backend="aot_eager"):
    torch.compiler.reset()
    return torch.compile(f, backend=backend)


def compiled_autograd(f, x):
    x = x.clone().requires_grad_()
    loss = (f(x) * x.sum()).sum()
    with torch._dynamo.config.patch(compiled_autograd=True):
        compiled(lambda: loss.backward())()
    return x.grad


def as_module(f):
    class Module(torch.nn.Module):
        def forward(self, x):
            return f(x)

    return Module()


def exported(f, strict):
    file = io.BytesIO()
    program = torch.export.export(as_module(f), (example(),), strict=strict)
    torch.export.save(program.run_decompositions({}), file)
    return torch.export.load(file).module()


def inside(context):
    def way(f, x):
        with context():
            return f(x)

    return way


def faked(f, x):
    with FakeTensorMode(allow_non_fake_inputs=True, shape_env=ShapeEnv()) as mode:
        result = f(mode.from_tensor(x, static_shapes=True))
    return torch.ones(result.shape, dtype=result.dtype)


def recomputed(f):
    def contexts():
        return checkpoint.create_selective_checkpoint_contexts([torch.ops.aten.mm.default])

    return lambda x: checkpoint.checkpoint(f, x, use_reentrant=False, context_fn=contexts)


class PassingOn(TorchFunctionMode):
    def __torch_function__(self, function, types, args=(), kwargs=None):
        return function(*args, **(kwargs or {}))


class Tagged(torch.Tensor):
    pass


class Wrapper(torch.Tensor):
    """It has no memory of its own."""

    __torch_function__ = torch._C._disabled_torch_function_impl

    def __new__(cls, inner):
        self = cls._make_wrapper_subclass(cls, inner.shape, inner.stride(), dtype=inner.dtype)
        self.inner = inner
        return self

    @classmethod
    def __torch_dispatch__(cls, function, types, args=(), kwargs=None):
        args, kwargs = tree_map_only(cls, lambda x: x.inner, (args, kwargs or {}))
        return tree_map_only(torch.Tensor, cls, function(*args, **kwargs))


@contextmanager
def one_rank():
    os.environ["GLOO_SOCKET_IFNAME"] = "lo"
    dist.init_process_group("gloo", store=dist.HashStore(), rank=0, world_size=1)
    try:
        yield init_device_mesh("cpu", (1,))
    finally:
        dist.destroy_process_group()


def sharded(f, x):
    with one_rank() as mesh:
        return f(distribute_tensor(x, mesh, [Shard(0)])).full_tensor()


ALL = "differentiable gradient hans writer reader"
TRACED = "differentiable gradient hans reader"
DERIVED = "differentiable reader"

# A way to run f on x, and the kinds of function that it must not refuse.
WAYS = {
    "backward": (backward, DERIVED),
    "double backward": (lambda f, x: backward(f, x, 2), "reader"),
    "grad": (lambda f, x: func.grad(total(f))(x), DERIVED),
    "grad of grad": (lambda f, x: func.grad(total(func.grad(total(f))))(x), "reader"),
    "backward of grad": (lambda f, x: backward(func.grad(total(f)), x), "reader"),
    "jacrev": (lambda f, x: func.jacrev(f)(x), DERIVED),
    "vmap": (lambda f, x: func.vmap(f, 1)(torch.stack([x, x * 2], 1)), TRACED),
    "vmap of grad": (lambda f, x: func.vmap(func.grad(total(f)))(torch.stack([x, x * 2])), DERIVED),
    "functionalize": (lambda f, x: func.functionalize(f)(x), TRACED),
    "forward_ad": (dual, "reader"),
    "jvp": (lambda f, x: tangent(f)(x), "reader"),
    "nested jvp": (lambda f, x: tangent(lambda t: tangent(lambda s: s * f(t).sum())(x))(x), ""),
    "jacfwd": (lambda f, x: func.jacfwd(f)(x), "reader"),
    "hessian": (lambda f, x: func.hessian(total(f))(x), "reader"),
    "linearize": (lambda f, x: func.linearize(f, x)[1](x.cos()), ""),
    "symbolic_trace": (lambda f, x: torch.fx.symbolic_trace(f)(x), "differentiable hans reader"),
    "make_fx": (lambda f, x: make_fx(f)(example())(x), TRACED),
    "make_fx before dispatch": (lambda f, x: make_fx(f, pre_dispatch=True)(example())(x), TRACED),
    **{
        f"make_fx {mode}": (
            lambda f, x, mode=mode: make_fx(f, tracing_mode=mode)(example())(x),
            "differentiable gradient hans",
        )
        for mode in ("fake", "symbolic")
    },
    "jit.trace": (lambda f, x: torch.jit._trace.trace(f, example(), check_trace=False)(x), TRACED),
    "export": (lambda f, x: exported(f, False)(x), TRACED),
    "strict export": (lambda f, x: exported(f, True)(x), "differentiable gradient hans"),
    "compile": (lambda f, x: compiled(f)(x), ALL),
    "compiled backward": (lambda f, x: backward(compiled(f), x), DERIVED),
    "compiled autograd": (compiled_autograd, DERIVED),
    "compiled grad": (lambda f, x: compiled(func.grad(total(f)))(x), "differentiable"),
    "compiled jvp": (lambda f, x: compiled(tangent(f))(x), ""),
    "jvp in Dynamo alone": (lambda f, x: compiled(tangent(f), "eager")(x), ""),
    "selective checkpoint": (lambda f, x: backward(recomputed(f), x), DERIVED),
    "dispatch mode": (inside(lambda: FlopCounterMode(display=False)), ALL),
    "function mode": (inside(PassingOn), ALL),
    "default device": (inside(lambda: torch.device("meta")), ALL),
    "inference mode": (inside(torch.inference_mode), ALL),
    "autocast": (inside(lambda: torch.autocast("cpu")), ALL),
    "fake tensors": (faked, TRACED),
    "subclass": (lambda f, x: f(x.as_subclass(Tagged)).as_subclass(torch.Tensor), ALL),
    "wrapper subclass": (lambda f, x: f(Wrapper(x)).inner, TRACED),
    "DTensor": (sharded, ""),
}

# The operators of a kind share their registration, so the slow ways try only one of each form.
SLOW = ("compile", "export", "Dynamo", "symbolic", "linearize", "DTensor", "make_fx", "jit", "fake")
FORMS = {"swiglu", "div", "copy_", "silu in place", "silu_backward", "compress", "safe_open"}
FORMS |= FUNCTIONS["hans"].keys()

# These ways only run the function, so their reference is a plain call.
DIFFERENTIATING = (
    "backward",
    "grad",
    "jac",
    "jvp",
    "forward_ad",
    "hessian",
    "linear",
    "checkpoint",
)


def cases():
    for way in WAYS:
        for kind, functions in FUNCTIONS.items():
            for name in functions:
                if name in FORMS or not any(word in way for word in SLOW):
                    yield way, kind, name


def reference(way, theirs, x):
    if "vmap" in way or any(word in way for word in DIFFERENTIATING):
        with torch.compiler.set_stance("force_eager"):
            return WAYS[way][0](theirs, x)
    return torch.ones_like(theirs(x)) if way == "fake tensors" else theirs(x)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("transforms")
    foothill.save_file({"x": STORED}, folder / "stored.fh")
    return folder


@pytest.mark.parametrize(("way", "kind", "name"), list(cases()))
def test_a_call_is_right_or_is_refused(way, kind, name, folder, monkeypatch):
    monkeypatch.chdir(folder)
    run, required = WAYS[way]
    ours, theirs = FUNCTIONS[kind][name]
    x = torch.tensor([[-2.5, -0.75, 0.25, 1.5], [4.0, -0.125, 0.625, -3.5]])
    x = x.abs() if name in ("log", "sqrt", "rsqrt") else x
    try:
        actual = run(ours, x.clone())
    except (AssertionError, RuntimeError, TypeError, ValueError):
        if kind in required.split():
            raise
    else:
        torch.testing.assert_close(actual, reference(way, theirs, x), rtol=1e-5, atol=1e-5)


def test_the_table_has_every_function_of_tensors():
    named = {word for kind in FUNCTIONS.values() for name in kind for word in name.split()}
    assert set(foothill.__all__) - named == {"compressed_activations", "hans_bound", "read_bytes"}


@pytest.mark.parametrize("imports", ["torch, foothill", "foothill, torch"])
def test_an_exported_program_loads_in_a_new_process(imports, tmp_path):
    module = as_module(lambda x: foothill.gelu(through_hans(x)))
    torch.export.save(torch.export.export(module, (example(),)), tmp_path / "program.pt2")
    code = f"""
import {imports}
x = torch.randn(2, 4)
loaded = torch.export.load("program.pt2").module()
torch.testing.assert_close(loaded(x), torch.nn.functional.gelu(x))
"""
    run_python(code, tmp_path)


def test_a_zero_tensor_has_no_memory_to_read():
    assert foothill.exp(torch._efficientzerotensor(5)[2:]).tolist() == [1, 1, 1]


def test_hans_decode_says_that_its_order_differs():
    for x in (torch.ones(32768), torch.ones(32768).numpy()):
        with pytest.raises(TypeError, match="order differs"):
            foothill.hans_decode(*foothill.hans_encode(x))
