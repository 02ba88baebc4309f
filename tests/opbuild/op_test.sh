#!/bin/bash
# usage: op_test.sh SOURCE_DIR BUILD_DIR
# shellcheck disable=SC2016 # a folder's name has a dollar in it
set -uo pipefail
source_dir=$1
# shellcheck source=tests/support/expect.sh
source "$source_dir/tests/support/expect.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
cmake --install "$2" --prefix toolkit >/dev/null
# shellcheck source=/dev/null
source toolkit/bin/setenv.bash

# The CMake function, and a driver of every kind of parameter.
cp -r "$source_dir/tests/operators" .
expect 0 '' cmake -S operators -B build -G Ninja
expect 0 'aclnnAccumulate: 1 kernel instance.aclnnAffine: 2 kernel instances.aclnnRepeat: 1 kernel instance' cmake --build build
wanted='^aclnnRepeat: warning: unwritten-output: the kernel never writes 4 of the 12 bytes.*
1.5 9 3 9 6 9 
127 218 109 
161001 aclnnAffine: x is null
161002 [^
]*\(x, bias, y\) have dtypes \(fp32, int32, fp32\)[^
]*
161002 [^
]*the tiling function failed: [a-z:]*TileAffine \([^
]*definitions.cpp:35\) returned GRAPH_FAILED
406 812 
0 4 
7 8 7 8 0 0 
7 8 7 8 7 8 
.*0 errors and 1 warning in 5 kernel launches'
expect 0 "$wanted" foothill check -- build/driver
expect 0 'no AddConfig covers Ascend310P3; the definition has ascend910b' env FOOTHILL_SOC=Ascend310P3 build/driver

# Only what changed is compiled, and a header counts.
expect 0 'libcust_opapi.so: up to date' cmake --build build
sed -i 's/SetValue(1, data/SetValue(0, data/' operators/op_kernel/accumulate.cpp
expect 0 'libcust_opapi.so: 2 files compiled' cmake --build build
expect 0 '406 812 .4 0 ' build/driver
echo '#error changed' >>operators/op_kernel/repeat_tiling.h
expect 1 'repeat_tiling.h:[0-9]+:.*#error changed.*definitions.cpp failed' cmake --build build
expect 0 '406 812 .4 0 ' build/driver

# A new operator works as it is written.
expect 0 '^Wrote' foothill op new half_sum -o 'my $op'
expect 2 'exists already' foothill op new Other -o 'my $op'
expect 2 'must be like MyOperator' foothill op new ../up
expect 0 'HalfSum: 0 of 100003 results are wrong.*0 errors and 0 warnings' 'my $op/run.sh'

# Without -o, it lands where Ascend's drivers look.
cp -r 'my $op/build/opp' toolkit
expect 0 'toolkit/opp/vendors/customize/op_api/lib/libcust_opapi.so' foothill op build 'my $op'
expect 0 '^$' c++ 'my $op/main.cpp' -Itoolkit/include -Itoolkit/opp/vendors/customize/op_api/include \
  -Ltoolkit/lib64 -lascendcl -lcust_opapi -lacl_op_compiler -lnnopbase -o main
expect 0 ' 0 of 100003' ./main

expect 2 'has no folder op_host' foothill op build toolkit
expect 2 'vendor is' foothill op build 'my $op' --vendor ../x
expect 2 'the operators are HalfSum' foothill op build 'my $op' --only Other
cp 'my $op/op_kernel/half_sum.cpp' kernel.cpp
sed '/DataCopyPad(to/d' kernel.cpp >'my $op/op_kernel/half_sum.cpp'
expect 0 'aclnnHalfSum: ' foothill op build 'my $op'
expect 1 'warning: unwritten-output: the kernel never writes 400012 of the 400012 bytes of output 0' foothill check -- ./main
cp kernel.cpp 'my $op/op_kernel/half_sum.cpp'
expect 0 'aclnnHalfSum: ' foothill op build 'my $op'
sed 's/z, y, alpha/z, y, beta/' kernel.cpp >'my $op/op_kernel/half_sum.cpp'
expect 1 'half_sum.cpp:[0-9]+:.*beta.*half_sum.cpp for \(DT_FLOAT, DT_FLOAT, DT_FLOAT\) failed' foothill op build 'my $op' -j 1
rm 'my $op/op_kernel/half_sum.cpp'
expect 1 'HalfSum has no kernel: op_kernel/half_sum.cpp is missing' foothill op build 'my $op'
expect 0 ' 0 of 100003' ./main

# A kernel may be in another folder than its definition.
mkdir -p half/op_kernel
mv kernel.cpp half/op_kernel/half_sum.cpp
expect 2 'has no folder op_host' foothill op build half
expect 0 'aclnnHalfSum: ' foothill op build 'my $op' half
expect 0 ' 0 of 100003' ./main

# A changed library is linked again, and no output replaces an input.
echo 'int Helper(); extern "C" int aclnnHelperValue() { return Helper(); }' >'my $op/op_host/helper.cpp'
echo -L. -lhelper >flags
library=out/opp/vendors/customize/op_api/lib/libcust_opapi.so
for value in 1 2; do
  echo "int Helper() { return $value; }" | c++ -x c++ -fPIC -c - -o helper.o && ar rcs libhelper.a helper.o
  expect 0 "$( ((value == 1)) && echo compiled || echo 'linked again')$" foothill op build 'my $op' half -o out -- @flags
  expect 0 "^$value$" python3 -c 'import ctypes, sys; print(ctypes.CDLL(sys.argv[1]).aclnnHelperValue())' $library
done
for flag in -Wl,-Map=libhelper.a -MFhalf/op_kernel/half_sum.cpp '-MFmy $op/op_host/helper.cpp' $library; do
  expect 1 'is the input' foothill op build 'my $op' half -o out -- @flags "$flag"
done
expect 1 'op_host/helper.cpp: in function.*linking failed' foothill op build 'my $op' half -o out -- -Wl,--no-undefined
exit "$failed"
