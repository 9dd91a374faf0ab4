# SPDX-License-Identifier: BSD-3-Clause
# Every panel ends with the same properties, from Backend to Devices.
file(READ "${Halvix_EXECUTION_XML}" EXECUTION_PROPERTIES)
configure_file(Normalize.xml Normalize.xml @ONLY)

# ParaView reaches the methods of the base class through Halvix's own plugin.
paraview_add_plugin(NewFilter
  VERSION 1.0
  REQUIRED_PLUGINS Halvix
  MODULES NewFilter::Filters
  SERVER_MANAGER_XML "${CMAKE_CURRENT_BINARY_DIR}/Normalize.xml")
