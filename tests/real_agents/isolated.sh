#!/usr/bin/env bash
# Runs pytest on this folder: isolated.sh AGENTS [ARGUMENT...]. AGENTS holds the agents' node_modules.
# The tests get an empty environment, a /tmp and /etc of their own, and no network but loopback.
# Whatever they start ends with them. Each leaves its requests, payloads and screen in AGENTS/runs.
set -euo pipefail

inside() {
  set -eu
  local checkout=$1 agents=$2 status=0
  shift 2
  ip link set lo up
  # Codex treats a home below /tmp specially.
  mount --bind "$agents/runs" /mnt
  mkdir -p /mnt/own && mount -t tmpfs none /mnt/own && cd /mnt/own && mkdir etc tmp
  # The rest of /etc may hold an administrator's settings for an agent.
  for each in passwd group hosts nsswitch.conf profile alternatives ld.so.cache ssl/certs; do
    cp -a --parents "/etc/$each" .
  done
  for each in "$checkout" "$agents"; do
    if [[ $each == /tmp/* ]]; then mkdir -p ".$each" && mount --bind -o ro "$each" ".$each"; fi
  done
  mount --rbind tmp /tmp && mount --bind etc /etc && cd "$checkout"
  REAL_AGENTS=$agents PYTHONPYCACHEPREFIX=/mnt/cache/python \
    .venv/bin/pytest -p no:cacheprovider tests/real_agents "$@" || status=$?
  umount --lazy /mnt/own && chown -R --reference=/mnt /mnt
  return "$status"
}

checkout=$(realpath "$(dirname "$0")/../..")
agents=$(realpath "$1")
node=$(command -v node)
shift
mkdir -p "$agents/runs"
as_root=()
if [[ $EUID != 0 ]]; then as_root=(sudo); fi
exec "${as_root[@]}" env -i PATH="${node%/*}:/usr/sbin:/usr/bin:/bin" LANG=C.UTF-8 \
  unshare --net --mount --pid --fork --mount-proc --kill-child \
  bash --norc -c "$(declare -f inside); inside \"\$@\"" inside "$checkout" "$agents" "$@"
