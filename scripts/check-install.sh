#!/usr/bin/env bash
# Installs Octet as users do, from the built JAR and from a clone of the last commit, and each time builds and runs
# examples/quickstart outside the checkout. Your own Maven repository's dev/octet is neither read nor changed.
# Usage: scripts/check-install.sh [package] [clone]
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cache=${MAVEN_REPOSITORY:-$HOME/.m2/repository}
repository=$work/repository

maven() { mvn -q -B -Dmaven.repo.local="$repository" "$@"; }
fail() { echo "FAILED: $*" >&2; exit 1; }

# Links to everything already downloaded, except Octet.
new_repository() {
  rm -rf "$repository"
  mkdir -p "$repository"
  local group
  for group in "$cache"/*; do
    [[ -d $group && ${group##*/} != dev ]] && ln -s "$group" "$repository/"
  done
  return 0
}

install_package() {
  "$root/octet" --version >/dev/null
  (cd "$work" && maven org.apache.maven.plugins:maven-install-plugin:3.1.4:install-file -Dfile="$root/dist/target/octet.jar")
}

install_clone() {
  git clone --quiet "file://$root" "$work/clone"
  (cd "$work/clone" && maven install -DskipTests -pl dist -am)
  rm -rf "$work/clone" "$repository"/dev/octet/octet-*
  local kind
  for kind in sources javadoc; do
    compgen -G "$repository/dev/octet/octet/*/octet-*-$kind.jar" >/dev/null || fail "no $kind JAR was installed"
  done
}

use() {
  local project=$work/project pom jar
  pom=$(echo "$repository"/dev/octet/octet/*/octet-*.pom)
  jar=${pom%.pom}.jar
  if grep -qE '<(parent|dependency)>' "$pom"; then fail "the installed POM has a parent or a dependency"; fi
  rm -rf "$project"
  cp -R "$root/examples/quickstart" "$project"
  cd "$project"
  maven compile
  java -jar "$jar" demo --files-only -o demo >/dev/null
  local args=(demo/model.onnx demo/calibration.npz demo/evaluation.npz)
  java --add-modules jdk.incubator.vector -cp "target/classes:$jar" example.Quickstart "${args[@]}" >class-path.txt
  java --add-modules jdk.incubator.vector -p "target/classes:$jar" -m example/example.Quickstart "${args[@]}" >module-path.txt
  java -cp "target/classes:$jar" example.Quickstart "${args[@]}" >portable.txt
  grep -q '^Kernels: vector' class-path.txt || fail "no vector kernels on the class path"
  cmp class-path.txt module-path.txt || fail "the module path gives another result"
  diff <(grep -v ^Kernels class-path.txt) <(grep -v ^Kernels portable.txt) || fail "the portable kernels give another result"
  cd "$root"
}

(($# > 0)) || set -- package clone
for way; do
  new_repository
  "install_$way"
  use
  echo "Installed from the $way: a new project quantizes and runs a model on the class path and the module path"
done
