// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Mesh/WindowedSinc.h"

#include <algorithm>
#include <cmath>

namespace halvix::mesh
{
namespace
{

/// The Chebyshev coefficients of a low-pass filter f (Taubin, Zhang and Golub, 1996). As in VTK,
/// its cut-off is raised until it keeps 99.9% at the pass band.
std::vector<double> lowPassFilter(int degree, double passBand)
{
  const double passAngle = std::acos(1 - passBand / 2);
  std::vector<double> filter(degree + 1);
  double low = passAngle;
  double high = M_PI;
  for (int halving = 0; halving < 50; ++halving)
  {
    const double cutOff = (low + high) / 2;
    double gain = 0;
    for (int term = 0; term <= degree; ++term)
    {
      const double phase = term * M_PI / (degree + 1);
      const double nuttall = 0.355768 + 0.487396 * std::cos(phase) +
        0.144232 * std::cos(2 * phase) + 0.012604 * std::cos(3 * phase);
      filter[term] = nuttall * (term == 0 ? cutOff : 2 * std::sin(term * cutOff) / term) / M_PI;
      gain += filter[term] * std::cos(term * passAngle);
    }
    low = gain < 0.999 ? cutOff : low;
    high = gain < 0.999 ? high : cutOff;
  }
  return filter;
}

} // namespace

std::vector<double> windowedSinc(int iterations, double passBand)
{
  const std::vector<double> filter = lowPassFilter(iterations, passBand);
  std::vector<double> coefficients(std::max(1, iterations));
  double tail = 0;
  double moment = 0;
  for (int term = iterations - 1; term >= 0; --term)
  {
    tail += filter[term + 1];
    moment += tail;
    coefficients[term] = term == 0 ? moment : 2 * moment;
  }
  return coefficients;
}

} // namespace halvix::mesh
