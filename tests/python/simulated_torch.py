"""As much of PyTorch as the package uses, with CUDA tensors in the simulated GPU's memory.

Importing it makes it `torch`. It is for a process of its own, on the cuda engine.
"""

import ctypes
import os
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import numpy as np

import foothill

acl = ctypes.CDLL(str(Path(foothill.__file__).parent / "toolkit/lib64/libfoothill.so"))
simulator = ctypes.CDLL(os.environ["FOOTHILL_CUDA_MODULE"])
state = SimpleNamespace(device=0, streams={0: 0, 1: 0})


class DlpackTensor(ctypes.Structure):
    _fields_ = [
        ("data", ctypes.c_void_p),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("rank", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    ]


class dtype(str):
    pass


def synchronize(stream):
    simulator.FoothillSimulatorSynchronize(ctypes.c_void_p(stream))


def copy(to, source, size):
    size = ctypes.c_size_t(size)
    assert acl.aclrtMemcpy(ctypes.c_void_p(to), size, ctypes.c_void_p(source), size, 4) == 0


class Tensor:
    """Dense, and in row-major order."""

    requires_grad = False

    def __init__(self, array, gpu=0):
        self.shape, self.itemsize, self.nbytes = array.shape, array.itemsize, array.nbytes
        self.dtype, self.device = dtype(array.dtype), ("cuda", gpu)
        address = ctypes.c_void_p()
        assert acl.aclrtSetDevice(gpu) == 0
        assert acl.aclrtMalloc(ctypes.byref(address), ctypes.c_size_t(array.nbytes + 1), 0) == 0
        copy(address.value, array.ctypes.data, array.nbytes)
        self.described = DlpackTensor(
            address, 2, gpu, array.ndim, "i.f".index(array.dtype.kind), 8 * array.itemsize, 1
        )
        self.described.shape = (ctypes.c_int64 * array.ndim)(*array.shape)

    def is_neg(self):
        return False

    def peek(self):
        """Without waiting for any stream."""
        array = np.empty(self.shape, self.dtype)
        copy(array.ctypes.data, self.described.data, array.nbytes)
        return array


def pinned(count):
    """Zeros in fp32, in host memory that the GPU can reach."""
    address = ctypes.POINTER(ctypes.c_float)()
    assert acl.aclrtMallocHost(ctypes.byref(address), ctypes.c_size_t(4 * count)) == 0
    array = np.ctypeslib.as_array(address, [count])
    array[:] = 0
    return array


def to_dlpack(tensor):
    make = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)
    capsule_of = make(("PyCapsule_New", ctypes.pythonapi))
    return capsule_of(ctypes.addressof(tensor.described), b"dltensor", None)


@contextmanager
def on_device(gpu):
    before, state.device = state.device, gpu
    yield
    state.device = before


def current_stream(gpu):
    return SimpleNamespace(cuda_stream=state.streams[gpu])


def empty(shape, strides=None, *, dtype, device):
    return Tensor(np.zeros(shape, dtype), device[1])


sys.modules["torch"] = SimpleNamespace(
    Tensor=Tensor,
    dtype=dtype,
    float32=dtype("float32"),
    to_dlpack=to_dlpack,
    empty=empty,
    empty_strided=empty,
    device=lambda *parts: parts,
    is_grad_enabled=lambda: False,
    cuda=SimpleNamespace(device=on_device, current_stream=current_stream),
    nn=SimpleNamespace(Parameter=None),
    compiler=SimpleNamespace(is_dynamo_compiling=lambda: False),
    autograd=SimpleNamespace(forward_ad=SimpleNamespace()),
    _C=SimpleNamespace(
        _is_tracing=lambda: False,
        _len_torch_dispatch_stack=lambda: 0,
        _increment_version=lambda tensors: None,
    ),
)
