#!/bin/bash
# What a device's compiler and runtime would refuse.
# usage: rules_test.sh FOOTHILL SOURCE_DIR
set -uo pipefail
foothill=$1 source_dir=$2
# shellcheck source=tests/support/expect.sh
source "$source_dir/tests/support/expect.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit

refused=$source_dir/tests/programs/refused.asc
for level in -O0 -O2; do
  expect 0 '^$' "$foothill" cc -Wall -Wextra "$level" "$refused" -o refused
  expect 0 '' diff <(./refused 2>&1 | sed -n 's/.*refused.asc:\([0-9]*\): warning: compiler: .*/\1/p' | sort -n) \
    <(grep -n '// refused$' "$refused" | cut -d: -f1)
done
# The notes change no value: this one is worked out by hand from the source.
expect 0 '^27.25 3$' env FOOTHILL_CHECKS=no-compiler ./refused
expect 0 '0 errors and 12 warnings' "$foothill" check -- ./refused
expect 1 '0 errors and 12 warnings' "$foothill" check --strict -- ./refused
expect 0 '0 errors and 0 warnings' "$foothill" check --strict --off compiler -- ./refused
expect 1 'notice: the program set FOOTHILL_CHECKS' "$foothill" check --strict -- env FOOTHILL_CHECKS=on ./refused

rules=$source_dir/tests/programs/host_rules.asc
expect 0 '^$' "$foothill" cc "$rules" -o rules
for fault in wrong-memory.{kind,back,operand,kernel} missing-sync.{read,write} stream-race.{operator,kernel}; do
  line=$(grep -nE "//.* $fault( |\$)" "$rules" | cut -d: -f1)
  expect 0 "host_rules.asc:$line: warning: ${fault%.*}: .*0 errors and 1 warning" "$foothill" check -- ./rules "$fault"
  expect 0 '0 errors and 0 warnings' "$foothill" check --strict --off "${fault%.*}" -- ./rules "$fault"
done
for way in none.{default,beside,source,callback,event,waited,readers,halves}; do
  expect 0 '0 errors and 0 warnings' "$foothill" check --strict -- ./rules "$way"
done
exit "$failed"
