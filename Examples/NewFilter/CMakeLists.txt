# SPDX-License-Identifier: BSD-3-Clause
# A complete filter on an installed Halvix, to be copied. docs/adding-a-filter.md is a tour of it.
cmake_minimum_required(VERSION 3.25)
set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build")
project(NewFilter LANGUAGES CXX)

set(BUILD_SHARED_LIBS ON)
include(GNUInstallDirs)

# The component Sdk enables CUDA if Halvix has it, and accepts only this very minor version.
find_package(Halvix 0.2 REQUIRED COMPONENTS Filters Sdk OPTIONAL_COMPONENTS ParaView)

# The algorithm, which needs no VTK.
add_library(Normalize Kernels/Normalize.cxx)
halvix_set_up_target(Normalize CUDA_SOURCES Kernels/Kernels.cu)
target_include_directories(Normalize PUBLIC Kernels)
install(TARGETS Normalize)

# The rest is what any VTK module and any ParaView plugin need.
vtk_module_scan(MODULE_FILES Filters/vtk.module REQUEST_MODULES NewFilter::Filters
  PROVIDES_MODULES modules)
vtk_module_build(MODULES ${modules} INSTALL_HEADERS OFF)

if(Halvix_ParaView_FOUND)
  paraview_plugin_scan(PLUGIN_FILES Plugin/paraview.plugin ENABLE_BY_DEFAULT ON
    PROVIDES_PLUGINS plugins)
  paraview_plugin_build(PLUGINS ${plugins} LIBRARY_SUBDIRECTORY plugins INSTALL_HEADERS OFF)
endif()
