"""Builds two extensions for torch_npu: foothill run -- python setup.py build_ext --inplace"""

from pathlib import Path

import torch_npu
from setuptools import Extension, setup
from torch.utils.cpp_extension import BuildExtension
from torch_npu.utils.cpp_extension import NpuExtension

PLUGIN = Path(torch_npu.__file__).parent / "include/third_party/op-plugin"


class BuildWithKernels(BuildExtension):  # type: ignore[misc]
    def build_extension(self, extension: Extension) -> None:
        if not extension.sources[0].endswith(".asc"):
            super().build_extension(extension)
            return
        out = Path(self.get_ext_fullpath(extension.name))
        out.parent.mkdir(parents=True, exist_ok=True)
        self.spawn(
            [
                *("bisheng", "-x", "asc", "--npu-arch=dav-2201", "-shared", "-fPIC", "-std=c++17"),
                *(*extension.sources, "-o", str(out), "-ltorch_npu", "-ltorch_cpu", "-lc10"),
                *(f"-I{folder}" for folder in extension.include_dirs),
                *(f"-L{folder}" for folder in extension.library_dirs),
            ]
        )


setup(
    name="torch_extension",
    ext_modules=[
        NpuExtension("with_kernel", ["with_kernel.asc"]),
        NpuExtension(
            "with_operator",
            ["with_operator.cpp"],
            include_dirs=[str(PLUGIN), str(PLUGIN / "op_plugin/include")],
            extra_compile_args=["-O0", "-g0", "-DCURRENT_VERSION=V2R14"],
        ),
    ],
    cmdclass={"build_ext": BuildWithKernels.with_options(use_ninja=False)},
)
