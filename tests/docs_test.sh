#!/bin/bash
# The listings in the docs build, and print what the docs show.
# usage: docs_test.sh FOOTHILL SOURCE_DIR
# shellcheck disable=SC2016 # the backticks are Markdown's
set -uo pipefail
foothill=$1 source_dir=$2
# shellcheck source=tests/support/expect.sh
source "$source_dir/tests/support/expect.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
ulimit -c 0

# listings LANGUAGE: the text of standard input's code blocks.
listings() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/p" | grep -v '^```'; }

# The generated parts are current, which also means that the Chinese pages have the English listings.
expect 0 '^$' python3 -B "$source_dir/tools/manual/update.py" --check "$foothill"

# The tutorial's listings are one program, which the tutorial then breaks.
listings cpp <"$source_dir/docs/tutorial.md" >scale.asc
expect 0 '^$' "$foothill" cc -Wall -Wextra -Werror scale.asc -o scale
expect 0 '0 wrong.*0 errors and 0 warnings' "$foothill" check -- ./scale
sed -i 's/DataCopyPad(y_gm\[at\], y, row)/DataCopy(y_gm[at], y, count)/' scale.asc
expect 0 '^$' "$foothill" cc scale.asc -o scale
expect 0 '' diff <(./scale 2>&1 | head -4) <(listings text <"$source_dir/docs/tutorial.md")

listings cpp <"$source_dir/docs/tutorial-cube.md" >dense.asc
expect 0 '^$' "$foothill" cc -Wall -Wextra -Werror dense.asc -o dense
expect 0 '0 wrong.*0 errors and 0 warnings' "$foothill" check -- ./dense
sed -i 's|usedCoreNum / 2|usedCoreNum|' dense.asc
expect 0 '^$' "$foothill" cc dense.asc -o dense
expect 0 '' diff <(./dense 2>&1 | head -4) <(listings text <"$source_dir/docs/tutorial-cube.md")

section() { sed -n "/^### $1\$/,/^#/p" "$source_dir/docs/checks.md"; }
mapfile -t kinds < <(sed -n 's/^### //p' "$source_dir/docs/checks.md")
expect 0 '' test "${#kinds[@]}" = 25
for kind in "${kinds[@]}"; do
  section "$kind" | listings cpp >"$kind.asc"
  case $kind in
    host-access | missing-sync | wrong-memory | stream-race | leak) side=host ;;
    cube-* | position | fractal) side=cube ;;
    matmul) side=matmul ;;
    *) side=kernel ;;
  esac
  printf 'if (chosen == "%s") {\n#include "%s.asc"\n}\n' "$kind" "$kind" >>"${side}_listings.inc"
done
cp "$source_dir/tests/programs/documented.asc" main.asc
expect 0 '^$' "$foothill" cc main.asc -o main
for kind in "${kinds[@]}"; do
  expect 0 '' diff <("$foothill" check -- ./main "$kind" 2>&1 | sed '/^foothill check/,$d') <(section "$kind" | listings text)
done
exit "$failed"
