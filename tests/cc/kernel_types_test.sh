#!/bin/bash
# A launch infers its kernel's type, however the kernel was compiled and linked.
# usage: kernel_types_test.sh FOOTHILL SOURCE_DIR
set -uo pipefail
foothill=$1 source_dir=$2
# shellcheck source=tests/support/expect.sh
source "$source_dir/tests/support/expect.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
kernels=$source_dir/tests/programs/kernel_types.asc
root=$(dirname "$foothill")/..
echo 'extern "C" int RunAll(); int main() { return RunAll(); }' >main.cpp
cores='^1 1c 122 11 1 122 1 122 '

for flags in '-O0' '-O2 --compiler g++ -fno-pie -no-pie -s'; do
  # shellcheck disable=SC2086 # they are several words
  expect 0 '^$' "$foothill" cc $flags -DWITH_CHEVRONS "$kernels" main.cpp -o program
  expect 0 "${cores}cvv \$" ./program
done

# The cpu mode of a project calls its own compiler, and puts the kernels in a library.
for flags in '-O0 -Wl,-z,ibtplt' '-O3 -Wl,-z,now'; do
  # shellcheck disable=SC2086
  expect 0 '' g++ $flags -shared -fPIC -I "$root/include" -I "$root/include/ascendc" -x c++ "$kernels" -o libkernels.so
  expect 0 '' g++ main.cpp libkernels.so -L "$root/lib64" -lfoothill -Wl,-rpath,"$root/lib64:$work" -o program
  expect 0 "$cores\$" ./program
done

cat >constant.asc <<'CODE'
#include "kernel_operator.h"
constexpr bool kIsCube = g_coreType == AscendC::AIC;
static_assert(AscendC::GetTaskRation() == 1 && AscendC::GetSubBlockIdx() == 0);
__global__ __aicore__ void kernel() { KERNEL_TASK_TYPE_DEFAULT(TYPE); }
CODE
expect 0 '^$' "$foothill" cc -c -DTYPE=KERNEL_TYPE_AIV_ONLY constant.asc
expect 1 'constant.asc:2:.*constant' "$foothill" cc -c -DTYPE=KERNEL_TYPE_MIX_AIC_1_2 constant.asc
exit "$failed"
