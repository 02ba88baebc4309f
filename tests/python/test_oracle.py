"""Every row of every schema, through its exported C functions, against its oracle."""

import importlib
import itertools
from dataclasses import replace
from pathlib import Path

import pytest
import torch
import torch.nn.functional as F

import c_calls
from foothill import _core
from oracle_formulas import bytes_of
from oracle_samples import COMPLEX, DTYPES
from rows import ROWS

LAYOUTS = ("dense", "transposed", "gapped", "reversed")
TURNS = (["transposed"], ["dense", "transposed", "transposed", "dense"])
UNTOUCHED = 0x5A

NAMES = {"torch": torch, "F": F, "aten": torch.ops.aten}
for path in sorted(Path(__file__).parent.glob("oracle_*.py")):
    for name, value in vars(importlib.import_module(path.stem)).items():
        if callable(value):
            assert NAMES.setdefault(name, value) is value, f"two oracle files define {name}"


class Placed:
    """A tensor's values, laid out among bytes that a call must leave alone."""

    def __init__(self, values, layout):
        order = range(values.dim()) if layout == "transposed" else reversed(range(values.dim()))
        strides, size = [0] * values.dim(), 1
        for dim in order:
            strides[dim] = size * (2 if layout == "gapped" else 1)
            size = strides[dim] * max(values.shape[dim], 1)
        is_int4 = getattr(values, "is_int4", False)
        offset = 2 if is_int4 else 3
        if layout == "reversed":
            offset, strides = offset + size - 1, [-stride for stride in strides]
        self.positions = torch.full(values.shape, offset)
        for dim, (length, stride) in enumerate(zip(values.shape, strides, strict=True)):
            self.positions += stride * torch.arange(length).reshape(
                [length] + [1] * (values.dim() - dim - 1)
            )
        self.bytes = torch.full((size + 6, values.itemsize), UNTOUCHED, dtype=torch.uint8)
        self.bytes[self.positions.flatten()] = bytes_of(values)
        self.view = c_calls.View(self.bytes.view(values.dtype), values.shape, strides, offset)
        if is_int4:
            nibbles = F.pad(self.bytes.flatten() & 15, (0, len(self.bytes) % 2))
            packed = nibbles[::2] | nibbles[1::2] << 4
            self.passed = c_calls.View(packed, values.shape, strides, offset, c_calls.INT4)
        else:
            self.passed = self.view

    def values(self):
        dtype = self.view.storage.dtype
        return self.bytes[self.positions.flatten()].view(dtype).reshape(self.view.shape)

    def gaps_are_untouched(self):
        is_gap = torch.ones(len(self.bytes), dtype=torch.bool)
        is_gap[self.positions.flatten()] = False
        return bool((self.bytes[is_gap] == UNTOUCHED).all())


def each_tensor(function, value):
    if isinstance(value, (list, tuple)):
        return [each_tensor(function, member) for member in value]
    return function(value) if isinstance(value, (torch.Tensor, Placed)) else value


def members(value):
    return value if isinstance(value, (list, tuple)) else [value]


def widened(value):
    if isinstance(value, torch.dtype):
        return torch.float64 if value.is_floating_point else value
    return each_tensor(lambda each: each.double() if each.is_floating_point() else each, value)


def evaluated(text, row, sample, **more):
    defaults = {each.name: each.default for each in row.arguments if sample.get(each.name) is None}
    return eval(f"({text})", NAMES | sample | defaults | more | {"sample": sample | defaults})


def results_of(row, sample):
    """Returns the oracle's value for each tensor that the row writes."""
    assert "oracle" in row.text, f"aclnn{row.name} has no oracle"
    results = evaluated(row.text["oracle"], row, sample)
    return results if isinstance(results, tuple) else (results,)


def assert_within_error(actual, exact, row, sample, position):
    """Holds a float to the row's `error`, in ulps of its `scale`, and then to one rounding."""
    scale = evaluated(row.text.get("scale", "result.abs()"), row, sample, result=exact)
    scale = scale[position] if isinstance(scale, tuple) else scale
    own = torch.finfo(actual.dtype)
    unit = min(own.eps, torch.finfo(torch.float32).eps)
    allowed = row.error * unit * scale + own.eps / 2 * exact.abs() + max(own.tiny * own.eps, 1e-37)
    exact = exact.double()
    is_same = (actual == exact.to(actual.dtype)) | (actual.isnan() & exact.isnan())
    excess = torch.where(is_same, 0, (actual.double() - exact).abs() / allowed)
    assert (excess <= 1).all(), f"not close: {excess.max()} times the error that is allowed"


