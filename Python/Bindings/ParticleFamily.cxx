// SPDX-License-Identifier: BSD-3-Clause
#include "Algorithm.h"

#include "halvix/Particles/ParticleClusters.h"
#include "halvix/Particles/ParticleNeighbors.h"
#include "halvix/Particles/ParticlesToGrid.h"

namespace halvix::python
{
namespace
{

void bindParticles(nb::module_& module)
{
  bindInputs<ParticleDomain>(module, "ParticleDomain")
    .def_rw("box", &ParticleDomain::box)
    .def_rw("periodic", &ParticleDomain::periodic)
    .def_rw("tilt", &ParticleDomain::tilt);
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
  nb::enum_<GridParameters::Weighting>(module, "Weighting")
    .value("mass", GridParameters::Weighting::Mass)
    .value("volume", GridParameters::Weighting::Volume);
  bindInputs<GridParameters>(module, "GridParameters")
    .def_rw("shape", &GridParameters::dimensions)
    .def_rw("domain", &GridParameters::domain)
    .def_rw("radius", &GridParameters::radius)
    .def_rw("mass", &GridParameters::mass)
    .def_rw("averaged", &GridParameters::averaged)
    .def_rw("valid", &GridParameters::valid)
    .def_rw("masked", &GridParameters::masked)
    .def_rw("may_be_flat", &GridParameters::mayBeFlat)
    .def_rw("double_density", &GridParameters::doubleDensity)
    .def_rw("spacing", &GridParameters::spacing)
    .def_rw("radii", &GridParameters::radii)
    .def_rw("weighting", &GridParameters::weighting)
    .def_rw("conserve_mass", &GridParameters::conserveMass)
    .def_rw("repeat_periodic_face", &GridParameters::repeatPeriodicFace)
    .def_rw("covered", &GridParameters::covered);
  nb::class_<GridResult>(module, "GridResult")
    .def_ro("whole", &GridResult::whole)
    .def_ro("extent", &GridResult::extent)
    .def_ro("directions", &GridResult::directions)
    .def_ro("origin", &GridResult::origin)
    .def_ro("spacing", &GridResult::spacing)
    .def_ro("radius", &GridResult::radius)
    .def_ro("density", &GridResult::density)
    .def_ro("reached", &GridResult::reached)
    .def_ro("averages", &GridResult::averages)
    .def_ro("not_finite", &GridResult::notFinite)
    .def_ro("report", &GridResult::report)
    .def_ro("warnings", &GridResult::warnings);
  module.def("grid_radius_of", gridRadiusOf);
  module.def("placed_grid",
    [](const GridParameters& parameters, const Box& box)
    {
      GridResult grid;
      placeGrid(parameters, box, grid);
      return grid;
    });
  bindAlgorithm(module, "ParticlesToGrid", &ParticlesToGrid::run);
}

void bindAnalysis(nb::module_& module)
{
  bindInputs<NeighborParameters>(module, "NeighborParameters")
    .def_rw("domain", &NeighborParameters::domain)
    .def_rw("radius", &NeighborParameters::radius)
    .def_rw("nearest", &NeighborParameters::nearest)
    .def_rw("bins", &NeighborParameters::bins);
  nb::class_<NeighborResult>(module, "NeighborResult")
    .def_ro("radius", &NeighborResult::radius)
    .def_ro("counts", &NeighborResult::counts)
    .def_ro("densities", &NeighborResult::densities)
    .def_ro("distances", &NeighborResult::distances)
    .def_ro("centers", &NeighborResult::centers)
    .def_ro("pairs", &NeighborResult::pairs)
    .def_ro("distribution", &NeighborResult::distribution)
    .def_ro("report", &NeighborResult::report)
    .def_ro("warnings", &NeighborResult::warnings);
  bindAlgorithm(module, "ParticleNeighbors", &ParticleNeighbors::run);
  bindInputs<ClusterParameters>(module, "ClusterParameters")
    .def_rw("domain", &ClusterParameters::domain)
    .def_rw("linking_length", &ClusterParameters::linkingLength)
    .def_rw("min_size", &ClusterParameters::minimumSize)
    .def_rw("mass", &ClusterParameters::mass);
  nb::class_<ClusterResult>(module, "ClusterResult")
    .def_ro("linking_length", &ClusterResult::linkingLength)
    .def_ro("ids", &ClusterResult::ids)
    .def_ro("sizes", &ClusterResult::sizes)
    .def_ro("cluster_sizes", &ClusterResult::clusterSizes)
    .def_ro("masses", &ClusterResult::masses)
    .def_ro("centers", &ClusterResult::centers)
    .def_ro("report", &ClusterResult::report)
    .def_ro("warnings", &ClusterResult::warnings);
  bindAlgorithm(module, "ParticleClusters", &ParticleClusters::run);
}

} // namespace

void bindParticleFamily(nb::module_& module)
{
  bindParticles(module);
  bindAnalysis(module);
}

} // namespace halvix::python
