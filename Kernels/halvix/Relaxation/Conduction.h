// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/Relaxation.h"

namespace halvix
{

/// A sample of voxels in the caller's memory, with the first axis running fastest.
struct ConductionProblem
{
  /// As in RelaxationProblem. The ranks' pieces must fill a box.
  Extent extent;
  std::optional<Extent> owned;
  std::array<double, 3> spacing{ 1, 1, 1 };

  /// The unit vector of each axis, for the flux.
  std::array<std::array<double, 3>, 3> directions{ { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } } };

  /// A label or a conductivity for each voxel.
  ArrayView material;

  /// These voxels insulate, as do those that hold NaN or the marker.
  Flags withoutData;
  std::optional<double> missingValue;
};

struct ConductionParameters
{
  enum class Axis
  {
    X,
    Y,
    Z,

    /// Each that has more than one voxel.
    All
  };

  enum class Sides
  {
    Insulated,
    Periodic
  };

  /// Voxels with other labels insulate. Without any, the material is the conductivity.
  std::vector<double> labels;
  std::vector<double> conductivities;

  Axis axis = Axis::X;
  Sides sides = Sides::Insulated;

  /// The limit on AxialConduction::fluxImbalance.
  double tolerance = 1e-5;
};

/// The potential is 0 on the face before the first voxels along `axis`, and 1 on that after the
/// last.
struct AxialConduction
{
  int axis = 0;
  double effectiveConductivity = 0;

  /// The share of the voxels that conduct.
  double volumeFraction = 0;

  /// The mean conductivity over the effective one.
  double tortuosity = 0;

  /// The range of the flux through the planes across the axis, relative to that flux.
  double fluxImbalance = 0;
  Index iterations = 0;

  /// On the problem's extent, in double if the material is, and else in float. The potential is NaN
  /// in voxels that are connected to neither face. The flux is minus the conductivity times its
  /// gradient.
  Array potential;
  Array flux;
};

struct Conducted
{
  std::vector<AxialConduction> axes;
  std::vector<std::string> warnings;
};

struct ConductionResult
{
  /// One for each problem.
  std::vector<Conducted> samples;
  Report report;
};

/// Finds the effective conductivity of a sample of voxels. docs/fields.md gives the rules.
/// The results of different Executions agree to the solver's accuracy.
class HALVIX_EXPORT Conduction : public Algorithm
{
public:
  /// With a communicator, every rank passes as many problems, as for Relaxation.
  ConductionResult run(const Execution& execution, const std::vector<ConductionProblem>& problems,
    const ConductionParameters& parameters);
};

} // namespace halvix
