"""The rows that name an OpInfo, on PyTorch's own sample and reference inputs.

Any difference from PyTorch must be one that docs/compatibility.md lists. `pytest -s` shows the
count of inputs.
"""

import math
from collections import Counter

import pytest
import torch

import c_calls
from oracle_samples import DTYPES
from rows import ROWS

NAMED = [name for name, row in ROWS.items() if "opinfo" in row.text and not row.base]
tried = Counter()


@pytest.fixture(scope="module")
def infos():
    from torch.testing._internal.common_methods_invocations import op_db

    yield {info.name: info for info in reversed(op_db)}
    print(f"\n{tried.total()} inputs of PyTorch {torch.__version__}")


def binder_of(row):
    """Returns a function from a sample's arguments to the row's inputs."""
    text = row.text["opinfo"] if "(" in row.text["opinfo"] else row.text["python"]
    signature, _, operands = " ".join(text.split()).partition(" -> ")
    parameters = signature[signature.index("(") + 1 : -1]
    names = [each.partition("=")[0].strip() for each in parameters.split(",")]
    operands = operands or ", ".join(name for name in names if name != "inplace")
    return eval(f"lambda {parameters}: [{operands}]")


def fits(row, inputs):
    """A Python number in place of a tensor belongs to another row, if to any."""
    arguments = [each for each in row.arguments if not each.is_output]
    return all(
        each.has_tensors == isinstance(value, torch.Tensor)
        and (
            not each.has_tensors
            or value.dtype in [DTYPES[name] for name in each.dtypes or row.dtypes]
        )
        for each, value in zip(arguments, inputs, strict=True)
    )


def with_listed_differences(info, sample, expected):
    x = sample.input
    if info.name in ("nn.functional.silu", "nn.functional.mish"):
        return torch.where(x == -math.inf, 0, expected)
    if info.name in ("add", "sub") and "alpha" in sample.kwargs and expected.is_floating_point():
        wide = sample.transform(lambda each: each.double() if torch.is_tensor(each) else each)
        return info(wide.input, *wide.args, **wide.kwargs).to(expected.dtype)
    return expected


@pytest.mark.parametrize("name", NAMED)
def test_a_row_agrees_with_pytorch(name, infos):
    row = ROWS[name]
    info, bind = infos[row.text["opinfo"].partition("(")[0]], binder_of(row)
    for dtype in info.supported_dtypes("cpu") & {DTYPES[each] for each in row.dtypes}:
        for sample in info.reference_inputs("cpu", dtype):
            inputs = bind(sample.input, *sample.args, **sample.kwargs)
            if not fits(row, inputs):
                continue
            expected = info(sample.input, *sample.args, **sample.kwargs)
            out = torch.empty_like(expected)
            given = iter(inputs)
            c_calls.call(row, [out if each.is_output else next(given) for each in row.in_c])
            expected = with_listed_differences(info, sample, expected)
            torch.testing.assert_close(out, expected, equal_nan=True)
            tried[name] += 1
    assert tried[name] > 0
