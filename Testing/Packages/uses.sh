# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash
# What a user does with an installation. The manual's commands are among these lines.

# Open MPI otherwise refuses containers' root user, and more ranks than cores.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe

if ((EUID == 0)); then
  sudo() { "$@"; }
fi

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Prints its input, and fails unless a line matches.
expect() {
  local printed
  printed=$(cat)
  echo "$printed"
  grep -Eq "$1" <<<"$printed" || fail "expected \"$1\""
}

# Goes to a fresh folder with a copy of the examples, and forgets the paths to any build.
work_apart() {
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  cp -r "$1/Examples" "$work/"
  cd "$work" || exit
  local folder folders
  IFS=: read -ra folders <<<"${LD_LIBRARY_PATH:-}"
  unset PV_PLUGIN_PATH PYTHONPATH LD_LIBRARY_PATH
  # Containers and clusters may name NVIDIA's driver nowhere else.
  for folder in "${folders[@]}"; do
    [[ ! -e $folder/libcuda.so.1 ]] || export LD_LIBRARY_PATH=$folder
  done
}

use_tree_in() {
  HALVIX=$1
  export PATH="$HALVIX/bin:$PATH" CMAKE_PREFIX_PATH="$HALVIX"
  export PV_PLUGIN_PATH="$HALVIX/lib/plugins/Halvix"
  PYTHONPATH=$(echo "$HALVIX"/lib/python3*/*-packages) && export PYTHONPATH
}

use_check() {
  local passed='All checks passed'
  # Without a GPU, the sentence goes on.
  [[ ${HALVIX_REQUIRE_GPU:-0} == 0 ]] || passed+='\.$'
  {
    halvix-check
  } | expect "$passed"
}

use_paraview() {
  cp Examples/contour.py script.py
  {
    pvpython script.py
  } | expect '^5504 triangles on C'
  {
    mpiexec -n 4 --bind-to none pvbatch script.py
  } | expect '^5504 triangles on C'
  pvpython -c 'import halvix; print(halvix.vtkHalvixContour().GetClassName())' | expect vtkHalvixContour
}

use_programs() {
  use_check
  use_paraview
}

# use_project FOLDER [CMAKE ARGUMENTS]
use_project() {
  cmake -G Ninja -B project -S "Examples/$1" "${@:2}"
  cmake --build project
  ! grep -q '^CMAKE_CUDA_COMPILER:' project/CMakeCache.txt || [[ $1 == FetchContent ]] ||
    fail "the project was made to enable CUDA"
  project/all_filters | expect '^A shell of [0-9]+ triangles on C'
  project/kernels | expect '^8 triangles on C'
  rm -r project
}

# These two run their arguments with a package of the current folder in place.
from_deb() (
  ! dpkg --status halvix >/dev/null 2>&1 || fail "a halvix package is installed, and would be replaced"
  trap 'sudo dpkg --purge halvix' EXIT
  sudo apt-get install --yes ./halvix_0.2.0_amd64.deb
  "$@"
)

from_archive() (
  tar -xf halvix-0.2.0.tar.gz
  mv halvix-0.2.0 elsewhere
  use_tree_in "$PWD/elsewhere"
  "$@"
)

use_functions() {
  use_check
  python Examples/with_numpy.py | expect '^[0-9]+ triangles: Report'
  pip install --quiet pyvista
  python Examples/with_pyvista.py | expect '^5504 triangles on C'
}

from_wheel() (
  /usr/bin/python3 -m venv python
  # shellcheck source=/dev/null
  source python/bin/activate
  pip install halvix-*.whl
  use_functions
)

# Leaves the Python plugin in the ParaView that is installed, so it is for a root that is thrown away.
use_python_plugin() {
  local PARAVIEW=/usr
  python3 -m zipfile --extract halvix-*.whl "$PARAVIEW/bin/plugins"
  pvpython Examples/contour.py | expect '^5504 triangles on C'
}
