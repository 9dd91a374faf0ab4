# Finds the VTK to build on, and sets HALVIX_WITH_RENDERING, HALVIX_WITH_PLUGIN and HALVIX_WITH_PYTHON.

include(HalvixDebianModules)

set(HALVIX_USE_PARAVIEW AUTO CACHE STRING "Build on ParaView's VTK: AUTO, ON or OFF")
set_property(CACHE HALVIX_USE_PARAVIEW PROPERTY STRINGS AUTO ON OFF)

if(SKBUILD)
  # pip hides the environment's packages from the build, but not its prefix.
  execute_process(
    COMMAND "${Python3_EXECUTABLE}" -c "import sys; print(sys.prefix, sys.base_prefix, sep=';')"
    OUTPUT_VARIABLE python_prefixes OUTPUT_STRIP_TRAILING_WHITESPACE)
  list(PREPEND CMAKE_PREFIX_PATH ${python_prefixes})
endif()

# A VTK that the user or the enclosing project has named is the one to build on.
if(HALVIX_USE_PARAVIEW AND (ParaView_DIR OR NOT VTK_DIR OR NOT HALVIX_USE_PARAVIEW STREQUAL "AUTO"))
  # ParaView's package would take the Python of an active environment for its own.
  find_program(pvpython pvpython NO_CACHE)
  string(REGEX REPLACE "pvpython$" "python3" python_beside "${pvpython}")
  if(NOT ParaView_DIR AND NOT Python3_EXECUTABLE AND EXISTS "${python_beside}")
    set(Python3_EXECUTABLE "${python_beside}" CACHE FILEPATH "ParaView's Python")
  endif()
  if(HALVIX_USE_PARAVIEW STREQUAL "AUTO")
    find_package(ParaView 5.11)
  else()
    find_package(ParaView 5.11 REQUIRED)
  endif()
endif()

if(NOT ParaView_FOUND)
  if(HALVIX_BUILD_RENDERING)
    set(halvix_rendering_components RenderingCore RenderingOpenGL2)
  endif()
  find_package(VTK 9.2
    COMPONENTS
      CommonCore CommonDataModel CommonExecutionModel CommonMisc FiltersCore FiltersGeneral
      FiltersHyperTree ParallelCore
    OPTIONAL_COMPONENTS
      FiltersPoints FiltersSources ImagingCore IOGeometry IOImage IOLegacy IOParallel ParallelMPI
      Python WrappingPythonCore ${halvix_rendering_components})
endif()
if(SKBUILD AND NOT (VTK_FOUND AND VTK_WRAP_PYTHON))
  message(STATUS "No VTK with headers and Python wrappers: building the functions alone.")
  set(HALVIX_BUILD_FILTERS OFF)
  return()
elseif(NOT VTK_FOUND)
  message(FATAL_ERROR
    "Halvix needs the development files of ParaView 5.11 or VTK 9.3, or of a later one. Name their "
    "folder in ParaView_DIR or VTK_DIR, or set HALVIX_BUILD_FILTERS=OFF. Debian's paraview-dev and "
    "conda-forge's vtk have them. PyPI's vtk and the downloads from paraview.org do not.")
endif()
message(STATUS "Halvix builds on VTK ${VTK_VERSION} in ${VTK_DIR}")

set(HALVIX_WITH_RENDERING OFF)
if(HALVIX_BUILD_RENDERING AND TARGET VTK::RenderingOpenGL2 AND
    (ParaView_FOUND OR VTK_RenderingOpenGL2_FOUND))
  include(HalvixVtkRendering)
  set(HALVIX_WITH_RENDERING ON)
endif()

set(HALVIX_WITH_PLUGIN OFF)
if(HALVIX_BUILD_PLUGIN AND ParaView_FOUND)
  set(HALVIX_WITH_PLUGIN ON)
endif()

set(HALVIX_WITH_PYTHON OFF)
if(HALVIX_BUILD_PYTHON AND VTK_WRAP_PYTHON)
  set(HALVIX_WITH_PYTHON ON)
endif()
