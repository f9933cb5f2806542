#!/usr/bin/env bash
# Runs ONNX's node tests through the built JAR, which leaves out classes that the other tests have.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
if [[ -z ${OCTET_DATA:-} ]]; then
  echo "SKIPPED: the node tests on the JAR, because OCTET_DATA is not set"
  exit
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tar -xzf "$OCTET_DATA/onnx-node-tests.tar.gz" -C "$work"

# Some of the tests are expected not to pass, so the list decides rather than the status.
"$root/octet" check "$work/node" >"$work/results" 2>"$work/reasons" || true
sed -n 's/^pass //p' "$work/results" | sort >"$work/passed"
sort "$root/conformance/src/test/resources/passing-node-tests.txt" | comm -23 - "$work/passed" >"$work/missing"
if [[ -s $work/missing ]]; then
  echo "error: $(wc -l <"$work/missing") node tests do not pass on the JAR, such as $(head -n 1 "$work/missing")" >&2
  tail -n 3 "$work/reasons" >&2
  exit 1
fi
echo "$(wc -l <"$work/passed") node tests pass on the JAR"
