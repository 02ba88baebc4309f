"""What Foothill is measured against, each on one thread."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import c_size_t, c_void_p
from functools import partial

import torch

from timing import Contender

# ZipNN 0.5 decorates helpers of its lossy modes with this, which newer PyTorch no longer has.
vars(torch.jit).setdefault("script", lambda function: function)
from zipnn import ZipNN  # noqa: E402


def keep_freed_pages(keep: bool) -> None:
    """ZipNN allocates its output, so its speed depends on whether malloc's pages are warm."""
    m_trim_threshold, m_mmap_max, m_arena_max = -1, -4, -8
    libc = ctypes.CDLL(None)
    libc.mallopt(m_arena_max, 1)
    libc.mallopt(m_mmap_max, 0 if keep else 65536)
    libc.mallopt(m_trim_threshold, 2**31 - 1 if keep else 128 << 10)
    if not keep:
        libc.malloc_trim(0)


@contextmanager
def warm_pages() -> Iterator[None]:
    keep_freed_pages(True)
    yield
    keep_freed_pages(False)


def memcpy(x: torch.Tensor, out: torch.Tensor) -> Callable[[], object]:
    return lambda: ctypes.memmove(out.data_ptr(), x.data_ptr(), x.nbytes)


def pytorch(name: str, x: torch.Tensor, out: torch.Tensor, times: int) -> Callable[[], None]:
    """With `out=`, so that it allocates nothing, and through the thinnest Python binding."""
    function, arguments = {
        "aclnnHardShrink": (torch.hardshrink, (x, 0.5)),
        "aclnnSwish": (torch._C._nn.silu, (x,)),
        "aclnnSigmoid": (torch.sigmoid, (x,)),
    }[name]

    def run() -> None:
        for _ in range(times):
            function(*arguments, out=out)

    return run


class Zstd:
    """The system's libzstd at level 1, into buffers that exist already."""

    def __init__(self, x: torch.Tensor, out: torch.Tensor) -> None:
        self._lib = ctypes.CDLL("libzstd.so.1")
        self._lib.ZSTD_compress.restype = self._lib.ZSTD_decompress.restype = c_size_t
        self._lib.ZSTD_versionString.restype = ctypes.c_char_p
        self.version: str = self._lib.ZSTD_versionString().decode()
        self._x, self._out = x, out
        self._packed = torch.zeros(x.nbytes + x.nbytes // 64 + 1024, dtype=torch.uint8)
        self.size = self.encode()

    def encode(self) -> int:
        return self._checked(self._lib.ZSTD_compress(*_span(self._packed), *_span(self._x), 1))

    def decode(self) -> int:
        packed = self._packed[: self.size]
        return self._checked(self._lib.ZSTD_decompress(*_span(self._out), *_span(packed)))

    def _checked(self, result: int) -> int:
        if self._lib.ZSTD_isError(c_size_t(result)):
            raise RuntimeError("zstd failed")
        return result


class Zipnn:
    """ZipNN overwrites its input, so each run gets a fresh copy, made outside the timing.

    An untimed run comes first, so that under `warm_pages` the timed one meets no page faults.
    """

    def __init__(self, x: torch.Tensor) -> None:
        self._codec = ZipNN(input_format="torch", threads=1)
        self._x, self._copy = x, x.clone()
        self._packed = bytes(self._codec.compress(self._copy))
        self.size = len(self._packed)

    def encoder(self) -> Contender:
        def prepare() -> None:
            self._codec.compress(self._copy.copy_(self._x))
            self._copy.copy_(self._x)

        return Contender(lambda: self._codec.compress(self._copy), prepare)

    def decoder(self) -> Contender:
        decode = partial(self._codec.decompress, self._packed)
        return Contender(decode, prepare=decode)


def zipnn_delta_size(x: torch.Tensor, base: torch.Tensor) -> int:
    dtype = str(x.dtype).removeprefix("torch.")
    codec = ZipNN(input_format="byte", bytearray_dtype=dtype, delta_compressed_type="byte")
    first, second = (bytearray(each.view(torch.uint8).numpy()) for each in (x, base))
    return len(codec.compress(first, delta_second_data=second))


def _span(tensor: torch.Tensor) -> tuple[c_void_p, c_size_t]:
    return c_void_p(tensor.data_ptr()), c_size_t(tensor.nbytes)
