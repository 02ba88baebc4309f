"""One rank of a job. usage: checkpoint_rank.py WORK FOLDER RENDEZVOUS RANK RANKS"""

import os
import sys
from datetime import timedelta

import torch
import torch.distributed as dist
import torch.distributed.checkpoint as dcp
from torch.distributed.tensor import Shard, distribute_tensor, init_device_mesh

from foothill.checkpoint import FoothillReader, FoothillWriter


def whole_state(seed):
    torch.manual_seed(seed)
    return {
        "weight": (torch.randn(301, 500) * 0.02).bfloat16(),
        "any_bits": torch.randint(-(2**31), 2**31, (7, 9), dtype=torch.int32).view(torch.float32),
        "one_row": torch.randn(1, 4),
        "spectrum": torch.randn(5, dtype=torch.complex128),
        "step": torch.tensor(seed),
        "notes": f"seed {seed}",
    }


def sharded(state, dim):
    mesh = init_device_mesh("cpu", (dist.get_world_size(),))
    names = ("weight", "any_bits", "one_row")
    return state | {
        name: distribute_tensor(state[name], mesh, [Shard(dim)], src_data_rank=None)
        for name in names
    }


class DyingWriter(FoothillWriter):
    def write_data(self, plan, planner):
        if dist.get_rank() == 1:
            os._exit(9)
        return super().write_data(plan, planner)


if __name__ == "__main__":
    from conftest import same_bits

    work, folder, rendezvous, rank, ranks = sys.argv[1:]
    dist.init_process_group(
        "gloo", f"file://{rendezvous}", timedelta(seconds=120), int(ranks), int(rank)
    )
    if work == "save":
        dcp.save(sharded(whole_state(1), 0), storage_writer=FoothillWriter(folder))
    elif work == "die":
        dcp.save(sharded(whole_state(2), 0), storage_writer=DyingWriter(folder))
    else:
        state = sharded(whole_state(3), 1)
        dcp.load(state, storage_reader=FoothillReader(folder))
        for name, expected in sharded(whole_state(1), 1).items():
            if hasattr(expected, "to_local"):
                assert same_bits(state[name].to_local(), expected.to_local()), name
            else:
                assert (
                    same_bits(state[name], expected) if name != "notes" else state[name] == expected
                )
    dist.barrier()
    dist.destroy_process_group()
