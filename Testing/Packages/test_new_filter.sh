#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# Installs the build that is the argument, and builds and uses a copy of Examples/NewFilter on it.
set -euo pipefail
source_dir=$(readlink -f "$(dirname "$0")/../..")
build_dir=$1
checks=$source_dir/Testing/Packages/NewFilter
# shellcheck source=Testing/Packages/uses.sh
source "$source_dir/Testing/Packages/uses.sh"
work_apart "$source_dir"

cmake --install "$build_dir" --prefix first >/dev/null
mv first "moved tree"
use_tree_in "$PWD/moved tree"

cp -r Examples/NewFilter MyFilter
echo "include(\"$checks/Check.cmake\")" >>MyFilter/CMakeLists.txt
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-2}
# The checks would take longer to optimise than to run.
cmake -G Ninja -S MyFilter -B project -DCMAKE_CXX_FLAGS_RELEASE=
cmake --build project
project/check

if nm --dynamic --defined-only project/libNormalize.so | grep -E ' _*cuda|3cub|halvix_cccl'; then
  fail "the new filter exports CUDA's symbols"
fi

if [[ -d $PV_PLUGIN_PATH ]]; then
  export PV_PLUGIN_PATH=$PV_PLUGIN_PATH:$PWD/project/lib/plugins/NewFilter
  export PYTHONPATH=$PYTHONPATH:$source_dir/Testing/ParaView
  pvpython --dr "$checks/check_plugin.py"
  mpiexec -n 2 --bind-to none pvbatch --dr "$checks/check_plugin.py"
fi

# The stable interface serves a project that was written for 0.1, but the Sdk must not.
mkdir Older
printf '%s\n' 'cmake_minimum_required(VERSION 3.25)' 'project(Older NONE)' \
  'find_package(Halvix 0.1 REQUIRED COMPONENTS Sdk)' >Older/CMakeLists.txt
if cmake -G Ninja -S Older -B Older/build >refusal 2>&1; then
  fail "a project for another minor version got the Sdk"
fi
expect 'asks for the Sdk of Halvix 0.1' <refusal
