#!/bin/bash
# usage: cli_test.sh FOOTHILL DEMO SMALL_MODEL OPERATORS_PAGE
set -uo pipefail
foothill=$1 demo=$2 model=$3 page=$4
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/expect.sh"

expect 0 '^Foothill [0-9.]+.*SIMD target +[A-Za-z].*Ascend910B1.*aclnnSwish +native aicore +fp32 fp16 bf16' "$foothill" info
expect 0 'Threads +1[^0-9]' env FOOTHILL_THREADS=1 "$foothill" info
expect 0 'Ascend910B3: 40 vector cores.*aclnnHardShrink +native aicore +not on' env FOOTHILL_SOC=ASCEND910b3 "$foothill" info
expect 1 'FOOTHILL_SOC.*Ascend950PR' env FOOTHILL_SOC=gpu "$foothill" info
expect 0 'Engine +aicore' env FOOTHILL_ENGINE=aicore "$foothill" info
expect 1 '"cuda", an engine' env FOOTHILL_ENGINE=cuda "$foothill" info
expect 1 'FOOTHILL_CHECKS.*on, off.*pipe-race' env FOOTHILL_CHECKS=no-races "$foothill" info
expect 0 '^foothill [0-9.]+$' "$foothill" --version
expect 0 'Example' "$foothill" info --help
expect 2 'info' "$foothill"
expect 2 'nonsense' "$foothill" nonsense

for operator in $("$foothill" info | grep -o '^aclnn\w*'); do
  expect 0 '' grep -qw "$operator" "$page"
done

expect 0 'aclnnSigmoid +bf16.*Every result is right' "$demo" "$model"
expect 1 'not a safetensors file' "$demo" "$page"
expect 1 'cannot open' "$demo" /no/such/file
exit "$failed"
