"""One of two ranks, which must train to the same weights as one process on the whole batch."""

import copy
import sys

import torch
import torch.distributed as dist
from torch.distributed.fsdp import fully_shard
from torch.nn.parallel import DistributedDataParallel


def trained(model, x, y):
    optimizer = torch.optim.SGD(model.parameters(), 0.1)
    for _ in range(5):
        torch.nn.functional.mse_loss(model(x), y).backward()
        optimizer.step()
        optimizer.zero_grad()
    return list(model.parameters())


rank, store = int(sys.argv[1]), sys.argv[2]
torch.npu.set_device(rank)
dist.init_process_group("hccl", f"file://{store}", rank=rank, world_size=2)
torch.manual_seed(0)
model = torch.nn.Sequential(torch.nn.Linear(6, 9), torch.nn.Tanh(), torch.nn.Linear(9, 2))
x, y = torch.randn(8, 6), torch.randn(8, 2)
wanted = trained(copy.deepcopy(model), x, y)
share = x[rank::2].npu(), y[rank::2].npu()

replicated = trained(DistributedDataParallel(copy.deepcopy(model).npu()), *share)
torch.testing.assert_close([each.cpu() for each in replicated], wanted)
sharded = trained(fully_shard(model.npu()), *share)
torch.testing.assert_close([each.full_tensor().cpu() for each in sharded], wanted)
dist.destroy_process_group()
