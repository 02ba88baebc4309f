"""Prints how the table in docs/operators.md differs from the operators that there are.

usage: operator_table.py SWEEP.json PAGE
"""

import json
import re
import sys
from pathlib import Path

sweep, page = map(Path, sys.argv[1:])
include = Path(__file__).parents[1] / "include/aclnnop"
actual = {
    (result["aclnn_name"], result["dtype"]): result["allowed_ulps"]
    for result in json.loads(sweep.read_text())["results"]
    if result["engine"] == "native" and result["dtype"] in ("fp32", "fp16", "bf16")
}
listed = {}
for line in re.findall(r"^\| `aclnn.*", page.read_text().split("\n## ")[0], re.M):
    names, header, *_, in_place, ulps = (cell.strip() for cell in line.strip("|").split(" | "))
    for name in re.findall(r"`aclnn(\w+)`", names):
        for form in [name, *([f"Inplace{name}"] if in_place == "yes" else [])]:
            if f" aclnn{form}(" not in (include / f"aclnn_{header.strip('`')}.h").read_text():
                print(f"{header} does not declare {form}")
            fp32, half = map(float, ulps.split(", "))
            listed |= {(f"aclnn{form}", dtype): half for dtype in ("fp16", "bf16")}
            listed[f"aclnn{form}", "fp32"] = fp32
for key in sorted(actual.keys() | listed.keys()):
    if actual.get(key) != listed.get(key):
        print(f"{key} has {actual.get(key)}, and the page says {listed.get(key)}")
