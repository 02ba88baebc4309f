"""Breaks Foothill's own kernels in small ways, and requires `foothill check` to report each.

usage: mutants.py FOOTHILL SOURCE_DIR
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

FOOTHILL, ROOT = sys.argv[1], Path(sys.argv[2])

# The file to mutate, and the program that runs it.
KERNELS = {
    "examples/kernels/sigmoid.asc": "sigmoid.asc",
    "examples/kernels/pipeline.h": "add.asc",
    "examples/kernels/add_with_flags.asc": "add_with_flags.asc",
    "src/ops/activation/op_kernel/hard_shrink.cpp": "operator.asc",
    "src/ops/activation/op_kernel/sigmoid.cpp": "operator.asc",
    "src/ops/activation/op_kernel/swish_v2.cpp": "operator.asc",
}

MUTATIONS = [
    ("drop", r"(Set|Wait)Flag<.*;|[\w\[\]]+\.(EnQue|FreeTensor)\(.*;", ";"),
    ("shrink", r"(InitBuffer\(.*)\);", r"\1 - 32);"),
    ("shrink", r"(ub\.Alloc<float>\(.*)\);", r"\1 - 8);"),
    ("shift", r"\[(at|part)\]", r"[\1 + 1]"),
    ("shift", r"\[(at|part)\]", r"[\1 - 8]"),
    ("shift", r"\) \+ first,", ") + first + 32,"),
    ("tail", r"min\(tile, length - at\)", "tile"),
    ("tail", r"length = min\(([\w.]+), .*;", r"length = \1;"),
    ("tail", r"block < tiling.formerNum \?", "true ?"),
    ("tail", r"(CopyIn\(at, |Compute\()count\)", r"\1count / 16 * 16)"),
    ("tail", r"CopyOut\(at, count\)", "CopyOut(at, (count + 15) / 16 * 16)"),
    ("tail", r"count \+ kLanes - 1", "count"),
    ("tail", r"DataCopyPad\((\S+ \S+) row.*;", r"DataCopy(\1 count);"),
]


def mutants():
    for path in KERNELS:
        lines = (ROOT / path).read_text().splitlines()
        for number, line in enumerate(lines):
            for family, pattern, replacement in MUTATIONS:
                for match in re.finditer(pattern, line):
                    changed = (
                        line[: match.start()] + match.expand(replacement) + line[match.end() :]
                    )
                    yield family, path, number, changed


def findings(path, number=None, changed=None):
    source = ROOT / path
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        shutil.copytree(source.parent, work, dirs_exist_ok=True)
        shutil.copy(ROOT / "tests/programs/operator.asc", work)
        lines = source.read_text().splitlines()
        if changed is not None:
            lines[number] = changed
        (work / source.name).write_text("\n".join(lines) + "\n")
        build = [FOOTHILL, "cc", "-g0", f"-DOPERATOR_{source.stem}", KERNELS[path], "-o", "mutant"]
        subprocess.run(build, cwd=work, check=True)
        # A mutant may loop for ever. This ends it, however busy the machine is.
        run = ["sh", "-c", "ulimit -t 10; exec ./mutant"]
        check = [FOOTHILL, "check", "--json", "found.json", "--", *run]
        subprocess.run(check, cwd=work, capture_output=True, check=False)
        return json.loads((work / "found.json").read_text())["findings"]


def main():
    everyone = list(mutants())
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        assert not any(pool.map(findings, KERNELS)), "the kernels themselves must be clean"
        results = list(pool.map(lambda mutant: findings(*mutant[1:]), everyone))
    outcomes = Counter()
    for (family, path, number, changed), found in zip(everyone, results, strict=True):
        severities = {finding["severity"] for finding in found}
        outcome = "error" if "error" in severities else "warning" if found else "MISSED"
        outcomes[family, outcome] += 1
        if outcome != "error":
            print(f"{outcome}: {path}:{number + 1}: {changed.strip()}")
    for (family, outcome), count in sorted(outcomes.items()):
        print(f"{family:8}{outcome:8}{count:4}")
    reported = sum(bool(found) for found in results)
    print(f"{reported} of {len(everyone)} mutants are reported")
    return 0 if len(everyone) >= 100 and reported >= 0.95 * len(everyone) else 1


if __name__ == "__main__":
    sys.exit(main())
