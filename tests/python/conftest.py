import os
import subprocess
import sys
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
import torch

GOLDEN = Path(__file__).parents[1] / "golden_stores"
FLOATS = [torch.float32, torch.float16, torch.bfloat16]


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(1)


def to_numpy(tensor):
    if tensor.dtype == torch.bfloat16:
        return tensor.view(torch.int16).numpy().view(ml_dtypes.bfloat16)
    return tensor.numpy()


def same_bits(a, b):
    def raw(x):
        if isinstance(x, torch.Tensor):
            return x.contiguous().reshape(-1).view(torch.uint8).numpy().tobytes()
        return np.asarray(x).tobytes()

    return type(a) is type(b) and a.dtype == b.dtype and a.shape == b.shape and raw(a) == raw(b)


def run_python(code, cwd=None, **settings):
    command = [sys.executable, "-c", code]
    done = subprocess.run(
        command, cwd=cwd, env=os.environ | settings, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    return done.stdout
