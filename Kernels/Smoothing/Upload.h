#pragma once

#include "halvix/Neighbors/Geometry.h"
#include "halvix/Runtime/Exchange/Pieces.h"
#include "halvix/Smoothing/PointSmoother.h"

namespace halvix::smoothing
{

/// Where each source's points start among this rank's, and then their number.
std::vector<Index> startsOf(const std::vector<PointSource>& sources);

/// The same for the pieces, which get equal shares of them.
std::vector<Index> sharesOf(const Pieces& pieces, const std::vector<PointSource>& sources);

template <class Real>
Spread<neighbors::Point<Real>> uploadPoints(
  const Pieces& pieces, const std::vector<PointSource>& sources, double progress);

/// No buffers if no rank has pins. All ranks call this.
Spread<std::uint8_t> uploadPins(const Pieces& pieces, const std::vector<PointSource>& sources);

} // namespace halvix::smoothing
