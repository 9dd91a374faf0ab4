// SPDX-License-Identifier: BSD-3-Clause
#include "Algorithm.h"

#include "halvix/Mesh/PointRemoval.h"
#include "halvix/Neighbors/NearestNeighbors.h"
#include "halvix/Smoothing/ScanCleaner.h"

namespace halvix::python
{
namespace
{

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

void bindCleaner(nb::module_& module)
{
  bindInputs<ScanSource>(module, "ScanSource")
    .def_rw("positions", &ScanSource::positions)
    .def_rw("pinned", &ScanSource::pinned)
    .def_rw("ghost_flags", &ScanSource::ghostFlags);
  bindInputs<OutlierParameters>(module, "OutlierParameters")
    .def_rw("neighbors", &OutlierParameters::neighbors)
    .def_rw("deviations", &OutlierParameters::deviations)
    .def_rw("generate_distances", &OutlierParameters::generateDistances);
  nb::class_<OutlierResult>(module, "OutlierResult")
    .def_ro("outliers", &OutlierResult::outliers)
    .def_ro("mean_distances", &OutlierResult::meanDistances)
    .def_ro("count", &OutlierResult::count)
    .def_ro("threshold", &OutlierResult::threshold)
    .def_ro("report", &OutlierResult::report);
  nb::enum_<NormalOrientation>(module, "NormalOrientation")
    .value("consistent", NormalOrientation::Consistent)
    .value("viewpoint", NormalOrientation::Viewpoint)
    .value("direction", NormalOrientation::Direction);
  bindInputs<NormalParameters>(module, "NormalParameters")
    .def_rw("neighbors", &NormalParameters::neighbors)
    .def_rw("orientation", &NormalParameters::orientation)
    .def_rw("viewpoint", &NormalParameters::viewpoint)
    .def_rw("direction", &NormalParameters::direction);
  nb::class_<NormalResult>(module, "NormalResult")
    .def_ro("normals", &NormalResult::normals)
    .def_ro("curvatures", &NormalResult::curvatures)
    .def_ro("report", &NormalResult::report);
  bindInputs<DenoisingParameters>(module, "DenoisingParameters")
    .def_rw("noise", &DenoisingParameters::noise)
    .def_rw("max_displacement", &DenoisingParameters::maximumDisplacement)
    .def_rw("displacement", &DenoisingParameters::generateDisplacements);
  nb::class_<DenoisingResult>(module, "DenoisingResult")
    .def_ro("sources", &DenoisingResult::sources)
    .def_ro("noise", &DenoisingResult::noise)
    .def_ro("report", &DenoisingResult::report);
  nb::class_<ScanCleaner> cleaner(module, "ScanCleaner");
  cleaner.def(nb::init<>());
  bindRun(cleaner, "find_outliers", &ScanCleaner::findOutliers);
  bindRun(cleaner, "estimate_normals", &ScanCleaner::estimateNormals);
  bindRun(cleaner, "denoise", &ScanCleaner::denoise);
}

void bindPointRemoval(nb::module_& module)
{
  nb::class_<PointRemoval::Cells>(module, "RemainingCells")
    .def_ro("offsets", &PointRemoval::Cells::offsets)
    .def_ro("connectivity", &PointRemoval::Cells::connectivity)
    .def_ro("sources", &PointRemoval::Cells::sources);
  nb::class_<PointRemoval>(module, "PointRemoval")
    .def(
      "__init__",
      [](PointRemoval* removal, const Array& flags) { new (removal) PointRemoval(flags); },
      nb::keep_alive<1, 2>())
    .def("remaining_points", &PointRemoval::remainingPoints, nb::rv_policy::copy)
    .def("new_indices", &PointRemoval::newIndices, nb::rv_policy::copy)
    .def("remaining_of", &PointRemoval::remainingOf, WithoutGil());
}

void bindNeighbors(nb::module_& module)
{
  nb::class_<NeighborLists>(module, "NeighborLists")
    .def_ro("indices", &NeighborLists::indices)
    .def_ro("distances", &NeighborLists::distances)
    .def_ro("report", &NeighborLists::report);
  bindAlgorithm(module, "NearestNeighbors", &NearestNeighbors::run);
}

} // namespace

void bindScanFamily(nb::module_& module)
{
  bindSmoother(module);
  bindCleaner(module);
  bindPointRemoval(module);
  bindNeighbors(module);
}

} // namespace halvix::python
