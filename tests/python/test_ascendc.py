import ctypes
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

from foothill import ascendc

ROOT = Path(__file__).parents[2]

KERNELS = """#include "kernel_operator.h"
using namespace AscendC;
inline int calls = FIRST;
struct Pair { int32_t a; float b; };
enum class Mode : uint8_t { kOne = 1 };

// Its last tile is short by one element, but only where there are several tiles and 8 cores.
__global__ __aicore__ void twice(GM_ADDR x, GM_ADDR y, int64_t length, int32_t cores) {
  TPipe pipe;
  TBuf<> buffer;
  pipe.InitBuffer(buffer, 512);
  LocalTensor<float> tile = buffer.Get<float>();
  GlobalTensor<float> from, to;
  from.SetGlobalBuffer((__gm__ float*)x);
  to.SetGlobalBuffer((__gm__ float*)y);
  for (int64_t at = 100 * GetBlockIdx(); at < length; at += 100 * GetBlockNum()) {
    uint32_t count = min<int64_t>(100, length - at);
    if (cores == 8 && at > 0 && count < 100) --count;
    if (count == 0) break;
    DataCopyPad(tile, from[at], DataCopyExtParams{1, count * 4, 0, 0, 0}, {false, 0, 0, 0});
    PipeBarrier<PIPE_ALL>();
    Muls(tile, tile, 2.0F, count);
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(to[at], tile, DataCopyExtParams{1, count * 4, 0, 0, 0});  // the store
    PipeBarrier<PIPE_ALL>();
  }
}

__global__ __aicore__ void echo(__gm__ double* y, __gm__ uint8_t* bytes, int8_t small, half h,
                                Pair pair, bool flag, Mode mode, uint64_t large) {
  const double all[] = {bytes ? bytes[1] : -1.0, (double)small, (float)h, (double)pair.a, pair.b,
                        (double)flag, (double)mode, (double)large, (double)TILING_KEY_IS(7),
                        (double)calls};
  for (int i = 0; i < 10; ++i) y[i] = all[i];
}
"""


class Pair(ctypes.Structure):
    _fields_ = [("a", ctypes.c_int32), ("b", ctypes.c_float)]


ECHOED = (-3, 0.5, Pair(4, 2.5), True, 1, 2**63)


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder := tmp_path_factory.mktemp("cache")))
        yield folder


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    file = tmp_path_factory.mktemp("my kernels") / "kernels.asc"
    file.write_text(KERNELS)
    return file


@pytest.fixture(scope="module")
def twice(source):
    return ascendc.load(source, "twice", flags=["-DFIRST=1"])


@pytest.fixture(scope="module")
def affine():
    return ascendc.load(ROOT / "tests/operators", "Affine")


@pytest.mark.parametrize("make", [np.array, torch.tensor])
def test_a_kernel_writes_into_strided_arrays(twice, make):
    values = np.arange(600, dtype=np.float32)
    x, y = make(values), make(np.zeros(600, np.float32))
    twice(x[::2], y[1::2], 300, 48, blocks=2)
    assert y[1::2].tolist() == (2 * values[::2]).tolist()
    assert not y[::2].any() and x.tolist() == values.tolist()
    twice(x, x, 600, 48)
    assert x.tolist() == (2 * values).tolist()


def test_every_kind_of_argument_arrives_and_an_edit_is_seen(source, cache):
    def echoed(pointer):
        y = np.zeros(10)
        ascendc.load(source, "echo", flags=["-DFIRST=1"])(y, pointer, *ECHOED, tiling_key=7)
        return y.tolist()

    def libraries():
        return {(file, file.stat().st_mtime_ns) for file in cache.glob("foothill/ascendc/*/*.so")}

    assert echoed(b"\x05\x06") == [6, -3, 0.5, 4, 2.5, 1, 1, 2**63, 1, 1]
    before = libraries()
    assert echoed(None)[0] == -1
    assert libraries() == before
    source.write_text(KERNELS.replace("= FIRST", "= FIRST + 1"))
    assert echoed(None)[9] == 2
    assert len(libraries()) == len(before)

    echo, y = ascendc.load(source, "echo", flags=["-DFIRST=1"]), np.zeros(10)
    for index, value, error, message in [
        (0, 128, ValueError, "argument 2 of echo is 128, which int8 cannot hold"),
        (0, 1.5, TypeError, "it must be an integer"),
        (1, "1", TypeError, "it must be a number"),
        (2, b"abc", ValueError, "has 3 bytes; the struct has 8"),
    ]:
        with pytest.raises(error, match=message):
            echo(y, None, *ECHOED[:index], value, *ECHOED[index + 1 :])


