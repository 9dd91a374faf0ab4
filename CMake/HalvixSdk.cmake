# Installs the component Sdk: what a filter outside this tree needs beyond the stable interface.

set(HALVIX_SDK_VERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set(sdk "${CMAKE_INSTALL_INCLUDEDIR}/halvix-sdk-${HALVIX_SDK_VERSION}")

# A filter's kernels are compiled with the very flags of Halvix's own.
add_library(HalvixSdk INTERFACE)
set_property(TARGET HalvixSdk PROPERTY EXPORT_NAME Sdk)
get_target_property(options HalvixKernelObjects INTERFACE_COMPILE_OPTIONS)
get_target_property(definitions HalvixKernelObjects INTERFACE_COMPILE_DEFINITIONS)
# VTK cannot wrap a module whose definitions depend on the language.
list(TRANSFORM definitions REPLACE "^\\$<\\$<COMPILE_LANGUAGE:CUDA>:(.*)>$" "\\1")
target_compile_options(HalvixSdk INTERFACE "${options}")
target_compile_definitions(HalvixSdk INTERFACE ${definitions})
target_link_libraries(HalvixSdk INTERFACE HalvixKernels)
target_include_directories(HalvixSdk INTERFACE "$<INSTALL_INTERFACE:${sdk}>")
install(TARGETS HalvixSdk EXPORT HalvixSdk)
install(EXPORT HalvixSdk NAMESPACE Halvix:: FILE HalvixSdk-targets.cmake
  DESTINATION "${HALVIX_CMAKE_DESTINATION}" COMPONENT development)

# Includes point only down the layers, so the lowest ones hold all that they include. The stable
# headers among them are installed once, in their own place.
foreach(folder IN ITEMS Core Device Primitives Comm Runtime Mesh)
  get_directory_property(stable DIRECTORY Kernels/halvix/${folder} HALVIX_STABLE_HEADERS)
  list(JOIN stable "|" stable)
  install(DIRECTORY Kernels/halvix/${folder} DESTINATION "${sdk}/halvix" COMPONENT development
    FILES_MATCHING PATTERN *.h PATTERN *.cuh REGEX "/${folder}/(${stable})$" EXCLUDE)
endforeach()
if(HALVIX_BUILD_FILTERS)
  install(DIRECTORY Filters/Common DESTINATION "${sdk}" COMPONENT development
    FILES_MATCHING PATTERN *.h)
endif()

set(config "${PROJECT_BINARY_DIR}/CMakeFiles/HalvixSdkConfig.cmake")
configure_file("${CMAKE_CURRENT_LIST_DIR}/HalvixSdkConfig.cmake.in" "${config}" @ONLY)
install(FILES "${config}" Plugin/Execution.xml
  DESTINATION "${HALVIX_CMAKE_DESTINATION}" COMPONENT development)
