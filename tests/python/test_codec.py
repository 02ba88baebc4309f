import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import safetensors
import safetensors.torch
import torch

import foothill
from conftest import run_python, same_bits, to_numpy

RANDOM = np.random.default_rng(1)


def noise(dtype, shape):
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    return np.frombuffer(RANDOM.bytes(size), dtype).reshape(shape)


@pytest.mark.parametrize(
    "dtype",
    [
        "bfloat16",
        "f2",
        "f4",
        "f8",
        ">f4",
        "float8_e4m3fn",
        "float8_e5m2",
        "i8",
        "u1",
        "c8",
        "c16",
        "M8[s]",
        "S3",
        "u1,f4",
    ],
)
def test_arrays_come_back(dtype):
    base = noise(dtype, (30, 700))  # read-only
    before = base.tobytes()
    for array in (
        base,
        np.asfortranarray(base),
        base[::-2, 1::3],
        base[:0],
        base[0, 0, ...],
        np.broadcast_to(base[0], (2, 700)),
    ):
        back = foothill.decompress(foothill.compress(array))
        assert same_bits(back, array) and back.flags.writeable
    assert base.tobytes() == before


@pytest.mark.parametrize(
    "dtype", [torch.bfloat16, torch.float32, torch.float8_e4m3fn, torch.bool, torch.complex128]
)
def test_tensors_come_back(dtype):
    base = torch.randn(300, 700).to(dtype)
    for tensor in (base, base.T, base[:0], base[1, 2], base[:1, 5]):
        assert same_bits(
            foothill.decompress(memoryview(foothill.compress(tensor)), "pt"),
            tensor.clone(memory_format=torch.contiguous_format),
        )


def test_weights_shrink_and_cross_frameworks():
    weights = torch.nn.Parameter((torch.randn(1 << 21) * 0.02).bfloat16())
    packed = foothill.compress(weights)
    assert type(packed) is bytes and len(packed) < 0.665 * weights.nbytes
    assert same_bits(foothill.decompress(packed), to_numpy(weights.detach()))


