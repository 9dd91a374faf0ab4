// SPDX-License-Identifier: BSD-3-Clause
#include "Comparison.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace halvix::check
{
namespace
{

constexpr double unlike = std::numeric_limits<double>::infinity();

template <class T>
double differenceOf(const T* found, const T* expected, Index size)
{
  if constexpr (std::is_integral_v<T>)
  {
    return std::equal(found, found + size, expected) ? 0 : unlike;
  }
  else
  {
    double largest = std::numeric_limits<double>::min();
    double worst = 0;
    for (Index index = 0; index < size; ++index)
    {
      const double apart = std::abs(static_cast<double>(found[index]) - expected[index]);
      if (!std::isfinite(apart))
      {
        return unlike;
      }
      worst = std::max(worst, apart);
      largest = std::max<double>(largest, std::abs(expected[index]));
    }
    return worst / largest;
  }
}

double differenceOf(const HostArray& found, const HostArray& expected)
{
  if (found.type != expected.type || found.size != expected.size)
  {
    return unlike;
  }
  return withScalarType(found.type,
    [&](auto zero)
    {
      using T = decltype(zero);
      return differenceOf(found.as<T>(), expected.as<T>(), found.size);
    });
}

} // namespace

double differenceOf(const std::vector<HostArray>& found, const std::vector<HostArray>& expected)
{
  const auto isEmpty = [](const HostArray& array) { return array.size == 0; };
  if (found.size() != expected.size() || std::all_of(found.begin(), found.end(), isEmpty))
  {
    return unlike;
  }
  double worst = 0;
  for (std::size_t index = 0; index < found.size(); ++index)
  {
    worst = std::max(worst, differenceOf(found[index], expected[index]));
  }
  return worst;
}

} // namespace halvix::check
