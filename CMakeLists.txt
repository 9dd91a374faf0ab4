cmake_minimum_required(VERSION 3.25)

# ParaView's MPI needs the C language.
project(Halvix
  VERSION 0.1.0
  DESCRIPTION "Multi-GPU filters for ParaView and VTK"
  LANGUAGES C CXX)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/CMake")

option(HALVIX_BUILD_FILTERS "Build the VTK module and the ParaView plugin, not only Kernels" ON)
option(HALVIX_BUILD_TESTING "Build the tests and the examples" ${PROJECT_IS_TOP_LEVEL})
option(HALVIX_BUILD_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(HALVIX_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)
set(HALVIX_DATA_DIR "" CACHE PATH "Real datasets for the tests, which skip without them")

include(GNUInstallDirs)
include(HalvixCompilers)
include(HalvixCuda)

add_subdirectory(Kernels)

if(HALVIX_BUILD_FILTERS)
  find_package(ParaView 5.11 REQUIRED)
  include(HalvixModules)
endif()

if(HALVIX_BUILD_TESTING)
  enable_testing()
  add_subdirectory(Testing)
  if(HALVIX_BUILD_FILTERS)
    add_subdirectory(Examples)
  endif()
endif()

if(HALVIX_BUILD_BENCHMARKS AND HALVIX_BUILD_FILTERS)
  add_subdirectory(Testing/Benchmarks)
endif()
