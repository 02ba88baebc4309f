#!/bin/bash
# usage: cc_test.sh FOOTHILL SOURCE_DIR
# shellcheck disable=SC2016 # a folder's name has a dollar in it
set -uo pipefail
foothill=$1 source_dir=$2
# shellcheck source=tests/support/expect.sh
source "$source_dir/tests/support/expect.sh"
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
expect 1 'does not support IterateBatch' compile '#include "lib/matmul_intf.h"\nusing T = matmul::MatmulType<matmul::TPosition::GM, CubeFormat::ND, half>;\nvoid f(matmul::Matmul<T, T, T>& m) { m.IterateBatch(); }'

# A name outside ASCII, which GCC's preprocessor spells in its own way; and a suffix in capitals.
cat >名字.ASC <<'CODE'
#include "acl/acl.h"
#include "aclrtlaunch_加法é.h"
extern "C" __global__ __aicore__ void 加法é(int n) { AscendC::printf("ran %d\n", n); }
int main() {
  aclrtSetDevice(0);
  加法é<<<1, nullptr, nullptr>>>(1);
  aclrtlaunch_加法é(1, nullptr, 2);
  aclrtSynchronizeDevice();
  加法é<<<0, nullptr, nullptr>>>(3);
}
CODE
echo "'名字.ASC' -MMD \"-o\" named" >words
expect 0 '^$' "$foothill" cc @words
expect 0 'ran 1.ran 2' ./named
expect 0 '名字.ASC:9: error.*kernel 加法é' ./named
expect 1 '^$' grep aclrtlaunch_ named.d

# A message about a launch header does not name the scratch folder.
printf 'extern "C" int aclrtlaunch_big();\n#include "aclrtlaunch_big.h"\n' >clash.cpp
expect 1 '^In file included from clash.cpp:2[^/]*aclrtlaunch_big.h:[0-9]+:[0-9]+: error' \
  "$foothill" cc -fsyntax-only clash.cpp 'my $dir/a kernel.asc'

# A library is closed while its launch is queued. The second is linked without our flags.
cat >queued.asc <<'CODE'
#include <unistd.h>
#include "acl/acl.h"
__global__ __aicore__ void Await(int gate, GM_ADDR) { char c; read(gate, &c, 1); AscendC::printf("ran\n"); }
extern "C" void Queue(int gate) {
  static void* large;  // A launch that has little memory may run at once.
  aclrtSetDevice(0);
  aclrtMalloc(&large, 4 << 20, ACL_MEM_MALLOC_HUGE_FIRST);
  Await<<<1, nullptr, nullptr>>>(gate, static_cast<GM_ADDR>(large));
}
CODE
cat >closer.cpp <<'CODE'
#include <dlfcn.h>
#include <unistd.h>
#include "acl/acl.h"
int main(int, char** argv) {
  int gate[2];
  void* library = dlopen(argv[1], RTLD_NOW);
  if (pipe(gate) != 0 || library == nullptr) return 2;
  reinterpret_cast<void (*)(int)>(dlsym(library, "Queue"))(gate[0]);
  return dlclose(library) || close(gate[1]) || aclrtSynchronizeDevice();
}
CODE
echo '{ global: Queue; local: *; };' >queued.map
expect 0 '' "$foothill" cc -c -fPIC queued.asc
expect 0 '^$' "$foothill" cc closer.cpp -ldl -o closer
expect 0 '^$' "$foothill" cc -shared queued.o -o ours.so
expect 0 'NODELETE' readelf -d ours.so
expect 0 '^$' c++ -shared queued.o -Wl,--version-script=queued.map -o plain.so
for library in ours plain; do expect 0 '^ran$' ./closer ./$library.so; done

