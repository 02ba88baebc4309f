"""Calls a row's exported C functions with ctypes, as a C program would."""

import ctypes
import functools
from ctypes import byref, c_int, c_int64, c_uint64, c_void_p
from pathlib import Path
from typing import NamedTuple

import torch

import foothill

# These are the numbers in Ascend's headers.
ACL_DTYPES = {
    torch.float32: 0,
    torch.float16: 1,
    torch.int8: 2,
    torch.int32: 3,
    torch.uint8: 4,
    torch.int16: 6,
    torch.int64: 9,
    torch.float64: 11,
    torch.bool: 12,
    torch.complex64: 16,
    torch.complex128: 17,
    torch.bfloat16: 27,
}
INT4 = 29
FORMAT_ND = 2
ARRAYS = {"IntArray": c_int64, "FloatArray": ctypes.c_float, "BoolArray": ctypes.c_bool}


class Refused(Exception):
    """A C function returned a status other than 0."""


class View(NamedTuple):
    """A tensor as aclCreateTensor takes it. Unlike PyTorch's, its strides may be negative."""

    storage: torch.Tensor
    shape: tuple
    strides: tuple
    offset: int = 0
    dtype: int | None = None  # if it is not that of the storage


@functools.cache
def library():
    acl = ctypes.CDLL(str(Path(foothill.__file__).parent / "toolkit/lib64/libfoothill.so"))
    acl.aclGetRecentErrMsg.restype = ctypes.c_char_p
    assert acl.aclrtSetDevice(0) == 0
    return acl


def check(status):
    if status != 0:
        raise Refused(f"{status}: {library().aclGetRecentErrMsg().decode()}")


def array_of(c_type, values):
    return (c_type * len(values))(*values), c_uint64(len(values))


def create(kind, *arguments):
    function = getattr(library(), f"aclCreate{kind}")
    function.restype = c_void_p
    return c_void_p(function(*arguments))


def tensor_handle(view):
    if isinstance(view, torch.Tensor):
        view = View(view, view.shape, view.stride())
    dims = array_of(c_int64, view.shape)
    strides, _ = array_of(c_int64, view.strides)
    dtype, address = view.dtype or ACL_DTYPES[view.storage.dtype], c_void_p(view.storage.data_ptr())
    return create("Tensor", *dims, dtype, strides, c_int64(view.offset), FORMAT_ND, *dims, address)


def scalar_handle(number):
    value = torch.tensor(number, dtype=torch.float64 if isinstance(number, float) else None)
    return create("Scalar", c_void_p(value.data_ptr()), ACL_DTYPES[value.dtype])


def handle_of(kind, value):
    member = tensor_handle if kind.startswith("Tensor") else scalar_handle
    if kind in ARRAYS:
        return create(kind, *array_of(ARRAYS[kind], value))
    if kind.endswith("List"):
        return create(kind, *array_of(c_void_p, [member(each) for each in value]))
    return member(value)


def plain_value(kind, value):
    if kind.name == "String":
        return value.encode()
    if kind.name == "Dtype":
        return c_int(ACL_DTYPES[value])
    return getattr(ctypes, f"c_{kind.in_c.removesuffix('_t')}")(value)


def call(row, values):
    """Runs both phases, and waits. `values` has one for each argument that C passes, in order."""
    acl, passed, handles = library(), [], []
    for argument, value in zip(row.in_c, values, strict=True):
        kind = argument.kind
        if value is None:
            passed.append(None)
        elif kind.in_c.endswith("*") and kind.name != "String":
            passed.append(handle_of(kind.name, value))
            handles.append((kind.name, passed[-1]))
        else:
            passed.append(plain_value(kind, value))
    size, executor = c_uint64(), c_void_p()
    try:
        check(acl[f"aclnn{row.name}GetWorkspaceSize"](*passed, byref(size), byref(executor)))
        workspace = torch.full((size.value,), 0xEE, dtype=torch.uint8)
        check(acl[f"aclnn{row.name}"](c_void_p(workspace.data_ptr()), size, executor, None))
        check(acl.aclrtSynchronizeStream(None))
    finally:
        for name, handle in handles:
            check(acl[f"aclDestroy{name}"](handle))
