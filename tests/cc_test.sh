#!/bin/bash
# usage: cc_test.sh FOOTHILL SOURCE_DIR
# shellcheck disable=SC2016 # a folder's name has a dollar in it
set -uo pipefail
foothill=$1 source_dir=$2
# shellcheck source=tests/expect.sh
source "$source_dir/tests/expect.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
strict=(-Wall -Wextra -Werror)

for source in "$source_dir"/examples/kernels/*.asc; do
  expect 0 '^$' "$foothill" cc "${strict[@]}" "$source" -o example
  expect 0 'PASS.*0 errors and 0 warnings in 1 kernel launch$' "$foothill" check -- ./example
done

expect 0 '^$' "$foothill" cc "${strict[@]}" "$source_dir/tests/programs/launches.asc" -o launches
expect 0 '^PASS$' ./launches

# Separate steps, the host's source first, and names that a shell would trip over.
mkdir 'my $dir'
echo 'constexpr int kFull = 200000;' >'my $dir/size.h'
cat >'my $dir/a kernel.asc' <<'CODE'
#include "size.h"
extern "C" __global__ __aicore__ void big() {
  AscendC::TPipe pipe;
  AscendC::TBuf<> buffer;
  pipe.InitBuffer(buffer, kFull);
}
CODE
cat >main.cpp <<'CODE'
#include "acl/acl.h"
#include "aclrtlaunch_big.h"
int main() { return aclrtSetDevice(0) || aclrtlaunch_big(1, nullptr) || aclrtSynchronizeDevice(); }
CODE
expect 0 '^$' "$foothill" cc main.cpp 'my $dir/a kernel.asc' -lascendcl -o together
expect 1 'a kernel.asc:5: error: ub-capacity.*pipe.InitBuffer' ./together
expect 0 '^$' env FOOTHILL_SOC=Ascend950PR ./together
expect 0 '^$' "$foothill" cc --launch-headers made/all.h 'my $dir/a kernel.asc'
expect 0 '^$' "$foothill" cc -c -MMD --soc Ascend310P1 --npu-arch=dav-2201 -I made main.cpp 'my $dir/a kernel.asc'
expect 0 '^a\\ kernel.o:.*size.h' cat 'a kernel.d'
expect 0 '^$' "$foothill" cc main.o 'a kernel.o' -o apart
expect 0 '^$' ./apart
expect 0 'a kernel.asc:2$' addr2line -e apart "$(nm apart | awk '$3 == "big" {print $1}')"

# shellcheck disable=SC2317 # expect calls it
compile() { printf '#include "kernel_operator.h"\n%b\n' "$1" >bad.asc && "$foothill" cc -fsyntax-only bad.asc; }
expect 1 'bad.asc:5:[0-9]+: error:.*undeclared' compile '__global__ void k() {}\nvoid f() { k<<<1,\n0, nullptr>>>();\nundeclared; }'
expect 1 'bad.asc:3:[0-9]+: error' compile '__global__ void k() {}\nvoid f() { k<<<1>>(); }'
expect 1 'bad.asc:2:.*missing.h' compile '#include "missing.h"'
expect 1 'does not support MicroAPI' compile 'using namespace AscendC::MicroAPI;'
expect 1 'does not support Simt' compile 'using namespace AscendC::Simt;'
expect 1 'does not support Matmul' compile 'matmul::Matmul<int, int, int> m;'
expect 1 'bad.asc:3:.*does not support the cube unit' compile 'AscendC::TBuf<AscendC::TPosition::A1> declared;\nvoid f(AscendC::TPipe& pipe) { pipe.InitBuffer(declared, 32); }'

expect 2 'needs a file' "$foothill" cc
expect 2 '-o needs a value' "$foothill" cc main.cpp -o
expect 2 '"gpu".*Ascend910B1' "$foothill" cc --soc gpu main.cpp
expect 1 'nothing.asc' "$foothill" cc nothing.asc
expect 127 'cannot run "no-such-c' env FOOTHILL_CXX=no-such-c++ "$foothill" cc main.cpp
expect 0 'Example' "$foothill" cc --help
exit "$failed"
