# shellcheck shell=bash
# Sourced by the tests of commands, which end with: exit "$failed"
failed=0

# expect STATUS PATTERN COMMAND...
expect() {
  local output status
  output=$("${@:3}" 2>&1)
  status=$?
  if [[ $status != "$1" || ! $output =~ $2 ]]; then
    printf 'wanted status %s and /%s/ from: %s\ngot %s:\n%s\n' "$1" "$2" "${*:3}" "$status" "$output"
    # shellcheck disable=SC2034
    failed=1
  fi
}
