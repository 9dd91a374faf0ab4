# A user's project, outside Halvix's build. RELEASE names the folder that has its sources.
cmake_minimum_required(VERSION 3.25)
project(ReleasedPrograms LANGUAGES C CXX)

set(frozen "${PROJECT_SOURCE_DIR}/../${RELEASE}")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

add_subdirectory("${frozen}/Examples/FindPackage" FindPackage)

find_package(Halvix ${RELEASE} REQUIRED COMPONENTS Filters Kernels)
find_package(VTK REQUIRED COMPONENTS ImagingCore)

add_executable(contour "${frozen}/Examples/contour.cxx")
target_link_libraries(contour PRIVATE Halvix::Filters VTK::ImagingCore)

file(GLOB parts "${frozen}/Interface/*.cxx")
add_executable(interface ${parts})
target_link_libraries(interface PRIVATE Halvix::Filters Halvix::Kernels)
set_property(TARGET interface PROPERTY UNITY_BUILD ON)

if(CMAKE_CUDA_COMPILER)
  enable_language(CUDA)
else()
  set_source_files_properties("${frozen}/Examples/time_steps.cu" PROPERTIES LANGUAGE CXX)
endif()
add_executable(time_steps "${frozen}/Examples/time_steps.cu")
target_link_libraries(time_steps PRIVATE Halvix::Kernels)
# This one does its own arithmetic.
target_compile_options(time_steps PRIVATE -O2)
