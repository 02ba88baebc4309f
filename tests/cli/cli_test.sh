#!/bin/bash
# usage: cli_test.sh FOOTHILL DEMO SMALL_MODEL OPERATORS_PAGE
set -uo pipefail
foothill=$1 demo=$2 model=$3 page=$4
# shellcheck source=tests/support/expect.sh
source "$(dirname "$0")/../support/expect.sh"

expect 0 '^Foothill [0-9.]+.*SIMD target +[A-Za-z].*Ascend910B1.*aclnnSwish +native aicore cuda +fp32 fp16 bf16' "$foothill" info
expect 0 'aclnnAdaptiveAvgPool2dBackward +native' "$foothill" info
expect 0 'Threads +1[^0-9]' env FOOTHILL_THREADS=1 "$foothill" info
expect 0 'Ascend910B3: 40 vector cores.*aclnnHardShrink +native aicore cuda +not on' env FOOTHILL_SOC=ASCEND910b3 "$foothill" info
expect 1 'FOOTHILL_SOC.*Ascend950PR' env FOOTHILL_SOC=gpu "$foothill" info
expect 0 'Engine +aicore' env FOOTHILL_ENGINE=aicore "$foothill" info
expect 1 'FOOTHILL_CHECKS.*on, off.*pipe-race' env FOOTHILL_CHECKS=no-races "$foothill" info
expect 0 '^foothill [0-9.]+$' "$foothill" --version
expect 0 'Ascend910B4 +20 +40 +192 +512 +128 +yes.*Ascend310P3 +8 +8 +256 +1024 +256 +no' "$foothill" info --products
expect 0 'Example' "$foothill" info --help
expect 2 'info' "$foothill"
expect 2 'nonsense' "$foothill" nonsense

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cases=$(dirname "$0")/../../examples/swish_cases.json
expect 0 '1575 +aclnnSwish +bf16 +native .* ok .*aicore .* ok .*2 passed, 0 failed' "$foothill" accuracy "$cases"
sed 's/"high_performance"/{"ulps": 0.1}/; s/test_swish/<\&\\u001b>/' "$cases" >"$work/strict.json"
expect 1 'FAILED.*case 1575 .* gave .*0 passed, 2 failed' "$foothill" accuracy "$work/strict.json" --json "$work/json" --junit "$work/xml"
expect 0 '^2 2$' python3 -c 'import json, sys, xml.etree.ElementTree as x
print(json.load(open(sys.argv[1]))["failed"], len(x.parse(sys.argv[2]).findall(".//failure")))' "$work/json" "$work/xml"
sed 's/bf16/int8/' "$cases" >"$work/refused.json"
expect 1 'case 1575 .*self has dtype int8' "$foothill" accuracy "$work/refused.json"
expect 2 'not JSON' "$foothill" accuracy "$page"
expect 2 'replace the case file' "$foothill" accuracy "$work/strict.json" --json "$work/strict.json"
expect 1 'absent' "$foothill" accuracy "$work/absent"
expect 0 ' 0 failed, [0-9]+ not checked$' "$foothill" accuracy

# A report never replaces the program or what it reads, and `-` is standard output.
cd "$work" || exit
printf '#!/bin/sh\necho printed\n' >program && chmod +x program
echo data >data
ln -s data link
for command in check profile; do
  for words in 'program -- ./program' 'program -- env program' 'link -- ./program data' \
    'data -- ./program --in=link' 'data -- ./program <data' '- -- ./program data >>data'; do
    expect 1 'is the input' env PATH="$work:$PATH" sh -c "\"\$0\" $command --json $words" "$foothill"
  done
done
expect 0 '^data$' cat data
"$foothill" profile --json - -- ./program >report 2>said
expect 0 '^printed' cat said
expect 0 "^\['./program'\]$" python3 -c 'import json; print(json.load(open("report"))["command"])'
"$foothill" accuracy strict.json --json - >report 2>said
expect 0 '^2$' python3 -c 'import json; print(json.load(open("report"))["failed"])'
expect 2 'named for two reports' "$foothill" accuracy strict.json --json report --junit ./report
expect 2 'cannot go to standard output' "$foothill" op new Dash -o -
expect 2 'exists already' "$foothill" op new Up -o new/..
expect 2 'cannot go to standard output' "$foothill" examples -
expect 1 '^$' test -e -
expect 0 'Copied the examples to examples' "$foothill" examples
expect 0 '^$' test -x examples/row_sum/run.sh -a -s examples/swish_cases.json
echo mine >examples/race.asc
expect 2 'exists already' "$foothill" examples
expect 0 '^mine$' cat examples/race.asc

for interpreter in /bin/sh ' /usr/bin/env sh'; do
  printf '#!%s\r\necho\r\n' "$interpreter" >program
  expect 127 'cannot run "./program": its first line has a Windows line ending' "$foothill" check -- ./program
done
printf '#!/no/such/shell -e\n' >program
expect 127 'its interpreter "/no/such/shell" is missing' "$foothill" check -- ./program
cd "$OLDPWD" || exit

expect 0 'aclnnSigmoid +bf16.*Every result is right' "$demo" "$model"
expect 1 'not a safetensors file' "$demo" "$page"
expect 1 'cannot open' "$demo" /no/such/file
exit "$failed"
