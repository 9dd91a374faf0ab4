# Builds the VTK modules, and the plugin that lists them. Sets HALVIX_PLUGIN_DIR.

set(HALVIX_MODULES Filters)
if(HALVIX_WITH_RENDERING)
  list(APPEND HALVIX_MODULES Rendering)
endif()

# Each is exported alone, so that a project that only filters needs none of VTK's rendering.
foreach(halvix_module IN LISTS HALVIX_MODULES)
  vtk_module_scan(
    MODULE_FILES "${PROJECT_SOURCE_DIR}/${halvix_module}/vtk.module"
    REQUEST_MODULES Halvix::${halvix_module}
    PROVIDES_MODULES halvix_modules
    HIDE_MODULES_FROM_CACHE ON
    ENABLE_TESTS OFF)
  vtk_module_build(
    MODULES ${halvix_modules}
    INSTALL_EXPORT Halvix${halvix_module}
    INSTALL_HEADERS ON
    PACKAGE Halvix${halvix_module}
    SOVERSION "${HALVIX_SOVERSION}"
    HEADERS_DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/halvix"
    LIBRARY_DESTINATION "${CMAKE_INSTALL_LIBDIR}"
    CMAKE_DESTINATION "${HALVIX_CMAKE_DESTINATION}")
endforeach()
list(TRANSFORM HALVIX_MODULES PREPEND Halvix::)

if(HALVIX_WITH_PLUGIN)
  paraview_plugin_scan(
    PLUGIN_FILES "${PROJECT_SOURCE_DIR}/Plugin/paraview.plugin"
    PROVIDES_PLUGINS halvix_plugins
    ENABLE_BY_DEFAULT ON
    HIDE_PLUGINS_FROM_CACHE ON)
  paraview_plugin_build(
    PLUGINS ${halvix_plugins}
    RUNTIME_DESTINATION "${CMAKE_INSTALL_BINDIR}"
    LIBRARY_DESTINATION "${CMAKE_INSTALL_LIBDIR}"
    LIBRARY_SUBDIRECTORY plugins
    INSTALL_HEADERS OFF
    ADD_INSTALL_RPATHS ON)
  set(HALVIX_PLUGIN_DIR "${CMAKE_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}/plugins/Halvix")
endif()
