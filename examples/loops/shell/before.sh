#!/bin/sh
# Run at the root of a git repository whose ./check.sh prints one line for each problem, and fails if there are any.
set -eu
MAX_ATTEMPTS=10

for _ in $(seq 1 $MAX_ATTEMPTS); do
  problems=$(./check.sh) && exit 0
  claude -p "Fix these problems: $problems"
done
./check.sh
