# shellcheck shell=bash
# Finds a Python on the runner and hands over to install.py.
# The workspace may hold a pull request's files, so nothing in it is run or read. Written for macOS's bash 3.2.
set -euo pipefail

readonly NEEDS="CPython 3.11 or newer with pip"
readonly PROBE='
import importlib.util, sys, sysconfig
sys.exit(not (sys.version_info >= (3, 11) and sys.implementation.name == "cpython"
    and not sysconfig.get_config_var("Py_GIL_DISABLED") and importlib.util.find_spec("pip")))'

is_usable() { "$1" -I -c "$PROBE" >/dev/null 2>&1; }

workspace=$(cd "$GITHUB_WORKSPACE" && pwd -P)
# A Python that the workflow names is its author's choice, wherever it is.
named=${INPUT_PYTHON:-}
case $named in
  "" | /* | ?:*) ;;
  */* | *\\*) named=$workspace/$named ;;
  *) named=$(command -v "$named" || echo "$named") ;;
esac
cd "$RUNNER_TEMP"

# For this step alone, PATH loses its relative folders and those in the workspace.
folders=()
IFS=: read -ra entries <<<"$PATH"
for entry in "${entries[@]}"; do
  [[ $entry == /* ]] || continue
  real=$(cd "$entry" 2>/dev/null && pwd -P) || continue
  [[ $real/ == "$workspace"/* || $entry/ == "$GITHUB_WORKSPACE"/* ]] || folders+=("$entry")
done
PATH=$(IFS=: && echo "${folders[*]:-/nonexistent}")

if [[ -n $named ]]; then
  is_usable "$named" && exec "$named" -I "$GITHUB_ACTION_PATH/bootstrap/install.py"
  echo "::error title=lld-guard::The input 'python' must name $NEEDS."
  exit 2
fi

candidates=()
for folder in ${folders[@]+"${folders[@]}"}; do
  candidates+=("$folder"/python3 "$folder"/python "$folder"/python3.1[1-9])
done
if cache=$(cd "${RUNNER_TOOL_CACHE:-/nonexistent}" 2>/dev/null && pwd -P); then
  candidates+=("$cache"/Python/3.1[1-9].*/*/{bin/python3,python.exe})
fi
for python in ${candidates[@]+"${candidates[@]}"}; do
  if [[ -x $python ]] && is_usable "$python"; then
    exec "$python" -I "$GITHUB_ACTION_PATH/bootstrap/install.py"
  fi
done
echo "::error title=lld-guard::Found no $NEEDS on PATH or in the tool cache." \
  "Run actions/setup-python first, or name one in the input 'python'."
exit 4
