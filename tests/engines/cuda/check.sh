#!/bin/sh
# gpu-check: every test of the cuda engine, and then its benchmark. An archive follows this script.
# It exits with 0 if all passed, with 77 if there is no GPU, and else with 1.
set -u

mode=${1:-all}
case $mode in
  all | --tests-only) ;;
  --sanitize) command -v compute-sanitizer >/dev/null || {
    echo "--sanitize needs compute-sanitizer on the PATH" >&2
    exit 2
  } ;;
  *)
    echo "usage: $0 [--tests-only | --sanitize]    PYTHON names the interpreter that has PyTorch" >&2
    exit 2
    ;;
esac

here=$(mktemp -d) || exit 1
trap 'rm -rf "$here"' EXIT
trap 'exit 1' HUP INT TERM
tail -n "+$(($(grep -a -n -m 1 '^exit # the archive' "$0" | cut -d : -f 1) + 1))" "$0" | tar -C "$here" -xz || exit 1
export FOOTHILL_CUDA_MODULE="${FOOTHILL_CUDA_MODULE:-$here/lib/libfoothill_cuda.so}" FOOTHILL_GOLDEN_DIR="$here/golden"
unset FOOTHILL_SOC FOOTHILL_ENGINE ASCEND_DEVICE_ID
python=${PYTHON:-python3}
failed=''
skipped=''
libraries=$here/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
tool=''

# program NAME ARGUMENT...: under that tool of compute-sanitizer, if $tool names one.
program() {
  name=$1
  shift
  set -- "$here/bin/$name" "$@"
  # Some tests make CUDA's calls fail on purpose.
  [ -z "$tool" ] || set -- compute-sanitizer --tool "$tool" --error-exitcode 1 --report-api-errors no "$@"
  FOOTHILL_ENGINE=cuda LD_LIBRARY_PATH=$libraries "$@"
}

# The machine's own C++ library comes first, as the one packed here may need a newer C library.
if LD_LIBRARY_PATH=$libraries ldd "$here"/bin/* "$here"/lib/*.so 2>&1 | grep -q 'not found'; then
  libraries=$here/lib/c++:$libraries
fi

with_torch() {
  PYTHONPATH=$here/python${PYTHONPATH:+:$PYTHONPATH} "$python" "$@"
}

# step TITLE COMMAND...
step() {
  title=$1
  shift
  printf '\n== %s\n' "$title"
  "$@" || failed="$failed; $title"
}

program gpu_test --gtest_filter=GpuRuntime.MemoryIsCudas --gtest_brief=1 >"$here/first" 2>&1
if [ $? -eq 77 ]; then
  cat "$here/first"
  exit 77
fi
program foothill info | sed '/^$/,$d' | tee "$here/info"
if grep -q 'not a GPU' "$here/info"; then
  skipped="; all that needs a real GPU, as FOOTHILL_CUDA_MODULE names the simulator"
  [ "$mode" != all ] || mode=--tests-only
fi

if [ "$mode" = --sanitize ]; then
  # Only HANS has shared memory and barriers.
  for tool in racecheck synccheck; do
    step "HANS under $tool" program gpu_test --gtest_brief=1 --gtest_filter='GpuHans.*'
  done
  tool=memcheck
fi
step 'the engine' program gpu_test --gtest_brief=1 --gtest_filter='Gpu*'
step 'the kernels' program kernel_test --gtest_brief=1 --gtest_filter='Accuracy.*:Layout.*:Hans.*:HansDamage.*:Golden.*'
for example in hard_shrink swish hans; do
  step "the example $example" program "example_$example"
done
# The package is built for one version of Python.
if with_torch -c 'import sys, torch, foothill; sys.exit(not torch.cuda.is_available())' 2>"$here/why"; then
  has_torch=true
  step 'Python' with_torch "$here/test_on_gpu.py"
else
  has_torch=false
  skipped="$skipped; Python, for want of a PyTorch that has the GPU, in the version of Python that built this"
  tail -n 1 "$here/why"
fi

if [ "$mode" = all ]; then
  step 'the benchmark' program gpu_bench
  if $has_torch || with_torch -c 'import sys, torch; sys.exit(not torch.cuda.is_available())' 2>/dev/null; then
    step "PyTorch's own" with_torch "$here/gpu_torch.py"
  fi
fi

echo
[ -z "$skipped" ] || echo "skipped:${skipped#;}"
[ -z "$failed" ] || echo "FAILED:${failed#;}"
[ -z "$failed" ] && echo "all that ran passed"
exit # the archive follows
