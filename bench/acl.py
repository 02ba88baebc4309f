"""Foothill's public C interface, driven with torch tensors that lie in its device memory."""

import ctypes
import os
import shutil
import tempfile
import weakref
from collections.abc import Callable
from ctypes import byref, c_bool, c_double, c_float, c_int64, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import TypeAlias

import torch

ACL_DTYPES = {
    torch.float32: 0,
    torch.float16: 1,
    torch.int32: 3,
    torch.int64: 9,
    torch.bfloat16: 27,
}
ACL_FORMAT_ND = 2

# A tuple is an aclScalar with that one value, and a list an aclIntArray.
Operand: TypeAlias = (
    torch.Tensor | torch.dtype | bool | int | float | tuple[float] | list[int] | None
)


class Foothill:
    """One copy of the library. Settings are read once, so each set of them needs its own."""

    def __init__(
        self, build: Path, threads: int, engine: str = "native", checks: str = "on"
    ) -> None:
        os.environ.update(
            FOOTHILL_THREADS=str(threads), FOOTHILL_ENGINE=engine, FOOTHILL_CHECKS=checks
        )
        with tempfile.TemporaryDirectory(dir=build) as folder:
            self._lib = ctypes.CDLL(shutil.copy(build / "lib64/libfoothill.so", folder))
        self._loop = ctypes.CDLL(str(build / "lib64/libfoothill_bench_loop.so"))
        self._lib.aclCreateTensor.restype = c_void_p
        self._lib.aclCreateScalar.restype = c_void_p
        self._lib.aclCreateIntArray.restype = c_void_p
        self._lib.aclGetRecentErrMsg.restype = ctypes.c_char_p
        self._check(self._lib.aclInit(None))
        self._check(self._lib.aclrtSetDevice(0))

    def empty(self, count: int, dtype: torch.dtype) -> torch.Tensor:
        """A tensor from aclrtMalloc, with its pages already touched."""
        address = c_void_p()
        size = count * dtype.itemsize
        self._check(self._lib.aclrtMalloc(byref(address), c_size_t(size), 0))
        memory = (ctypes.c_char * size).from_address(address.value or 0)
        weakref.finalize(memory, self._lib.aclrtFree, address)
        tensor: torch.Tensor = torch.frombuffer(memory, dtype=dtype)
        return tensor.zero_()

    def activation(
        self, name: str, x: torch.Tensor, scalar: float | None, out: torch.Tensor, times: int = 1
    ) -> Callable[[], None]:
        """A function that runs both phases and a synchronise `times` times."""
        value = None
        if scalar is not None:
            value = c_void_p(self._lib.aclCreateScalar(byref(c_float(scalar)), 0))
        plan, launch = self._lib[f"{name}GetWorkspaceSize"], self._lib[name]
        wait = self._lib.aclrtSynchronizeStream
        arguments = (plan, launch, wait, self._describe(x), value, self._describe(out), times)
        return lambda: self._check(self._loop.RepeatActivation(*arguments))

    def with_descriptors(self, name: str, times: int) -> Callable[[], None]:
        """A function that makes descriptors of 16 floats, runs both phases, and destroys them."""
        x, out = self.empty(16, torch.float32), self.empty(16, torch.float32)
        functions = (self._lib.aclCreateTensor, self._lib.aclDestroyTensor)
        descriptors = (c_void_p * 2)(*(ctypes.cast(each, c_void_p) for each in functions))
        arguments = (self._lib[f"{name}GetWorkspaceSize"], self._lib[name], descriptors)
        return lambda: self._check(
            self._loop.RepeatWithDescriptors(
                *arguments, c_void_p(x.data_ptr()), c_void_p(out.data_ptr()), times
            )
        )

    def operator(self, name: str, *operands: Operand) -> Callable[[], None]:
        """The same for any operator, once, with the allocation of its workspace."""
        arguments = [self._operand(operand) for operand in operands]
        plan, launch = self._lib[f"{name}GetWorkspaceSize"], self._lib[name]

        def run() -> None:
            size, executor, workspace = c_uint64(), c_void_p(), c_void_p()
            self._check(plan(*arguments, byref(size), byref(executor)))
            if size.value:
                self._check(self._lib.aclrtMalloc(byref(workspace), size, 0))
            self._check(launch(workspace, size, executor, None))
            self._check(self._lib.aclrtSynchronizeStream(None))
            if size.value:
                self._check(self._lib.aclrtFree(workspace))

        return run

    def _operand(self, value: Operand) -> object:
        if isinstance(value, torch.Tensor):
            return self._describe(value)
        if isinstance(value, tuple):
            return c_void_p(self._lib.aclCreateScalar(byref(c_float(value[0])), 0))
        if isinstance(value, list):
            array = (c_int64 * len(value))(*value)
            return c_void_p(self._lib.aclCreateIntArray(array, c_uint64(len(value))))
        if isinstance(value, torch.dtype):
            return ACL_DTYPES[value]
        if value is None:
            return c_void_p()
        c_types: dict[type, type] = {bool: c_bool, int: c_int64, float: c_double}
        return c_types[type(value)](value)

    def _describe(self, tensor: torch.Tensor) -> c_void_p:
        dims, strides = (
            (c_int64 * tensor.dim())(*each) for each in (tensor.shape, tensor.stride())
        )
        rank = c_uint64(tensor.dim())
        view = (dims, rank, ACL_DTYPES[tensor.dtype], strides, c_int64(0), ACL_FORMAT_ND)
        return c_void_p(self._lib.aclCreateTensor(*view, dims, rank, c_void_p(tensor.data_ptr())))

    def _check(self, status: int) -> None:
        if status != 0:
            raise RuntimeError(f"error {status}: {self._lib.aclGetRecentErrMsg().decode()}")


class Hans:
    """The buffers for compressing `x`, and restoring it into `out`."""

    def __init__(self, foothill: Foothill, x: torch.Tensor, out: torch.Tensor) -> None:
        count, size = x.numel(), x.element_size()
        self.x, self.out = x, out
        self.pdf = foothill.empty(256, torch.int32)
        self.mantissa = foothill.empty(count * (size - 1) // size, x.dtype)
        self.fixed = foothill.empty((count + count // 64 + 8448 * 56 + 512) // size + 1, x.dtype)
        self._parts = (self.mantissa, self.fixed, self.fixed[:0])

    def encoder(self, foothill: Foothill, statistic: bool) -> Callable[[], None]:
        return foothill.operator("aclnnHansEncode", self.x, self.pdf, statistic, True, *self._parts)

    def decoder(self, foothill: Foothill) -> Callable[[], None]:
        return foothill.operator("aclnnHansDecode", *self._parts, self.pdf, True, self.out)

    def round_trip(self, foothill: Foothill) -> int:
        """Checks that every bit comes back, and returns the compressed size with the pdf."""
        self.out.zero_()
        self.encoder(foothill, statistic=True)()
        self.decoder(foothill)()
        if not torch.equal(self.x.view(torch.uint8), self.out.view(torch.uint8)):
            raise RuntimeError("HANS did not restore its input")
        header = self.fixed.view(torch.uint8)[:512].view(torch.int32)
        return int(self.mantissa.nbytes + 512 + header[8:120].sum() + self.pdf.nbytes)
