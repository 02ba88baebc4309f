"""Each writer must give a whole archive while another thread changes what it reads."""

import contextlib
import threading

import numpy as np
import pytest
import torch
import torch.distributed.checkpoint as dcp
import zarr

import foothill
from foothill.checkpoint import FoothillReader, FoothillWriter
from foothill.zarr import FoothillCodec


def through_bytes(x, folder):
    return foothill.decompress(foothill.compress(x), "pt")


def through_a_file(x, folder):
    foothill.save_file({"x": x}, folder / "x.fh")
    return foothill.load_file(folder / "x.fh", "pt")["x"]


def through_a_checkpoint(x, folder):
    dcp.save({"x": x}, storage_writer=FoothillWriter(folder), no_dist=True)
    dcp.load(state := {"x": x.clone()}, storage_reader=FoothillReader(folder), no_dist=True)
    return state["x"]


def through_zarr(x, folder):
    data = x.view(torch.float16 if x.dtype == torch.bfloat16 else x.dtype).numpy()
    zarr.create_array(
        folder, data=data, chunks=data.shape, compressors=FoothillCodec(), overwrite=True
    )
    return torch.from_numpy(zarr.open_array(folder)[:])


def through_hans(x, folder):
    pdf, mantissa, fixed, var = foothill.hans_encode(x)
    return foothill.hans_decode(mantissa, fixed, var, pdf)


@contextlib.contextmanager
def alternating(target, one, other):
    stop = threading.Event()

    def change():
        while not stop.is_set():
            np.copyto(target, other), np.copyto(target, one)

    thread = threading.Thread(target=change)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float32, torch.uint8])
@pytest.mark.parametrize(
    "round_trip", [through_bytes, through_a_file, through_a_checkpoint, through_zarr, through_hans]
)
def test_each_byte_comes_back_as_one_that_it_was(round_trip, dtype, tmp_path):
    if round_trip is through_hans and dtype == torch.uint8:
        dtype = torch.float16
    weights = (torch.randn(1 << 20) * 9).to(dtype)
    one = weights.view(torch.uint8).numpy()
    # Zeros and other exponents make a block change its coding after it has been planned.
    for other in np.zeros_like(one), ~one:
        x = weights.clone()
        with alternating(x.view(torch.uint8).numpy(), one, other):
            for _ in range(5):
                back = round_trip(x, tmp_path).view(torch.uint8).numpy()
                assert ((back == one) | (back == other)).all()
