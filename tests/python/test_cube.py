import subprocess
import sys
from pathlib import Path

import pytest
import torch

from foothill import ascendc

KERNELS = Path(__file__).parents[2] / "examples/kernels"

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    torch.manual_seed(0)


def test_the_basic_matmul_at_any_size():
    matmul = ascendc.load(KERNELS / "matmul.asc")
    for m, n, k in [(1, 1, 1), (16, 16, 16), (17, 129, 255), (300, 70, 1000)]:
        a, b, c = torch.randn(m, k).half(), torch.randn(k, n).half(), torch.empty(m, n)
        matmul(a, b, c, m, n, k, blocks=3)
        torch.testing.assert_close(c, (a.double() @ b.double()).float(), rtol=0, atol=2e-4)


def test_flash_attention():
    attention = ascendc.load(KERNELS / "flash_attention.asc")
    for length in (64, 2048):
        q, k, v = torch.randn(3, length, 64).half()
        out, workspace = torch.empty(length, 64), torch.empty(length * 640, dtype=torch.uint8)
        attention(q, k, v, out, workspace, length, blocks=length // 64)
        expected = torch.nn.functional.scaled_dot_product_attention(
            q.double(), k.double(), v.double()
        )
        torch.testing.assert_close(out, expected.float(), rtol=0, atol=1e-3)


def test_the_matmul_template_passes_its_own_tests(tmp_path):
    subprocess.run(
        ["foothill", "op", "new", "Dense", "--template", "matmul"], cwd=tmp_path, check=True
    )
    subprocess.run([tmp_path / "Dense/run.sh"], check=True)
    subprocess.run([sys.executable, "-m", "pytest", "-W", "error", tmp_path / "Dense"], check=True)
