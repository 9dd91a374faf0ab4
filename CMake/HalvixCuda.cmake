# Enables CUDA if it is wanted and there, and sets HALVIX_WITH_CUDA.

set(HALVIX_CUDA AUTO CACHE STRING "Build the CUDA backend: AUTO, ON or OFF")
set_property(CACHE HALVIX_CUDA PROPERTY STRINGS AUTO ON OFF)

option(HALVIX_CUDA_FOR_RELEASE "Compile for every GPU from sm_75 on" OFF)

set(HALVIX_WITH_CUDA OFF)
if(NOT HALVIX_CUDA)
  return()
endif()

if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  # NVIDIA's installers do not put nvcc on the path.
  find_program(HALVIX_NVCC nvcc PATHS /usr/local/cuda/bin /opt/cuda/bin NO_CACHE)
  if(HALVIX_NVCC)
    set(CMAKE_CUDA_COMPILER "${HALVIX_NVCC}" CACHE FILEPATH "CUDA compiler" FORCE)
  elseif(HALVIX_CUDA STREQUAL "AUTO")
    message(STATUS
      "No nvcc: building the CPU backend alone. For the GPU, install the CUDA Toolkit 12 or later "
      "(https://developer.nvidia.com/cuda-downloads) and build again.")
    return()
  endif()
endif()

if(CMAKE_CUDA_ARCHITECTURES STREQUAL "native" OR
    (NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS}))
  include(HalvixGpuArchitectures)
  set(halvix_nvcc "${CMAKE_CUDA_COMPILER}")
  if(NOT halvix_nvcc)
    set(halvix_nvcc "$ENV{CUDACXX}")
  endif()
  halvix_gpu_architectures("${halvix_nvcc}" CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}" CACHE STRING "CUDA architectures")
endif()

set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
enable_language(CUDA)

# CMake's own "all" is a list that knows nothing of toolkits newer than itself.
if(HALVIX_CUDA_FOR_RELEASE)
  execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --list-gpu-code
    OUTPUT_VARIABLE known COMMAND_ERROR_IS_FATAL ANY)
  # Code for a generation's first architecture runs on all of it. PTX is for those to come.
  string(REGEX MATCHALL "_(75|[89]0|[1-9][0-9]0)\n" generations "${known}")
  list(TRANSFORM generations REPLACE "_([0-9]+)\n" "\\1")
  list(SORT generations COMPARE NATURAL)
  list(POP_BACK generations newest)
  list(TRANSFORM generations APPEND -real)
  set(CMAKE_CUDA_ARCHITECTURES ${generations} ${newest})
endif()

# With two toolkits installed, CMake may otherwise take the runtime of the other one.
list(PREPEND CMAKE_LIBRARY_PATH ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES})
find_package(CUDAToolkit REQUIRED)
list(REMOVE_ITEM CMAKE_LIBRARY_PATH ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES})
if(CUDAToolkit_VERSION VERSION_LESS 12)
  message(FATAL_ERROR
    "Halvix needs CUDA 12 or later, and found ${CUDAToolkit_VERSION}. Install a newer toolkit "
    "(https://developer.nvidia.com/cuda-downloads), or set HALVIX_CUDA=OFF.")
endif()
set(HALVIX_WITH_CUDA ON)
