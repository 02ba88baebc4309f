"""Writes the library's code for each family: structs of arguments, operators, and both C phases."""

import json
from pathlib import Path

from c_headers import SECOND_PHASE, c_name, first_phase
from schema import DTYPES, Argument, Row


def _member(argument: Argument, position: int) -> tuple[str, str]:
    """Returns the type of a struct's member, and the expression that reads it from `all`."""
    value = argument.kind.value
    may_be_absent = argument.is_optional and argument.default is None
    if argument.kind.name == "TensorList":
        return "std::span<const Argument>", f"all.List({position})"
    if argument.has_tensors and may_be_absent:
        return "const Argument*", f"all.OptionalTensor({position})"
    if argument.has_tensors:
        return "const Argument&", f"all.Tensor({position})"
    if may_be_absent:
        return f"const {value}*", f"all.Optional<{value}>({position})"
    return f"const {value}&", f"all.Get<{value}>({position})"


def _declarations(row: Row) -> str:
    text = f"extern const Operator k{row.name};\n"
    if row.base:
        return text
    if row.has_functor:
        text += f"extern const MapFunction k{row.name}Function;\n"
        text += f"MapKernel {row.name}Kernel(aclDataType dtype);\n"
    members = ""
    for position, argument in enumerate(row.arguments):
        c_type, read = _member(argument, position)
        members += f"  {c_type} {argument.name} = {read};\n"
    return f"""{text}
struct {row.name}Arguments {{
  static constexpr std::string_view kName = "{row.name}";
  static constexpr bool kIsElementwise = {json.dumps(bool(row.function))};
  static constexpr bool kIsPromoted = {json.dumps(row.promotion != "none")};

  explicit {row.name}Arguments(const Arguments& arguments) : all(arguments) {{}}

  const Arguments& all;
{members}}};
"""


def _array(c_type: str, name: str, items: list[str]) -> str:
    return f"constexpr {c_type} {name}[] = {{{', '.join(items)}}};\n"


def _parameters(row: Row) -> str:
    """Returns the definition of kNAMEParameters, after those of the lists that it points to."""
    tensors = [each for each in enumerate(row.arguments) if each[1].has_tensors]
    inputs = [position for position, each in tensors if each.kind.access != "Write"]
    outputs = [position for position, each in tensors if each.kind.access != "Read"]
    lists = _array("aclDataType", f"k{row.name}Dtypes", [DTYPES[each] for each in row.dtypes])
    entries = ""
    for position, argument in enumerate(row.arguments):
        among = f"k{row.name}Among{position}"
        if argument.dtypes:
            lists += _array("aclDataType", among, [DTYPES[each] for each in argument.dtypes])
        if argument.choices:
            lists += _array("std::string_view", among, [f'"{each}"' for each in argument.choices])
        fields = {
            "name": f'"{argument.name}"',
            "type": f"Type::k{argument.kind.name}",
            "access": f"Access::k{argument.kind.access}",
            "is_optional": "true" if argument.is_optional else None,
            "is_threshold": "true" if argument.type == "Threshold" else None,
            "is_operand": "true" if argument.type == "Operand" else None,
            "may_be_nz": "true" if argument.type == "Weight" else None,
            "dtypes": among if argument.dtypes else None,
            "choices": among if argument.choices else None,
            "default_value": argument.default,
            "example": argument.example or None,
            "same_as": argument.same_as,
            "input_index": inputs.index(position) if position in inputs else None,
            "output_index": len(inputs) + outputs.index(position) if position in outputs else None,
        }
        listed = ", ".join(
            f".{key} = {value}" for key, value in fields.items() if value is not None
        )
        entries += f"    {{{listed}}},\n"
    return f"{lists}constexpr Parameter k{row.name}Parameters[] = {{\n{entries}}};\n"


def _operand(row: Row, argument: Argument) -> str:
    name = c_name(row, row.arguments[0] if argument.same_as is not None else argument)
    return (
        f"{argument.kind.value}{{{name}}}" if argument.kind.value in ("int64_t", "double") else name
    )


