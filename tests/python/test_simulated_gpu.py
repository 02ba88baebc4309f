"""The way from CUDA tensors to the cuda engine, with stand-ins for both PyTorch and the GPU."""

from pathlib import Path

import pytest

from conftest import run_python

HERE = Path(__file__).parent
SIMULATOR = HERE.parents[1] / "build/lib64/libfoothill_simulator.so"
pytestmark = pytest.mark.skipif(not SIMULATOR.exists(), reason="the release suite builds it")


def run_simulated(code):
    start = "import foothill, numpy as np, pytest\nfrom simulated_torch import *\n"
    run_python(start + code, HERE, FOOTHILL_ENGINE="cuda", FOOTHILL_CUDA_MODULE=str(SIMULATOR))


def test_work_is_only_queued_on_the_current_stream_of_the_tensors_gpu():
    run_simulated("""
state.streams = {0: 16, 1: 32}
x = np.arange(1, 13, dtype="f4").reshape(3, 4)
y = foothill.mul(Tensor(x, gpu=1), 3)
assert y.device == ("cuda", 1) and state.device == 0
for stream in (0, 16):
    synchronize(stream)
    assert not y.peek().any()
synchronize(32)
y = foothill.add(y, Tensor(x[0].astype("i4"), gpu=1), out=y)
assert (y.peek() == 3 * x).all()
synchronize(32)
assert (y.peek() == 3 * x + x[0]).all()
assert (foothill.neg(x) == -x).all()
""")


def test_a_call_with_an_operand_on_the_cpu_waits():
    run_simulated("""
x = np.arange(1, 13, dtype="f4")
y = foothill.mul(np.array(3, "f4"), Tensor(x, gpu=1))
assert y.device == ("cuda", 1) and (y.peek() == 3 * x).all()
""")


def test_devices_may_not_be_mixed():
    run_simulated("""
x = np.ones(3, "f4")
with pytest.raises(ValueError, match="self is on the CPU, but another operand is on GPU 0"):
    foothill.add(x, Tensor(x))
with pytest.raises(ValueError, match="out is on the CPU"):
    foothill.relu(Tensor(x), out=x)
with pytest.raises(ValueError, match="other is on GPU 1, but another operand is on GPU 0"):
    foothill.add(Tensor(x), Tensor(x, gpu=1))
with pytest.raises(TypeError, match="int32"):
    foothill.relu(Tensor(x.astype("i4"), gpu=1), out=Tensor(x, gpu=1))
assert state.device == 0
""")


@pytest.mark.parametrize("var", ["np.zeros(65536, 'f4')", "pinned(65536)"])
def test_hans_offloads_to_the_host_before_it_returns_and_reports_damage(var):
    run_simulated(f"""
x = np.random.default_rng(1).normal(0, 0.02, 65536).astype("f4")
expected = foothill.hans_encode(x)
pdf, mantissa, fixed = (Tensor(np.zeros_like(each)) for each in expected[:3])
var = {var}
foothill.hans_encode(Tensor(x), True, out=(pdf, mantissa, fixed, var))
for actual, wanted in zip((pdf.peek(), mantissa.peek(), fixed.peek(), var), expected):
    assert actual.tobytes()[: wanted.nbytes] == wanted.tobytes()
assert (foothill.hans_decode(mantissa, fixed, var, pdf).peek() == x).all()
var.view("u1")[200] ^= 1
with pytest.raises(ValueError, match="block 0 is damaged: its checksum is wrong"):
    foothill.hans_decode(mantissa, fixed, var, pdf)
""")
