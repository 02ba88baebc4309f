"""One of two ranks, which must train to the same weights as one process on the whole batch."""

import copy
import sys

import torch
import torch.distributed as dist
import torch.distributed.checkpoint as dcp
from torch.distributed.checkpoint.state_dict import (
    StateDictOptions,
    get_model_state_dict,
    get_state_dict,
    set_state_dict,
)
from torch.distributed.fsdp import fully_shard
from torch.nn.parallel import DistributedDataParallel

from foothill.checkpoint import FoothillReader, FoothillWriter


def network():
    return torch.nn.Sequential(torch.nn.Linear(6, 9), torch.nn.Tanh(), torch.nn.Linear(9, 2))


def step(model, optimizer, x, y):
    torch.nn.functional.mse_loss(model(x), y).backward()
    optimizer.step()
    optimizer.zero_grad()


def trained(model, x, y):
    optimizer = torch.optim.SGD(model.parameters(), 0.1)
    for _ in range(5):
        step(model, optimizer, x, y)
    return list(model.parameters())


rank, store = int(sys.argv[1]), sys.argv[2]
torch.npu.set_device(rank)
dist.init_process_group("hccl", f"file://{store}", rank=rank, world_size=2)
torch.manual_seed(0)
model = network()
x, y = torch.randn(8, 6), torch.randn(8, 2)
wanted = trained(copy.deepcopy(model), x, y)
share = x[rank::2].npu(), y[rank::2].npu()

replicated = trained(DistributedDataParallel(copy.deepcopy(model).npu()), *share)
torch.testing.assert_close([each.cpu() for each in replicated], wanted)
sharded = trained(fully_shard(model.npu()), *share)
torch.testing.assert_close([each.full_tensor().cpu() for each in sharded], wanted)

normalised = torch.nn.SyncBatchNorm(6).npu()(share[0])
torch.testing.assert_close(normalised.cpu(), torch.nn.BatchNorm1d(6)(x)[rank::2])
other = torch.empty_like(share[0])
swaps = [dist.P2POp(dist.isend, share[0], 1 - rank), dist.P2POp(dist.irecv, other, 1 - rank)]
for request in dist.batch_isend_irecv(swaps):
    request.wait()
assert torch.equal(other.cpu(), x[1 - rank :: 2])


def resumed(wrap, folder):
    """Takes two steps of AdamW, and takes the second again in a new model that loads the first."""
    results = []
    for loads in (False, True):
        torch.manual_seed(loads)
        model = wrap(network().npu())
        optimizer = torch.optim.AdamW(model.parameters())
        if not loads:
            step(model, optimizer, *share)
        state = dict(zip(("model", "optim"), get_state_dict(model, optimizer), strict=True))
        if loads:
            dcp.load(state, storage_reader=FoothillReader(folder))
            set_state_dict(
                model, optimizer, model_state_dict=state["model"], optim_state_dict=state["optim"]
            )
        else:
            dcp.save(state, storage_writer=FoothillWriter(folder))
        step(model, optimizer, *share)
        whole = get_model_state_dict(model, options=StateDictOptions(full_state_dict=True))
        results.append({name: each.cpu() for name, each in whole.items()})
    return results


for wrap in (DistributedDataParallel, fully_shard):
    torch.testing.assert_close(*resumed(wrap, f"{store}.{wrap.__name__}"), rtol=0, atol=0)
dist.destroy_process_group()
