"""Writes the aclnnop/ headers."""

import textwrap

from schema import Argument, Row

FIRST_PHASE_ENDING = ["uint64_t* workspaceSize", "aclOpExecutor** executor"]
SECOND_PHASE = (
    "void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream"
)
# llama.cpp includes these headers, and calls nothing in them.
_INCLUDED_BUT_NOT_CALLED = ("grouped_matmul_v3", "recurrent_gated_delta_rule")


def c_name(row: Row, argument: Argument) -> str:
    return f"{argument.name}Ref" if row.base and argument is row.arguments[0] else argument.name


def first_phase(row: Row) -> str:
    """Returns the name of the row's first phase, with its parameters."""
    parameters = []
    for argument in row.in_c:
        c_type = argument.kind.in_c
        if argument.kind.name == "Tensor":
            is_written = argument.kind.access != "Read" or c_name(row, argument) != argument.name
            c_type = "aclTensor*" if is_written and not argument.is_const else "const aclTensor*"
        parameters.append(f"{c_type} {c_name(row, argument)}")
    listed = ",\n    ".join([*parameters, *FIRST_PHASE_ENDING])
    return f"aclnn{row.name}GetWorkspaceSize(\n    {listed})"


def _comment(row: Row) -> str:
    paragraphs = [row.text["about"], *row.text.get("notes", "").split("\n\n")]
    if row.base:
        paragraphs = [f"This is aclnn{row.base} with its first tensor as its output."]
    filled = [textwrap.fill(each.replace("*/", "* /"), 94) for each in paragraphs if each]
    return "/* " + "\n\n".join(filled).replace("\n", "\n * ").replace(" * \n", " *\n") + " */"


def _header(name: str, rows: list[Row]) -> str:
    guard = f"FOOTHILL_ACLNNOP_ACLNN_{name.upper()}_H_"
    declarations = "".join(
        f"{_comment(row)}\nACL_FUNC_VISIBILITY aclnnStatus {first_phase(row)};\n\n"
        f"ACL_FUNC_VISIBILITY aclnnStatus aclnn{row.name}(\n    {SECOND_PHASE});\n\n"
        for row in rows
    )
    for_cpp = "".join(
        f'\n#include "{row.text["cpp"]}"\n' for row in rows if "cpp" in row.text and not row.base
    )
    also = "".join(f'#include "{row.text["also"]}"\n' for row in rows if "also" in row.text)
    return f"""#ifndef {guard}
#define {guard}

#include "aclnn/aclnn_base.h"
{also}
#ifdef __cplusplus
extern "C" {{
#endif

{declarations}#ifdef __cplusplus
}}
{for_cpp}#endif

#endif /* {guard} */
"""


def c_headers(rows: list[Row]) -> dict[str, str]:
    """Returns the text of each header, by its path in an include folder."""
    files = {
        f"aclnnop/aclnn_{name}.h": "/* Foothill does not have this operator. */\n"
        '#include "aclnn/aclnn_base.h"\n'
        for name in _INCLUDED_BUT_NOT_CALLED
    }
    for name in {row.header for row in rows}:
        own = [row for row in rows if row.header == name]
        files[f"aclnnop/aclnn_{name}.h"] = _header(name, own)
        if any(row.text.get("top_level") == "yes" for row in own):
            files[f"aclnn_{name}.h"] = (
                "/* Ascend programs include this header both with and without its folder. */\n"
                f'#include "aclnnop/aclnn_{name}.h"\n'
            )
    return files
