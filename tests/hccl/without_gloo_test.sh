#!/bin/bash
# libhccl.so loads without Gloo, and then refuses by name.
# usage: without_gloo_test.sh PROGRAM LIBHCCL LIBFOOTHILL SOURCE_DIR
set -uo pipefail
program=$1 libhccl=$2 libfoothill=$3 source_dir=$4
# shellcheck source=tests/support/expect.sh
source "$source_dir/tests/support/expect.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cp "$libhccl" "$work"
ln -s "$libfoothill" "$work"
export LD_LIBRARY_PATH=$work${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
expect 0 'HcclGetRootInfo: it needs a Foothill that was built with Gloo' "$program" without-gloo
expect 1 '^$' grep gloo <(ldd "$libhccl")
exit "$failed"
