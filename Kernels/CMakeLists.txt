find_package(TBB REQUIRED)
find_package(Threads REQUIRED)

# The tests link these objects directly, to reach what the library hides.
add_library(HalvixKernelObjects OBJECT)
halvix_warn(HalvixKernelObjects)
target_include_directories(HalvixKernelObjects PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(HalvixKernelObjects PUBLIC TBB::tbb Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(HalvixKernelObjects PUBLIC
  "HALVIX_WITH_CUDA=$<BOOL:${HALVIX_WITH_CUDA}>"
  "$<$<COMPILE_LANGUAGE:CUDA>:THRUST_CUB_WRAPPED_NAMESPACE=halvix_cccl>")

# With no fused multiply-add but those written out, every processor and GPU rounds alike.
target_compile_options(HalvixKernelObjects PUBLIC
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-fno-trapping-math>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--expt-relaxed-constexpr>")

# Profilers and sanitizers name source lines with it, but it is most of a package's size.
if(NOT HALVIX_CUDA_FOR_RELEASE)
  target_compile_options(HalvixKernelObjects PUBLIC "$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>")
endif()

if(HALVIX_WITH_CUDA)
  target_link_libraries(HalvixKernelObjects PUBLIC CUDA::cudart_static)
endif()

# Adds the calling folder's files: CUDA ones only to a build with CUDA, PUBLIC ones to the
# installation too. HOST ones instantiate the CPU's kernels, and are each compiled alone.
function(halvix_kernel_sources)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "PUBLIC;SOURCES;HOST;CUDA")
  if(HALVIX_WITH_CUDA)
    list(APPEND arg_SOURCES ${arg_CUDA})
  endif()
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  halvix_sources_together(HalvixKernelObjects ${folder} ${arg_SOURCES})
  target_sources(HalvixKernelObjects PRIVATE ${arg_HOST})
  install(FILES ${arg_PUBLIC}
    DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/halvix/${folder}" COMPONENT development)
  set_property(DIRECTORY PROPERTY HALVIX_STABLE_HEADERS ${arg_PUBLIC})
endfunction()

# From the lowest layer up. Testing/check_layers.py keeps includes pointing down.
foreach(folder IN ITEMS Core Device Primitives Comm Runtime Graph Mesh Spatial Unstructured
    Contour Gradient Labels Neighbors Particles Relaxation Smoothing Surfaces)
  add_subdirectory(halvix/${folder})
endforeach()

add_library(HalvixKernels SHARED)
add_library(Halvix::Kernels ALIAS HalvixKernels)
set_property(TARGET HalvixKernels PROPERTY EXPORT_NAME Kernels)
set_property(TARGET HalvixKernels PROPERTY SOVERSION ${HALVIX_SOVERSION})
target_link_libraries(HalvixKernels PRIVATE HalvixKernelObjects)
target_compile_features(HalvixKernels PUBLIC cxx_std_17)
target_include_directories(HalvixKernels PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_options(HalvixKernels PRIVATE ${HALVIX_LIBRARY_LINK_OPTIONS})

install(TARGETS HalvixKernels EXPORT HalvixKernels
  LIBRARY COMPONENT runtime NAMELINK_COMPONENT development)
install(EXPORT HalvixKernels NAMESPACE Halvix:: FILE HalvixKernels-targets.cmake
  DESTINATION "${HALVIX_CMAKE_DESTINATION}" COMPONENT development)

# VTK exports its modules from the build folder too, which needs what they link to.
export(EXPORT HalvixKernels NAMESPACE Halvix:: FILE HalvixKernels-targets.cmake)
