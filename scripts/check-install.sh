#!/usr/bin/env bash
# Installs Octet as users do, from the built JAR and from a clone of the last commit, and each time builds and runs
# examples/quickstart outside the checkout. Your own Maven repository's dev/octet is neither read nor changed.
# Usage: scripts/check-install.sh [package] [clone] [demo]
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
  (cd "$work" && maven org.apache.maven.plugins:maven-install-plugin:3.1.4:install-file -Dfile="$root/dist/target/octet.jar")
}

install_clone() {
  git clone --quiet "file://$root" "$work/clone"
  (cd "$work/clone" && maven install -DskipTests -pl dist -am)
  if [[ -n $(git -C "$root" status --porcelain) ]]; then
    echo "SKIPPED: comparing the two builds, because the checkout has changes that the clone lacks"
  else
    cmp "$root/dist/target/octet.jar" "$work/clone/dist/target/octet.jar" || fail "the build is not reproducible"
    echo "The clone builds the same JAR, byte for byte"
  fi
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
  maven package org.springframework.boot:spring-boot-maven-plugin:4.1.2:repackage
  java -jar "$jar" demo --files-only -o demo >/dev/null
  local args=(demo/model.onnx demo/calibration.npz demo/evaluation.npz)
  java --add-modules jdk.incubator.vector -cp "target/classes:$jar" example.Quickstart "${args[@]}" >class-path.txt
  java --add-modules jdk.incubator.vector -p "target/classes:$jar" -m example/example.Quickstart "${args[@]}" >module-path.txt
  java -cp "target/classes:$jar" example.Quickstart "${args[@]}" >portable.txt
  java --add-modules jdk.incubator.vector -jar target/quickstart-1.jar "${args[@]}" >spring-boot.txt
  grep -q '^Kernels: vector' class-path.txt || fail "no vector kernels on the class path"
  cmp class-path.txt module-path.txt || fail "the module path gives another result"
  cmp class-path.txt spring-boot.txt || fail "a Spring Boot JAR gives another result"
  diff <(grep -v ^Kernels class-path.txt) <(grep -v ^Kernels portable.txt) || fail "the portable kernels give another result"
  cd "$root"
}

# The commands that the demo prints must work as printed.
follow_demo() {
  mkdir "$work/demo"
  "$root/octet" demo | tee "$work/demo.txt"
  grep -q '^On the vector-' "$work/demo.txt" || fail "the demo did not run on the vector kernels"
  grep -qE 'accuracy +9[0-9.]+% +9[0-9.]+%' "$work/demo.txt" || fail "the demo's accuracy is below 90%"
  (cd "$work/demo" && sed '1,/step by step/d' ../demo.txt >steps.sh && bash -e steps.sh >/dev/null)
  [[ -s $work/demo/octet-demo/report.html ]] || fail "the demo's commands wrote no report"
  echo "The commands that the demo prints work"
}

"$root/octet" --version
(($# > 0)) || set -- package clone demo
for way; do
  [[ $way == demo ]] && { follow_demo; continue; }
  new_repository
  "install_$way"
  use
  echo "Installed from the $way: a new project quantizes and runs a model on the class path, the module path and in a Boot JAR"
done
