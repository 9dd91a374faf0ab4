cmake_minimum_required(VERSION 3.25)
project(DrawsWithHalvix LANGUAGES CXX)

find_package(Halvix 0.2 REQUIRED COMPONENTS Rendering)
add_executable(draw_surface ../draw_surface.cxx)
target_link_libraries(draw_surface PRIVATE Halvix::Filters Halvix::Rendering)
vtk_module_autoinit(TARGETS draw_surface MODULES VTK::RenderingOpenGL2)

# For the example's volume.
find_package(VTK REQUIRED COMPONENTS ImagingCore)
target_link_libraries(draw_surface PRIVATE VTK::ImagingCore)
