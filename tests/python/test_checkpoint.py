import os
import subprocess
import sys
import uuid

import pytest
import torch.distributed.checkpoint as dcp

import checkpoint_rank
from checkpoint_rank import whole_state
from conftest import same_bits
from foothill.checkpoint import FoothillReader, FoothillWriter


def run_job(work, folder, ranks):
    command = [
        sys.executable,
        checkpoint_rank.__file__,
        work,
        folder,
        folder.parent / uuid.uuid4().hex,
    ]
    settings = os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
    jobs = [
        subprocess.Popen([*command, str(rank), str(ranks)], env=settings) for rank in range(ranks)
    ]
    return [job.wait(300) for job in jobs]


def assert_holds(folder, seed):
    state, expected = whole_state(99), whole_state(seed)
    dcp.load(state, storage_reader=FoothillReader(folder), no_dist=True)
    assert state.pop("notes") == expected["notes"]
    assert all(same_bits(state[name], expected[name]) for name in state)


def test_a_url_is_refused():
    with pytest.raises(ValueError, match="URL"):
        FoothillWriter("file:///tmp/checkpoint")


def test_two_ranks_save_and_other_numbers_load(tmp_path):
    folder = tmp_path / "checkpoint"
    assert run_job("save", folder, 2) == [0, 0]
    sizes = [path.stat().st_size for path in folder.glob("*.safetensors.fh")]
    assert len(sizes) == 2 and max(sizes) < 0.36 * 301 * 500 * 2
    assert run_job("load", folder, 3) == [0, 0, 0]
    assert_holds(folder, 1)


def test_a_rank_that_dies_leaves_the_last_checkpoint_or_none(tmp_path):
    folder = tmp_path / "checkpoint"
    assert run_job("die", folder, 2) == [1, 9]
    with pytest.raises(FileNotFoundError, match="no whole checkpoint"):
        FoothillReader(folder).read_metadata()
    dcp.save(whole_state(4), storage_writer=FoothillWriter(folder), no_dist=True)
    assert len(list(folder.iterdir())) == 2
    assert run_job("die", folder, 2) == [1, 9]
    assert_holds(folder, 4)
    dcp.async_save(whole_state(5), storage_writer=FoothillWriter(folder), no_dist=True).result()
    assert_holds(folder, 5)
