#!/bin/sh
# Run at the root of a git repository whose ./check.sh prints one line for each problem, and fails if there are any.
set -eu
MAX_ATTEMPTS=10

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Snapshots use an index of their own, so yours, your branch and your stash stay as they are.
side_git() { GIT_INDEX_FILE="$scratch/index" git "$@"; }
side_git read-tree HEAD

for attempt in $(seq 0 $MAX_ATTEMPTS); do
  problems=$(./check.sh) && exit 0
  # A check that fails and names no problem has crashed, which is not the same as zero problems.
  count=$(printf '%s' "$problems" | grep -c .) || break
  side_git add --all
  side_git write-tree >"$scratch/$attempt"
  status=0
  reading=$(echo "$count" | deeploop monitor --state "$scratch/state") || status=$?
  [ "$status" -eq 0 ] || [ "$status" -eq 4 ] || exit "$status"
  best=$(echo "$reading" | cut -f3)
  echo "$reading" | cut -f5 >&2
  [ "$status" -eq 0 ] && [ "$attempt" -lt $MAX_ATTEMPTS ] || break
  claude -p "Fix these problems: $problems"
done

if [ -n "${best:-}" ]; then
  side_git add --all
  echo "Restoring attempt $best. For the last one: git restore --source=$(side_git write-tree) ." >&2
  side_git read-tree --reset -u "$(cat "$scratch/$best")"
fi
exit 1
