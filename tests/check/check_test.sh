#!/bin/bash
# usage: check_test.sh FOOTHILL SOURCE_DIR
set -uo pipefail
foothill=$1 source_dir=$2
# shellcheck source=tests/support/expect.sh
source "$source_dir/tests/support/expect.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
ulimit -c 0

faults=$source_dir/tests/programs/faults.asc
expect 0 '^$' "$foothill" cc "$faults" -o faults
line_of() { grep -nE "//.* $1( |\$)" "$faults" | tail -1 | cut -d: -f1; }

for fault in gm-bounds ub-bounds ub-capacity alignment queue uninitialized pipe-race core-race deadlock \
  unsupported-type host-access host-access.libc missing-sync missing-sync.aclnn missing-sync.exit; do
  line=$(line_of "$fault")
  expect 1 "faults.asc:$line: error: ${fault%.*}: .* $line \| .*help: .*foothill check: 1 error" "$foothill" check -- ./faults "$fault"
done
expect 0 "faults.asc:$(line_of leak): warning: leak: device memory of 512 bytes.*0 errors and 1 warning" "$foothill" check -- ./faults leak
expect 0 "faults.asc:$(line_of slack): warning: gm-bounds: self covers bytes 0 to 8000 of an allocation of 512 bytes.*0 errors" \
  "$foothill" check -- ./faults slack
expect 0 'leak: this aclTensor' "$foothill" check -- ./faults leak.tensor
expect 1 'y\[127\] = 0' "$foothill" check -- ./faults missing-sync

for way in none none.event none.other-stream none.query; do
  expect 0 '^y\[127\] = 254.foothill check: 0 errors and 0 warnings in 1 kernel launch$' "$foothill" check -- ./faults "$way"
done
expect 0 '0 errors and 0 warnings' "$foothill" check -- ./faults none.aclnn
expect 0 '0 errors and 0 warnings in 1 kernel' env FOOTHILL_ENGINE=aicore "$foothill" check -- ./faults none.aclnn
expect 0 '0 errors and 0 warnings in 2 kernel' "$foothill" check -- ./faults none.pointer
expect 1 'error: gm-bounds' "$foothill" check -- ./faults gm-bounds and-exit
expect 7 '0 errors.*status 7' "$foothill" check -- ./faults none.status

# One mistake is found among hundreds of copies that are right.
backlog=$source_dir/tests/programs/backlog.asc
expect 0 '^$' "$foothill" cc "$backlog" -o backlog
expect 0 '0 errors and 0 warnings in 400 kernel' "$foothill" check -- ./backlog none
for mistake in kernel:missing-sync column:missing-sync pointer:host-access; do
  line=$(grep -n "// ${mistake%:*}\$" "$backlog" | cut -d: -f1)
  expect 1 "1 error and.* ${mistake#*:} +[^ ]*backlog.asc:$line \(1 time\)" "$foothill" check -- ./backlog "${mistake%:*}"
done
expect 1 'missing-sync +[^ ]*backlog.asc:[0-9]+ \(3 times\)' "$foothill" check -- ./backlog kernel-thrice

# Without the tool, the kernel's checks are on and the host's are off.
expect 0 'error: pipe-race' ./faults pipe-race
expect 0 '^y\[127\] = 254$' env FOOTHILL_CHECKS=off ./faults pipe-race
expect 0 '^y\[127\] = 254$' env FOOTHILL_CHECKS='no-leak, no-Pipe-Race' ./faults pipe-race
expect 0 'error: gm-bounds' env FOOTHILL_CHECKS=off ./faults gm-bounds
expect 0 '^6.0' ./faults host-access
expect 1 'pipe-race' env FOOTHILL_CHECKS=off "$foothill" check -- ./faults pipe-race
expect 1 'does not hold in a check.*pipe-race' env FOOTHILL_CHECKS=no-pipe-race "$foothill" check -- ./faults pipe-race
expect 0 '0 errors' env FOOTHILL_CHECKS=no-pipe-race@faults.asc "$foothill" check -- ./faults pipe-race
expect 0 '^$' "$foothill" cc "$source_dir/tests/programs/replayed.asc" -o replayed
expect 0 '^1 2 foothill check: 0 errors and 0 warnings in 2 kernel launches$' "$foothill" check -- ./replayed
expect 1 'replayed.asc:13: error: gm-bounds' "$foothill" check -- ./replayed past-the-mapping
for kind in pipe-race host-access missing-sync leak; do
  expect 0 '254.*0 errors and 0 warnings' "$foothill" check --off "alignment,$kind" -- ./faults "$kind"
