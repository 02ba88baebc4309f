import os
import subprocess
import sys
import uuid

import pytest
import torch
import torch.distributed.checkpoint as dcp

import checkpoint_rank
from checkpoint_rank import whole_state
from conftest import GOLDEN, same_bits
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


def loaded(folder, **state):
    dcp.load(state, storage_reader=FoothillReader(folder), no_dist=True)
    return state


def test_a_cached_plan_never_writes_over_the_last_checkpoint(tmp_path):
    class Unfinished(FoothillWriter):
        def finish(self, metadata, results):
            raise OSError("no space left")

    def save(step, writer):
        planner = dcp.DefaultSavePlanner(enable_plan_caching=True)
        state = {"x": torch.full((4,), step)}
        dcp.save(state, storage_writer=writer(tmp_path), planner=planner, no_dist=True)

    save(1.0, FoothillWriter)
    with pytest.raises(dcp.CheckpointException, match="no space"):
        save(2.0, Unfinished)
    assert loaded(tmp_path, x=torch.empty(4))["x"].tolist() == [1] * 4
    save(3.0, FoothillWriter)
    assert loaded(tmp_path, x=torch.empty(4))["x"].tolist() == [3] * 4


@pytest.mark.parametrize("dtype", [torch.float16, torch.complex128])
def test_a_planner_may_convert_into_one_buffer(dtype, tmp_path):
    class Converting(dcp.DefaultSavePlanner):
        buffer = torch.empty(1000, dtype=dtype)

        def resolve_data(self, item):
            return self.buffer.copy_(super().resolve_data(item))

    state = {
        f"w{i}": torch.randn(1000).to(torch.complex64 if dtype.is_complex else torch.float32)
        for i in range(3)
    }
    dcp.save(state, storage_writer=FoothillWriter(tmp_path), planner=Converting(), no_dist=True)
    back = loaded(tmp_path, **{name: torch.empty_like(x) for name, x in state.items()})
    assert all(same_bits(back[name], x.to(dtype).to(x.dtype)) for name, x in state.items())


def test_no_older_checkpoint_passes_for_the_newest(tmp_path):
    dcp.save({"x": torch.zeros(3)}, checkpoint_id=tmp_path, no_dist=True)
    dcp.save({"x": torch.ones(3)}, storage_writer=FoothillWriter(tmp_path), no_dist=True)
    assert not list(tmp_path.glob("*.distcp")) and not (tmp_path / ".metadata").exists()
    assert loaded(tmp_path, x=torch.empty(3))["x"].tolist() == [1] * 3
    dcp.save({"x": torch.zeros(3)}, checkpoint_id=tmp_path, no_dist=True)
    with pytest.raises(ValueError, match="PyTorch's own writer"):
        FoothillReader(tmp_path).read_metadata()


def test_a_checkpoint_of_version_1_loads():
    expected = {
        "weight": torch.arange(600).reshape(20, 30).bfloat16(),
        "spectrum": torch.tensor([1 + 2j, 3 - 4j], dtype=torch.complex128),
        "step": torch.tensor(7),
    }
    empty = {name: torch.zeros_like(x) for name, x in expected.items()}
    state = loaded(GOLDEN / "v1_checkpoint", notes="", **empty)
    assert state["notes"] == "第七步"
    assert all(same_bits(state[name], x) for name, x in expected.items())
