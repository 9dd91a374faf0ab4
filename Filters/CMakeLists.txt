vtk_module_add_module(Halvix::Filters
  CLASSES
    vtkHalvixClusters
    vtkHalvixContour
    vtkHalvixDecimate
    vtkHalvixDenoise
    vtkHalvixEffectiveConductivity
    vtkHalvixFieldRelaxation
    vtkHalvixFillHoles
    vtkHalvixFilter
    vtkHalvixGhostExchange
    vtkHalvixGradient
    vtkHalvixLabelSurfaces
    vtkHalvixNeighbors
    vtkHalvixOutliers
    vtkHalvixParticleAnalysis
    vtkHalvixParticleFilter
    vtkHalvixParticleGhosts
    vtkHalvixParticlesToGrid
    vtkHalvixPointNormals
    vtkHalvixPointSmoother
    vtkHalvixScanFilter
    vtkHalvixSmoothSurface
    vtkHalvixSurfaceFilter
    vtkHalvixSurfaceParts
  SOURCES
    Common/ArrayChoice.cxx
    Common/Arrays.cxx
    Common/CellArrays.cxx
    Common/ChosenArrays.cxx
    Common/ControllerCommunicator.cxx
    Common/DependentValues.cxx
    Common/EmptyOutputs.cxx
    Common/Grids.cxx
    Common/InputVersion.cxx
    Common/Leaves.cxx
    Common/Markers.cxx
    Common/MeshFields.cxx
    Common/NoData.cxx
    Common/Pipeline.cxx
    Common/RangeCaches.cxx
    Common/StockFilters.cxx
    Common/Update.cxx
    Contour/GhostCells.cxx
    Contour/GridContour.cxx
    Contour/MarkerFinder.cxx
    Contour/StockContour.cxx
    Contour/SurfaceOutput.cxx
    Contour/UnstructuredContour.cxx
    Gradient/GradientData.cxx
    Labels/LabelData.cxx
    Particles/Gridder.cxx
    Particles/InPlace.cxx
    Particles/ParticleInput.cxx
    Particles/Schema.cxx
    Particles/Vertices.cxx
    Relaxation/FilledGrid.cxx
    Relaxation/HoleFinder.cxx
    Relaxation/ImageProblem.cxx
    Relaxation/ImageSet.cxx
    Scans/PointSets.cxx
    Scans/Removal.cxx
    Scans/SharedCleaner.cxx
    Surfaces/Pieces.cxx)

vtk_module_link(Halvix::Filters PRIVATE Halvix::Kernels)
vtk_module_link_options(Halvix::Filters PRIVATE ${HALVIX_LIBRARY_LINK_OPTIONS})

get_property(halvix_filters_target TARGET Halvix::Filters PROPERTY ALIASED_TARGET)
halvix_warn(${halvix_filters_target})
set_target_properties(${halvix_filters_target} PROPERTIES
  UNITY_BUILD ${HALVIX_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 16)
