#!/usr/bin/env bash
# Fetches what matrix.sh needs and this machine lacks: JDKs from conda-forge, and Debian's Arm64 JRE to run under
# qemu-aarch64 (Debian's qemu-user). Installs nothing outside $OCTET_TOOLCHAINS and keeps what is already there.
set -euo pipefail
toolchains=${OCTET_TOOLCHAINS:-$HOME/.cache/octet/toolchains}
mkdir -p "$toolchains"

link_jdk() {
  local version=$1 home
  [[ -x $toolchains/jdk$version/bin/java ]] && return
  for home in /usr/lib/jvm/*; do
    if [[ -x $home/bin/java ]] && grep -qs "^JAVA_VERSION=\"${version}[.\"]" "$home/release"; then
      ln -sfn "$home" "$toolchains/jdk$version"
      return
    fi
  done
  micromamba create --quiet --yes --prefix "$toolchains/conda$version" --channel conda-forge "openjdk=$version"
  ln -sfn "$toolchains/conda$version/lib/jvm" "$toolchains/jdk$version"
}

unpack_arm64() {
  local root=$toolchains/arm64 work=$toolchains/arm64.part package link
  [[ -d $root ]] && return
  rm -rf "$work"
  mkdir -p "$work"/{lists/partial,cache,root}
  touch "$work/status"
  # Package lists of our own, so the machine's apt does not learn a second architecture.
  local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)"
    -o Dir::State::Lists="$work/lists" -o Dir::State::status="$work/status" -o Dir::Cache="$work/cache")
  "${apt[@]}" update
  (cd "$work" && "${apt[@]}" download openjdk-17-j{re,dk}-headless libc6 libstdc++6 libgcc-s1 zlib1g)
  for package in "$work"/*.deb; do dpkg-deb --extract "$package" "$work/root"; done
  # Absolute links would lead out of the root, to this machine's files.
  while IFS= read -r link; do
    ln -sfn "$root$(readlink "$link")" "$link"
  done < <(find "$work/root" -type l -lname '/*')
  mv "$work/root" "$root"
  rm -rf "$work"
}

for version in 17 21 25; do link_jdk "$version"; done
unpack_arm64
