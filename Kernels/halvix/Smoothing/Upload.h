// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Subdomains.h"
#include "halvix/Smoothing/PointSmoother.h"
#include "halvix/Spatial/Geometry.h"

namespace halvix::smoothing
{

/// Where each source's points start among this rank's, and then their number.
std::vector<Index> startsOf(const std::vector<PointSource>& sources);

/// The same for the subdomains, which get equal shares of them.
std::vector<Index> sharesOf(const Subdomains& subdomains, const std::vector<PointSource>& sources);

template <class Real>
PerSubdomain<spatial::Point<Real>> uploadPoints(
  const Subdomains& subdomains, const std::vector<PointSource>& sources, double progress);

/// No buffers if no rank has pins. All ranks call this.
PerSubdomain<std::uint8_t> uploadPins(
  const Subdomains& subdomains, const std::vector<PointSource>& sources);

} // namespace halvix::smoothing
