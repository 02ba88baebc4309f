#!/bin/bash
# What Ascend's Clang accepts builds with a Clang, and with GCC alone.
# usage: dialect_test.sh FOOTHILL SOURCE_DIR
set -uo pipefail
foothill=$1 source_dir=$2
# shellcheck source=tests/support/expect.sh
source "$source_dir/tests/support/expect.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit

for chosen in '' g++; do
  expect 0 'warning: the condition of an ASSERT' env FOOTHILL_CXX=$chosen "$foothill" cc -DSTALE "$source_dir/tests/programs/dialect.asc" -o dialect
  expect 0 '^sum 192, 0.25, then 7$' ./dialect
  expect 0 '' env FOOTHILL_CXX=$chosen "$foothill" cc "$source_dir/tests/programs/dialect.asc" -o dialect
  expect 0 '^sum 192, 0.25, then 7$' ./dialect
  expect 1 'error: assertion.*parts > 0' ./dialect with-no-parts
done

# Clang comes first, unless the line needs the host's compiler.
# shellcheck disable=SC2317 # expect calls it
maker() { "$foothill" cc -c "$@" -o made.o && readelf -p .comment made.o; }
echo '__global__ __aicore__ void plain(GM_ADDR) {}' >plain.asc
echo 'int First(int n) { int each[n] = {n}; return each[0]; }' >gcc_only.cpp
expect 0 clang maker plain.asc
expect 0 '^[^/]*GCC' maker gcc_only.cpp
# Plain C++ goes to the host's compiler first.
echo 'int Plain() { return 1; }' >plain.cpp
echo 'struct Pair { int a, b; } pair = {.b = 1, .a = 2};' >clang_only.cpp
expect 0 '^[^/]*GCC' maker plain.cpp
expect 0 clang maker clang_only.cpp
cat plain.asc gcc_only.cpp >gcc_only.asc
expect 0 '^[^/]*GCC' maker gcc_only.asc
for flag in -fno-gnu-unique -fsanitize=address --coverage --compiler=g++; do
  expect 0 '^[^/]*GCC' maker plain.asc "$flag"
done
echo 'int Broken() { return undeclared; }' >broken.cpp
expect 1 'use of undeclared identifier[^/]*1 error generated.$' "$foothill" cc -c broken.cpp
expect 1 'not declared.*is a Clang.*install clang' env LC_ALL=C "$foothill" cc -c broken.cpp -fno-gnu-unique
expect 1 'is a Clang.*FOOTHILL_CXX=clang' "$foothill" cc -c broken.cpp --compiler g++

expect 0 '' "$foothill" op new Mixed
# The editor's command for each file is one that compiles it.
expect 0 '' "$foothill" op build Mixed -o elsewhere
expect 0 '^mixed.cpp.mixed.cpp$' python3 -c 'import json, os, subprocess
for entry in json.load(open("Mixed/compile_commands.json")):
    subprocess.run([*entry["arguments"], "-fsyntax-only"], check=True)
    print(os.path.basename(entry["file"]))'
echo '[] ' >Mixed/compile_commands.json
expect 0 'up to date' "$foothill" op build Mixed -o elsewhere
expect 0 '^.. $' cat Mixed/compile_commands.json

# An operator's kernel has the same dialect, while its host code is GCC's.
cat gcc_only.cpp >>Mixed/op_host/mixed.cpp
sed -i 's/AscendC::Add(z, x, z, count);/Add<T>(z, x, z, count) ASSERT(count > 0)/' Mixed/op_kernel/mixed.cpp
for chosen in '' g++; do
  expect 0 ' 0 of 100003' env FOOTHILL_CXX=$chosen PATH="${foothill%/*}:$PATH" Mixed/run.sh
done

# A debugger shows the values of tensors.
line=$(grep -n '// stop here' "$source_dir/tests/programs/dialect.asc" | cut -d: -f1)
expect 0 'of 64 at UB byte 0 = \{1.5, 1.5,.*LocalTensor<float> of 64 at UB byte 128 = \{192, 3,.*GlobalTensor<int> of 2 at .* = \{7, 5\}' \
  "$foothill" debug -e 'set width 0' -e "break dialect.asc:$line" -e run -e 'print narrow' -e 'print wide' -e 'print cells' -e kill -e quit -- ./dialect

# Two files may each have a class and an inline function of one name.
for number in 1 2; do
  cat >"own$number.asc" <<END
#include "kernel_operator.h"
constexpr int kNumber = $number;
__aicore__ inline int Tens() { return 10 * kNumber; }
template <class T> __aicore__ T Hundreds() { return 100 * kNumber; }
__aicore__ inline int Later();
class Kernel {
 public:
  __aicore__ inline void Process();
  AscendC::TPipe pipe;
};
__aicore__ inline void Kernel::Process() { AscendC::printf("%d ", kNumber + Tens() + Hundreds<int>() + Later()); }
__aicore__ inline int Later() { return 0; }
__global__ __aicore__ void own$number() { Kernel().Process(); }
void Launch$number() { own$number<<<1, nullptr, nullptr>>>(); }
END
done
echo '#include <acl/acl.h>
void Launch1(), Launch2();
int main() { aclrtSetDevice(0), Launch1(), Launch2(), aclrtSynchronizeDevice(); }' >own.cpp
expect 0 '^$' "$foothill" cc -O0 -Wall own1.asc own2.asc own.cpp -o own
expect 0 '^111 222 $' ./own
exit "$failed"
