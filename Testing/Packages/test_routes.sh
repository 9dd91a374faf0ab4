#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# Takes every route to Halvix from the last commit, with no build folder left to lean on.
#
# Usage: test_routes.sh VTK_ENVIRONMENT [ROUTE...]
# The routes are packages, fetch, pip, conda and checkout. The first installs the .deb on this machine
# for a while.
set -euo pipefail
source_dir=$(readlink -f "$(dirname "$0")/../..")
environment=$1
# shellcheck source=Testing/Packages/uses.sh
source "$source_dir/Testing/Packages/uses.sh"
work_apart "$source_dir"
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

git init --quiet --bare --initial-branch main halvix.git
git -C "$source_dir" push --quiet "$work/halvix.git" HEAD:refs/heads/main
HALVIX_URL=file://$work/halvix.git

use_all() {
  use_programs
  use_project FindPackage
}

packages() {
  git clone --quiet "$HALVIX_URL" clone
  (
    cd clone
    ./run package
  )
  mkdir -p "$source_dir/build-release"
  cp clone/build-release/halvix[-_]0* "$source_dir/build-release/"
  mv clone/build-release/halvix[-_]0* .
  rm -rf clone
  from_deb use_all
  from_archive use_all
  from_wheel
}

checkout() (
  git clone --quiet "$HALVIX_URL" checkout
  cd checkout
  ./run demo
  ./run test
)

fetch() {
  use_project FetchContent "-DHALVIX_URL=$HALVIX_URL"
}

pip_route() (
  /usr/bin/python3 -m venv plain
  # shellcheck source=/dev/null
  source plain/bin/activate
  pip install "git+$HALVIX_URL"
  use_functions
)

conda_route() (
  "$environment/bin/python" -m venv --system-site-packages on-conda
  # shellcheck source=/dev/null
  source on-conda/bin/activate
  pip install "git+$HALVIX_URL"
  use_functions
  python "$source_dir/Testing/Released/0.1/Examples/with_pyvista.py" | expect '^5504 triangles on C'
)

routes=("${@:2}")
((${#routes[@]} > 0)) || routes=(packages fetch pip conda checkout)
for route in "${routes[@]}"; do
  [[ $route =~ ^(pip|conda)$ ]] && command=${route}_route || command=$route
  "$command"
  echo "The route \"$route\" works."
done
