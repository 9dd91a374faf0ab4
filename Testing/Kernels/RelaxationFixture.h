// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "PlainRelaxation.h"
#include "SameBits.h"
#include "Support/Backends.h"
#include "Support/Shapes.h"

namespace halvix::test
{

using Parameters = RelaxationParameters;

inline Parameters sweeps(Index count)
{
  Parameters parameters;
  parameters.method = Parameters::Method::Jacobi;
  parameters.maximumIterations = count;
  parameters.tolerance = 0;
  return parameters;
}

inline std::vector<double> valuesOf(const RelaxedField& field)
{
  return withScalarType(field.values.type,
    [&](auto zero)
    {
      const auto* const values = field.values.as<decltype(zero)>();
      return std::vector<double>(values, values + field.values.size);
    });
}

/// Within `tolerance` of the expected values' range, with NaN in the same places.
inline testing::AssertionResult agree(
  const std::vector<double>& actual, const std::vector<double>& expected, double tolerance)
{
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const double value : expected)
  {
    low = value == -9999 ? low : std::fmin(low, value);
    high = std::fmax(high, value);
  }
  const double allowed = tolerance * std::max(high - low, 1e-2 * std::abs(high));
  for (std::size_t sample = 0; sample < expected.size(); ++sample)
  {
    const bool isRight = std::isnan(expected[sample])
      ? std::isnan(actual.at(sample))
      : std::abs(actual.at(sample) - expected[sample]) <= std::max(allowed, 0.0);
    if (!isRight)
    {
      return testing::AssertionFailure() << "sample " << sample << " is " << actual[sample]
                                         << ", not " << expected[sample] << " +- " << allowed;
    }
  }
  return testing::AssertionSuccess();
}

template <class To, class From>
System<To> converted(const System<From>& system)
{
  const auto convert = [](const std::vector<From>& values)
  { return std::vector<To>(values.begin(), values.end()); };
  return { system.extent, system.spacing, convert(system.field), convert(system.source),
    convert(system.conductivity), convert(system.coefficients), system.mask, system.domain };
}

/// A problem with each feature on or off by chance. Floats hold all its values.
struct RandomCase
{
  RandomCase(const Shape& shape, unsigned seed, bool mayBeStencil)
    : random_(seed)
  {
    const Extent extent{ shape, { -3, 0, 11 } };
    if (mayBeStencil && chance(0.4))
    {
      const bool isFlat = std::count(shape.begin(), shape.end(), 1) > 0 && chance(0.8);
      system = diagonals<double>(extent, isFlat ? 2 : 3, static_cast<int>(seed));
      parameters.equation = Parameters::Equation::Stencil;
    }
    else
    {
      system = { extent, { between(0.3, 3), -between(0.3, 3), between(0.3, 3) } };
      system.field = drawn<double>(1, [&] { return between(1, 2); });
      system.source = drawn<double>(0.4, [&] { return between(-1, 1); });
      system.conductivity =
        drawn<double>(0.5, [&] { return chance(0.03) ? 0 : std::pow(1e6, between(0, 1)); });
    }
    const double masked = chance(0.5) ? 0.2 : 0.005;
    system.mask = drawn<std::uint8_t>(0.4, [&] { return chance(masked) ? 7 : 0; });
    const double inside = between(0.5, 1);
    system.domain = drawn<std::uint8_t>(0.4, [&] { return chance(inside) ? 1 : 0; });
    parameters.missingValue = chance(0.3) ? std::optional(-9999.0) : std::nullopt;
    spoil(chance(0.5) ? between(0, 0.9) : 0);
    system = converted<double>(converted<float>(system));

    parameters.fixed = static_cast<Parameters::Fixed>(chance(0.5) ? 0 : random_() % 5);
    if (parameters.fixed == Parameters::Fixed::Mask && system.mask.empty())
    {
      parameters.fixed = Parameters::Fixed::Border;
    }
    parameters.keepOpenGaps = chance(0.3);
    parameters.filledMask = true;
    parameters.periodic = { chance(0.3), chance(0.3), chance(0.3) };
    parameters.weight = chance(0.5) ? 1 : 0.75;
  }

  /// Gives each region with no fixed sample a source that has a steady state.
  void balanceSource()
  {
    for (const std::vector<Index>& region : PlainRelaxation(system, parameters).floating)
    {
      for (std::size_t index = 0; index < region.size() && !system.source.empty(); ++index)
      {
        const double last = index + 1 < region.size() ? system.source[region[index]] : 0;
        system.source[region[index]] = index % 2 == 0 ? last : -system.source[region[index - 1]];
      }
    }
  }

  System<double> system;
  Parameters parameters;

private:
  bool chance(double odds) { return between(0, 1) < odds; }
  double between(double low, double high) { return low + (high - low) * noiseOf(random_()); }

  template <class T, class Draw>
  std::vector<T> drawn(double odds, const Draw& draw)
  {
    std::vector<T> values(chance(odds) ? system.samples() : 0);
    std::generate(values.begin(), values.end(), draw);
    return values;
  }

  /// Makes values missing, and fills what must never be read with NaN.
  void spoil(double missing)
  {
    for (Index sample = 0; sample < system.samples(); ++sample)
    {
      if (chance(missing))
      {
        system.field[sample] = chance(0.5) ? parameters.missingValue.value_or(NAN) : NAN;
      }
      for (std::vector<double>* array :
        { &system.source, &system.conductivity, &system.coefficients })
      {
        const Index width = static_cast<Index>(array->size()) / system.samples();
        const bool isOutside = !system.domain.empty() && !system.domain[sample];
        std::fill_n(array->begin() + sample * width, isOutside ? width : 0, NAN);
      }
    }
  }

  std::mt19937_64 random_;
};

class RelaxationFixture : public OnEachBackend
{
protected:
  template <class Real>
  static RelaxedField relax(
    const System<Real>& system, const Parameters& parameters = {}, int partitions = 0)
  {
    return Relaxation().run(execution(partitions), { system.problem() }, parameters).fields.at(0);
  }
};

} // namespace halvix::test
