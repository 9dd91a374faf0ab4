#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# Takes the last commit to a fresh root of a Debian release. docs/testing.md lists the variables.
#
# Usage: test_debian.sh RELEASE [STEP...]
# The steps are demo, test and package. The last also installs and uses what it made.
set -euo pipefail
source_dir=$(readlink -f "$(dirname "$0")/../..")
# shellcheck source=Testing/Packages/uses.sh
source "$source_dir/Testing/Packages/uses.sh"

release=${1:-}
[[ $release =~ ^[a-z]+$ ]] || fail "name a Debian release, such as bookworm, trixie or forky"
steps=("${@:2}")
((${#steps[@]} > 0)) || steps=(demo test package)
for step in "${steps[@]}"; do
  [[ $step =~ ^(demo|test|package)$ ]] || fail "the steps are demo, test and package, and not $step"
done

own_mirror() (
  # shellcheck source=/dev/null
  source /etc/os-release
  [[ $ID == debian ]] || return 0
  # shellcheck disable=SC2016
  apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: ${VERSION_CODENAME:-}" |
    grep -Em 1 '^https?:' || true
)
mirror=${HALVIX_DEBIAN_MIRROR:-$(own_mirror)}
[[ -n $mirror ]] || fail "apt names no Debian mirror. Give its address in HALVIX_DEBIAN_MIRROR"

IFS=: read -ra paths <<<"${HALVIX_DEBIAN_FILES:-}"
for path in "${paths[@]}"; do
  [[ $path == /* && -e $path ]] || fail "HALVIX_DEBIAN_FILES needs absolute paths that exist: $path"
done

environment=(HOME=/root LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive)
read -ra names <<<"${HALVIX_DEBIAN_VARIABLES:-}"
for name in "${names[@]}"; do
  [[ ! -v $name ]] || environment+=("$name=${!name}")
done

# inside ROOT COMMANDS. The mounts and the processes end with the commands.
inside() {
  # shellcheck disable=SC2016
  sudo unshare --mount --pid --kill-child sh -ec '
    mount -t proc proc "$1/proc"
    mount --rbind /dev "$1/dev"
    mount --rbind /sys "$1/sys"
    exec chroot "$@"' sh "$work/$1" env -i "${environment[@]}" bash -euo pipefail -c "$2"
}

make_root() {
  local root=$work/$1 script=/usr/share/debootstrap/scripts/$release
  # An older debootstrap does not know the newer names, which all stand for one script.
  [[ -e $script ]] || script=sid
  sudo debootstrap --variant=minbase "$release" "$root" "$mirror" "$script" | sed '/^I: /d'
  sudo cp --dereference --parents --recursive --remove-destination /etc/hosts "${paths[@]}" "$root"
  sudo tee "$root/etc/apt/apt.conf.d/90halvix" <<<"${HALVIX_DEBIAN_APT_CONFIG:-}" >/dev/null
  git clone --quiet --no-hardlinks "$source_dir" "$work/clone"
  sudo mv "$work/clone" "$root/halvix"
  sudo chown --recursive 0:0 "$root/halvix"
}

# The packages are used where nothing was built, since only there does a missing dependency show.
use_packages() {
  local start='source /halvix/Testing/Packages/uses.sh; work_apart /halvix; cp /packages/* .'
  sudo mkdir "$work/builder/packages"
  inside builder 'cp /halvix/build-release/halvix[-_][0-9]* /packages'
  sudo cp --recursive "$work/builder/packages" "$work/user/"
  inside user "$start; apt-get update -qq; from_deb use_programs; from_archive use_programs"
  inside builder "$start; from_deb use_project FindPackage; from_archive use_project FindPackage"
  inside user "$start; apt-get install -qq python3-venv; from_wheel"
  # The ParaView of Debian 12 loads no Python plugin.
  [[ $release == bookworm ]] || inside user "$start; use_python_plugin"
}

work=$(mktemp -d "${TMPDIR:-/var/tmp}/halvix-$release.XXXXXX")
trap 'echo "FAILED: the roots are kept in $work" >&2' EXIT
echo "Making a root of $release in $work"
make_root builder
sudo cp --archive "$work/builder" "$work/user"
for step in "${steps[@]}"; do
  inside builder "/halvix/run $step"
  [[ $step != package ]] || use_packages
  echo "The step \"$step\" works on $release."
done
trap - EXIT
sudo rm -rf --one-file-system "$work"
