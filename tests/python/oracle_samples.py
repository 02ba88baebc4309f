"""The inputs that the oracle tries. A row's key `samples` names a function of this module,
or of another oracle_*.py.

A sample is a dict with a value for each input, by its name in the row. It also has those outputs
whose shapes the caller chooses, and it may have other names for the row's oracle to use.
"""

import functools
import itertools

import torch

import foothill

DTYPES = {
    "fp32": torch.float32,
    "fp16": torch.float16,
    "bf16": torch.bfloat16,
    "fp64": torch.float64,
    **{name: getattr(torch, name) for name in ("bool", "uint8", "int8", "int16", "int32", "int64")},
}
COMPLEX = {"complex64": torch.complex64, "complex128": torch.complex128}
SHAPES = [(), (0,), (3, 0, 2), (1,), (7, 33), (2, 3, 1, 5)]


def drawn(shape, dtype):
    if dtype.is_complex:
        return torch.randn(shape, dtype=dtype)
    if dtype.is_floating_point:
        return (torch.randn(shape) * 2).to(dtype)
    return torch.randint(1 if dtype == torch.uint8 else -9, 10, shape).to(dtype)


def choices_for(argument, rank, dtype):
    """`rank` counts the arguments, so that no two scalars are equal, and a swap of two shows."""
    kind = argument.kind.name
    if kind == "Scalar" and dtype == torch.bool:
        return [True]
    if kind in ("Scalar", "Float"):
        return [0.75 * rank, argument.example] if dtype.is_floating_point else [rank + 1]
    if kind == "Bool":
        return [False, True]
    if kind == "Dtype":
        return list(DTYPES.values())
    if kind == "String" and argument.choices:
        return list(argument.choices)
    if kind == "Integer":
        return list(range(len(argument.choices))) or [int(argument.example)]
    raise LookupError(f"{argument.name} cannot be drawn; give the row's key `samples` a sampler")


def with_other_arguments(row, tensors):
    others = [each for each in row.arguments if not each.has_tensors]
    dtype = functools.reduce(torch.promote_types, (each.dtype for each in tensors.values()))
    choices = [
        choices_for(each, rank, dtype) + [None] * each.is_optional
        for rank, each in enumerate(others, 1)
    ]
    for values in itertools.product(*choices):
        yield tensors | {each.name: value for each, value in zip(others, values, strict=True)}


def input_names(row):
    return [each.name for each in row.arguments if each.has_tensors and not each.is_output]


def alike(row, dtype):
    """All tensors have one shape and one dtype."""
    for shape in SHAPES:
        yield from with_other_arguments(
            row, {name: drawn(shape, dtype) for name in input_names(row)}
        )


def broadcast(row, dtype):
    """A second tensor also has shapes that broadcast, and other dtypes."""
    yield from alike(row, dtype)
    first, *rest = input_names(row)
    shapes = [((4, 5), (5,)), ((4, 5), ()), ((2, 4, 5), (4, 1)), ((0, 5), (1,))]
    if row.arguments[0].kind.access == "Read":
        shapes += [((4, 1), (1, 5)), ((), (3,))]
    for name, (own, other), second in itertools.product(rest, shapes, (dtype, torch.int16)):
        yield from with_other_arguments(row, {first: drawn(own, dtype), name: drawn(other, second)})


def promoted(row, dtype):
    """Any further tensors also have shapes that broadcast, and other dtypes. Some elements tie."""
    first, *rest = input_names(row)
    shapes = [(shape, shape) for shape in SHAPES] + [((3, 256), (256,)), ((4, 1), (1, 5))]
    shapes += [((), (3,))]
    others = (dtype, torch.float32 if "int16" not in row.dtypes else torch.int16)
    for (own, other), second in itertools.product(shapes, others if rest else others[:1]):
        tensors = {first: drawn(own, dtype)} | {name: drawn(other, second) for name in rest}
        if own == (7, 33):
            tensors = {name: each.double().round().to(each.dtype) for name, each in tensors.items()}
        if "exponent" in tensors:
            tensors["exponent"] = (tensors["exponent"].abs() / 2).to(tensors["exponent"].dtype)
        yield from with_other_arguments(row, tensors)


def bounded(row, dtype):
    """At least one of the two bounds is given."""
    for sample in promoted(row, dtype):
        if (sample["min"], sample["max"]) != (None, None):
            yield sample


def masked(row, dtype):
    for shape, mask in [((), ()), ((0, 3), (3,)), ((7, 33), (7, 33)), ((2, 4, 5), (4, 1))]:
        tensors = {"selfRef": drawn(shape, dtype), "mask": torch.rand(mask) < 0.5}
        if "value" in input_names(row):
            tensors["value"] = drawn((), dtype)
        yield from with_other_arguments(row, tensors)


def vectors(row, dtype):
    for first, second in [(0, 3), (1, 1), (7, 33)]:
        yield {"self": drawn((first,), dtype), "vec2": drawn((second,), dtype)}


def addends(row, dtype):
    for shapes in [[(3,)], [(), ()], [(0, 2), (2,)], [(4, 1), (5,), (4, 5), (2, 1, 1)]]:
        yield {"tensors": [drawn(shape, dtype) for shape in shapes]}


def gated(row, dtype):
    for sample, approximate, left in itertools.product(halves(row, dtype), (0, 1), (False, True)):
        x = sample["x"]
        yield {"self": x, "dim": sample["dim"], "approximate": approximate, "activateLeft": left}


def casts(row, dtype):
    """PyTorch leaves the cast of a negative float to uint8 undefined."""
    for sample in broadcast(row, dtype):
        if sample.get("dtype") == torch.uint8 and dtype.is_floating_point:
            sample["self"] = sample["self"].abs()
        yield sample
    if row.name == "InplaceCopy" and (dtype.is_floating_point or dtype.is_complex):
        yield {"selfRef": drawn((3, 5), dtype), "src": drawn((5,), torch.complex64)}


def complex_parts(row, dtype):
    first, second = input_names(row)
    yield {first: drawn((4, 1), dtype), second: drawn((3, 4, 9), dtype)}


def halves(row, dtype):
    """x is cut in two along dim, and any other input is like one half."""
    for shape, dim in [((2,), 0), ((0, 4), -1), ((3, 0), 1), ((6, 33), 0), ((2, 4, 6), -2)]:
        x = drawn(shape, dtype)
        half = x.tensor_split(2, dim)[0].shape
        yield {name: drawn(half, dtype) for name in input_names(row)} | {"x": x, "dim": dim}


def to_encode(row, dtype):
    for shape, reshuff in [((32768,), False), ((3, 2, 16384), True)]:
        whole = drawn(shape, dtype)
        room = torch.zeros(2 * whole.numel(), dtype=dtype)
        yield {
            "inputTensor": whole,
            "pdfRef": torch.zeros(256, dtype=torch.int32),
            "statistic": True,
            "reshuff": reshuff,
            "fixedOut": room,
            "varOut": room[:64],
        }


def to_decode(row, dtype):
    for sample in to_encode(row, dtype):
        original, reshuff = sample["inputTensor"], sample["reshuff"]
        parts = foothill.hans_encode(original, reshuff=reshuff)
        names = ("pdf", "mantissa", "fixed", "var")
        yield dict(zip(names, parts, strict=True)) | {"reshuff": reshuff, "original": original}
