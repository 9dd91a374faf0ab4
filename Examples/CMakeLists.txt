add_executable(HalvixContourExample contour.cxx)
halvix_warn(HalvixContourExample)
target_link_libraries(HalvixContourExample PRIVATE Halvix::Filters VTK::ImagingCore)

add_executable(HalvixKernelsExample kernels.cxx)
halvix_warn(HalvixKernelsExample)
target_link_libraries(HalvixKernelsExample PRIVATE Halvix::Kernels)

# The same source runs on the host where there is no CUDA compiler.
if(NOT HALVIX_WITH_CUDA)
  set_source_files_properties(time_steps.cu PROPERTIES LANGUAGE CXX)
endif()
add_executable(HalvixTimeStepsExample time_steps.cu)
halvix_warn(HalvixTimeStepsExample)
target_link_libraries(HalvixTimeStepsExample PRIVATE Halvix::Kernels)

halvix_add_test(Examples.TimeSteps COMMAND $<TARGET_FILE:HalvixTimeStepsExample>)
halvix_add_test(Examples.ContourInCxx COMMAND $<TARGET_FILE:HalvixContourExample>)
halvix_add_test(Examples.KernelsInCxx COMMAND $<TARGET_FILE:HalvixKernelsExample>)
halvix_add_test(Examples.ContourInPython
  COMMAND ${HALVIX_PVPYTHON} --dr "${CMAKE_CURRENT_SOURCE_DIR}/contour.py")
set_tests_properties(Examples.ContourInCxx Examples.ContourInPython PROPERTIES
  PASS_REGULAR_EXPRESSION "5504 triangles on (CPU|CUDA)")
set_tests_properties(Examples.KernelsInCxx PROPERTIES
  PASS_REGULAR_EXPRESSION "^8 triangles on (CPU|CUDA)")

halvix_add_test(Examples.Demo SCREEN
  COMMAND ${HALVIX_PVPYTHON} --dr "${CMAKE_CURRENT_SOURCE_DIR}/demo.py"
    --size 48 --pictures "${CMAKE_CURRENT_BINARY_DIR}/pictures")
