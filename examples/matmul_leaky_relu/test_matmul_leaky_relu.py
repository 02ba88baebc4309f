"""Builds the operator, and compares it with PyTorch at the sizes that break tilings."""

from pathlib import Path

import pytest
import torch

from foothill import ascendc

operator = ascendc.load(Path(__file__).parent)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
@pytest.mark.parametrize("shape", [(1, 1, 1), (17, 33, 9), (128, 128, 128), (1031, 901, 300)])
def test_matmul_leaky_relu(dtype: torch.dtype, shape: tuple[int, int, int]) -> None:
    m, n, k = shape
    torch.manual_seed(m)
    a, b, bias = torch.randn(m, k).to(dtype), torch.randn(k, n).to(dtype), torch.randn(n)
    expected = torch.nn.functional.leaky_relu(a.double() @ b.double() + bias, 0.1)
    torch.testing.assert_close(operator(a, b, bias, slope=0.1), expected.float(), rtol=0, atol=1e-4)
