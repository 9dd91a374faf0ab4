# Lets CMake before 3.27 link to the rendering modules of VTK 9.7. Include it after finding VTK.
#
# VTK::x11 passes on X11's headers by a generator expression of 3.27's. Halvix includes none of them.

if(CMAKE_VERSION VERSION_LESS 3.27 AND TARGET VTK::x11)
  get_property(halvix_x11_links TARGET VTK::x11 PROPERTY INTERFACE_LINK_LIBRARIES)
  list(FILTER halvix_x11_links EXCLUDE REGEX "COMPILE_ONLY")
  set_property(TARGET VTK::x11 PROPERTY INTERFACE_LINK_LIBRARIES ${halvix_x11_links})
endif()
