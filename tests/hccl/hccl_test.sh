#!/bin/bash
# Runs each scenario of the C program, and checks what it says on the way.
# usage: hccl_test.sh PROGRAM FOOTHILL SOURCE_DIR
set -uo pipefail
program=$1 foothill=$2 source_dir=$3
# shellcheck source=tests/support/expect.sh
source "$source_dir/tests/support/expect.sh"
unset "${!HCCL_@}"

for scenario in join-and-leave reductions reductions-alone movement order one-process loopback; do
  expect 0 '^$' "$program" "$scenario"
done
for scenario in movement order; do
  expect 0 '0 errors and 0 warnings' "$foothill" check -- "$program" "$scenario"
done
expect 0 'HcclBroadcast: root is 2, but must be less than the 2 ranks' "$program" bad-arguments
expect 0 'HcclRecv: the connection to rank 2 is lost' "$program" killed
expect 0 'HcclBatchSendRecv: the connection to rank 1 is lost' "$program" killed-in-transfer
expect 0 'HcclSend: the connection to rank 0 is lost' "$program" leaves
expect 0 'rank 1 did not take part within HCCL_EXEC_TIMEOUT' "$program" silent
expect 0 'rank 0 sends 8 bytes for HcclBroadcast with root 0, but this rank expects 4' "$program" different-counts
expect 0 'sendBuf does not have the 4096 bytes' "$program" short-buffer
expect 0 'HcclAllGather: sendBuf does not have' "$program" beside-a-failure
expect 0 'not all 2 ranks joined within HCCL_CONNECT_TIMEOUT' "$program" missing
expect 0 'two callers are both rank 1' "$program" same-rank
exit "$failed"
