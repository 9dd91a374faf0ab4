// SPDX-License-Identifier: BSD-3-Clause
#include "Bindings.h"

#include "halvix/Contour/MeshContour.h"
#include "halvix/Gradient/Gradient.h"
#include "halvix/Labels/LabelSurfaces.h"
#include "halvix/Mesh/Cells.h"
#include "halvix/Neighbors/NearestNeighbors.h"
#include "halvix/Particles/ParticlesToGrid.h"
#include "halvix/Relaxation/Conduction.h"
#include "halvix/Relaxation/HoleFilling.h"
#include "halvix/Relaxation/Relaxation.h"
#include "halvix/Smoothing/PointSmoother.h"
#include "halvix/Surfaces/Decimator.h"
#include "halvix/Surfaces/SurfaceParts.h"
#include "halvix/Surfaces/SurfaceSmoother.h"

namespace halvix::python
{
namespace
{

/// Binds a class whose `run(execution, progress, *arguments)` releases the GIL. It takes the GIL
/// back fifty times a second, to look for Ctrl-C and to call `progress`. An exception there ends
/// the run.
template <class Kind, class Result, class... Arguments>
void bindAlgorithm(
  nb::module_& module, const char* name, Result (Kind::*run)(const Execution&, Arguments...))
{
  nb::class_<Kind>(module, name)
    .def(nb::init<>())
    .def("run",
      [run](
        Kind& algorithm, Execution execution, const nb::callable& progress, Arguments... arguments)
      {
        std::exception_ptr raised;
        execution.progress = [&](double fraction)
        {
          const nb::gil_scoped_acquire gil;
          try
          {
            if (PyErr_CheckSignals() != 0)
            {
              throw nb::python_error();
            }
            progress(fraction);
          }
          catch (const nb::python_error&)
          {
            raised = std::current_exception();
          }
          return !raised;
        };
        try
        {
          const nb::gil_scoped_release released;
          return (algorithm.*run)(execution, arguments...);
        }
        catch (const Error&)
        {
          std::rethrow_exception(raised ? raised : std::current_exception());
        }
      });
}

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

void bindSmoother(nb::module_& module)
{
  bindInputs<PointSource>(module, "PointSource")
    .def_rw("positions", &PointSource::positions)
    .def_rw("pinned", &PointSource::pinned);
  nb::enum_<SmoothingWeights>(module, "SmoothingWeights")
    .value("gaussian", SmoothingWeights::Gaussian)
    .value("regularized", SmoothingWeights::Regularized);
  using Parameters = SmoothingParameters;
  bindInputs<Parameters>(module, "SmoothingParameters")
    .def_rw("iterations", &Parameters::iterations)
    .def_rw("lambda_", &Parameters::lambda)
    .def_rw("mu", &Parameters::mu)
    .def_rw("neighbors", &Parameters::neighbors)
    .def_rw("ellipse_ratio", &Parameters::ellipseRatio)
    .def_rw("weights", &Parameters::weights)
    .def_rw("max_displacement", &Parameters::maximumDisplacement)
    .def_rw("displacement", &Parameters::generateDisplacements)
    .def_rw("graph", &Parameters::generateGraph);
  nb::class_<SmoothedPoints>(module, "SmoothedPoints")
    .def_ro("positions", &SmoothedPoints::positions)
    .def_ro("displacements", &SmoothedPoints::displacements)
    .def_ro("edges", &SmoothedPoints::edges)
    .def_ro("far_ends", &SmoothedPoints::farEnds);
  nb::class_<SmoothingResult>(module, "SmoothingResult")
    .def_ro("sources", &SmoothingResult::sources)
    .def_ro("report", &SmoothingResult::report);
  bindAlgorithm(module, "PointSmoother", &PointSmoother::run);
}

void bindRelaxation(nb::module_& module)
{
  using Problem = RelaxationProblem;
  bindInputs<Problem>(module, "RelaxationProblem")
    .def_rw("extent", &Problem::extent)
    .def_rw("spacing", &Problem::spacing)
    .def_rw("field", &Problem::field)
    .def_rw("coordinates", &Problem::coordinates)
    .def_rw("source", &Problem::source)
    .def_rw("conductivity", &Problem::conductivity)
    .def_rw("coefficients", &Problem::coefficients)
    .def_rw("mask", &Problem::mask)
    .def_rw("domain", &Problem::domain)
    .def_rw("hidden", &Problem::hidden);
  using Parameters = RelaxationParameters;
  nb::enum_<Parameters::Equation>(module, "Equation")
    .value("diffusion", Parameters::Equation::Diffusion)
    .value("stencil", Parameters::Equation::Stencil);
  nb::enum_<Parameters::Fixed>(module, "Fixed")
    .value("auto", Parameters::Fixed::Automatic)
    .value("known", Parameters::Fixed::Known)
    .value("border", Parameters::Fixed::Border)
    .value("mask", Parameters::Fixed::Mask)
    .value("none", Parameters::Fixed::None);
  nb::enum_<Parameters::Method>(module, "Method")
    .value("auto", Parameters::Method::Automatic)
    .value("jacobi", Parameters::Method::Jacobi)
    .value("multigrid", Parameters::Method::Multigrid);
  nb::enum_<Parameters::Decomposition>(module, "Decomposition")
    .value("auto", Parameters::Decomposition::Automatic)
    .value("slabs", Parameters::Decomposition::Slabs)
    .value("blocks", Parameters::Decomposition::Blocks);
  bindInputs<Parameters>(module, "RelaxationParameters")
    .def_rw("equation", &Parameters::equation)
    .def_rw("fixed", &Parameters::fixed)
    .def_rw("missing_value", &Parameters::missingValue, nb::arg().none())
    .def_rw("keep_open_gaps", &Parameters::keepOpenGaps)
    .def_rw("filled_mask", &Parameters::filledMask)
    .def_rw("periodic", &Parameters::periodic)
    .def_rw("repeated_last_plane", &Parameters::repeatedLastPlane)
    .def_rw("method", &Parameters::method)
    .def_rw("weight", &Parameters::weight)
    .def_rw("max_iterations", &Parameters::maximumIterations)
    .def_rw("tolerance", &Parameters::tolerance)
    .def_rw("decomposition", &Parameters::decomposition);
  nb::class_<Convergence>(module, "Convergence")
    .def_ro("iterations", &Convergence::iterations)
    .def_ro("residual", &Convergence::residual)
    .def_ro("converged", &Convergence::converged)
    .def_ro("history", &Convergence::history);
  nb::class_<RelaxedField>(module, "RelaxedField")
    .def_ro("values", &RelaxedField::values)
    .def_ro("filled", &RelaxedField::filled)
    .def_ro("convergence", &RelaxedField::convergence)
    .def_ro("warnings", &RelaxedField::warnings)
    .def_ro("fixed", &RelaxedField::fixed)
    .def_ro("replaced", &RelaxedField::replaced);
  nb::class_<RelaxationResult>(module, "RelaxationResult")
    .def_ro("fields", &RelaxationResult::fields)
    .def_ro("report", &RelaxationResult::report);
  bindAlgorithm(module, "Relaxation", &Relaxation::run);
}

void bindHoles(nb::module_& module)
{
  bindInputs<HoleProblem>(module, "HoleProblem")
    .def_rw("extent", &HoleProblem::extent)
    .def_rw("spacing", &HoleProblem::spacing)
    .def_rw("coordinates", &HoleProblem::coordinates)
    .def_rw("field", &HoleProblem::field)
    .def_rw("missing_value", &HoleProblem::missingValue, nb::arg().none())
    .def_rw("mask", &HoleProblem::mask)
    .def_rw("without_data", &HoleProblem::withoutData);
  nb::enum_<HoleParameters::Method>(module, "HoleMethod")
    .value("harmonic", HoleParameters::Method::Harmonic)
    .value("biharmonic", HoleParameters::Method::Biharmonic);
  bindInputs<HoleParameters>(module, "HoleParameters")
    .def_rw("method", &HoleParameters::method)
    .def_rw("layers", &HoleParameters::layers)
    .def_rw("periodic", &HoleParameters::periodic)
    .def_rw("repeated_last_plane", &HoleParameters::repeatedLastPlane)
    .def_rw("keep_open_gaps", &HoleParameters::keepOpenGaps)
    .def_rw("max_hole_size", &HoleParameters::maximumHoleSize)
    .def_rw("tolerance", &HoleParameters::tolerance);
  nb::class_<FilledField>(module, "FilledField")
    .def_ro("values", &FilledField::values)
    .def_ro("filled", &FilledField::filled)
    .def_ro("holes", &FilledField::holes)
    .def_ro("filled_samples", &FilledField::filledSamples)
    .def_ro("warnings", &FilledField::warnings);
  nb::class_<HoleResult>(module, "HoleResult")
    .def_ro("fields", &HoleResult::fields)
    .def_ro("report", &HoleResult::report);
  bindAlgorithm(module, "HoleFilling", &HoleFilling::run);
}

void bindConduction(nb::module_& module)
{
  using Problem = ConductionProblem;
  bindInputs<Problem>(module, "ConductionProblem")
    .def_rw("extent", &Problem::extent)
    .def_rw("spacing", &Problem::spacing)
    .def_rw("directions", &Problem::directions)
    .def_rw("material", &Problem::material)
    .def_rw("without_data", &Problem::withoutData)
    .def_rw("missing_value", &Problem::missingValue, nb::arg().none());
  using Parameters = ConductionParameters;
  nb::enum_<Parameters::Axis>(module, "Axis")
    .value("x", Parameters::Axis::X)
    .value("y", Parameters::Axis::Y)
    .value("z", Parameters::Axis::Z)
    .value("all", Parameters::Axis::All);
  nb::enum_<Parameters::Sides>(module, "Sides")
    .value("insulated", Parameters::Sides::Insulated)
    .value("periodic", Parameters::Sides::Periodic);
  bindInputs<Parameters>(module, "ConductionParameters")
    .def_rw("labels", &Parameters::labels)
    .def_rw("conductivities", &Parameters::conductivities)
    .def_rw("axis", &Parameters::axis)
    .def_rw("sides", &Parameters::sides)
    .def_rw("tolerance", &Parameters::tolerance);
  nb::class_<AxialConduction>(module, "AxialConduction")
    .def_ro("axis", &AxialConduction::axis)
    .def_ro("effective_conductivity", &AxialConduction::effectiveConductivity)
    .def_ro("volume_fraction", &AxialConduction::volumeFraction)
    .def_ro("tortuosity", &AxialConduction::tortuosity)
    .def_ro("flux_imbalance", &AxialConduction::fluxImbalance)
    .def_ro("potential", &AxialConduction::potential)
    .def_ro("flux", &AxialConduction::flux);
  nb::class_<Conducted>(module, "Conducted")
    .def_ro("axes", &Conducted::axes)
    .def_ro("warnings", &Conducted::warnings);
  nb::class_<ConductionResult>(module, "ConductionResult")
    .def_ro("samples", &ConductionResult::samples)
    .def_ro("report", &ConductionResult::report);
  bindAlgorithm(module, "Conduction", &Conduction::run);
}

void bindParticles(nb::module_& module)
{
  bindInputs<ParticleDomain>(module, "ParticleDomain")
    .def_rw("box", &ParticleDomain::box)
    .def_rw("periodic", &ParticleDomain::periodic);
  bindInputs<ParticleProperty>(module, "ParticleProperty")
    .def_rw("type", &ParticleProperty::type)
    .def_rw("components", &ParticleProperty::components);
  bindInputs<ParticleLayout>(module, "ParticleLayout")
    .def_rw("position_type", &ParticleLayout::positionType)
    .def_rw("properties", &ParticleLayout::properties);
  bindInputs<ParticleSource>(module, "ParticleSource")
    .def_rw("count", &ParticleSource::count)
    .def_rw("positions", &ParticleSource::positions)
    .def_rw("properties", &ParticleSource::properties)
    .def_rw("skipped", &ParticleSource::skipped);
  bindInputs<GridParameters>(module, "GridParameters")
    .def_rw("shape", &GridParameters::dimensions)
    .def_rw("domain", &GridParameters::domain)
    .def_rw("radius", &GridParameters::radius)
    .def_rw("mass", &GridParameters::mass)
    .def_rw("averaged", &GridParameters::averaged)
    .def_rw("valid", &GridParameters::valid)
    .def_rw("masked", &GridParameters::masked)
    .def_rw("may_be_flat", &GridParameters::mayBeFlat)
    .def_rw("double_density", &GridParameters::doubleDensity);
  nb::class_<GridResult>(module, "GridResult")
    .def_ro("extent", &GridResult::extent)
    .def_ro("origin", &GridResult::origin)
    .def_ro("spacing", &GridResult::spacing)
    .def_ro("radius", &GridResult::radius)
    .def_ro("density", &GridResult::density)
    .def_ro("reached", &GridResult::reached)
    .def_ro("averages", &GridResult::averages)
    .def_ro("not_finite", &GridResult::notFinite)
    .def_ro("report", &GridResult::report)
    .def_ro("warnings", &GridResult::warnings);
  bindAlgorithm(module, "ParticlesToGrid", &ParticlesToGrid::run);
}

void bindNeighbors(nb::module_& module)
{
  nb::class_<NeighborLists>(module, "NeighborLists")
    .def_ro("indices", &NeighborLists::indices)
    .def_ro("distances", &NeighborLists::distances)
    .def_ro("report", &NeighborLists::report);
  bindAlgorithm(module, "NearestNeighbors", &NearestNeighbors::run);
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

void bindAlgorithms(nb::module_& module)
{
  bindInputs<Extent>(module, "Extent")
    .def_rw("size", &Extent::size)
    .def_rw("first", &Extent::first);
  bindInputs<Box>(module, "Box").def_rw("low", &Box::low).def_rw("high", &Box::high);
  bindContour(module);
  bindSmoother(module);
  bindRelaxation(module);
  bindHoles(module);
  bindConduction(module);
  bindParticles(module);
  bindNeighbors(module);
  bindSurfaces(module);
  bindMeshes(module);
  bindGradient(module);
  bindLabels(module);
}

} // namespace halvix::python
