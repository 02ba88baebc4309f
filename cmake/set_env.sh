# shellcheck shell=bash
# Source this, in bash or zsh, to use the Foothill tree that it lies in as the Ascend toolkit.

if [ -z "${BASH_VERSION:-}${ZSH_VERSION:-}" ]; then
  echo "set_env.sh: only bash and zsh tell a sourced file where it lies; use one of them" >&2
  return 1
fi

foothill_exports=$("$(dirname -- "${BASH_SOURCE:-$0}")/bin/foothill" env) || return
eval "$foothill_exports"
unset foothill_exports
