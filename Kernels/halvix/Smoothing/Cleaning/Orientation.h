// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Smoothing/Cleaning/NormalKernels.h"
#include "halvix/Smoothing/Cleaning/Scan.h"

namespace halvix::cleaning
{

/// For each own site and ghost.
struct Spanned
{
  /// Halved, this is the first site of its subdomain that the graph connects it with.
  PerSubdomain<Local> labels;

  /// Whether its normal must turn to agree with the others of its tree.
  PerSubdomain<std::uint8_t> turns;
};

/// Finds the spanning trees whose edges compare the normals most surely (Hoppe and others, 1992).
/// They do not depend on the subdomains. `weighted` must hold the ghosts' values.
template <class Real>
Spanned spanSurfaces(Scan<Real>& scan, int neighbors, const PerSubdomain<WeightedNormal>& weighted);

/// Turns the normals of each connected surface the same way: outwards if it is closed, and else
/// upwards.
template <class Real>
void orientConsistently(Scan<Real>& scan, int neighbors,
  const PerSubdomain<WeightedNormal>& weighted, const PerSubdomain<Real>& radii,
  const PerSubdomain<Triple<Real>>& normals);

} // namespace halvix::cleaning
