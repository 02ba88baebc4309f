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

CUBE_KERNELS = {
    "examples/kernels/tile_product.h": "matmul.asc flash_attention.asc",
    "examples/kernels/matmul.asc": "matmul.asc",
    "examples/kernels/flash_attention.asc": "flash_attention.asc",
}

# Each of these breaks a rule. A slip that only gives wrong values is for a test to find.
CUBE_MUTATIONS = [
    (
        "drop",
        r"\w+\.(EnQue|FreeTensor)\(.*;|CrossCore(Set|Wait)Flag.*;|PipeBarrier<PIPE_M>.*;",
        ";",
    ),
    ("drop", r"(LoadData|InitConstValue|Mmad|Duplicate)\(.*;|DataCopy\((bands|tile),.*;", ";"),
    ("drop", r"^ +pipe\.InitBuffer.*;", ";"),
    ("shrink", r"(InitBuffer\(.*)\);", r"\1 - 32);"),
    ("shrink", r"(InitBuffer\(.*)\);", r"\1 / 2);"),
    ("grow", r"(InitBuffer\(.*)\);", r"\1 * 400);"),
    ("grow", r"TileProduct<kTile, kTile, \w+>", "TileProduct<kTile, kTile, 512>"),
    ("place", r"TPosition::[AB]1", "TPosition::VECIN"),
    ("place", r"TPosition::[AB]1", "TPosition::A2"),
    ("place", r"TPosition::A2", "TPosition::B2"),
    ("place", r"TPosition::B2", "TPosition::A2"),
    ("place", r"TPosition::([AB]2|CO1|VECIN|VECOUT)", "TPosition::B1"),
    ("place", r"Mmad\(sums, a, b", "Mmad(sums, b, a"),
    ("core", r"KERNEL_TYPE_AIC_ONLY", "KERNEL_TYPE_AIV_ONLY"),
    ("core", r"KERNEL_TYPE_AIC_ONLY", "KERNEL_TYPE_MIX_AIC_1_2"),
    ("core", r"if ASCEND_IS_AI[CV]", "if (true)"),
    ("core", r"if ASCEND_IS_AIV", "if (g_coreType == AIV && GetSubBlockIdx() == 0)"),
    ("core", r"(GetSubBlockIdx\(\)|block)(?= \* (kShare|kWorkBytes))", "0"),
    ("shift", r"\* kFractal\]", "* kFractal + 8]"),
    ("shift", r"(Mmad\(sums)", r"\1[16]"),
    ("shift", r"(Mmad\(sums, a|Mmad\(sums, a, b|LoadData\(b)(?=,)", r"\1[16]"),
    ("shift", r"(Fixpipe\(c.start, sums|DataCopy\(bands|InitConstValue\(bands)", r"\1[4]"),
    ("fractal", r"(srcStride = )Fractals\(m\) \* 16", r"\1m"),
    ("fractal", r"(row.srcStride = )Fractals.*;", r"\g<1>1;"),
    ("fractal", r"(repeatTimes = .*);", r"\1 + 1;"),
    ("fractal", r"(repeatTimes = .*);", r"\1 / 2;"),
    ("fractal", r"ifTranspose = true", "ifTranspose = false"),
    ("fractal", r"\[i \* Fractals\(\w+\) \*", "[i *"),
    ("fractal", r"cmatrixInitVal = is_first", "cmatrixInitVal = false"),
    ("tail", r"min\((kTile|kDepth), [^()]*\)", r"\1"),
    ("flag", r"<2, PIPE_(FIX|MTE3)>", "<2, PIPE_MTE2>"),
    ("flag", r"<2, PIPE_(FIX|MTE3)>", "<2, PIPE_V>"),
    ("flag", r"<2, (PIPE_\w+)>", r"<0, \1>"),
    ("flag", r"(CrossCore\w+Flag.*\()k\w+\)", r"\g<1>7)"),
    ("flag", r"CrossCore\w+Flag.*;", r"\g<0> \g<0>"),
]


def mutants(kernels, mutations):
    for path in kernels:
        lines = (ROOT / path).read_text().splitlines()
        for number, line in enumerate(lines):
            for family, pattern, replacement in mutations:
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
        found = []
        for program in (KERNELS | CUBE_KERNELS)[path].split():
            build = [
                FOOTHILL,
                "cc",
                "-g0",
                "-w",
                f"-DOPERATOR_{source.stem}",
                program,
                "-o",
                "mutant",
            ]
            subprocess.run(build, cwd=work, check=True)
            # A mutant may loop for ever. This ends it, however busy the machine is.
            run = ["sh", "-c", "ulimit -t 10; exec ./mutant"]
            # HardShrink is tiled for the 950, whose Select needs no scratch.
            waiver = ["--off", "scratch@hard_shrink.cpp"]
            check = [FOOTHILL, "check", *waiver, "--json", "found.json", "--", *run]
            subprocess.run(check, cwd=work, capture_output=True, check=False)
            found = found or json.loads((work / "found.json").read_text())["findings"]
        return found


def most_are_reported(kernels, mutations):
    everyone = list(mutants(kernels, mutations))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        assert not any(pool.map(findings, kernels)), "the kernels themselves must be clean"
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
    return len(everyone) >= 100 and reported >= 0.95 * len(everyone)


if __name__ == "__main__":
    verdicts = [
        most_are_reported(CUBE_KERNELS, CUBE_MUTATIONS),
        most_are_reported(KERNELS, MUTATIONS),
    ]
    sys.exit(0 if all(verdicts) else 1)
