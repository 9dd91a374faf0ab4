// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <vector>

namespace halvix::mesh
{

/// W takes each point half way to the mean of its neighbours, and f is Taubin's low-pass filter.
/// These are the Chebyshev coefficients of g, where f(W) x - x = g(W) (W x - x), and there is at
/// least one. This takes f(1) to be exactly 1, so that a surface is neither scaled nor moved.
std::vector<double> windowedSinc(int iterations, double passBand);

} // namespace halvix::mesh