def assert_near(actual, exact, ulps):
    if ulps is not None and actual.is_complex():
        torch.testing.assert_close(actual, exact.to(actual.dtype))
        return
    if ulps is None or not actual.is_floating_point():
        assert torch.equal(bytes_of(actual), bytes_of(exact.to(actual.dtype)))
        return
    # Where terms cancel, the error is that of a term, and the samples' terms are below 16.
    tolerance = torch.finfo(actual.dtype).eps * max(ulps, 1)
    torch.testing.assert_close(
        actual.double(),
        exact.double(),
        rtol=tolerance,
        atol=16 * tolerance * (ulps > 0),
        equal_nan=True,
    )


def ulps_of(row, dtype):
    """Returns None for a row whose results are exact to the bit."""
    if row.error is not None:
        return 0
    if row.function not in ROWS or not ROWS[row.function].ulps:
        return None
    return ROWS[row.function].ulps[dtype.itemsize < 4]


def check_sample(row, sample, layouts, arrange=list):
    written = [each for each in row.arguments if each.has_tensors and each.kind.access != "Read"]
    shaped = dict(zip((each.name for each in written), results_of(row, sample), strict=True))
    values = {
        name: each_tensor(torch.ones_like, result) for name, result in shaped.items()
    } | sample
    placed = {
        each.name: each_tensor(lambda tensor: Placed(tensor, next(layouts)), values.get(each.name))
        for each in row.in_c
    }
    passed = arrange(each_tensor(lambda tensor: tensor.passed, value) for value in placed.values())
    if row.base and isinstance(first := sample[row.arguments[0].name], torch.Tensor):
        result = shaped[row.arguments[0].name]
        if result.shape != first.shape or not torch.can_cast(result.dtype, first.dtype):
            with pytest.raises(c_calls.Refused, match="161002"):
                c_calls.call(row, passed)
            return
    c_calls.call(row, passed)

    wide = {name: widened(value) for name, value in sample.items()}
    exact = results_of(row, sample if ulps_of(row, torch.float32) is None else wide)
    for position, (argument, result) in enumerate(zip(written, exact, strict=True)):
        if placed[argument.name] is None:
            continue
        pairs = zip(members(placed[argument.name]), members(result), strict=result is not None)
        for tensor, wanted in pairs:
            assert tensor.gaps_are_untouched()
            if wanted is not None and row.error is not None and wanted.is_floating_point():
                assert_within_error(tensor.values(), wanted, row, wide, position)
            elif wanted is not None:
                assert_near(tensor.values(), wanted, ulps_of(row, tensor.view.storage.dtype))
    for name in placed.keys() - shaped.keys():
        for tensor, given in zip(members(placed[name]), members(sample.get(name)), strict=True):
            if isinstance(tensor, Placed):
                assert_near(tensor.values(), given, None)


def check_row(row, arrange=list):
    sampler = NAMES[row.text.get("samples", "alike")]
    for dtype in row.dtypes:
        samples = list(sampler(row, (DTYPES | COMPLEX)[dtype]))
        assert samples
        for number, sample in enumerate(samples):
            mixed = itertools.islice(itertools.cycle(LAYOUTS), number, None)
            # Kernels for sums have a path for each way round that an operand can be dense.
            turned = [itertools.cycle(each) for each in TURNS] if row.error is not None else []
            for layouts in (itertools.repeat("dense"), mixed, *turned):
                check_sample(row, sample, layouts, arrange)


@pytest.mark.parametrize("name", ROWS)
def test_a_row_agrees_with_its_oracle(name):
    check_row(ROWS[name])


def test_the_rows_are_all_the_operators_that_the_library_has():
    assert ROWS.keys() == _core.parameters.keys()


def test_a_row_with_no_oracle_fails():
    text = {key: value for key, value in ROWS["Relu"].text.items() if key != "oracle"}
    with pytest.raises(AssertionError, match="aclnnRelu has no oracle"):
        check_row(replace(ROWS["Relu"], text=text))


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [("Div", 0, 1), ("SiluBackward", 0, 1), ("Elu", 1, 3), ("Hardtanh", 1, 2), ("Addcdiv", 1, 2)],
)
def test_two_swapped_operands_are_caught(name, first, second):
    def swapped(values):
        values = list(values)
        values[first], values[second] = values[second], values[first]
        return values

    with pytest.raises(AssertionError, match="not close"):
        check_row(ROWS[name], swapped)
