"""A registered operator."""

import numbers
from typing import Any, NamedTuple

import numpy as np

from foothill import _core
from foothill.ascendc import _findings, _socs
from foothill.ascendc._memory import Copies, Placed, is_writable

_PLAIN_KINDS: dict[str, tuple[Any, Any]] = {
    "int": (int, numbers.Integral),
    "float": (float, numbers.Real),
    "bool": (bool, (bool, np.bool_)),
    "str": (str, str),
}


class _Parameter(NamedTuple):
    role: str
    name: str
    kind: str
    is_optional: bool


class _Operand(NamedTuple):
    arrays: list[Any]  # none, for an output that is to be made
    placed: list[Placed]
    values: Any = None

    def description(self) -> tuple[list[tuple[int, str, list[int]]], Any]:
        return [each.description() for each in self.placed], self.values


class Operator:
    """Call it with its inputs and then its attributes, by position or by name.

    It returns its output, or a tuple of them. They are made as its shape inference says, unless
    `out` gives them. One that has an input's name is that input, changed in place.
    """

    def __init__(self, loaded: _core.LoadedOperator) -> None:
        self.name = loaded.name
        self._loaded = loaded
        parameters = [_Parameter(*each) for each in loaded.parameters()]
        self._arguments = [each for each in parameters if each.role != "output"]
        self._outputs = [each for each in parameters if each.role == "output"]

    def __repr__(self) -> str:
        names = (each.name + ("=None" if each.is_optional else "") for each in self._arguments)
        outputs = ", ".join(each.name for each in self._outputs)
        return f"<operator {self.name}({', '.join(names)}) -> {outputs}>"

    def __call__(self, /, *arguments: Any, out: Any = None, **named: Any) -> Any:
        soc = _socs.choice()
        if not self._loaded.covers(soc.name):
            raise _socs.NotConfigured(f"{self.name}: no AddConfig covers {soc.name}")
        copies = Copies()
        inputs, attributes = {}, []
        for parameter, value in zip(self._arguments, self._bound(arguments, named), strict=True):
            if parameter.role == "attribute":
                attributes.append(_plain(value, parameter.kind, parameter.name))
            else:
                inputs[parameter.name] = _operand(value, parameter, copies)
        outputs = self._given_outputs(out, inputs, copies)
        described = [each.description() for each in inputs.values()]
        if missing := self._to_be_made(outputs):
            inferred = self._loaded.infer(described, attributes, soc.name)
            for index in missing:
                outputs[index].placed.append(self._made(index, *inferred[index]))
        soc.launches += 1
        destinations = [each.description() for each in outputs]
        _findings.report(self._loaded.run(described, attributes, destinations, soc.name))
        like = next((array for each in inputs.values() for array in each.arrays), np.empty(0))
        results = [_result(*pair, like) for pair in zip(outputs, self._outputs, strict=True)]
        return results[0] if len(results) == 1 else tuple(results)

    def _bound(self, arguments: tuple[Any, ...], named: dict[str, Any]) -> list[Any]:
        names = [each.name for each in self._arguments]
        if len(arguments) > len(names):
            raise TypeError(f"{self!r} was given {len(arguments)} arguments")
        for name in named.keys() - names[len(arguments) :]:
            raise TypeError(f"{self!r} was given {name}{' twice' if name in names else ''}")
        values = [*arguments, *(named.get(name) for name in names[len(arguments) :])]
        for parameter, value in zip(self._arguments, values, strict=True):
            if value is None and not parameter.is_optional:
                raise TypeError(f"{self!r} needs {parameter.name}")
        return values

    def _given_outputs(
        self, out: Any, inputs: dict[str, _Operand], copies: Copies
    ) -> list[_Operand]:
        own = [each for each in self._outputs if each.name not in inputs]
        values = [None] * len(own) if out is None else [out] if len(own) == 1 else out
        if not isinstance(values, tuple | list) or len(values) != len(own):
            raise TypeError(f"out must be a tuple of ({', '.join(each.name for each in own)})")
        operands = inputs | {
            each.name: _operand(value, each, copies)
            for each, value in zip(own, values, strict=True)
        }
        for each in self._outputs:
            if not all(map(is_writable, operands[each.name].arrays)):
                raise ValueError(f"{each.name} is read-only")
        return [operands[each.name] for each in self._outputs]

    def _to_be_made(self, outputs: list[_Operand]) -> list[int]:
        inputs = {each.name for each in self._arguments if each.role == "input"}
        missing = []
        for index, each in enumerate(self._outputs):
            if outputs[index].placed or each.name in inputs:
                continue
            if each.kind != "tensor" or not self._loaded.knows_shape_of(index):
                raise TypeError(f"{self.name} does not infer the shape of {each.name}; give out")
            missing.append(index)
        return missing

    def _made(self, index: int, dtype: str, shape: list[int]) -> Placed:
        if any(dim < 0 for dim in shape):
            name = self._outputs[index].name
            raise TypeError(f"{self.name} infers the shape {tuple(shape)} for {name}; give out")
        return Placed.unwritten(dtype, shape)


def _operand(value: Any, parameter: _Parameter, copies: Copies) -> _Operand:
    if value is None:
        return _Operand([], [])
    if parameter.kind == "tensor":
        return _Operand([value], [copies.place(value, parameter.name)])
    if parameter.kind != "list[tensor]":
        return _Operand([], [], _plain(value, parameter.kind, parameter.name))
    if not isinstance(value, list | tuple):
        raise TypeError(
            f"{parameter.name} is a {type(value).__name__}; it must be a list of arrays"
        )
    places = [copies.place(each, f"{parameter.name}[{i}]") for i, each in enumerate(value)]
    return _Operand(list(value), places)


def _plain(value: Any, kind: str, name: str) -> Any:
    if value is None:
        return None
    value = value.tolist() if hasattr(value, "tolist") else value
    is_list = kind.startswith("list[")
    convert, accepted = _PLAIN_KINDS[kind[len("list[") : -1] if is_list else kind]
    items = value if is_list else [value]
    if not isinstance(items, list | tuple) or not all(isinstance(each, accepted) for each in items):
        raise TypeError(f"{name} is {value!r}; it must be of type {kind}")
    items = [convert(each) for each in items]
    if convert is int and not all(-(2**63) <= each < 2**63 for each in items):
        raise ValueError(f"{name} does not fit in 64 bits")
    if convert is str and "\0" in value:
        raise ValueError(f"{name} has a NUL character")
    return items if is_list else items[0]


def _result(output: _Operand, parameter: _Parameter, like: Any) -> Any:
    if not output.arrays:
        return output.placed[0].fetch(like) if output.placed else None
    for array, placed in zip(output.arrays, output.placed, strict=True):
        placed.store(array)
    return output.arrays[0] if parameter.kind == "tensor" else output.arrays
