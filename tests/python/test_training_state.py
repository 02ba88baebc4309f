import copy
import math
from collections import OrderedDict

import numpy as np
import pytest
import torch
import torch.distributed.checkpoint as dcp
from torch import nn

import foothill
from foothill.checkpoint import FoothillReader, FoothillWriter

pytestmark = pytest.mark.filterwarnings("ignore:torch.distributed is")


def trainee(seed):
    torch.manual_seed(seed)
    model = nn.Sequential(nn.Linear(256, 256), nn.ReLU(), nn.Dropout(), nn.Linear(256, 8))
    return model, torch.optim.AdamW(model.parameters(), 1e-5)


def step(model, optimizer):
    optimizer.zero_grad()
    model(torch.randn(16, 256)).square().mean().backward()
    optimizer.step()


def test_a_chain_of_ten_checkpoints_resumes_bit_for_bit_from_each(tmp_path):
    model, optimizer = trainee(0)
    paths = [tmp_path / f"{i}.fh" for i in range(10)]
    for i, path in enumerate(paths):
        step(model, optimizer)
        state = {
            "model": model.state_dict(),
            "adam": optimizer.state_dict(),
            "rng": torch.get_rng_state(),
        }
        foothill.save(state, path, base=paths[:i][::-1])
    step(model, optimizer)
    assert paths[-1].stat().st_size < 0.9 * paths[0].stat().st_size
    for i, path in enumerate(paths):
        resumed, its_optimizer = trainee(1)
        state = foothill.load(path, base=paths[:i][::-1])
        resumed.load_state_dict(state["model"])
        its_optimizer.load_state_dict(state["adam"])
        torch.set_rng_state(state["rng"])
        for _ in paths[i:]:
            step(resumed, its_optimizer)
        assert all(map(torch.equal, resumed.parameters(), model.parameters()))
    with pytest.raises(ValueError, match='base "8.fh", and no base'):
        foothill.load(paths[9])
    with pytest.raises(ValueError, match="is the base"):
        foothill.save(state, paths[0], base=paths[0])


def test_every_kind_of_value_comes_back(tmp_path):
    plain = {
        1: (None, True, -(2**70), -0.0, math.inf, "状态\ud800", b"\0\xff", 1j),
        (1, "1"): [{2}, frozenset([3]), OrderedDict(b=1, a=[]), ["dict"]],
        "torch": [
            torch.Size([2]),
            torch.bfloat16,
            torch.device("cpu"),
            np.float32(1.5),
            np.float64(2),
        ],
    }
    weight = nn.Parameter(torch.randn(3, 2).bfloat16())
    tensors = {
        "a.b": weight,
        "a": {"b": torch.tensor(True)},
        "tied": weight,
        "": np.arange(3),
        "none": torch.empty(0, 2),
        "z": torch.tensor([1j]),
    }
    foothill.save([plain, tensors], tmp_path / "state.fh")
    plain_again, again = foothill.load(tmp_path / "state.fh")
    assert repr(plain_again) == repr(plain)
    assert repr(again) == repr(tensors)
    assert again["tied"] is again["a.b"]
    assert torch.equal(again["tied"], weight)


def test_code_is_neither_saved_nor_run(tmp_path):
    with pytest.raises(TypeError, match=r"a\.0 is a ReLU"):
        foothill.save({"a": [nn.ReLU()]}, tmp_path / "a.fh")
    circle = []
    circle.append(circle)
    with pytest.raises(ValueError, match="holds itself"):
        foothill.save(circle, tmp_path / "a.fh")
    for tree in ('["dtype","load"]', '["eval","1"]', "[", '["tensor","lost",false]', "[" * 9999):
        foothill.save_file({}, tmp_path / "a.fh", {"foothill.state.1": tree})
        with pytest.raises(ValueError, match="cannot be built"):
            foothill.load(tmp_path / "a.fh")


