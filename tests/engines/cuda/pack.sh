#!/bin/bash
# Makes gpu-check: check.sh, with an archive of all that it runs at its end.
# usage: pack.sh SOURCE_DIR PYTHON OUTPUT
set -euo pipefail
source_dir=$1 python=$2 output=$3
build=$source_dir/build
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir "$work/bin" "$work/lib" "$work/lib/c++" "$work/python"
cp "$build"/bin/{foothill,gpu_test,kernel_test,gpu_bench,example_{hard_shrink,swish,hans}} "$work/bin"
cp "$build/lib64/libfoothill_cuda.so" "$work/lib"
# All but the C library, which has to be the one that NVIDIA's driver there was made for.
ldd "$work"/bin/* "$work"/lib/*.so | awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|rt|pthread)\.so/ {print $3}' |
  sort -u | xargs -d '\n' cp -t "$work/lib"
mv "$work"/lib/lib{stdc++,gcc_s}.so* "$work/lib/c++"
strip "$work"/bin/* "$work"/lib/libfoothill*
cp -r "$source_dir/tests/golden" "$work/golden"

packages=$("$python" -c 'import sysconfig; print(sysconfig.get_path("platlib"))')
cp -r "$packages"/{foothill,ml_dtypes} "$work/python"
cp "$source_dir/tests/python/test_on_gpu.py" "$source_dir/bench/gpu_torch.py" "$work"

{
  cat "$source_dir/tests/engines/cuda/check.sh"
  tar -C "$work" --exclude=__pycache__ -cz .
} >"$output"
chmod +x "$output"
size=$(stat -c %s "$output")
echo "$output: $((size >> 10)) KiB. Copy it to a machine with a GPU, and run it there."
if ((size >= 50 << 20)); then
  echo "it must stay under 50 MiB" >&2
  exit 1
fi
