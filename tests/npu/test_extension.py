"""examples/torch_extension, built by its own setup.py."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch_npu

EXAMPLES = Path(__file__).parents[2] / "examples"
WHEEL_HEADERS = Path(torch_npu.__file__).parent / "include"
ASCEND_HEADERS = (
    "**/acl/acl*.h",
    "**/acl/[eo]*/*.h",
    "**/ge/*.h",
    "**/graph/*.h",
    "**/hccl/hccl*.h",
)

TWICE = """
import glob, sys, torch
torch.ops.load_library(*glob.glob("with_kernel*.so"))
x = torch.randn(int(sys.argv[1]))
there, neighbour = x.npu(), x.npu()
assert torch.equal(torch.ops.example.twice(there).cpu(), 2 * x)
"""

SCALED_ADD = """
import glob, torch
torch.ops.load_library(*glob.glob("with_operator*.so"))
x, y = torch.randn(2, 1000)
torch.testing.assert_close(torch.ops.example.scaled_add(x.npu(), y.npu(), 0.5).cpu(), x + 0.5 * y)
"""

TRAINING = """
import torch
model = torch.nn.Linear(5, 3).npu()
optimizer = torch.optim.AdamW(model.parameters())
with torch.npu.stream(torch.npu.Stream()):
    x = torch.randn(4, 5).pin_memory().to("npu", non_blocking=True)
torch.npu.synchronize()
model(x).square().mean().backward()
optimizer.step()
print(x[x > 0])
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = shutil.copytree(EXAMPLES / "torch_extension", tmp_path_factory.mktemp("build") / "it")
    subprocess.run([sys.executable, "setup.py", "build_ext", "--inplace"], cwd=folder, check=True)
    return folder


def checked(folder, program, *arguments):
    command = ["foothill", "check", "--", sys.executable, "-c", program, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def test_a_kernel_runs_and_draws_no_report(built):
    done = checked(built, TWICE, "1024")
    assert done.returncode == 0, done.stderr
    assert "warning:" not in done.stderr


def test_an_overrun_is_found_despite_the_caching_allocator(built):
    done = checked(built, TWICE, "800")
    assert done.returncode != 0
    source = (built / "with_kernel.asc").read_text()
    line = source[: source.index("DataCopy(tile, in[at]")].count("\n") + 1
    assert f"with_kernel.asc:{line}:" in done.stderr
    assert "gm-bounds" in done.stderr


def test_the_habits_of_torch_npu_draw_no_report(tmp_path):
    done = checked(tmp_path, TRAINING)
    assert done.returncode == 0, done.stderr
    assert "warning:" not in done.stderr


def test_an_extension_calls_a_custom_operator(built, tmp_path):
    subprocess.run(["foothill", "op", "build", EXAMPLES / "scaled_add", "-o", tmp_path], check=True)
    settings = os.environ | {"ASCEND_CUSTOM_OPP_PATH": str(tmp_path / "opp/vendors/customize")}
    subprocess.run([sys.executable, "-c", SCALED_ADD], cwd=built, env=settings, check=True)


def test_each_of_ascends_headers_in_the_wheel_has_one_of_ours_before_it():
    ours = Path(os.environ["ASCEND_HOME_PATH"]) / "include/before_torch_npu"
    theirs = [
        path.relative_to(WHEEL_HEADERS)
        for each in ASCEND_HEADERS
        for path in WHEEL_HEADERS.glob(each)
    ]
    assert theirs
    assert [
        path for path in theirs if path.parts[0] != "torch_npu" and not (ours / path).exists()
    ] == []
