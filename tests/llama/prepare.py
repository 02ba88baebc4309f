"""Installs Foothill afresh, and builds llama-cpp-python against it as docs/llama-cpp.md says.

It also builds llama.cpp's own tools, and converts a model. All of this goes into one folder of the
cache, whose path it prints. A second run compiles only what has changed.
"""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

VERSION = "0.3.36"
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
OPTIONS = "-DGGML_CANN=ON -DSOC_TYPE=Ascend910B1 -DCMAKE_INSTALL_LIBDIR=llama_cpp/lib"
TOOLS = ("llama-bench", "llama-quantize")
TESTS = ("test-backend-ops", "test-llama-archs")
FOLDER = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "foothill/llama"
SOURCE = FOLDER / f"llama_cpp_python-{VERSION}"
PYTHON = FOLDER / "venv/bin/python"


def run(*command: str | Path, **settings: str) -> None:
    subprocess.run(command, env=os.environ | settings, check=True, stdout=sys.stderr)


def install_foothill(build: Path) -> None:
    shutil.rmtree(FOLDER / "kit", ignore_errors=True)
    install = ("cmake", "--install", build, "--prefix", FOLDER / "kit")
    subprocess.run(install, check=True, stdout=subprocess.DEVNULL)


def build_llama_cpp(targets: tuple[str, ...]) -> None:
    pip = (PYTHON, "-m", "pip", "--quiet")
    if not PYTHON.exists():
        run(sys.executable, "-m", "venv", FOLDER / "venv")
    run(*pip, "install", "--no-compile", "-r", Path(__file__).with_name("requirements.txt"))
    if not SOURCE.exists():
        name = "llama-cpp-python"
        run(*pip, "download", "--no-deps", "--no-binary", name, "-d", FOLDER, f"{name}=={VERSION}")
        run("tar", "-C", FOLDER, "-xf", f"{SOURCE}.tar.gz")
    in_toolkit = (FOLDER / "kit/bin/foothill", "run", "--")
    build = FOLDER / "build"
    # The tools share the package's build folder, so it must be told to leave them out again.
    package = "-DLLAMA_BUILD_TESTS=OFF -DLLAMA_BUILD_TOOLS=OFF -DLLAVA_BUILD=ON"
    tools = "-DLLAMA_BUILD_TESTS=ON -DLLAMA_BUILD_TOOLS=ON -DLLAVA_BUILD=OFF"
    install = (
        *pip,
        "install",
        "--no-build-isolation",
        f"--config-settings=build-dir={build}",
        SOURCE,
    )
    run(*in_toolkit, *install, CMAKE_ARGS=f"{OPTIONS} {package}")
    run(*in_toolkit, "cmake", "--log-level=ERROR", *tools.split(), build)
    run(
        *in_toolkit,
        "cmake",
        "--build",
        build,
        "--parallel",
        str(len(os.sched_getaffinity(0))),
        "--target",
        *targets,
    )


def convert_model() -> None:
    if (FOLDER / "converted").exists():
        return
    weights = FOLDER / "model"
    run(
        PYTHON.with_name("hf"),
        "download",
        MODEL,
        "--local-dir",
        weights,
        "--include",
        "*.json",
        "--include",
        "*.safetensors",
    )
    converter = SOURCE / "vendor/llama.cpp/convert_hf_to_gguf.py"
    run(PYTHON, converter, weights, "--outtype", "f16", "--outfile", FOLDER / "F16.gguf")
    for kind in ("Q8_0", "Q4_0"):
        quantize = (FOLDER / "kit/bin/foothill", "run", "--", FOLDER / "build/bin/llama-quantize")
        run(*quantize, FOLDER / "F16.gguf", FOLDER / f"{kind}.gguf", kind)
    (FOLDER / "converted").touch()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="Foothill's build folder")
    parser.add_argument("--without-tests", action="store_true", help="build only the tools")
    options = parser.parse_args()
    FOLDER.mkdir(parents=True, exist_ok=True)
    install_foothill(options.build)
    build_llama_cpp(TOOLS if options.without_tests else TOOLS + TESTS)
    convert_model()
    print(FOLDER)


if __name__ == "__main__":
    main()
