#!/usr/bin/env bash
# Holds every JDK, vector width, kernel set and thread count, and Arm NEON, to one set of digests from ONNX Runtime.
#
#   conformance/matrix.sh [--short] [MODEL.onnx...]
#
# --short is the form for CI: fewer cases, and each JDK takes one width instead of all.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
toolchains=${OCTET_TOOLCHAINS:-$HOME/.cache/octet/toolchains}

short=false
cases=(--rounds 5 --graphs 300)
emulated=(--skip model-)
if [[ ${1:-} == --short ]]; then
  shift
  short=true
  cases=(--rounds 1 --graphs 25)
  emulated=(--skip 'model-|large-' --threads 2)
fi
for model in "$@"; do cases+=(--model "$model"); done

command -v qemu-aarch64 >/dev/null || { echo "error: qemu-aarch64 is missing; install qemu-user" >&2; exit 2; }
"$here/toolchains.sh"
record=$(mktemp -d)
"$here/kit" record "$record" "${cases[@]}"

failed=0
leg() {
  local java=$1 options=$2 kernels=$3
  shift 3
  JAVA=$java KIT_OPTIONS=$options "$here/kit" leg "$record" --kernels "$kernels" "$@" \
    2> >(grep -v 'Using incubator modules' >&2) || failed=$((failed + 1))
}

vector_leg() {
  local java=$toolchains/jdk$1/bin/java bits=$2
  if ((bits < 512)) || grep -qw avx512bw /proc/cpuinfo; then
    leg "$java" "-XX:MaxVectorSize=$((bits / 8))" "vector-$bits"
  else
    echo "This CPU has no AVX-512, so the next leg runs the 512-bit kernels on the Vector API's scalar fallback."
    leg "$java" "-Doctet.vectorBits=$bits" "vector-$bits" "${emulated[@]}"
  fi
}

if $short; then
  vector_leg 17 256
  vector_leg 21 128
  vector_leg 25 512
  leg "$toolchains/jdk25/bin/java" "" portable
else
  for jdk in 17 21 25; do
    for bits in 128 256 512; do vector_leg "$jdk" "$bits"; done
    leg "$toolchains/jdk$jdk/bin/java" "" portable
  done
fi
arm=$toolchains/arm64
leg "qemu-aarch64 -cpu neoverse-n1 -L $arm $arm/usr/lib/jvm/java-17-openjdk-arm64/bin/java" -XX:+UseSerialGC vector-128 "${emulated[@]}"

if ((failed > 0)); then
  echo "$failed legs failed; the cases are in $record" >&2
  exit 1
fi
rm -r "$record"
echo "Every leg agrees."