def test_findings_are_exceptions_and_warnings(twice, source):
    x, y = np.ones(100, np.float32), np.zeros(50, np.float32)
    with pytest.raises(ascendc.KernelError, match="error: gm-bounds: DataCopyPad writes") as caught:
        twice(x, y, 100, 48)
    finding = caught.value.findings[0]
    assert (finding.kind, finding.file) == ("gm-bounds", str(source))
    assert KERNELS.splitlines()[finding.line - 1].endswith("// the store")
    assert not y.any()
    with pytest.warns(ascendc.KernelWarning, match="into its padding"):
        twice(x[:99], x, 100, 48)


def test_bad_calls_of_a_kernel_are_refused(twice, source):
    x = np.ones(8, np.float32)
    for arguments, error, message in [
        ((x, x), TypeError, r"twice\(x: float32 pointer, .*cores: int32\)> was given 2.*length"),
        ((x, np.ones(8), 8, 48), TypeError, "y: argument 1 .* float64, but .* as float32"),
        ((x, [1.0], 8, 48), TypeError, "argument 1 of twice is a list"),
        ((x, bytes(32), 8, 48), ValueError, "read-only, but the kernel wrote"),
        ((x.astype(">f4"), x, 8, 48), TypeError, "cannot take"),
        ((torch.ones(8, requires_grad=True), x, 8, 48), ValueError, "detach it"),
    ]:
        with pytest.raises(error, match=message):
            twice(*arguments)
    with pytest.raises(ValueError, match="it has 0 blocks"):
        twice(x, x, 8, 48, blocks=0)
    with pytest.raises(ValueError, match="it must be one of echo, twice"):
        ascendc.load(source, flags=["-DFIRST=1"])
    with pytest.raises(ascendc.BuildError, match="kernels.asc:3:.*FIRST"):
        ascendc.load(source, "twice")
    with pytest.raises(FileNotFoundError):
        ascendc.load(source.with_name("none.asc"))


def test_a_kernel_takes_names_and_holds_arrays_to_the_types_that_it_knows(tmp_path):
    (tmp_path / "typed.asc").write_text("""#include "kernel_operator.h"
struct Op {
  void Init(GM_ADDR second, GM_ADDR first) {
    wide = reinterpret_cast<__gm__ float*>(second);
    narrow = (__gm__ half*)first;
  }
  float* wide;
  half* narrow;
};
__global__ __aicore__ void typed(GM_ADDR first, GM_ADDR second, GM_ADDR both,
                                 __gm__ const int32_t* declared, GM_ADDR, unsigned int) {
  Op op;
  op.Init(second, first);
  op.wide[0] = op.narrow[0] + declared[0] + *(float*)both + *(half*)both;
}""")
    typed = ascendc.load(tmp_path / "typed.asc")
    assert repr(typed) == (
        "<kernel typed(first: float16 pointer, second: float32 pointer, both: pointer, "
        "declared: int32 pointer, pointer, uint32)>"
    )
    first, second = np.full(1, 2, "f2"), np.zeros(1, "f4")
    typed(first.view("u2"), second, np.zeros(1), np.full(1, 3, "i4"), None, 0)
    assert second[0] == 5
    with pytest.raises(TypeError, match="declared: .* int64, but the kernel takes it as int32"):
        typed(first, second, None, np.full(1, 3), None, 0)
    with pytest.raises(TypeError, match="was given first twice"):
        typed(first, second, None, None, None, 0, first=first)


def test_arguments_by_name_reach_their_own_parameters(twice):
    x, y = np.arange(8, dtype="f4"), np.zeros(8, "f4")
    twice(cores=48, y=y, length=8, x=x)
    assert y.tolist() == (2 * x).tolist()


def test_a_failed_tiling_function_is_named():
    scaled_add = ascendc.load(ROOT / "examples/scaled_add")
    with pytest.raises(ValueError, match=r"Tile \(.*scaled_add.cpp:12\) returned GRAPH_FAILED"):
        scaled_add(np.ones(3, "f4"), np.ones(4, "f4"))


