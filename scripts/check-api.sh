#!/usr/bin/env bash
# Fails if dist/target/octet.jar breaks the public API of the last release: the newest tag v*, or the JAR given.
# Usage: scripts/check-api.sh [EARLIER.jar]
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

if (($# > 0)); then
  baseline=$(realpath "$1")
elif tag=$(git -C "$root" describe --tags --abbrev=0 --match 'v[0-9]*' 2>/dev/null); then
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  git -C "$root" archive "$tag" | tar -x -C "$work"
  (cd "$work" && mvn -q -B package -DskipTests -pl dist -am)
  baseline=$work/dist/target/octet.jar
else
  echo "SKIPPED: the API check, because there is no release (a tag v*) to compare with"
  exit 0
fi

cd "$root"
mvn -q -B package -DskipTests -pl dist -am -Dapi.baseline="$baseline"
echo "The public API is compatible with ${tag:-$baseline}"
