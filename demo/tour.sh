#!/bin/sh
# What `./dev demo` shows: a little of each of Foothill's three uses.
# usage: tour.sh FOLDER_OF_PROGRAMS [MODEL.safetensors]
set -eu
programs=$1
shift
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
PATH=$programs:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

heading() { printf '\n=== %s ===\n\n' "$*"; }

show() {
  printf '$ %s\n' "$*"
  "$@" 2>&1
}

heading "1. Run Ascend software: aclnn operators, on this CPU"
foothill_demo "$@"

if [ $# -eq 1 ]; then
  ln -s "$(realpath -- "$1")" "$work/model.safetensors"
else
  python3 "$here/make_model.py" "$work/model.safetensors"
fi
cd "$work"

heading "2. Write and check an Ascend C kernel: a right one, and then one with a bug on purpose"
show foothill examples
show foothill cc examples/kernels/sigmoid.asc -o sigmoid
show foothill check -- ./sigmoid
echo
show foothill cc examples/race.asc -o race
if show foothill check -- ./race; then
  echo "demo: the check missed the bug" >&2
  exit 1
fi

heading "3. Shrink a model, and get every byte back"
show foothill compress model.safetensors
show foothill decompress model.safetensors.fh -o copy.safetensors
show wc -c model.safetensors model.safetensors.fh
show cmp model.safetensors copy.safetensors
echo "The copy equals the original."

printf '\nThe demo is done. README.md shows how to install Foothill and do these yourself.\n'
