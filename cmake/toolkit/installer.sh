#!/bin/sh
# Installs operators that were built with Foothill. A tar archive follows this script's last line.
set -eu
vendor=VENDOR_NAME

fail() {
  echo "$0: $*" >&2
  exit 1
}

chosen=''
for option; do
  case $option in
    --install-path=/*) chosen=${option#*=} ;;
    --install-path*) fail "give an absolute path, as --install-path=/DIR" ;;
    --quiet | --install | --force) ;;
    -h | --help)
      echo "usage: $0 [--quiet] [--install-path=DIR]"
      exit
      ;;
    *) fail "there is no option $option; see --help" ;;
  esac
done

custom=${ASCEND_CUSTOM_OPP_PATH:-}
custom=${custom%%:*}
# After an earlier install, that variable names the vendor's own folder.
opp=${chosen:-${custom%/vendors/*}}
opp=${opp:-${ASCEND_OPP_PATH:-}}
[ -n "$opp" ] || fail "ASCEND_OPP_PATH is not set; source set_env.sh, or give --install-path=DIR"
home=$opp/vendors/$vendor
chmod u+w "$opp/vendors" 2>/dev/null || true
mkdir -p "$home" || fail "cannot write to $opp; give --install-path=DIR"

# Each file is moved into place whole, since a running program may have the earlier one loaded.
staged=$(mktemp -d "$home/.unfinished.XXXXXX")
trap 'rm -rf "$staged"' EXIT
script_lines=$(grep -a -n -m 1 '^exit 0$' "$0" | cut -d: -f1)
tail -n "+$((script_lines + 1))" "$0" | tar -xof - -C "$staged" || fail "the package is damaged"
# The new library replaces the old one, whose functions go with it.
rm -f "$home"/op_api/include/aclnn_*.h
for part in include lib; do
  mkdir -p "$home/op_api/$part"
  find "$staged/op_api/$part" -type f -exec mv -f -t "$home/op_api/$part" {} +
done

# The latest vendor comes first.
earlier=$(sed -n 's/^load_priority=//p' "$opp/vendors/config.ini" 2>/dev/null | tr ',' '\n' | grep -vx "$vendor" | paste -sd, -)
echo "load_priority=$vendor${earlier:+,$earlier}" >"$opp/vendors/config.ini"

if [ -n "$chosen" ]; then
  mkdir -p "$home/bin"
  cat >"$home/bin/set_env.bash" <<'SCRIPT'
foothill_vendor=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE:-$0}")/.." && pwd)
export ASCEND_CUSTOM_OPP_PATH="$foothill_vendor${ASCEND_CUSTOM_OPP_PATH:+:$ASCEND_CUSTOM_OPP_PATH}"
export LD_LIBRARY_PATH="$foothill_vendor/op_api/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
unset foothill_vendor
SCRIPT
  echo "To use it: source $home/bin/set_env.bash"
fi
# This lets the toolkit's own library of that name give way to the vendor's.
foothill env >/dev/null 2>&1 || true
echo "Installed $home"
echo SUCCESS
exit 0
