// SPDX-License-Identifier: BSD-3-Clause
#include "Algorithm.h"

#include "halvix/Particles/ParticlesToGrid.h"

namespace halvix::python
{
namespace
{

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

} // namespace

void bindParticleFamily(nb::module_& module)
{
  bindParticles(module);
}

} // namespace halvix::python
