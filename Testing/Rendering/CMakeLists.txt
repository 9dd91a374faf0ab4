add_executable(HalvixRenderingTests SurfaceMapperTest.cxx)
halvix_warn(HalvixRenderingTests)
target_link_libraries(HalvixRenderingTests PRIVATE
  HalvixTestSupport GTest::gtest_main Halvix::Filters Halvix::Rendering VTK::ImagingCore)
vtk_module_autoinit(TARGETS HalvixRenderingTests MODULES VTK::RenderingOpenGL2)

halvix_add_test(Rendering.SurfaceMapper SCREEN COMMAND $<TARGET_FILE:HalvixRenderingTests>)
# OpenGL's drivers free little at their end.
set_property(TEST Rendering.SurfaceMapper APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
