# Builds the VTK modules, and the plugin that lists them. Sets HALVIX_PLUGIN_DIR.

vtk_module_scan(
  MODULE_FILES
    "${PROJECT_SOURCE_DIR}/Filters/vtk.module"
    "${PROJECT_SOURCE_DIR}/Plugin/Domains/vtk.module"
  REQUEST_MODULES Halvix::Filters Halvix::Domains
  PROVIDES_MODULES halvix_modules
  ENABLE_TESTS OFF)
vtk_module_build(
  MODULES ${halvix_modules}
  INSTALL_EXPORT Halvix
  INSTALL_HEADERS ON
  HEADERS_DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/halvix"
  CMAKE_DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/Halvix")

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
  ADD_INSTALL_RPATHS ON)

set(HALVIX_PLUGIN_DIR "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/plugins/Halvix")