def _definitions(row: Row) -> str:
    name, struct, aicore = row.name, f"{row.base or row.name}Arguments", row.text.get("aicore")
    text = _parameters(row)
    if row.ulps and not row.base:
        text += f"""constinit const MapFunction k{name}Function = {{
    .formula = AtPoint<{name}Formula>, .kernel = {name}Kernel,
    .fp32_ulps = {row.ulps[0]}, .half_ulps = {row.ulps[1]}}};
"""
    elif row.has_functor and not row.base:
        text += f"""constinit const MapFunction k{name}Function = {{
    .kernel = {name}Kernel, .half_ulps = {int(row.error is not None)}}};
"""
    if aicore and not row.base:
        text += f'extern "C" const isa::BuiltOperator foothill_operator_{aicore};\n'
    return f"""{text}constinit const Operator k{name} = {{
    .name = "aclnn{name}",
    .parameters = k{name}Parameters,
    .dtypes = k{name}Dtypes,
    .leader = {row.leader},
    .socs = {" | ".join(f"k{each}" for each in row.products) or "kEverySoc"},
    .is_in_place = {json.dumps(bool(row.base))},
    .is_built_in = true,
    .runs_on_gpu = {json.dumps(row.runs_on_gpu)},
    .promotion = Promotion::k{row.promotion.title()},
    .infer = InferRow<{struct}>,
    .build = BuildRow<{struct}>,
    .function = {f"&k{row.function}Function" if row.function else "nullptr"},
    .aicore = {f"&foothill_operator_{aicore}" if aicore else "nullptr"}}};
"""


def _phases(row: Row) -> str:
    operands = ", ".join(_operand(row, each) for each in row.arguments)
    return f"""
aclnnStatus {first_phase(row)} {{
  return foothill::FirstPhase(foothill::k{row.name}, {{{operands}}}, workspaceSize, executor);
}}

aclnnStatus aclnn{row.name}(
    {SECOND_PHASE}) {{
  return foothill::SecondPhase(foothill::k{row.name}, workspace, workspaceSize, executor, stream);
}}
"""


def _includes(paths: list[str]) -> str:
    return "".join(f'#include "{path}"\n' for path in sorted(set(paths)))


def _in_namespace(parts: list[str]) -> str:
    return "\nnamespace foothill {\n\n" + "\n".join(parts) + "\n}  // namespace foothill\n"


def family_sources(folder: Path, rows: list[Row]) -> dict[str, str]:
    """Returns the text of the family's generated sources, by their paths.

    The folder must be ops/FAMILY under one of the compiler's include folders.
    """
    here = f"ops/{folder.name}"
    own = [row for row in rows if row.family == folder.name]
    headers = [path.name for path in folder.glob("*.h")]
    functors = [name for name in headers if name.endswith("-inl.h")]
    functions = {row.function for row in own}
    files = {
        f"{here}/rows.h": '#pragma once\n\n#include "plan/row.h"\n'
        + _in_namespace([_declarations(row) for row in own]),
        # Clang's analyser looks into included code only if the file's name has this word.
        f"{here}/UnifiedSource_{folder.name}.cc": _includes(
            [
                f"{here}/rows.h",
                *(f"aclnnop/aclnn_{row.header}.h" for row in own),
                *(f"ops/{row.family}/rows.h" for row in rows if row.name in functions),
                *(f"{here}/{name}" for name in headers if name not in functors),
            ]
        )
        + _in_namespace([_definitions(row) for row in own])
        + "".join(_phases(row) for row in own),
    }
    for name in functors:
        stem = f"{here}/{name.removesuffix('-inl.h')}"
        files[f"{stem}.native.cc"] = f"""#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "{stem}.native.cc"
#include <hwy/foreach_target.h>

#include "simd/map-inl.h"
#include "{here}/{name}"
"""
        if any(row.runs_on_gpu for row in own):
            files[f"{stem}.cuda.cc"] = (
                f'#include "engines/cuda/device/map_steps.h"\n#include "{here}/{name}"\n'
            )
    return files


def names_header(rows: list[Row]) -> str:
    externs = "".join(f"extern const Operator k{row.name};\n" for row in rows)
    return '#pragma once\n\n#include "ops/table.h"\n' + _in_namespace([externs])


def table_source(rows: list[Row]) -> str:
    names = sorted(row.name for row in rows)
    entries = "".join(f"    &k{name},\n" for name in names)
    function = f"""constexpr const Operator* kOperators[] = {{
{entries}}};

std::span<const Operator* const> Operators() {{ return kOperators; }}
"""
    return '#include "ops/operators.h"\n' + _in_namespace([function])
