#!/bin/bash
# Two network namespaces of this test's own stand for two machines. Rank 0 is on one, and the other
# ranks are on the other.
# usage: machines_test.sh PROGRAM SOURCE_DIR
set -uo pipefail
program=$1 source_dir=$2
# shellcheck source=tests/support/expect.sh
source "$source_dir/tests/support/expect.sh"
unset "${!HCCL_@}"
PATH=$PATH:/usr/sbin:/sbin

skip() {
  echo "skipped: this needs the ip command, and the right to make namespaces and veth interfaces"
  exit 77
}

if [[ ${3:-} != inside ]]; then
  unshare --map-root-user --net --mount true || skip
  exec unshare --map-root-user --net --mount "$0" "$program" "$source_dir" inside
fi
mount -t tmpfs none /run || skip
ip netns add far || skip
ip link add wire0 type veth peer name wire1 netns far || skip
ip address add 192.0.2.1/24 dev wire0
ip -n far address add 192.0.2.2/24 dev wire1
for link in lo wire0; do ip link set "$link" up; done
for link in lo wire1; do ip -n far link set "$link" up; done

# Another interface is there now, and must be left alone.
expect 0 '^$' "$program" loopback

export NETWORK_OF_OTHER_RANKS=/run/netns/far
for names in wire eth,wire '^lo' '=wire0,wire1'; do
  HCCL_SOCKET_IFNAME=$names expect 0 '^$' "$program" movement
done
IP_OF_RANK_0=192.0.2.1 expect 0 '^$' "$program" reductions
HCCL_SOCKET_IFNAME=wire expect 0 'is lost' "$program" killed
HCCL_CONNECT_TIMEOUT=1 expect 1 'Between machines, set HCCL_IF_IP' "$program" movement
exit "$failed"
