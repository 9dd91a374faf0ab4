// SPDX-License-Identifier: BSD-3-Clause
#include "Algorithm.h"

#include "halvix/Relaxation/AdjoiningBlocks.h"
#include "halvix/Relaxation/Conduction.h"
#include "halvix/Relaxation/HoleFilling.h"
#include "halvix/Relaxation/Relaxation.h"

namespace halvix::python
{
namespace
{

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
  nb::class_<BlockBounds>(module, "BlockBounds").def(nb::init<std::array<double, 6>, Place>());
  module.def("warnings_of_adjoining", warningsOfAdjoining);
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

} // namespace

void bindFieldFamily(nb::module_& module)
{
  bindRelaxation(module);
  bindHoles(module);
  bindConduction(module);
}

} // namespace halvix::python
