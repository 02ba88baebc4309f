import numpy as np
import pytest
import torch
import torch.nn.functional as F
from torch.fx.experimental.proxy_tensor import make_fx

import foothill
from conftest import run_python


class Network(torch.nn.Module):
    def __init__(self, ours):
        super().__init__()
        self.ours = ours
        self.layers = torch.nn.ModuleList(
            torch.nn.Linear(*sizes) for sizes in [(4, 16), (16, 32), (16, 16), (16, 1)]
        )

    def forward(self, x):
        act, math = (foothill, foothill) if self.ours else (F, torch)
        first = act.gelu(self.layers[0](x))
        wide = self.layers[1](first)
        gated = foothill.swiglu(wide) if self.ours else F.silu(wide[:, :16]) * wide[:, 16:]
        mixed = math.add(
            act.mish(self.layers[2](gated)), act.silu(first * 1, inplace=True), alpha=0.5
        )
        return math.mul(act.tanh(self.layers[3](act.softplus(mixed))), 3)


def losses(ours, compiled=False):
    torch.manual_seed(3)
    network = Network(ours)
    x = torch.randn(64, 4)
    target = x.sin().sum(1, keepdim=True)
    optimizer = torch.optim.SGD(network.parameters(), 0.02)
    forward = torch.compile(network, fullgraph=True) if compiled else network
    curve = []
    for _ in range(100):
        optimizer.zero_grad()
        loss = F.mse_loss(forward(x), target)
        loss.backward()
        optimizer.step()
        curve.append(loss.item())
    return curve


@pytest.mark.parametrize("compiled", [False, True])
def test_the_loss_curve_is_pytorchs(compiled):
    expected = losses(ours=False)
    assert expected[-1] < expected[0] / 2
    assert losses(True, compiled) == pytest.approx(expected, rel=1e-4)


def test_compiling_may_be_the_first_use():
    run_python("""
import foothill, torch
@torch.compile(fullgraph=True, dynamic=True, backend="aot_eager")
def f(x):
    return foothill.div(foothill.relu(x), 2)
for size in (3, 5):
    x = torch.randn(size, 2).T
    assert torch.equal(f(x), x.relu() / 2)
""")


@pytest.mark.parametrize("size", [3, 4000])
def test_tracers_see_the_call(size):
    def negated(x):
        return foothill.neg(x)

    x = torch.randn(size)
    assert torch.equal(make_fx(negated)(torch.ones(size))(x), -x)
    assert torch.equal(torch.jit._trace.trace(negated, torch.ones(size))(x), -x)


def test_numpy_scalars_compile():
    x, scale = torch.randn(5), np.float32(1.5)
    compiled = torch.compile(
        lambda x: foothill.swish(foothill.mul(x, scale), scale), backend="aot_eager"
    )
    torch.testing.assert_close(compiled(x), x * 1.5 * (x * 2.25).sigmoid())


def test_the_registrations_pass_pytorchs_own_checks():
    x, row = (
        torch.randn(6, 4).T.requires_grad_(),
        torch.randn(6, dtype=torch.float64, requires_grad=True),
    )
    assert torch.equal(torch.vmap(foothill.relu)(x), x.relu())
    ops = torch.ops.foothill
    for op, operands in [
        (ops.Swish, (x, 2.0)),
        (ops.SwiGlu, (x, 1)),
        (ops.Div, (row, x)),
        (ops.Adds, (x, 1, 2)),
        (ops.Cast, (x, 1)),
    ]:
        assert set(torch.library.opcheck(op, operands).values()) == {"SUCCESS"}
