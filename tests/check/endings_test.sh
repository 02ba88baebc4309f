#!/bin/bash
# Kernels that crash, exit or never end, and journals that lose records.
# usage: endings_test.sh FOOTHILL SOURCE_DIR
# shellcheck disable=SC2016 # the inner shells expand these variables
set -uo pipefail
foothill=$1 source_dir=$2
# shellcheck source=tests/support/expect.sh
source "$source_dir/tests/support/expect.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
ulimit -c 0
ulimit -S -s 8192

# These cases mostly sleep, so they run side by side. The time limit turns a hang into a failure.
sleepers=()
expect_meanwhile() {
  { expect "$1" "$2" timeout -s KILL 120 "${@:3}" && exit "$failed"; } &
  sleepers+=($!)
}
place() { echo "${1##*/}:$(grep -nE "// $2\$" "$1" | cut -d: -f1)"; }
status_of() { echo $((128 + $(kill -l "$1"))); }

source=$source_dir/tests/programs/endings.asc
expect 0 '^$' "$foothill" cc "$source" -o endings
earlier="$(place "$source" alignment): error: alignment"
[[ $(uname -m) == x86_64 ]] && trap_signal=ILL || trap_signal=TRAP
for pair in divide:FPE overflow:SEGV null:SEGV call:SEGV bus:BUS trap:$trap_signal abort:ABRT; do
  way=${pair%:*} signal=${pair#*:}
  report="$earlier.*$(place "$source" "$way"): error: crash: the kernel culprit crashed with SIG$signal"
  expect "$(status_of "$signal")" "$report.*block 0" ./endings "$way"
  expect 1 "$report.*block 7.*foothill check: 2 errors" "$foothill" check -- ./endings "$way" - 8
done
expect 139 'a stack overflow' ./endings overflow
expect 9 'crashed with SIGSEGV: a bad access to address 0x0' ./endings null handler
expect 134 'crashed with SIGABRT.*culprit never finished' "$foothill" profile -- ./endings abort
expect 0 '^$' "$foothill" cc -g0 "$source" -o bare
expect 134 'bare\+0x[0-9a-f]+ \(build with -g.*endings.asc:[0-9]+: note: its last instruction was DataCopy' ./bare abort

for way in _exit kill; do
  expect 1 "culprit never finished.*$earlier.*1 error.*incomplete" "$foothill" check -- ./endings "$way"
done
expect 1 '1 error and 0 warnings in 1 kernel launch.*\(1 time\)$' "$foothill" check -- ./endings only-the-error
expect 1 'culprit never finished.*0 errors.*incomplete' "$foothill" check --json out.json -- ./endings fine _exit
expect 0 '"complete": false.*"unfinished_kernels": \[[^]]*"culprit"' cat out.json

for tool in check profile; do
  journal=FOOTHILL_${tool^^}_JOURNAL
  for script in "rm \$$journal; ./endings fine" "./endings fine; : >\$$journal" "./endings fine; truncate -s -9 \$$journal" \
    "rm \$$journal; touch \$$journal; ./endings fine" 'trap "" XFSZ; ulimit -f 0; ./endings fine' './endings fine no-descriptors'; do
    expect 1 'from the program went missing' "$foothill" "$tool" -- sh -c "$script"
  done
done
expect 1 '1 error and 0 warnings in 1 kernel launch.  error' "$foothill" check -- sh -c './endings only-the-error; rm $FOOTHILL_CHECK_JOURNAL'
expect 1 '1 error and 0 warnings in 1 kernel launch.  error' "$foothill" check -- ./endings only-the-error close-all
expect 1 "$earlier" "$foothill" check -- sh -c './endings only-the-error &'
expect 0 'the program set FOOTHILL_CHECKS to "off"' "$foothill" check -- env FOOTHILL_CHECKS=off ./endings fine

# The program lingers until this script closes its end of the pipe.
mkfifo hold
exec 9<>hold
expect 1 'went on running' "$foothill" check -- sh -c 'exec 9>&-; ./endings fine linger <hold >out 2>&1 & until [ -s out ]; do sleep 0.05; done'
expect 0 'left a process running' "$foothill" check -- sh -c 'exec 9>&-; cat <hold >out 2>&1 &'
exec 9>&-

# With --json -, standard output holds the JSON and nothing else.
for tool in check profile; do
  expect 0 '^\{.*"complete": true.*\}$' sh -c '"$@" 2>said' sh "$foothill" "$tool" --json - -- ./endings fine
  expect 0 'wait 0' cat said
  expect 1 '^$' test -e ./-
done

timeout=507046
for blocks in 1 8; do expect_meanwhile 3 "$earlier" ./endings exit - $blocks; done
# Which thread gets to exit first varies.
for _ in {1..20}; do expect 3 '^$' timeout -s KILL 120 ./endings all-exit - 48; done
expect_meanwhile 3 'culprit never finished' "$foothill" check -- ./endings all-exit - 48
for way in issuing silent; do
  for blocks in 1 8; do expect_meanwhile 0 "^wait $timeout\$" ./endings $way - $blocks; done
  expect_meanwhile 0 "destroy $timeout\$" ./endings $way destroy 8
  expect_meanwhile 0 'force 0$' ./endings $way force
  expect_meanwhile 0 "finalize $timeout\$" ./endings $way finalize
  expect_meanwhile 0 "reset $timeout.again 0\$" ./endings $way reset
  expect_meanwhile 0 'child 7$' ./endings $way fork
  expect_meanwhile 1 "^wait $timeout.*culprit never finished" "$foothill" check -- ./endings $way
done
expect_meanwhile 1 "^(ready 0.){3}wait $timeout" "$foothill" check -- ./endings silent query
expect_meanwhile 0 '^copied 42' ./endings slow copy

# A library that is linked after Foothill is torn down after it, as Foothill's own dependencies are.
echo 'extern "C" int puts(const char*); [[gnu::destructor]] void Say() { puts("torn down"); }' >late.cpp
expect 0 '^$' c++ -shared -fPIC late.cpp -o late.so
expect 0 '^$' "$foothill" cc "$source" -Wl,--no-as-needed -lfoothill "$work/late.so" -o with_late
expect_meanwhile 0 'exits while its kernel culprit is running.torn down$' ./with_late silent return

# The parts of a registered operator.
fragile=$source_dir/tests/programs/fragile
host=$fragile/op_host/fragile.cpp kernel=$fragile/op_kernel/fragile.cpp api=$work/op/opp/vendors/customize/op_api
expect 0 'aclnnFragile' "$foothill" op build "$fragile" -o op
expect 0 '^$' "$foothill" cc "$fragile/driver.asc" -I "$api/include" "$api/lib/libcust_opapi.so" -Wl,-rpath,"$api/lib" -o driver
for part in static definition; do
  expect 1 "$(place "$host" $part): error: crash: the $part.*SIGSEGV.*op_host crashed" env BREAK=$part "$foothill" op build "$fragile" -o op
done
expect 1 'op_host called exit\(0\)' env BREAK=exit "$foothill" op build "$fragile" -o op
for part in definition tiling; do
  expect 139 "$(place "$host" $part): error: crash: the $part.*Fragile crashed with SIGSEGV" env BREAK=$part ./driver
  expect 1 "1 error.*crash +[^ ]*$(place "$host" $part)" env BREAK=$part "$foothill" check -- ./driver
done
expect 134 "$(place "$kernel" kernel): error: crash: the kernel Fragile" env BREAK=kernel ./driver -1
expect 1 "$(place "$kernel" bounds): error: gm-bounds" env BREAK=bounds "$foothill" check -- ./driver
expect_meanwhile 0 "^wait $timeout\$" env BREAK=silent ./driver 10
expect_meanwhile 0 'exits while its kernel aclnnFragile is running' env BREAK=silent ./driver

for sleeper in "${sleepers[@]}"; do wait "$sleeper" || failed=1; done
exit "$failed"
