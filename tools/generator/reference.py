"""Writes the reference table of the docs."""

from python_api import binding_of
from schema import Row

_PREFACE = """# Operator reference

The header `relu` is `aclnnop/aclnn_relu.h`. The dtypes are those of the tensors that have no list
of their own in angle brackets. The ulps bound the error in fp32, and then in fp16 and bf16.
"8 of S" bounds it by 8 * 2^-23 * S, plus the rounding to the output's dtype.
With 0, a result is exact.
"""
_COLUMNS = """
| Operator | Header | Arguments | Result | Dtypes | In place | Ulps | Products | Python |
|---|---|---|---|---|---|---|---|---|
"""


def _error_of(row: Row) -> str:
    if row.error is None:
        return "0"
    return f"{row.error:g} of `{row.text.get('scale', 'abs(result)')}`"


def reference_page(rows: list[Row]) -> str:
    ulps = {row.name: ", ".join(f"{each:g}" for each in row.ulps) for row in rows}
    ulps["Copy"] = "0, 0"
    in_place = {row.base for row in rows}
    page = _PREFACE
    for family in sorted({row.family for row in rows}):
        page += f"\n## {family}\n{_COLUMNS}"
        for row in rows:
            if row.family != family or row.base:
                continue
            cells = [
                f"`aclnn{row.name}`",
                f"`{row.header}`",
                f"`{row.text['arguments']}`",
                row.text["about"].replace("*", "\\*"),
                " ".join(row.dtypes),
                "yes" if row.name in in_place else "no",
                ulps.get(row.function) or _error_of(row),
                ", ".join(row.products) or "all",
                f"`{binding.name}`" if (binding := binding_of(row)) else "",
            ]
            escaped = (" ".join(cell.replace("|", "\\|").split()) for cell in cells)
            page += f"| {' | '.join(escaped)} |\n"
    return page
