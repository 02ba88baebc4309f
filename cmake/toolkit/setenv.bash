# shellcheck shell=bash
# Where Ascend's sample scripts look for set_env.sh.
# shellcheck source=/dev/null
source "$(dirname -- "${BASH_SOURCE:-$0}")/../set_env.sh"
