#!/bin/sh
# Builds the operators into build_out/: a .run file that installs them, and op_api/.
set -eu
cd -- "$(dirname -- "$0")"
# CMake would keep an earlier run's compiler and flags. The compiled kernels stay.
rm -f build_out/CMakeCache.txt
cmake -S . -B build_out --preset=default --no-warn-unused-cli \
  -DCMAKE_PREFIX_PATH="${ASCEND_HOME_PATH:?source set_env.sh first, or use foothill run}"
cmake --build build_out --target "${1:-package}"
