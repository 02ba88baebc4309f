"""Writes Python's function for each row that has the key `python`."""

import ast
import re
from dataclasses import dataclass

from schema import Argument, Row, SchemaError

_PREFACE = '''"""The functions that the operators' schemas describe. This file is generated."""

from collections.abc import Sequence

from foothill._arrays import Array
from foothill._dispatch import call, in_place_target
'''


@dataclass(frozen=True)
class Binding:
    name: str
    defaults: dict[str, str | None]  # each parameter's, in their order
    operands: list[str]  # an expression for each of the row's arguments that is no output


def _parse(text: str, inputs: list[Argument]) -> Binding:
    signature, _, listed = " ".join(text.split()).partition(" -> ")
    call = ast.parse(signature, mode="eval").body
    if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name):
        raise SyntaxError("it must be like relu(input, inplace=False)")
    defaults: dict[str, str | None] = {ast.unparse(each): None for each in call.args}
    defaults |= {str(each.arg): ast.unparse(each.value) for each in call.keywords}
    if not all(name.isidentifier() and name != "out" for name in defaults):
        raise SyntaxError("each parameter must be a name, and out is added by itself")
    operands = [name for name in defaults if name != "inplace"]
    if listed:
        expressions = ast.parse(f"[{listed}]", mode="eval").body
        operands = [ast.unparse(each) for each in getattr(expressions, "elts", [])]
    if len(operands) != len(inputs):
        raise SyntaxError(f"it gives {len(operands)} operands, but the row takes {len(inputs)}")
    if unused := defaults.keys() - {*operands, "inplace"}:
        raise SyntaxError(f"its parameter {min(unused)} is no operand")
    return Binding(call.func.id, defaults, operands)


def binding_of(row: Row) -> Binding | None:
    if "python" not in row.text or row.base:
        return None
    try:
        return _parse(row.text["python"], [each for each in row.arguments if not each.is_output])
    except (SyntaxError, ValueError, RecursionError) as error:
        raise SchemaError(f"{row.family}/schema.ini: [{row.name}]: python: {error}") from None


def _type_of(argument: Argument) -> str:
    may_be_absent = argument.is_optional and argument.default is None
    return argument.kind.in_python + " | None" * may_be_absent


def _docstring(row: Row, names: dict[str, str]) -> str:
    text = " ".join(row.text.get("python_about", row.text["about"]).split())
    return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text)


def _function(row: Row, binding: Binding) -> str:
    inputs = [each for each in row.arguments if not each.is_output]
    outputs = [each for each in row.arguments if each.is_output]
    given = dict(zip((each.name for each in inputs), binding.operands, strict=True))
    types = {given[each.name]: _type_of(each) for each in inputs} | {"inplace": "bool"}
    parameters = [
        f"{name}: {types[name]}" + ("" if default is None else f" = {default}")
        for name, default in binding.defaults.items()
    ]
    docstring = _docstring(row, {key: name for key, name in given.items() if name.isidentifier()})
    result, body = "None", ""
    if len(outputs) == 1:
        result = outputs[0].kind.in_python
        parameters.append(f"*, out: {result} | None = None")
        given[outputs[0].name] = "out"
        if "inplace" in binding.defaults:
            body = f"    if inplace:\n        out = in_place_target({binding.operands[0]}, out)\n"
    elif outputs:
        result = f"tuple[{', '.join(each.kind.in_python for each in outputs)}]"
        parameters.append(f"*, out: {result} | None = None")
        names = [f"out{position}" for position in range(len(outputs))]
        given |= {each.name: name for each, name in zip(outputs, names, strict=True)}
        body = f"    {', '.join(names)} = {(None,) * len(outputs)} if out is None else out\n"
    first, *rest = (given[each.name] for each in row.arguments)
    # `call` is annotated for the usual case, which has an array first and one as its result.
    is_usual = result == "Array" and _type_of(row.arguments[0]) == "Array" and first != "out"
    return (
        f"\n\ndef {binding.name}({', '.join(parameters)}) -> {result}:\n    {docstring!r}\n{body}"
        f'    return call("{row.name}", {first}, ({"".join(f"{each}, " for each in rest)}))'
        f"{'' if is_usual else '  # type: ignore'}\n"
    )


def python_module(rows: list[Row]) -> str:
    functions: dict[str, str] = {}
    for row in rows:
        if (binding := binding_of(row)) is None:
            continue
        if binding.name in functions:
            raise SchemaError(f"[{row.name}]: python: another row has the name {binding.name}")
        functions[binding.name] = _function(row, binding)
    return f"{_PREFACE}\n__all__ = {sorted(functions)}\n" + "".join(functions.values())
