"""These tests run Huawei's own torch_npu wheel, under `foothill run`."""

import pytest
import torch
import torch_npu  # noqa: F401


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)
