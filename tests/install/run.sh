#!/bin/bash
# Installs to a fresh prefix, moves it, and uses it from outside the tree as users do.
# usage: run.sh SOURCE_DIR BUILD_DIR
set -euo pipefail
trap 'echo "failed at line $LINENO" >&2' ERR
source_dir=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cmake --install "$2" --prefix "$work/first" >/dev/null
mv "$work/first" "$work/moved"
cp -r "$source_dir/examples" "$work/examples"
cd "$work/examples"
root=$work/moved

echo "Ascend's own build line"
vendor=$root/opp/vendors/customize_nn/op_api
g++ -std=c++17 -O2 swish.cpp -I"$root/aarch64-linux/include" -I"$vendor/include" \
  -L"$root/lib64" -L"$vendor/lib" -Wl,-rpath,"$root/lib64:$vendor/lib" \
  -lcust_opapi -lnnopbase -lascendcl -o swish
./swish
FOOTHILL_DEVICES=4 ASCEND_DEVICE_ID=3 ./swish >/dev/null
[[ $(ASCEND_DEVICE_ID=3 ./swish 2>&1) == *"no device 3"* ]]

echo "find_package"
cmake -S . -B build -G Ninja -DCMAKE_PREFIX_PATH="$root" >/dev/null
cmake --build build --target example_hans >/dev/null
build/example_hans

echo "every header alone, as C and as C++"
strict=(-Wall -Wextra -Wpedantic -Werror -fsyntax-only -I"$root/x86_64-linux/include")
while IFS= read -r header; do
  echo "#include <$header>" | gcc -x c -std=c99 -Wstrict-prototypes "${strict[@]}" -
  echo "#include <$header>" | g++ -x c++ -std=c++11 "${strict[@]}" -
done < <(cd "$root/include" && find acl* hccl -name '*.h' -not -path 'aclnn_kernels/*')
for header in "$root"/include/{opdev,aclnn_kernels,aclnn_kernels/common}/*.h; do
  echo "#include \"$header\""
done | g++ -x c++ -std=c++17 "${strict[@]}" -
printf 'extern "C" {\n#include <aclnn_hard_shrink.h>\n}\n#include <aclnnop/level2/aclnn_swish.h>\n' |
  g++ -x c++ "${strict[@]}" -

echo "the library exports what the headers declare, its refusals, and nothing else"
diff <(nm -D --defined-only "$root/lib64/libfoothill.so" | awk '{print $3}' | c++filt | grep -Ev '^foothill::(isa|archive|direct)::' | sed 's/(.*//' | sort) \
  <({
    find "$root"/include/acl* -type f -exec cat {} + | tr '\n' ' ' |
      grep -oP 'ACL_FUNC_VISIBILITY [^(#]*\b\K[aA]cl\w+(?=\()'
    grep -oP '^FOOTHILL_UNBUILT\(\K\w+' "$source_dir/src/runtime/unbuilt_api.cc"
    printf '%s\n' foothill::GetInfo foothill::Tile rtGetSocVersion foothill_unified_buffer
  } | sort)

echo "set_env.sh, pkg-config, and C"
# shellcheck source=/dev/null
source "$root/set_env.sh"
[[ $ASCEND_HOME_PATH == "$root" && $ASCEND_TOOLKIT_HOME == "$root" ]]
read -ra flags < <(pkg-config --cflags --libs foothill)
gcc -Wall -Wextra -Werror "$source_dir/tests/install/from_c.c" "${flags[@]}" \
  -lopapi -lacl_op_compiler -lruntime -lascend_hal -ldl -o from_c
./from_c
[[ $(command -v foothill) == "$root/bin/foothill" ]]
LD_LIBRARY_PATH='' foothill info >/dev/null
