import inspect
import re
import subprocess
from pathlib import Path

import pytest

import foothill
from conftest import run_python
from foothill import _core

ROOT = Path(__file__).parents[2]
TOOLKIT = Path(foothill.__file__).parent / "toolkit"


def test_it_needs_only_numpy():
    assert (
        run_python("""
import sys, foothill, numpy as np
foothill.decompress(foothill.compress(foothill.silu(np.ones(3, "f4"))))
print(sys.modules.keys() & {"torch", "zarr", "safetensors"})
""")
        == "set()\n"
    )


def test_it_carries_its_native_libraries():
    for program in (TOOLKIT / "bin/foothill", _core.__file__):
        listing = subprocess.run(
            ["ldd", program], check=True, capture_output=True, text=True
        ).stdout
        outside = {
            name
            for name, path in re.findall(r"(\S+?)\.so\S* => (\S+)", listing)
            if TOOLKIT.resolve() not in Path(path).resolve().parents
        }
        assert outside <= {"libc", "libm", "libdl", "librt", "libpthread", "libgcc_s", "libstdc++"}


def test_the_command_builds_and_checks_a_kernel(tmp_path):
    for source in (ROOT / "examples/kernels/sigmoid.asc", ROOT / "examples/swish.cpp"):
        subprocess.run(
            ["foothill", "cc", source, "-lascendcl", "-o", tmp_path / "program"], check=True
        )
        subprocess.run(["foothill", "check", "--", tmp_path / "program"], check=True)
    assert subprocess.run(["foothill", "nonsense"], check=False).returncode == 2


def test_the_wheel_is_a_whole_toolkit(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    subprocess.run(
        ["foothill", "op", "new", "Sums", "--template", "reduction"], cwd=tmp_path, check=True
    )
    script = """set -e
source "$ASCEND_HOME_DIR/bin/setenv.bash"
echo '{"op": "Sums"}' > op.json
msopgen gen -i op.json -c ai_core-Ascend910B1 -lan cpp -out Sums
Sums/build.sh
Sums/build_out/custom_opp_*.run
api=$ASCEND_OPP_PATH/vendors/customize/op_api
c++ Sums/main.cpp -I "$DDK_PATH/runtime/include" -I "$api/include" \\
  -L "$NPU_HOST_LIB" -L "$api/lib" -lascendcl -lcust_opapi -o main
./main
python -m pytest -q Sums"""
    before = sorted(TOOLKIT.rglob("*"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    subprocess.run(["foothill", "run", "--", "bash", "-c", script], cwd=tmp_path, check=True)
    assert sorted(TOOLKIT.rglob("*")) == before


def test_cmake_finds_the_wheel(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    script = """set -e
foothill examples
cmake -S examples -B build -DCMAKE_PREFIX_PATH="$ASCEND_HOME_PATH"
cmake --build build --target example_swish
build/example_swish"""
    subprocess.run(["foothill", "run", "--", "bash", "-c", script], cwd=tmp_path, check=True)


def test_everything_public_is_documented():
    page = (ROOT / "docs/python.md").read_text()
    page += (TOOLKIT / "share/doc/foothill/operator-reference.md").read_text()
    for name in foothill.__all__:
        assert inspect.getdoc(getattr(foothill, name))
        assert f"`{name.removesuffix('_backward')}" in page


def run_examples(wanted, folder, page="python.md", **settings):
    listings = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.S | re.M)
    chosen = [listing for listing in listings if wanted(listing)]
    assert chosen
    run_python("\n".join(chosen), folder, **settings)


def test_the_examples_run(tmp_path):
    run_examples(lambda listing: "transformers" not in listing, tmp_path)


def test_the_kernel_examples_run(tmp_path):
    run_examples(lambda listing: True, ROOT, "testing-kernels.md", XDG_CACHE_HOME=str(tmp_path))
    run_examples(lambda listing: True, ROOT, "profile.md", XDG_CACHE_HOME=str(tmp_path))


def test_the_hugging_face_example_runs(tmp_path):
    from huggingface_hub import hf_hub_download

    try:
        hf_hub_download("cross-encoder/ms-marco-MiniLM-L6-v2", "model.safetensors")
    except Exception as error:  # whichever HTTP client the hub library uses
        pytest.skip(f"the model cannot be downloaded: {error}")
    run_examples(lambda listing: "transformers" in listing, tmp_path)
