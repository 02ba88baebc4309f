#!/bin/bash
# What a user sees of the cuda engine where there is no GPU, and on the simulator.
# usage: cli_test.sh FOOTHILL SIMULATOR SOURCE_DIR
set -uo pipefail
foothill=$1 simulator=$2 source_dir=$3
# shellcheck source=tests/support/expect.sh
source "$source_dir/tests/support/expect.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
libraries=$(dirname "$foothill")/../lib64

expect 0 'cuda engine +(not )?built; it has not yet run on a GPU' "$foothill" info
expect 0 '^$' "$foothill" cc "$source_dir/examples/kernels/add.asc" -o "$work/kernel"

export FOOTHILL_ENGINE=cuda
if [[ -f $libraries/libfoothill_cuda.so ]]; then
  expect 1 'finds no GPU to use: cudaError' env CUDA_VISIBLE_DEVICES=-1 "$foothill" info
fi
cp "$libraries/libfoothill.so" "$work"
expect 1 'cuda engine is not built.*nvcc' env LD_LIBRARY_PATH="$work" "$foothill" info
expect 1 'module does not load.*absent' env FOOTHILL_CUDA_MODULE="$work/absent" "$foothill" info

export FOOTHILL_CUDA_MODULE=$simulator
expect 0 'Engine +cuda.*Devices +2.*not a GPU' "$foothill" info
expect 0 'native .* ok .*cuda .* ok .* 0 failed' "$foothill" accuracy "$source_dir/examples/swish_cases.json"
expect 1 'an Ascend C kernel runs on the virtual core' "$work/kernel"
expect 1 'cannot watch the cuda engine' "$foothill" check -- "$work/kernel"
exit "$failed"
