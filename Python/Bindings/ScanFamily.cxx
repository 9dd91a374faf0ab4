// SPDX-License-Identifier: BSD-3-Clause
#include "Algorithm.h"

#include "halvix/Neighbors/NearestNeighbors.h"
#include "halvix/Smoothing/PointSmoother.h"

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
  bindNeighbors(module);
}

} // namespace halvix::python
