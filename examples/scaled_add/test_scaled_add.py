"""Builds the operator, and compares it with NumPy at the lengths that break tilings."""

from pathlib import Path

import numpy as np
import pytest

from foothill import ascendc

operator = ascendc.load(Path(__file__).parent)


@pytest.mark.parametrize("dtype", [np.float32, np.float16])
def test_scaled_add(dtype: type[np.floating]) -> None:
    def check(length: int) -> None:
        x, y = np.random.default_rng(length).normal(size=(2, length)).astype(dtype)
        np.testing.assert_array_equal(operator(x, y, alpha=0.5), x + 0.5 * y)

    ascendc.sweep(check, tile=2048)
