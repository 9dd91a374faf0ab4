// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"
#include "halvix/Runtime/Algorithm.h"

#include <vector>

namespace halvix
{

/// Some of a cloud's points, in the caller's memory.
struct PointSource
{
  /// x, y and z of each point in turn, of any type.
  ArrayView positions;

  /// Optional, and read on every run. A point with a value other than zero stays where it is.
  ArrayView pinned{};

  [[nodiscard]] Index count() const { return positions.size / 3; }
};

enum class SmoothingWeights
{
  Gaussian,

  /// Evens out the spacing, and shrinks.
  Regularized
};

/// docs/scans.md describes the method, and gives advice on these values.
struct SmoothingParameters
{
  int iterations = 75;
  double lambda = 0.63;
  double mu = -0.64;
  int neighbors = 40;
  double ellipseRatio = 0.65;
  SmoothingWeights weights = SmoothingWeights::Gaussian;

  /// 0: no limit.
  double maximumDisplacement = 0;

  bool generateDisplacements = false;
  bool generateGraph = false;
};

/// One source's result. Coordinates are float if that holds the source's exactly, else double.
struct SmoothedPoints
{
  HostArray positions;
  HostArray displacements;

  /// Int64 pairs of a point and one of its neighbours, sorted by point and then by distance. The
  /// first of several coincident points stands for all of them.
  HostArray edges;

  /// The positions of neighbours in other sources or ranks. `edges` indexes them after `positions`.
  HostArray farEnds;
};

struct SmoothingResult
{
  std::vector<SmoothedPoints> sources;
  Report report;
};

/// Taubin smoothing on the elliptic Gabriel graph. It warns if thin parts collapse, or if points
/// move by many point spacings. On one backend the result is the same, bit for bit, for every
/// Execution and every order of the points.
class HALVIX_EXPORT PointSmoother : public Algorithm
{
public:
  /// The sources of all ranks are one cloud. Its graph stays on the devices while the input's
  /// version, `neighbors` and `ellipseRatio` stay the same.
  SmoothingResult run(const Execution& execution, const std::vector<PointSource>& sources,
    const SmoothingParameters& parameters);
};

} // namespace halvix
