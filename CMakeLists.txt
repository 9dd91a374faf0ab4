cmake_minimum_required(VERSION 3.25)

# ParaView's MPI needs the C language.
project(Halvix
  VERSION 0.2.0
  DESCRIPTION "Multi-GPU filters for ParaView and VTK"
  LANGUAGES C CXX)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/CMake")

option(HALVIX_BUILD_FILTERS "Build the VTK module, and not only Kernels" ON)
option(HALVIX_BUILD_RENDERING "Build the mapper, if the VTK draws with OpenGL" ON)
option(HALVIX_BUILD_PLUGIN "Build the plugin, if the VTK is ParaView's" ${PROJECT_IS_TOP_LEVEL})
option(HALVIX_BUILD_PYTHON "Build the Python package, if VTK has one" ${PROJECT_IS_TOP_LEVEL})
option(HALVIX_BUILD_TESTING "Build the tests and the examples" ${PROJECT_IS_TOP_LEVEL})
option(HALVIX_BUILD_KERNEL_TESTS "Among them, those of Kernels alone" ON)
option(HALVIX_BUILD_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(HALVIX_UNITY_BUILD "Compile related files together, which shortens a first build" ON)
option(HALVIX_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)
set(HALVIX_DATA_DIR "" CACHE PATH "Real datasets for the tests, which skip without them")

include(GNUInstallDirs)
include(HalvixCompilers)
include(HalvixCuda)
if(HALVIX_BUILD_FILTERS)
  include(HalvixVtk)
endif()
if(SKBUILD)
  include(HalvixWheel)
endif()

add_subdirectory(Kernels)
add_subdirectory(Check)
if(HALVIX_BUILD_FILTERS)
  include(HalvixModules)
endif()
if(HALVIX_WITH_PYTHON OR SKBUILD)
  add_subdirectory(Python)
endif()
include(HalvixSdk)
include(HalvixPackages)

if(HALVIX_BUILD_TESTING)
  enable_testing()
  add_subdirectory(Testing)
  if(HALVIX_BUILD_FILTERS)
    add_subdirectory(Examples)
  endif()
endif()

if(HALVIX_BUILD_BENCHMARKS AND HALVIX_BUILD_FILTERS)
  add_subdirectory(Testing/Benchmarks EXCLUDE_FROM_ALL)
endif()
