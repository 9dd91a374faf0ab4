#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# Installs the build that is the argument, moves the tree, and uses it from outside the sources.
set -euo pipefail
source_dir=$(readlink -f "$(dirname "$0")/../..")
build_dir=$1
# shellcheck source=Testing/Packages/uses.sh
source "$source_dir/Testing/Packages/uses.sh"
work_apart "$source_dir"

cmake --install "$build_dir" --prefix first >/dev/null
mv first "moved tree"
use_tree_in "$PWD/moved tree"

# Paths below the tree's own prefix are left out, since they may hold the name of a checkout in /.
if grep -rh . "$HALVIX"/lib*/cmake | sed 's|}/[^;"]*|}|g' |
  grep -F -e "$source_dir/" -e "$work/first" | grep -v 'cmake/vtk\|/vtk"'; then
  fail "the CMake package names the place where it was built or first installed"
fi
while IFS= read -r -d '' binary; do
  if ldd "$binary" | grep -E 'lib(vtk)?Halvix|not found' | grep -vF "$HALVIX"; then
    fail "$binary does not take its libraries from the tree"
  fi
done < <(find "$HALVIX" -type f \( -name '*.so*' -o -name halvix-check \) -print0)

for header in "$HALVIX"/include/halvix/*/*.h; do
  echo "#include <${header#"$HALVIX/include/"}>"
done | "${CXX:-c++}" -std=c++17 -fsyntax-only -I "$HALVIX/include" -x c++ -

use_check
use_project FindPackage
if [[ -e $HALVIX/include/halvix/vtkHalvixSurfaceMapper.h ]]; then
  cmake -G Ninja -B drawing -S Examples/Drawing
  cmake --build drawing
fi
if [[ -d $PV_PLUGIN_PATH ]]; then
  use_paraview
fi
