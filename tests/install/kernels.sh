#!/bin/bash
# Builds a kernel project in each of Ascend's styles, against an install that was moved.
# usage: kernels.sh SOURCE_DIR BUILD_DIR
set -euo pipefail
trap 'echo "failed at line $LINENO" >&2' ERR
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cmake --install "$2" --prefix "$work/first" >/dev/null
mv "$work/first" "$work/moved"
mkdir "$work/tests"
cp -r "$1/tests/install/project" "$work/tests"
cp -r "$1/examples" "$work"
# shellcheck source=/dev/null
source "$work/moved/bin/setenv.bash"

for style in cpu library binary asc; do
  echo "$style"
  cmake -S "$work/tests/project" -B "$work/$style" -G Ninja -DSTYLE=$style -DCMAKE_INSTALL_PREFIX="$work/$style/out" >/dev/null
  cmake --build "$work/$style" --target install
  (cd "$work/$style/out" && LD_LIBRARY_PATH=lib:$LD_LIBRARY_PATH foothill check -- bin/squares) | grep PASS
done

echo msprof
[[ $(msprof op --launch-count=2 "$work/asc/squares") == *PASS*"relu_custom: 1 launch"* ]]
[[ $(msprof op simulator --application="$work/asc/squares now") == *PASS* ]]

echo "each kernel header alone"
while IFS= read -r header; do
  echo "#include <$header>" | foothill cc -std=c++17 -Wall -Wextra -Wshadow -Werror -fsyntax-only -x c++ -
done < <(cd "$work/moved/include" && ls ascendc/{tikicpulib,kernel_operator_list_tensor_intf}.h ascendc/{register,tiling}/*.h foothill/*.h)