# No output replaces an input.
mkdir kept && cd kept || exit
printf '#include "a header.h"\n#include <头.h>\nint Helper();\nint main() { return Helper(); }\n' >k.asc
echo '// mine' | tee 'a header.h' >头.h
echo 'int Helper() { return 0; }' | c++ -x c++ -c - -o helper.o
ar rcs libhelper.a helper.o
echo '{ local: *; };' >exports.map
echo 'k.asc -o flags' >flags
ln k.asc hard
for link in soft k.o k.s k.d a.out; do ln -s k.asc $link; done
before=$(cksum ./*)
while read -r -a words; do
  expect 1 'is the input.*never replaced' "$foothill" cc k.asc -isystem . "${words[@]}" </dev/null
done <<'LINES'
-o k.asc
-osoft
--output=hard
-c -o ../kept/k.asc
-E -o k.asc
-c
-S
-fsyntax-only -MD
helper.o
-c -o new.o -MD -MF k.asc
-c -o new.o -MMD -MF头.h
-c -o new.o -Wp,-MD,头.h
-M -MF 头.h
-o 头.h
helper.o -o helper.o
-L. -lhelper -o libhelper.a
-Wl,--whole-archive,libhelper.a -o libhelper.a
-Wl,--version-script=exports.map -o exports.map
helper.o -o new -Wl,-Map=k.asc
helper.o -o new -Xlinker -Map -Xlinker helper.o
@flags
--launch-headers k.asc
--launch-headers new/../k.asc
--launch-headers 头.h
LINES
expect 1 '"a header.h" is the input' "$foothill" cc k.asc -I. -o 'a header.h'
for redirected in '-x c++ - -o k.asc <k.asc' '-x c++ - -I. -o 头.h <k.asc' '-E k.asc >>hard'; do
  expect 1 'is the input' sh -c "\"\$0\" cc $redirected" "$foothill"
done
expect 0 '' test "$before" = "$(cksum ./*)"
for _ in first again; do
  expect 0 '^$' "$foothill" cc -shared -fPIC -I. k.asc -Wl,-soname,libk.so -o libk.so
done
cd .. || exit
expect 0 '^$' "$foothill" cc --launch-headers made/all.h -I made main.cpp 'my $dir/a kernel.asc'

# With many kernels, one header stays small, and still leads to every kernel.
seq -f '__global__ __aicore__ void many%g() {}' 1000 >many.asc
expect 0 '^$' "$foothill" cc --launch-headers many/all.h many.asc
expect 0 '^100$' grep -c aclrtlaunch_many many/aclrtlaunch_many1.h
printf '#include "aclrtlaunch_many1.h"\nauto last = aclrtlaunch_many999;\n' >last.cpp
expect 0 '^$' "$foothill" cc -c -I many last.cpp

# The cache sees every change. The program's status is the sum of what each part gives.
mkdir -p cached/{first,second} && cd cached || exit
cat >sum.cpp <<'CODE'
#include <part.h>
int Linked();
int main() { return kHeader + Linked() + (static_cast<char>(-1) < 0 ? 0 : 16); }
CODE
echo 'constexpr int kHeader = 1;' >second/part.h
printf '#!/bin/sh\nexec c++ $EXTRA "$@"\n' >wrapper && chmod +x wrapper
archive() { echo "int Linked() { return $1; }" | c++ -x c++ -c - -o linked.o && ar rcs "$2/liblinked.a" linked.o; }
# shellcheck disable=SC2317 # expect calls it
sum() { CPATH=first:second LIBRARY_PATH=first:second "$foothill" cc --compiler ./wrapper --cache objects sum.cpp -llinked -o sum && ./sum; }
export EXTRA=-fsigned-char
archive 2 second
expect 3 '^$' sum
mine=objects/$(printf '%032d' 0).o
touch "$mine"
before=$(ls -iR objects)
archive 4 second
expect 5 '^$' sum
archive 6 first
expect 7 '^$' sum
expect 0 '' test "$before" = "$(ls -iR objects)"
echo 'constexpr int kHeader = 2;' >first/part.h
expect 8 '^$' sum
EXTRA=-funsigned-char
expect 24 '^$' sum
cat >first/part.h <<'CODE'
asm(".pushsection .rodata; kHeader: .incbin \"byte\"; .popsection");
extern "C" const char kHeader;
CODE
for byte in 1 2; do
  printf '%b' "\\0$byte" >byte
  expect $((22 + byte)) '^$' sum
done
expect 0 '^objects/[0-9a-f]{32}/[0-9a-f]{32}.o$' echo objects/*/*
expect 0 '' test -e "$mine"
cd .. || exit

echo @again >again
expect 2 '"again" names itself' "$foothill" cc @again
expect 2 'cannot go to standard output' "$foothill" cc main.cpp -o -
expect 2 'cannot go to standard output' "$foothill" cc main.cpp --launch-headers -
expect 2 'needs a file' "$foothill" cc
expect 2 '-o needs a value' "$foothill" cc main.cpp -o
expect 2 '"gpu".*Ascend910B1' "$foothill" cc --soc gpu main.cpp
expect 1 'nothing.asc' "$foothill" cc nothing.asc
expect 127 'cannot run "no-such-c' env FOOTHILL_CXX=no-such-c++ "$foothill" cc main.cpp
expect 0 'Example' "$foothill" cc --help
exit "$failed"
