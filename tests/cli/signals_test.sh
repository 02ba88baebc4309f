#!/bin/bash
# A signal ends each command, which leaves no temporary file and no process behind.
# usage: signals_test.sh FOOTHILL SOURCE_DIR
set -uo pipefail
foothill=$1
# shellcheck source=tests/support/expect.sh
source "$2/tests/support/expect.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
mkdir temporary
export TMPDIR=$work/temporary
mkfifo started

# Like a real compiler, this does its work in a subprocess. It hangs at the flag that HANG_AT names.
cat >hanging <<'CODE'
#!/bin/sh
case " $* " in
  *" -### "*) exec c++ "$@" ;;
  *" $HANG_AT "*) sh -c 'echo $$ >started; exec sleep 600' ;;
  *) exec c++ "$@" ;;
esac
exit 0
CODE
chmod +x hanging

# interrupt SIGNAL FLAG WORD...: runs foothill until it hangs there, and prints what it leaves.
# shellcheck disable=SC2317 # expect calls it
interrupt() {
  local subprocess status
  HANG_AT=$2 env --default-signal=INT "$foothill" "${@:3}" >said 2>&1 &
  read -r subprocess <started
  kill -s "$1" $!
  wait $! 2>/dev/null
  status=$?
  kill "$subprocess" 2>/dev/null && echo "a subprocess is left"
  find . -path './temporary/*' -o -name '*.partial' -o -name program -o -name '*.so'
  return "$status"
}

echo 'int main() {}' >main.asc
expect 130 '^$' interrupt INT -E cc --compiler ./hanging main.asc -o program
expect 143 '^$' interrupt TERM -E cc --compiler ./hanging main.asc -o program
expect 129 '^$' interrupt HUP -lfoothill cc --compiler ./hanging main.asc -o program
mkdir -p op/op_host op/op_kernel
touch op/op_host/a.cpp
expect 130 '^$' interrupt INT -E op build op -o out --compiler ./hanging
expect 143 '^$' interrupt TERM -c op build op -o out --compiler ./hanging
expect 143 '^$' interrupt TERM now profile -- ./hanging now

# A pipe is copied to a temporary file, since an archive's index is at its end.
mkfifo archive
"$foothill" inspect archive &
exec 3>archive
head -c 3000000 /dev/zero >&3
kill -s TERM $!
wait $!
status=$?
exec 3>&-
expect 0 '^143$' echo $status
expect 0 '^$' ls -A temporary
exit "$failed"
