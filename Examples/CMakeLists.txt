function(halvix_add_example name source expected)
  add_executable(Halvix${name}Example ${source})
  halvix_warn(Halvix${name}Example)
  target_link_libraries(Halvix${name}Example PRIVATE ${ARGN})
  halvix_add_test(Examples.${name} COMMAND $<TARGET_FILE:Halvix${name}Example>)
  set_property(TEST Examples.${name} PROPERTY PASS_REGULAR_EXPRESSION ${expected})
endfunction()

halvix_add_example(Contour contour.cxx "5504 triangles on (CPU|CUDA)"
  Halvix::Filters VTK::ImagingCore)

if(HALVIX_WITH_RENDERING)
  add_executable(HalvixDrawingExample draw_surface.cxx)
  halvix_warn(HalvixDrawingExample)
  target_link_libraries(HalvixDrawingExample PRIVATE
    Halvix::Filters Halvix::Rendering VTK::ImagingCore)
  vtk_module_autoinit(TARGETS HalvixDrawingExample MODULES VTK::RenderingOpenGL2)
  halvix_add_test(Examples.Drawing SCREEN COMMAND $<TARGET_FILE:HalvixDrawingExample>)
  set_property(TEST Examples.Drawing PROPERTY PASS_REGULAR_EXPRESSION "(^|\n)(GPU|Upload)")
  set_property(TEST Examples.Drawing APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
endif()

# The same source runs on the host where there is no CUDA compiler.
if(NOT HALVIX_WITH_CUDA)
  set_source_files_properties(time_steps.cu PROPERTIES LANGUAGE CXX)
endif()
halvix_add_example(TimeSteps time_steps.cu "" Halvix::Kernels)

# The tests build these against an installation. Here they are only known to the checks.
add_library(HalvixInstalledExamples OBJECT EXCLUDE_FROM_ALL
  all_filters.cxx
  kernels.cxx
  NewFilter/Filters/vtkNormalize.cxx
  NewFilter/Kernels/Normalize.cxx
  ../Testing/Packages/NewFilter/Check.cxx)
halvix_warn(HalvixInstalledExamples)
target_link_libraries(HalvixInstalledExamples PRIVATE Halvix::Filters HalvixSdk)

# VTK writes this header when it builds the new filter's module.
file(CONFIGURE OUTPUT vtkNewFilterModule.h CONTENT "#define VTKNEWFILTER_EXPORT\n")
target_include_directories(HalvixInstalledExamples PRIVATE
  NewFilter/Kernels "${CMAKE_CURRENT_BINARY_DIR}")
