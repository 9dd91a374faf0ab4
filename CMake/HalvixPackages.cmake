# What an installation holds beside the targets, and the packages that are made of it.

include(CMakePackageConfigHelpers)

set(config "${PROJECT_BINARY_DIR}/CMakeFiles/HalvixConfig")
if(HALVIX_WITH_PLUGIN)
  set(halvix_paraview_python "${Python3_EXECUTABLE}")
endif()
configure_file("${CMAKE_CURRENT_LIST_DIR}/HalvixConfig.cmake.in" "${config}.cmake" @ONLY)
write_basic_package_version_file("${config}Version.cmake" COMPATIBILITY AnyNewerVersion)
install(FILES
  "${config}.cmake" "${config}Version.cmake" "${CMAKE_CURRENT_LIST_DIR}/HalvixDebianModules.cmake"
  "${CMAKE_CURRENT_LIST_DIR}/HalvixVtkRendering.cmake"
  DESTINATION "${HALVIX_CMAKE_DESTINATION}" COMPONENT development)

install(FILES LICENSE README.md DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/halvix" COMPONENT manual)
install(DIRECTORY docs Examples DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/halvix" COMPONENT manual
  PATTERN __pycache__ EXCLUDE
  REGEX "/Examples/CMakeLists.txt$" EXCLUDE)

if(NOT PROJECT_IS_TOP_LEVEL OR SKBUILD)
  return()
endif()

set(CPACK_PACKAGE_NAME halvix)
set(CPACK_PACKAGE_VENDOR Halvix)
set(CPACK_PACKAGE_CONTACT "The Halvix developers")
string(CONCAT CPACK_PACKAGE_DESCRIPTION
  "Contours, point smoothing, field relaxation and particle ghosts, on one GPU,\n"
  "several, or the CPU. For ParaView, pvpython and VTK programs.")
set(CPACK_PACKAGE_FILE_NAME halvix-${PROJECT_VERSION})
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_GENERATOR TGZ)

# The .deb is for the distribution's own ParaView.
find_program(HALVIX_DPKG dpkg)
if(HALVIX_DPKG AND HALVIX_WITH_PLUGIN AND ParaView_PREFIX_PATH STREQUAL "/usr")
  list(APPEND CPACK_GENERATOR DEB)
  math(EXPR next_minor "${ParaView_VERSION_MINOR} + 1")
  set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "paraview (>= ${ParaView_VERSION_MAJOR}.${ParaView_VERSION_MINOR})"
    "paraview (<< ${ParaView_VERSION_MAJOR}.${next_minor}~)"
    python3-numpy python3-paraview)
  list(JOIN CPACK_DEBIAN_PACKAGE_DEPENDS ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
  if(PARAVIEW_QT_MAJOR_VERSION EQUAL 6)
    # Without it no icon shows, and Debian's ParaView does not ask for it.
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS qt6-svg-plugins)
  endif()
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "paraview-dev, python3-tqdm")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${CMAKE_CURRENT_LIST_DIR}/prerm")
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
  set(CPACK_HALVIX_PLUGIN_DIR "${CMAKE_INSTALL_LIBDIR}/plugins/Halvix")
  set(CPACK_HALVIX_PYTHON_DIR "${HALVIX_PYTHON_DESTINATION}")
  set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/HalvixDebianLinks.cmake")
endif()

include(CPack)