done

# A waiver holds at its own line, and nowhere else.
for kind in gm-bounds ub-capacity alignment uninitialized pipe-race core-race host-access missing-sync leak; do
  line=$(line_of "$kind")
  expect 0 '0 errors and 0 warnings' "$foothill" check --off "$kind@faults.asc:$line" -- ./faults "$kind"
  expect 0 "faults.asc:$line: [a-z]+: $kind" sh -c '"$@"; true' sh "$foothill" check --off "$kind@faults.asc:1" -- ./faults "$kind"
done
expect 2 'KIND@FILE:LINE' "$foothill" check --off leak@faults.asc:x -- ./faults leak

expect 1 'error +queue +.*faults.asc:[0-9]+ \(4 times\)' "$foothill" check --json out.json -- sh -c './faults queue; ./faults queue'
expect 0 "\"status\": 0.*\"errors\": 1.*\"kind\": \"queue\".*\"line\": $(line_of queue),.*\"kernel\": \"twice\"" cat out.json
expect 3 '^\[a,b\] -- \+\+ --json.foothill: notice: "sh" never reached Foothill[^:]*$' \
  "$foothill" check -- sh -c 'echo "$@"; exit 3' sh '[a,b]' -- ++ --json
expect 127 'cannot run "./nothing"' "$foothill" check -- ./nothing
expect 1 '^foothill: cannot write "no/out.json"' "$foothill" check --json no/out.json -- ./faults
expect 2 'the kinds are gm-bounds' "$foothill" check --off races -- ./faults
expect 2 'usage: foothill check' "$foothill" check ./faults
expect 0 '^$' "$foothill" cc -g0 "$faults" -o bare
expect 1 'bare\+0x[0-9a-f]+ \(build with -g' "$foothill" check -- ./bare host-access

# Two launches, in which one block makes 100 rounds and one 50.
expect 0 '^$' "$foothill" cc "$source_dir/tests/programs/wasteful.asc" -o wasteful
"$foothill" profile --json out.json -- ./wasteful >picture
for pattern in 'wasteful: 2 launches of 3 blocks' 'UB: 64 of 196608 bytes' '@0 +1 x 64 +wasteful.asc:14 +pipe.InitBuffer' \
  '0 +(█){20} 13600 +(█){20} 3200' '1 +(█){10}(·){10} 6800 +(█){10}(·){10} 1600' '2 +(·){20} 0' \
  '19200 bytes in, 1200 out' '4800 of 19200 \(25.0%\)' 'wasteful.asc:17 +DataCopy +[0-9.]+ us +300 +19200' \
  '46 of 48 vector cores have no work \(1 block' 'wasteful.asc:14: a block makes 100 copies.*two buffers: ' 'Time: about [0-9.]+ us a launch.*not a measurement' \
  'wasteful.asc:17: DataCopy runs 300 times, for 64 bytes' 'wasteful.asc:21: SetValue goes to GM 300 times'; do
  expect 0 "$pattern" cat picture
done
expect 0 '"bytes_in": 19200.*"kind": "scalar-loop"' cat out.json

expect 0 '^$' "$foothill" cc "$source_dir/examples/hard_shrink.cpp" -o hard_shrink
expect 0 '0 errors and 0 warnings' env FOOTHILL_ENGINE=aicore "$foothill" check -- ./hard_shrink

# A check around a script counts what the script's own check finds, and lends it its options.
expect 0 '^$' "$foothill" cc "$source_dir/examples/race.asc" -o race
# shellcheck disable=SC2016 # the inner shell expands it
inner=(sh -c '"$0" check -- ./race; echo ignored' "$foothill")
expect 1 'ignored.*1 error and 0 warnings in 1 kernel launch' "$foothill" check -- "${inner[@]}"
expect 0 'PASS.*ignored.*0 errors and 0 warnings in 1 kernel launch' "$foothill" check --off pipe-race -- "${inner[@]}"
expect 0 '^strict' "$foothill" check --strict -- "$foothill" check -- printenv FOOTHILL_CHECKS
expect 0 'no kernel ran.*aicore' "$foothill" profile -- ./faults none.aclnn
exit "$failed"
