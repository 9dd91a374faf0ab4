vtk_module_add_module(Halvix::Rendering
  CLASSES
    vtkHalvixSurfaceMapper
  SOURCES
    Batch/ColorCoordinates.cxx
    Batch/GlBuffer.cxx
    Batch/Picking.cxx
    Batch/TriangleBatch.cxx
    Batch/TriangleBuffers.cxx
    Batch/VtkBatch.cxx)

vtk_module_include(Halvix::Rendering PRIVATE "${PROJECT_SOURCE_DIR}/Filters")
vtk_module_link(Halvix::Rendering PRIVATE Halvix::Kernels)
vtk_module_link_options(Halvix::Rendering PRIVATE ${HALVIX_LIBRARY_LINK_OPTIONS})

get_property(halvix_rendering_target TARGET Halvix::Rendering PROPERTY ALIASED_TARGET)
halvix_warn(${halvix_rendering_target})
set_target_properties(${halvix_rendering_target} PROPERTIES UNITY_BUILD ${HALVIX_UNITY_BUILD})
