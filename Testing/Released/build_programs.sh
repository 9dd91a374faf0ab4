#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# Installs a build, and builds a release's programs against it.
# The arguments are the build, a folder to work in, and those for cmake.
set -euo pipefail
build_dir=$1
folder=$2

# An earlier installation could hold a file that this one lacks.
rm -rf "$folder"
cmake --install "$build_dir" --prefix "$folder/installed" >/dev/null
cmake -G Ninja -S "$(dirname "$0")/Programs" -B "$folder" "-DCMAKE_PREFIX_PATH=$folder/installed" \
  "${@:3}"

# CMake goes on to any other Halvix on the machine if this one refuses the version.
if ! grep -qF "Halvix_DIR:PATH=$folder/installed/" "$folder/CMakeCache.txt"; then
  echo "FAILED: find_package did not take the new installation." >&2
  exit 1
fi

# CTest keeps the other cores busy.
cmake --build "$folder" --parallel 1
