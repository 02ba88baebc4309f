import dask.array
import distributed
import numpy as np
import pytest
import zarr

from conftest import GOLDEN, run_python, same_bits
from foothill.zarr import FoothillCodec

WEIGHTS = np.random.default_rng(1).normal(0, 0.02, (1000, 600))


@pytest.mark.parametrize("shards", [None, (1000, 600)])
@pytest.mark.parametrize(
    ("dtype", "most"), [("f2", 0.88), ("f4", 0.86), ("f8", 0.91), ("c8", 0.86), ("i4", 0.1)]
)
def test_the_element_type_comes_from_the_array(dtype, most, shards, tmp_path):
    data = WEIGHTS.astype(dtype)
    array = zarr.create_array(
        tmp_path,
        shape=data.shape,
        dtype=dtype,
        chunks=(500, 200),
        shards=shards,
        compressors=FoothillCodec(),
    )
    array[:] = data
    assert same_bits(zarr.open_array(tmp_path)[:], data)
    assert array.nbytes_stored() < most * data.nbytes


def test_damage_is_refused(tmp_path):
    zarr.create_array(
        tmp_path, data=WEIGHTS, chunks=WEIGHTS.shape, compressors={"name": "foothill"}
    )
    chunk = tmp_path / "c/0/0"
    chunk.write_bytes(chunk.read_bytes()[:-1])
    with pytest.raises(ValueError, match="cut short"):
        zarr.open_array(tmp_path)[:]


def test_two_dask_workers_write_and_read(tmp_path):
    data = WEIGHTS.astype("f4")
    array = zarr.create_array(
        tmp_path, shape=data.shape, dtype="f4", chunks=(100, 600), compressors=FoothillCodec()
    )
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with (
        distributed.LocalCluster(processes=True, **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        halves = zip(client.nthreads(), (slice(0, 500), slice(500, 1000)), strict=True)
        client.gather(
            [
                client.submit(array.__setitem__, rows, data[rows], workers=[worker])
                for worker, rows in halves
            ]
        )
        assert same_bits(dask.array.from_zarr(str(tmp_path)).compute(), data)
        dask.array.store(-dask.array.from_zarr(array), array, lock=False)
    # A process that never names Foothill finds the codec by its entry point.
    assert run_python("import zarr; print(zarr.open_array('.')[7, 9])", tmp_path).strip() == str(
        -data[7, 9]
    )


def test_an_array_of_version_1_opens():
    expected = np.arange(600, dtype="f4").reshape(20, 30)
    assert same_bits(zarr.open_array(GOLDEN / "v1_array.zarr", mode="r")[:], expected)