def test_a_sweep_reports_the_smallest_failure(twice):
    def check(length):
        x, y = torch.rand(length), torch.zeros(length)
        cores = ascendc.current_soc().vector_cores
        twice(x, y, length, cores, blocks=cores)
        return torch.equal(y, 2 * x)

    with pytest.raises(ascendc.SweepFailure, match="is 101, on Ascend310P3") as caught:
        ascendc.sweep(check, tile=100)
    assert (caught.value.length, caught.value.soc) == (101, "Ascend310P3")
    ascendc.sweep(check, tile=100, socs=["Ascend310P3"], multiple_of=100)
    with pytest.raises(ValueError, match="ran no kernel"):
        ascendc.sweep(lambda length: None)
    with pytest.raises(ValueError, match="must be one of Ascend910B1"):
        ascendc.sweep(check, socs=["H100"])
    assert {1, 7, 8, 9, 15, 17, 39, 41, 99, 101, 3999, 4001, 8191} < set(
        ascendc.lengths(100, "Ascend910B4")
    )


def test_an_operator_makes_its_output(affine):
    y = affine(torch.tensor([[0.5, 1], [2, 3]]).T, factor=2)
    assert torch.equal(y, torch.tensor([[1.0, 4], [2, 6]]))
    x = np.int32([1, 2, 3])
    assert affine(x, 10 * x, np.int8(-1), (100, 200), order="reversed", out=x) is x
    assert x.tolist() == [127, 218, 109]
    assert affine(np.empty((0, 3), np.float32), None, 1).shape == (0, 3)


def test_bad_calls_of_an_operator_are_refused(affine):
    x = np.ones(4, np.float32)
    for arguments, named, error, message in [
        ((x,), {}, TypeError, r"Affine\(x, bias=None, factor, .*> needs factor"),
        ((x,), {"x": x}, TypeError, "was given x twice"),
        ((x,), {"factor": 1, "alpha": 1}, TypeError, "was given alpha"),
        ((x,), {"factor": 0.5}, TypeError, "it must be of type int"),
        ((x,), {"factor": 2**63}, ValueError, "does not fit"),
        ((x.astype(np.float64),), {"factor": 1}, TypeError, "the DataType lists allow"),
        ((x,), {"factor": 1, "shifts": [1]}, ValueError, "Affine: the tiling function failed"),
        ((x,), {"factor": 1, "out": np.broadcast_to(x, 4)}, ValueError, "y is read-only"),
        (
            (np.tile(x, 16),),
            {"factor": 1, "out": x.copy()},
            ascendc.KernelError,
            "affine.cpp:.*gm-bounds",
        ),
    ]:
        with pytest.raises(error, match=message):
            affine(*arguments, **named)


def test_a_sweep_skips_products_that_an_operator_lacks(affine):
    seen = set()

    def check(length):
        if length < 10:
            affine(np.ones(length, np.float32), factor=1)
            seen.add(ascendc.current_soc().name)

    ascendc.sweep(check)
    assert seen == {"Ascend910B1", "Ascend910B3"}
    with pytest.raises(ValueError, match="no AddConfig covers Ascend950PR"):
        ascendc.sweep(check, socs=["Ascend950PR"])


def test_lists_values_and_outputs_in_place():
    accumulate = ascendc.load(ROOT / "tests/operators", "Accumulate")
    total = np.float32([1, 2])
    same, last = accumulate(total, [np.float32([10, 20]), np.float32([100, 200])], [0.5, 4])
    assert same is total and total.tolist() == [406, 812] and last.tolist() == [0, 4]


def test_an_operator_without_inference_needs_out():
    repeat = ascendc.load(ROOT / "tests/operators", "Repeat")
    x = np.uint16([7, 8])
    with pytest.raises(TypeError, match="does not infer the shape of y; give out"):
        repeat(x)
    assert repeat(x, True, out=np.zeros(6, np.uint16)).tolist() == [7, 8] * 3


def test_a_new_operator_passes_its_own_test(tmp_path):
    subprocess.run(["foothill", "op", "new", "MyOp"], cwd=tmp_path, check=True)
    command = [sys.executable, "-m", "pytest", "-q", "-W", "error", "MyOp"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "2 passed" in done.stdout, done.stdout


def test_a_changed_library_is_linked_again(tmp_path):
    kernel = tmp_path / "linked.asc"
    kernel.write_text(
        'int Helper();\nextern "C" __global__ __aicore__ void k(GM_ADDR y) { *y = Helper(); }\n'
    )
    for value in (1, 2):
        (tmp_path / "h.cc").write_text(f"int Helper() {{ return {value}; }}")
        subprocess.run(["c++", "-fPIC", "-c", "h.cc"], cwd=tmp_path, check=True)
        subprocess.run(["ar", "rcs", "libh.a", "h.o"], cwd=tmp_path, check=True)
        y = np.zeros(32, np.uint8)
        ascendc.load(kernel, flags=[f"-L{tmp_path}", "-lh"])(y)
        assert y[0] == value
