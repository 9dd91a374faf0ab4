# Run by CPack. Links the installed tree into the places that Debian's programs search.

if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()

set(usr "${CPACK_TEMPORARY_INSTALL_DIRECTORY}/usr")

# Debian's ParaView reads no list of plugins, and looks only in this folder beside its programs.
file(MAKE_DIRECTORY "${usr}/bin/plugins")
file(CREATE_LINK "../../${CPACK_HALVIX_PLUGIN_DIR}" "${usr}/bin/plugins/Halvix" SYMBOLIC)

# Debian's own VTK, which its ParaView 6 uses, puts the package in the right place already.
if(CPACK_HALVIX_PYTHON_DIR AND NOT CPACK_HALVIX_PYTHON_DIR STREQUAL "lib/python3/dist-packages")
  file(MAKE_DIRECTORY "${usr}/lib/python3/dist-packages")
  file(CREATE_LINK "../../../${CPACK_HALVIX_PYTHON_DIR}/halvix"
    "${usr}/lib/python3/dist-packages/halvix" SYMBOLIC)
endif()
