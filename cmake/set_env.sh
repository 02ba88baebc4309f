# shellcheck shell=bash
# Source this, in bash or zsh, to use the Foothill tree that it lies in as the Ascend toolkit.

if [ -z "${BASH_VERSION:-}${ZSH_VERSION:-}" ]; then
  echo "set_env.sh: only bash and zsh tell a sourced file where it lies; use one of them" >&2
  return 1
fi

ASCEND_HOME_PATH=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE:-$0}")" >/dev/null && pwd)
export ASCEND_HOME_PATH
export ASCEND_TOOLKIT_HOME="$ASCEND_HOME_PATH"
export ASCEND_OPP_PATH="$ASCEND_HOME_PATH/opp"
export PATH="$ASCEND_HOME_PATH/bin${PATH:+:$PATH}"
export LD_LIBRARY_PATH="$ASCEND_HOME_PATH/lib64${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
export PKG_CONFIG_PATH="$ASCEND_HOME_PATH/lib64/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}"
