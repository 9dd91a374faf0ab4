// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Subdomains.h"
#include "halvix/Smoothing/PointSmoother.h"
#include "halvix/Spatial/Sites.h"

namespace halvix::smoothing
{

/// The index of each source's first point among this rank's points, followed by the total.
std::vector<Index> sourceStartsOf(const std::vector<PointSource>& sources);

/// The index of each subdomain's first point when they are divided evenly, followed by the total.
std::vector<Index> subdomainStartsOf(
  const Subdomains& subdomains, const std::vector<PointSource>& sources);

template <class Real>
PerSubdomain<Triple<Real>> uploadPoints(
  const Subdomains& subdomains, const std::vector<PointSource>& sources, double progress);

/// Returns no buffers if no rank has a `pinned` array. All ranks call this.
PerSubdomain<std::uint8_t> uploadPins(
  const Subdomains& subdomains, const std::vector<PointSource>& sources);

} // namespace halvix::smoothing
