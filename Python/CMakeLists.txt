# A wheel has the libraries inside its package, which is at its root.
if(SKBUILD)
  set(destination .)
else()
  vtk_module_python_default_destination(destination)
endif()
if(POLICY CMP0177)
  cmake_policy(SET CMP0177 NEW)
endif()
set(root "${CMAKE_BINARY_DIR}/${destination}")
set(HALVIX_PYTHON_DESTINATION "${destination}" PARENT_SCOPE)
set(HALVIX_PYTHON_DIR "${root}" PARENT_SCOPE)

if(HALVIX_WITH_PYTHON)
  vtk_module_wrap_python(
    MODULES ${HALVIX_MODULES}
    PYTHON_PACKAGE halvix
    MODULE_DESTINATION "${destination}"
    LIBRARY_DESTINATION "${CMAKE_INSTALL_LIBDIR}"
    INSTALL_HEADERS OFF
    BUILD_STATIC OFF)
  set(HALVIX_CLASSES_VTK "${VTK_VERSION_MAJOR}.${VTK_VERSION_MINOR}")
  set(Python_EXECUTABLE "${Python3_EXECUTABLE}")
endif()

find_package(Python 3.10 COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
if(Python_FOUND)
  execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_of_python OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  find_package(nanobind 3 CONFIG QUIET HINTS "${nanobind_of_python}")
endif()
set(HALVIX_WITH_FUNCTIONS "${nanobind_FOUND}" PARENT_SCOPE)
if(nanobind_FOUND)
  add_subdirectory(Bindings)
elseif(SKBUILD)
  message(FATAL_ERROR "The wheel needs nanobind 3, and the headers of Python 3.10 or later.")
else()
  message(STATUS "No nanobind 3: the Python package gets the VTK classes, and no functions.")
endif()

# Puts a file of the package into the build folder, where it can be imported, and installs it.
function(halvix_package_file source name)
  cmake_path(GET name PARENT_PATH folder)
  add_custom_command(OUTPUT "${root}/${name}" DEPENDS "${source}"
    COMMAND "${CMAKE_COMMAND}" -E copy "${source}" "${root}/${name}")
  target_sources(HalvixPythonFiles PRIVATE "${root}/${name}")
  install(FILES "${root}/${name}" DESTINATION "${destination}/${folder}" COMPONENT python)
endfunction()
add_custom_target(HalvixPythonFiles ALL)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
  halvix/*.py halvix/*.pyi halvix/py.typed)
foreach(name IN LISTS sources ITEMS halvix_paraview.py)
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/${name}")
  if(name STREQUAL "halvix/_build.py")
    file(RELATIVE_PATH HALVIX_PROGRAMS_FROM_PACKAGE
      "/${destination}/halvix" "/${CMAKE_INSTALL_BINDIR}")
    configure_file("${source}" _build.py @ONLY)
    set(source "${CMAKE_CURRENT_BINARY_DIR}/_build.py")
  endif()
  halvix_package_file("${source}" "${name}")
endforeach()

# The Python plugin's panels are the compiled plugin's.
file(GLOB panels CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/Plugin/*.xml")
foreach(panel IN LISTS panels)
  cmake_path(GET panel FILENAME name)
  halvix_package_file("${panel}" "halvix/_paraview/${name}")
endforeach()
