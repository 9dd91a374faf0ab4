# Lets find_package load Debian's ParaView 5.13 and 6.1, and the VTK inside the former.
#
# Their CMake files name Python modules as vtkFoo.so, and stop because the packages have
# vtkFoo.cpython-313-x86_64-linux-gnu.so. CMake offers no hook before that check, so this watches the
# variable of its loop. A target whose file exists, or has no such twin, is left as it is.

include_guard(GLOBAL)

function(halvix_correct_python_module variable access target)
  if(NOT access STREQUAL "MODIFIED_ACCESS" OR NOT target MATCHES "^(ParaView|VTK)::.*Python$")
    return()
  endif()
  set(named "${_cmake_import_check_files_for_${target}}")
  if(EXISTS "${named}" OR NOT named MATCHES "^(.*/dist-packages/.*)\\.so$")
    return()
  endif()
  file(GLOB twins "${CMAKE_MATCH_1}.cpython-*.so")
  if(twins)
    list(GET twins 0 installed)
    get_target_property(configuration ${target} IMPORTED_CONFIGURATIONS)
    set_property(TARGET ${target} PROPERTY IMPORTED_LOCATION_${configuration} "${installed}")
    set(_cmake_import_check_files_for_${target} "${installed}" PARENT_SCOPE)
  endif()
endfunction()

variable_watch(_cmake_target halvix_correct_python_module)
