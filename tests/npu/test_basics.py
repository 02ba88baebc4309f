import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import torch
import torch_npu


def test_a_tensor_prints_as_it_does_on_the_cpu():
    x = torch.randn(3, 4)
    assert str(x.npu()).replace(", device='npu:0'", "") == str(x)


def test_a_missing_operator_is_named_and_the_process_goes_on():
    one = torch.ones(2, device="npu")
    with pytest.raises(RuntimeError, match="Mish"):
        torch_npu.npu_mish(one)
    assert (one + one).tolist() == [2, 2]


def test_a_bad_index_is_an_error_and_the_process_goes_on():
    x = torch.arange(4.0, device="npu")
    with pytest.raises(RuntimeError):
        x[torch.tensor([4], device="npu")].cpu()
    assert (x + 1).tolist() == [1, 2, 3, 4]


def test_a_mask_picks_and_puts():
    x = torch.randn(4, 5, 3)
    there = x.npu()
    assert torch.equal(there[there[..., 0] > 0].cpu(), x[x[..., 0] > 0])
    for each in (x, there):
        each[each < 0] = each[each < 0] * 2
    assert torch.equal(there.cpu(), x)


def test_gelu_keeps_its_mode():
    x = torch.linspace(-3, 3, 50)
    for mode in ("none", "tanh"):
        gelu = torch.nn.GELU(mode)
        torch.testing.assert_close(gelu(x.npu()).cpu(), gelu(x))


def test_a_cast_to_a_private_format_keeps_the_values():
    x = torch.randn(2, 3, 4, 5)
    assert torch.equal(torch_npu.npu_format_cast(x.npu(), 3).cpu(), x)


def test_hans_gives_every_bit_back():
    x = torch.randn(65536).bfloat16().npu()
    pdf = torch.zeros(256, dtype=torch.int32, device="npu")
    mantissa, fixed, var = (x.new_zeros(size) for size in (32768, 65536, 65536))
    parts = torch_npu.npu_hans_encode(x, True, False, out=(pdf, mantissa, fixed, var))
    back = torch_npu.npu_hans_decode(*parts[1:], parts[0], False, out=torch.zeros_like(x))
    assert torch.equal(back.cpu(), x.cpu())


def test_a_runner_hands_out_devices():
    program = "import torch; print(torch.npu.device_count(), torch.ones(1, device='npu:1').item())"
    settings = os.environ | {"ASCEND_RT_VISIBLE_DEVICES": "2,5"}
    said = subprocess.check_output([sys.executable, "-c", program], env=settings, text=True)
    assert said.split() == ["2", "1.0"]


def test_attention_with_dropout_has_the_gradient_of_what_it_kept():
    q, k = torch.randn(2, 1, 2, 16, 16).npu()
    v = torch.eye(16).expand(1, 2, 16, 16).npu().requires_grad_()
    kept = torch.nn.functional.scaled_dot_product_attention(q, k, v, dropout_p=0.25)
    kept.sum().backward()
    assert 0.15 < (kept == 0).float().mean() < 0.35
    torch.testing.assert_close(kept, (q @ k.mT / 4).softmax(-1) * (kept != 0) / 0.75)
    torch.testing.assert_close(v.grad[..., 0], kept.sum(-2))


def test_a_scaler_skips_a_step_that_overflows():
    weight = torch.ones(3, device="npu", requires_grad=True)
    optimizer, scaler = torch.optim.SGD([weight], 0.5), torch.amp.GradScaler("npu", 8.0)
    for factor in (float("inf"), 1.0):
        optimizer.zero_grad()
        scaler.scale((weight * factor).sum()).backward()
        scaler.step(optimizer)
        scaler.update()
    assert (weight.tolist(), scaler.get_scale()) == ([0.5] * 3, 4.0)


def test_a_graph_replays_on_new_values():
    x, graph = torch.ones(4, device="npu"), torch.npu.NPUGraph()
    with torch.npu.graph(graph):
        y = x * 2 + 1
    x.fill_(3)
    graph.replay()
    assert y.tolist() == [7] * 4


def test_the_readme_shows_what_its_script_prints(capsys):
    readme = (Path(__file__).parents[2] / "README.md").read_text()
    script, shown = re.search(r"python -c '(.*?)'\n```\s*```text\n(.*?)```", readme, re.S).groups()
    exec(script, {})
    assert capsys.readouterr().out == shown
