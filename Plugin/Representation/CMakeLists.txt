vtk_module_add_module(Halvix::Representation
  CLASSES
    vtkHalvixSurfaceRepresentation
  PRIVATE_CLASSES
    vtkHalvixGeometryFilter)

vtk_module_include(Halvix::Representation PRIVATE "${PROJECT_SOURCE_DIR}/Filters")
vtk_module_link(Halvix::Representation PRIVATE Halvix::Kernels)

get_property(halvix_representation_target TARGET Halvix::Representation PROPERTY ALIASED_TARGET)
halvix_warn(${halvix_representation_target})
set_target_properties(${halvix_representation_target} PROPERTIES UNITY_BUILD ${HALVIX_UNITY_BUILD})
