#!/bin/bash
# The compiler for `foothill op build` in `./dev lint`. An operator's source makes sense only with the
# macros and the header that this build gives it, so clang-tidy takes them from here.
set -eu
flags=()
for ((i = 1; i <= $#; ++i)); do
  case ${!i} in
    -E | -fno-gnu-unique | -fno-working-directory | -fpermissive | -D__global__=* | -DFOOTHILL_MARKS_FUNCTIONS) ;;
    -o | -x) ((++i)) ;;
    */op_host/*.cpp | */op_kernel/*.cpp) file=${!i} ;;
    *) flags+=("${!i}") ;;
  esac
done
if [ -n "${file:-}" ]; then
  # Clang knows <<<>>> only in CUDA, and its analyser loses count of a tiling key's arguments.
  copy=$(mktemp "build/tidy/XXXXXX.${file##*/}")
  sed 's/.*<<<.*//' "$file" >"$copy"
  clang-tidy --quiet --checks='-clang-analyzer-*' "$copy" -- -fno-caret-diagnostics "${flags[@]}" >&2
  rm "$copy"
fi
exec c++ "$@"
