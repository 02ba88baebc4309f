"""Builds the operator, and compares it with NumPy at the row lengths that break tilings."""

from pathlib import Path

import numpy as np
import pytest

from foothill import ascendc

operator = ascendc.load(Path(__file__).parent)


@pytest.mark.parametrize("dtype", [np.float32, np.float16])
@pytest.mark.parametrize("rows", [1, 3, 50])
def test_row_sum(dtype: type[np.floating], rows: int) -> None:
    for columns in (0, 1, 7, 64, 2047, 2048, 2049, 5000):
        # Sums of small whole numbers are exact in any order.
        x = np.random.default_rng(columns).integers(-8, 8, (rows, columns)).astype(dtype)
        np.testing.assert_array_equal(operator(x), x.sum(-1, np.float64).astype(dtype))
