// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Smoothing/PointSmoother.h"

#include <array>

namespace halvix
{

/// Some of a scan's points. Only denoising reads `pinned`.
struct ScanSource : PointSource
{
  /// Optional, with a UInt8 for each point, as in VTK. The bit of value 1 marks a ghost, which gets
  /// the result of the point at its position. That of value 2 marks a hidden point. Neither takes
  /// part in neighbourhoods or statistics.
  ArrayView ghostFlags{};
};

struct OutlierParameters
{
  int neighbors = 20;
  double deviations = 2;
  bool generateDistances = true;
};

/// The arrays have a value for each point of this process's sources, end to end.
struct OutlierResult
{
  /// UInt8: 1 for an outlier.
  Array outliers;

  /// Float if that holds all positions exactly, else double. NaN where a point takes no part.
  Array meanDistances;

  /// The outliers of all ranks, without ghosts, and the mean distance above which a point is one.
  Index count = 0;
  double threshold = 0;
  Report report;
};

enum class NormalOrientation
{
  /// The same way across each connected surface: outwards if that is closed, and else upwards.
  Consistent,
  Viewpoint,
  Direction
};

struct NormalParameters
{
  /// With the point itself.
  int neighbors = 20;
  NormalOrientation orientation = NormalOrientation::Consistent;
  std::array<double, 3> viewpoint{};
  std::array<double, 3> direction{ 0, 0, 1 };
};

/// The arrays are laid out and typed as those of OutlierResult. A point that takes no part has a
/// normal of zeros and a curvature of NaN.
struct NormalResult
{
  Array normals;
  Array curvatures;
  Report report;
};

struct DenoisingParameters
{
  /// The standard deviation of the noise. 0: estimate it.
  double noise = 0;

  /// 0: no limit.
  double maximumDisplacement = 0;
  bool generateDisplacements = false;
};

struct DenoisingResult
{
  /// Without `edges` and `farEnds`.
  std::vector<SmoothedPoints> sources;

  /// The standard deviation that was given or estimated.
  double noise = 0;
  Report report;
};

/// The steps that clean a scan, which docs/scans.md describes. The sources of all ranks are one
/// cloud. Its tree and its neighbour lists stay on the devices while the input's version stays the
/// same, and serve all three steps. On one backend the results are the same, bit for bit, for every
/// Execution and every order of the points.
class HALVIX_EXPORT ScanCleaner : public Algorithm
{
public:
  /// Finds the points whose mean distance to their nearest others is unusually large.
  OutlierResult findOutliers(const Execution& execution, const std::vector<ScanSource>& sources,
    const OutlierParameters& parameters);

  /// Fits a plane to each point's nearest distinct points.
  NormalResult estimateNormals(const Execution& execution, const std::vector<ScanSource>& sources,
    const NormalParameters& parameters);

  /// Moves points onto the surface that they sample, and keeps edges and thin parts.
  DenoisingResult denoise(const Execution& execution, const std::vector<ScanSource>& sources,
    const DenoisingParameters& parameters);
};

} // namespace halvix
