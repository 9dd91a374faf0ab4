// SPDX-License-Identifier: BSD-3-Clause
#include "Algorithm.h"

#include "halvix/Contour/MeshContour.h"
#include "halvix/Gradient/Gradient.h"
#include "halvix/Labels/LabelSurfaces.h"
#include "halvix/Mesh/Cells.h"
#include "halvix/Surfaces/Decimator.h"
#include "halvix/Surfaces/SurfaceParts.h"
#include "halvix/Surfaces/SurfaceSmoother.h"

namespace halvix::python
{
namespace
{

void bindContour(nb::module_& module)
{
  bindInputs<UniformGeometry>(module, "UniformGeometry")
    .def_rw("origin", &UniformGeometry::origin)
    .def_rw("steps", &UniformGeometry::steps);
  bindInputs<RectilinearGeometry>(module, "RectilinearGeometry")
    .def_rw("coordinates", &RectilinearGeometry::coordinates);
  bindInputs<CurvilinearGeometry>(module, "CurvilinearGeometry")
    .def_rw("points", &CurvilinearGeometry::points);
  bindInputs<Grid>(module, "Grid")
    .def_rw("extent", &Grid::extent)
    .def_rw("geometry", &Grid::geometry)
    .def_rw("values", &Grid::values)
    .def_rw("missing_value", &Grid::missingValue)
    .def_rw("hidden_samples", &Grid::hiddenSamples)
    .def_rw("skipped_cells", &Grid::skippedCells);
  nb::enum_<Precision>(module, "Precision")
    .value("auto", Precision::Automatic)
    .value("single", Precision::Single)
    .value("double", Precision::Double);
  using Parameters = ContourParameters;
  bindInputs<Parameters>(module, "ContourParameters")
    .def_rw("level", &Parameters::isovalues)
    .def_rw("close_borders", &Parameters::closeBorders)
    .def_rw("precision", &Parameters::precision)
    .def_rw("wide_connectivity", &Parameters::wideIndices)
    .def_rw("normals", &Parameters::normals)
    .def_rw("gradients", &Parameters::gradients)
    .def_rw("scalars", &Parameters::scalars)
    .def_rw("vertex_sources", &Parameters::vertexSources)
    .def_rw("cell_sources", &Parameters::cellSources)
    .def_rw("global_ids", &Parameters::globalIds)
    .def_rw("inside_out", &Parameters::insideOut)
    .def_rw("avoid_samples", &Parameters::avoidSamples)
    .def_rw("join_blocks", &Parameters::joinBlocks);
  nb::class_<Surface>(module, "Surface")
    .def_ro("corners_per_cell", &Surface::cornersPerCell)
    .def_ro("points", &Surface::points)
    .def_ro("normals", &Surface::normals)
    .def_ro("gradients", &Surface::gradients)
    .def_ro("scalars", &Surface::scalars)
    .def_ro("offsets", &Surface::offsets)
    .def_ro("connectivity", &Surface::connectivity)
    .def_ro("lower_offsets", &Surface::lowerOffsets)
    .def_ro("lower_connectivity", &Surface::lowerConnectivity)
    .def_ro("cell_sources", &Surface::cellSources)
    .def_ro("global_ids", &Surface::globalIds);
  nb::class_<ContourResult>(module, "ContourResult")
    .def_ro("surfaces", &ContourResult::surfaces)
    .def_ro("report", &ContourResult::report);
  bindAlgorithm(module, "Contour", &Contour::run);
}

void bindSurfaces(nb::module_& module)
{
  bindInputs<CellList>(module, "CellList")
    .def_rw("connectivity", &CellList::connectivity)
    .def_rw("offsets", &CellList::offsets)
    .def_rw("corners", &CellList::corners);
  bindInputs<PolyMesh>(module, "PolyMesh")
    .def_rw("points", &PolyMesh::points)
    .def_rw("cells", &PolyMesh::cells)
    .def_rw("skipped_cells", &PolyMesh::skippedCells)
    .def_rw("hidden_points", &PolyMesh::hiddenPoints)
    .def_rw("global_ids", &PolyMesh::globalIds)
    .def_rw("point_normals", &PolyMesh::pointNormals)
    .def_rw("cell_normals", &PolyMesh::cellNormals)
    .def_rw("cell_labels", &PolyMesh::cellLabels)
    .def_rw("texture_coordinates", &PolyMesh::textureCoordinates);
  bindInputs<PartsParameters>(module, "PartsParameters")
    .def_rw("stitch_borders", &PartsParameters::stitchBorders)
    .def_rw("keep_largest", &PartsParameters::keepLargest)
    .def_rw("min_area", &PartsParameters::minimumArea)
    .def_rw("always_extracts", &PartsParameters::alwaysExtracts);
  bindInputs<SurfaceSmoothingParameters>(module, "SurfaceSmoothingParameters")
    .def_rw("stitch_borders", &SurfaceSmoothingParameters::stitchBorders)
    .def_rw("iterations", &SurfaceSmoothingParameters::iterations)
    .def_rw("pass_band", &SurfaceSmoothingParameters::passBand)
    .def_rw("smooth_borders", &SurfaceSmoothingParameters::smoothBorders)
    .def_rw("normals", &SurfaceSmoothingParameters::normals);
  bindInputs<DecimationParameters>(module, "DecimationParameters")
    .def_rw("stitch_borders", &DecimationParameters::stitchBorders)
    .def_rw("target_reduction", &DecimationParameters::targetReduction)
    .def_rw("max_error", &DecimationParameters::maximumError)
    .def_rw("keep_labels", &DecimationParameters::keepLabels)
    .def_rw("normals", &DecimationParameters::normals);
  nb::class_<MeshOutput>(module, "MeshOutput")
    .def_ro("keeps_cells", &MeshOutput::keepsCells)
    .def_ro("points", &MeshOutput::points)
    .def_ro("point_normals", &MeshOutput::pointNormals)
    .def_ro("cell_normals", &MeshOutput::cellNormals)
    .def_ro("offsets", &MeshOutput::offsets)
    .def_ro("connectivity", &MeshOutput::connectivity)
    .def_ro("point_sources", &MeshOutput::pointSources)
    .def_ro("cell_sources", &MeshOutput::cellSources)
    .def_ro("point_parts", &MeshOutput::pointParts)
    .def_ro("cell_parts", &MeshOutput::cellParts);
  nb::class_<MeshResult>(module, "MeshResult")
    .def_ro("pieces", &MeshResult::pieces)
    .def_ro("report", &MeshResult::report);
  nb::class_<PartTable>(module, "PartTable")
    .def_ro("areas", &PartTable::areas)
    .def_ro("volumes", &PartTable::volumes)
    .def_ro("closed", &PartTable::closed)
    .def_ro("centers", &PartTable::centers);
  nb::class_<PartsResult, MeshResult>(module, "PartsResult").def_ro("table", &PartsResult::table);
  bindAlgorithm(module, "SurfaceParts", &SurfaceParts::run);
  bindAlgorithm(module, "SurfaceSmoother", &SurfaceSmoother::run);
  bindAlgorithm(module, "Decimator", &Decimator::run);
}

void bindMeshes(nb::module_& module)
{
  using Mesh = UnstructuredMesh;
  bindInputs<Mesh>(module, "UnstructuredMesh")
    .def_rw("points", &Mesh::points)
    .def_rw("cells", &Mesh::cells)
    .def_rw("types", &Mesh::types)
    .def_prop_rw(
      "type", [](const Mesh& mesh) { return static_cast<int>(mesh.type); },
      [](Mesh& mesh, int type) { mesh.type = static_cast<CellType>(type); })
    .def_rw("faces", &Mesh::faces)
    .def_rw("faces_of_cells", &Mesh::facesOfCells)
    .def_rw("face_locations", &Mesh::faceLocations)
    .def_rw("face_stream", &Mesh::faceStream)
    .def_rw("hidden_cells", &Mesh::hiddenCells)
    .def_rw("ghost_cells", &Mesh::ghostCells)
    .def_rw("block", &Mesh::block)
    .def_rw("global_ids", &Mesh::globalIds);
  bindInputs<MeshField>(module, "MeshField")
    .def_rw("mesh", &MeshField::mesh)
    .def_rw("values", &MeshField::values)
    .def_rw("components", &MeshField::components)
    .def_rw("on_cells", &MeshField::onCells)
    .def_rw("missing_value", &MeshField::missingValue)
    .def_rw("hidden_points", &MeshField::hiddenPoints)
    .def_rw("version", &MeshField::version);
  module.def("unstructured_mesh_of", unstructuredMeshOf, nb::keep_alive<0, 1>());
  module.def("suits_kernels", suitsKernels);
  bindAlgorithm(module, "MeshContour", &MeshContour::run);
}

void bindGradient(nb::module_& module)
{
  bindInputs<GridField>(module, "GridField")
    .def_rw("grid", &GridField::grid)
    .def_rw("components", &GridField::components)
    .def_rw("on_cells", &GridField::onCells);
  bindInputs<GradientParameters>(module, "GradientParameters")
    .def_rw("gradient", &GradientParameters::gradient)
    .def_rw("divergence", &GradientParameters::divergence)
    .def_rw("vorticity", &GradientParameters::vorticity)
    .def_rw("q_criterion", &GradientParameters::qCriterion);
  nb::class_<Derivatives>(module, "Derivatives")
    .def_ro("gradient", &Derivatives::gradient)
    .def_ro("divergence", &Derivatives::divergence)
    .def_ro("vorticity", &Derivatives::vorticity)
    .def_ro("q_criterion", &Derivatives::qCriterion);
  nb::class_<GradientResult>(module, "GradientResult")
    .def_ro("of_grids", &GradientResult::ofGrids)
    .def_ro("of_meshes", &GradientResult::ofMeshes)
    .def_ro("report", &GradientResult::report);
  bindAlgorithm(module, "Gradient", &Gradient::run);
}

void bindLabels(nb::module_& module)
{
  bindInputs<LabelImage>(module, "LabelImage")
    .def_rw("extent", &LabelImage::extent)
    .def_rw("labels", &LabelImage::labels)
    .def_rw("hidden", &LabelImage::hidden)
    .def_rw("origin", &LabelImage::origin)
    .def_rw("steps", &LabelImage::steps)
    .def_rw("block", &LabelImage::block)
    .def("own_all_but", &LabelImage::ownAllBut);
  bindInputs<LabelParameters>(module, "LabelParameters")
    .def_rw("labels", &LabelParameters::labels)
    .def_rw("background", &LabelParameters::background)
    .def_rw("are_unsigned", &LabelParameters::areUnsigned)
    .def_rw("iterations", &LabelParameters::iterations)
    .def_rw("wide_connectivity", &LabelParameters::wideConnectivity);
  nb::class_<LabelSurface>(module, "LabelSurface")
    .def_ro("points", &LabelSurface::points)
    .def_ro("offsets", &LabelSurface::offsets)
    .def_ro("connectivity", &LabelSurface::connectivity)
    .def_ro("boundary_labels", &LabelSurface::boundaryLabels);
  nb::class_<LabelRow>(module, "LabelRow")
    .def_ro("label", &LabelRow::label)
    .def_ro("voxels", &LabelRow::voxels)
    .def_ro("volume", &LabelRow::volume)
    .def_ro("area", &LabelRow::area);
  nb::class_<LabelResult>(module, "LabelResult")
    .def_ro("surfaces", &LabelResult::surfaces)
    .def_ro("table", &LabelResult::table)
    .def_ro("are_unsigned", &LabelResult::areUnsigned)
    .def("name_of", &LabelResult::nameOf)
    .def_ro("report", &LabelResult::report)
    .def("split_by_label", splitByLabel, nb::call_guard<nb::gil_scoped_release>());
  bindAlgorithm(module, "LabelSurfaces", &LabelSurfaces::run);
}

} // namespace

void bindSurfaceFamily(nb::module_& module)
{
  bindContour(module);
  bindSurfaces(module);
  bindMeshes(module);
  bindGradient(module);
  bindLabels(module);
}

} // namespace halvix::python