def test_every_flipped_bit_and_cut_is_refused():
    packed = foothill.compress(np.zeros(200000, np.float32))
    for bit in range(8 * len(packed)):
        damaged = bytearray(packed)
        damaged[bit // 8] ^= 1 << bit % 8
        with pytest.raises(ValueError, match="byte"):
            foothill.decompress(damaged)
    for size in range(len(packed)):
        with pytest.raises(ValueError, match=r"cut short|empty"):
            foothill.decompress(packed[:size])


def test_what_cannot_be_stored_is_refused(tmp_path):
    for array in ([1], np.array([None]), np.ma.zeros(3), np.zeros(3, "int4"), np.array(["a"], "T")):
        with pytest.raises(TypeError):
            foothill.compress(array)
    with pytest.raises(TypeError):
        foothill.decompress("text")
    with pytest.raises(ValueError, match="'np' or 'pt'"):
        foothill.decompress(b"", "jax")
    path, good = tmp_path / "a.fh", {"a": np.ones(2)}
    foothill.save_file(good, path)
    for tensors, metadata in [
        ({"a": 1}, None),
        ({1: np.ones(2)}, None),
        ({"a": np.array(["x"])}, None),
        (good, {"step": 1}),
    ]:
        with pytest.raises((TypeError, ValueError)):
            foothill.save_file(tensors, path, metadata)
    assert list(tmp_path.iterdir()) == [path]
    assert same_bits(foothill.load_file(path)["a"], good["a"])
    path.chmod(0o600)
    foothill.save_file(good, path)
    assert path.stat().st_mode & 0o777 == 0o600
    with pytest.raises(FileNotFoundError):
        foothill.save_file(good, tmp_path / "no" / "a.fh")
    with pytest.raises(FileNotFoundError, match="absent"):
        foothill.load_file(tmp_path / "absent")


@pytest.fixture
def model():
    tensors = {f"tiny.{i}": torch.randn(i % 5).half() for i in range(300)}
    return tensors | {
        "名\n": torch.randn(900, 700).bfloat16(),
        "t": torch.randn(50, 3, 4).transpose(0, 2),
        "step": torch.tensor(7),
        "mask": torch.rand(3) > 0.5,
    }


def assert_same_tensors(actual, expected):
    assert actual.keys() == expected.keys()
    assert all(same_bits(actual[name], expected[name]) for name in expected)


def test_files_go_both_ways_with_safetensors(model, tmp_path):
    foothill.save_file(model, tmp_path / "ours.safetensors.fh", {"format": "pt"})
    assert_same_tensors(foothill.load_file(tmp_path / "ours.safetensors.fh", "pt"), model)
    subprocess.run(["foothill", "decompress", tmp_path / "ours.safetensors.fh"], check=True)
    assert_same_tensors(safetensors.torch.load_file(tmp_path / "ours.safetensors"), model)
    assert safetensors.safe_open(tmp_path / "ours.safetensors", "pt").metadata() == {"format": "pt"}

    safetensors.torch.save_file(
        {name: each.contiguous() for name, each in model.items()}, tmp_path / "theirs"
    )
    subprocess.run(["foothill", "compress", tmp_path / "theirs"], check=True)
    assert_same_tensors(
        foothill.load_file(tmp_path / "theirs.fh"),
        {name: to_numpy(each) for name, each in model.items()},
    )
    assert foothill.read_bytes(tmp_path / "theirs.fh") == (tmp_path / "theirs").read_bytes()

    os.truncate(tmp_path / "theirs", 100000)
    subprocess.run(["foothill", "compress", "-f", tmp_path / "theirs"], check=True)
    with pytest.raises(ValueError, match="ends before tensor"):
        foothill.load_file(tmp_path / "theirs.fh")
    foothill.save_file({}, tmp_path / "none.fh")
    assert foothill.load_file(tmp_path / "none.fh") == {}


def test_safe_open_reads_only_what_is_asked_for(model, tmp_path):
    path, big = tmp_path / "model.fh", model["名\n"]
    foothill.save_file(model, path, {"a": "b"})
    with foothill.safe_open(path, "pt") as file:
        assert file.keys() == sorted(model) and file.metadata() == {"a": "b"}
        with ThreadPoolExecutor(4) as pool:
            assert_same_tensors(
                dict(zip(model, pool.map(file.get_tensor, model), strict=True)), model
            )
        part = file.get_slice("名\n")
        assert (part.get_shape(), part.get_dtype()) == ([900, 700], "BF16")
        for index in np.s_[
            3, -1, 5:800:7, 9:2, ..., (slice(2, 9), 4), (..., slice(1, 3)), (None, 2)
        ]:
            assert same_bits(part[index], big[index])
        with pytest.raises(IndexError):
            part[900]
        with pytest.raises(KeyError, match="nothing"):
            file.get_tensor("nothing")
    assert same_bits(part[7], big[7])
    with pytest.raises(ValueError, match="closed"):
        file.keys()

    damaged = bytearray(path.read_bytes())
    damaged[-5000] ^= 1
    path.write_bytes(damaged)
    assert same_bits(foothill.safe_open(path).get_slice("名\n")[20:2:-3], to_numpy(big)[20:2:-3])
    with pytest.raises(ValueError, match=r"model.fh: the chunk at byte"):
        foothill.load_file(path)


def test_memory_stays_flat(tmp_path):
    growth = run_python(
        """
import ctypes, foothill, gc, numpy as np, os, pytest, torch
class Heap(ctypes.Structure):
    names = "arena ordblks smblks hblks hblkhd usmblks fsmblks uordblks fordblks keepcost"
    _fields_ = [(name, ctypes.c_size_t) for name in names.split()]
libc = ctypes.CDLL(None)
libc.mallinfo2.restype = Heap
x = np.random.default_rng(1).normal(size=100000).astype(np.float32)
small = torch.zeros(1000)
def rounds(count):
    for _ in range(count):
        packed = foothill.compress(x)
        foothill.silu(foothill.decompress(packed)), foothill.silu(small)
        foothill.load_file("a.fh", "pt")
        pytest.raises(ValueError, foothill.decompress, packed[:-9999] + b"flaw" + packed[-9995:])
        pytest.raises(ValueError, foothill.silu, x.copy(), out=x[1:])
        pytest.raises(ValueError, foothill.load_file, "b.fh")
    gc.collect()
    libc.malloc_trim(0)
    heap = libc.mallinfo2()
    resident = int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    return heap.uordblks + heap.hblkhd, resident, len(os.listdir("/proc/self/fd"))
foothill.save_file({"x": x}, "a.fh")
open("b.fh", "wb").write(open("a.fh", "rb").read()[:-1])
before, after = rounds(100), rounds(1000)
print(*np.subtract(after, before))
""",
        tmp_path,
        PYTHONMALLOC="malloc",
        MALLOC_ARENA_MAX="1",  # malloc_trim leaves the free top of other threads' arenas
    )
    allocated, resident, open_files = map(int, growth.split())
    assert allocated < 128 << 10
    assert resident < 3 << 20  # catches mapped buffers, which malloc does not count
    assert open_files == 0


def test_calls_on_arrays_import_nothing(tmp_path):
    # A child forked while another thread imports a module waits for that module for ever.
    imported = run_python(
        """
import foothill, numpy as np, sys
before = set(sys.modules)
for x in np.ones(9, "bfloat16"), np.ones(9, "f4").view(np.recarray), np.float32(1):
    foothill.swish(x, np.float32(2)), foothill.add(x, 1)
for dtype in "f2", "c16", "U3", "M8[s]", [("a", "i4"), ("b", ">f8")]:
    foothill.decompress(foothill.compress(np.zeros(9, dtype)))
foothill.save_file({"x": np.ones((3, 3))}, "x.fh", {"note": "\\u00e9"})
foothill.load_file("x.fh"), foothill.safe_open("x.fh", "np").get_slice("x")[1:]
foothill.hans_encode(np.ones(32768, "f2"))
print(*set(sys.modules) - before)
""",
        cwd=tmp_path,
    )
    assert imported.split() == []


def test_a_child_forked_in_the_middle_of_calls_works():
    run_python(
        """
import foothill, numpy as np, os, threading
x = np.random.default_rng(1).normal(size=1 << 20).astype(np.float16)
expected, stop = foothill.swish(x, 0.5), threading.Event()
def busy():
    while not stop.is_set():
        foothill.swish(x, np.random.rand()), foothill.compress(x)
thread = threading.Thread(target=busy)
thread.start()
try:
    for _ in range(20):
        if (child := os.fork()) == 0:
            y = foothill.swish(foothill.decompress(foothill.compress(x)), 0.5)
            os._exit(int((y != expected).any()))
        assert os.waitpid(child, 0)[1] == 0
finally:
    stop.set()
""",
        FOOTHILL_THREADS="3",
    )
