"""llama.cpp's Ascend back end, as prepare.py has built it, against its own CPU back end."""

import json
import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from prepare import FOLDER, OPTIONS, PYTHON, VERSION

FOOTHILL = FOLDER / "kit/bin/foothill"
GENERATE = (PYTHON, Path(__file__).with_name("generate.py"))

# docs/llama-cpp.md gives the cause of each.
GGML_BUGS = {
    r"CONCAT\(type=i?q": 80,
    r"SET_ROWS\(type_src=f16,type_dst=f32,": 16,
    r"GET_ROWS\(type=q8_0,.*vs0=1": 4,
    r"MUL_MAT_ID\(.*amax=100000": 3,
    r"RMS_NORM_MUL_ROPE\(": 2,
}

# The CPU back end rounds the activations of a quantised matmul to 8 bits, which moves its logits.
NEAR_TIE = {"F16": 0.02, "Q8_0": 0.25, "Q4_0": 0.25}


def under(mode, *command):
    done = subprocess.run(
        [FOOTHILL, mode, "--", *command],
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    done.stdout = re.sub(r"\x1b\[[0-9;]*m", "", done.stdout)
    return done


def generate(model, *options):
    done = under("run", *GENERATE, FOLDER / f"{model}.gguf", *options)
    assert done.returncode == 0, done.stderr[-2000:]
    assert ("offloaded 31/31 layers" in done.stderr) == ("--device" in options)
    return json.loads(done.stdout)


def test_the_docs_give_this_command():
    page = (Path(__file__).parents[2] / "docs/llama-cpp.md").read_text()
    assert f'CMAKE_ARGS="{OPTIONS}"' in page
    assert f"llama-cpp-python=={VERSION}" in page


@pytest.mark.parametrize("flash", [["--flash"], []], ids=["flash", "plain"])
@pytest.mark.parametrize("model", NEAR_TIE)
def test_greedy_tokens_are_the_cpus_but_for_near_ties(model, flash):
    tokens = generate(model, "--device", *flash)["tokens"]
    shortfalls = generate(model, "--follow", json.dumps(tokens), *flash)["shortfalls"]
    print(
        f"{model}: {shortfalls.count(0)} of {len(tokens)} equal, worst margin {max(shortfalls):.3f}"
    )
    assert len(shortfalls) == 32
    assert max(shortfalls) <= NEAR_TIE[model]


@pytest.mark.parametrize("options", [["F16"], ["Q4_0", "--flash"]], ids=["F16", "Q4_0"])
def test_check_finds_no_error_in_a_generation(options):
    model, *rest = options
    done = under("check", *GENERATE, FOLDER / f"{model}.gguf", "--device", "--steps", "4", *rest)
    assert done.returncode == 0, done.stderr[-3000:]
    assert " error: " not in done.stderr


def test_backend_ops_fail_only_for_ggmls_own_bugs():
    output = under("run", FOLDER / "build/bin/test-backend-ops", "-b", "CANN0").stdout
    failed = re.findall(r"(\w+\(\S*\)): FAIL$", output, re.MULTILINE)
    causes = Counter(
        next((bug for bug in GGML_BUGS if re.match(bug, case)), case) for case in failed
    )
    assert causes == GGML_BUGS
    assert "6091/6196 tests passed" in output


@pytest.mark.parametrize("name", ["ROPE", "GROUP_NORM", "POOL_2D"])
def test_the_operators_that_overrun_pass_alone(name):
    done = under("run", FOLDER / "build/bin/test-backend-ops", "-b", "CANN0", "-o", name)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