def test_a_distributed_checkpoint_takes_a_base(tmp_path):
    first = {"w": torch.randn(300, 1000), "step": 1}
    second = {"new": torch.ones(3), "w": first["w"] * 1.00001, "step": 2}
    dcp.save(first, storage_writer=FoothillWriter(tmp_path / "1"))
    dcp.save(second, storage_writer=FoothillWriter(tmp_path / "2", base=tmp_path / "1"))
    sizes = [sum(each.stat().st_size for each in (tmp_path / name).iterdir()) for name in "12"]
    assert sizes[1] < sizes[0] / 2
    state = {"w": torch.empty(300, 1000), "step": 0}
    dcp.load(state, storage_reader=FoothillReader(tmp_path / "2", base=tmp_path / "1"))
    assert torch.equal(state["w"], second["w"])
    assert state["step"] == 2


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_compressed_activations_give_the_same_gradients(dtype):
    torch.manual_seed(0)
    plain = nn.TransformerEncoderLayer(66, 2, 128, dropout=0, dtype=dtype)
    packed = copy.deepcopy(plain)
    x = torch.randn(67, 9, 66, dtype=dtype)
    plain(x).square().sum().backward()
    with foothill.compressed_activations() as savings:
        loss = packed(x).square().sum()
    loss.backward()
    assert all(
        torch.equal(a.grad, b.grad)
        for a, b in zip(plain.parameters(), packed.parameters(), strict=True)
    )
    assert 0 < savings.stored_bytes < 0.9 * savings.original_bytes


def test_compressed_activations_let_the_originals_go_and_notice_changes():
    weight = torch.randn(1 << 16, requires_grad=True)
    with foothill.compressed_activations() as savings:
        hidden = weight * 2
        gone = torch.multiprocessing.reductions.StorageWeakRef(hidden.untyped_storage())
        loss = (hidden.sin() + hidden.cos() + weight.sin()).sum()
    del hidden
    assert gone.expired()
    assert savings.original_bytes == weight.nbytes
    weight.detach().add_(1)
    with pytest.raises(RuntimeError, match="changed in place"):
        loss.backward()


def test_decompress_fills_out():
    x = torch.randn(40, 30)
    packed = foothill.compress(x)
    for out in (
        torch.empty(40, 30),
        torch.empty(30, 40).T,
        np.empty((40, 30), np.float32),
    ):
        assert foothill.decompress(packed, out=out) is out
        assert out.tolist() == x.tolist()
    with pytest.raises(ValueError, match=r"out is float32 of shape \(30, 40\)"):
        foothill.decompress(packed, out=torch.empty(30, 40))


def test_the_bound_holds_for_noise():
    noise = np.random.default_rng(0).integers(0, 1 << 16, 1 << 16, np.uint16).view(np.float16)
    _, _, fixed, var = foothill.hans_encode(noise)
    assert noise.size <= fixed.nbytes + var.nbytes <= foothill.hans_bound(noise.size)


@pytest.mark.parametrize(
    "name, arguments",
    [
        ("ELU", [0.5]),
        ("GELU", ["tanh"]),
        ("Hardshrink", [0.3]),
        ("Hardtanh", [-0.5, 2]),
        ("LeakyReLU", [0.2]),
        ("Softplus", [2, 3]),
        ("Softshrink", [0.3]),
    ]
    + [
        (name, [])
        for name in ("Hardsigmoid", "Hardswish", "Mish", "ReLU", "Sigmoid", "SiLU", "Tanh")
    ],
)
def test_the_modules_are_pytorchs(name, arguments):
    x = torch.linspace(-4, 4, 100, requires_grad=True)
    results = [getattr(family, name)(*arguments)(x) for family in (foothill.nn, nn)]
    torch.testing.assert_close(*results)
    torch.testing.assert_close(*(torch.autograd.grad(each.sum(), x) for each in results))


def test_the_modules_that_pytorch_lacks():
    x = torch.randn(4, 6)
    torch.testing.assert_close(foothill.nn.Swish(2.0)(x), x * (2 * x).sigmoid())
    torch.testing.assert_close(foothill.nn.SwiGLU(0)(x), nn.functional.silu(x[:2]) * x[2:])
