// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/Holes/HoleSamples.h"

#include "halvix/Device/Host/Streaming.h"
#include "halvix/Primitives/NoData.h"

namespace halvix::relaxation
{
namespace
{

/// Sets each mark to `update(mark, value)`.
template <class Update>
void updateMarks(
  const ArrayView& array, Index first, Index count, std::uint8_t* marks, const Update& update)
{
  withScalarType(array.type,
    [&, stride = array.stride](auto zero)
    {
      const auto* const values = static_cast<const decltype(zero)*>(array.data) + first * stride;
      const auto loop = [=](auto step)
      {
        HALVIX_INDEPENDENT
        for (Index at = 0; at < count; ++at)
        {
          marks[at] = update(marks[at], values[at * step]);
        }
      };
      stride == 1 ? loop(std::integral_constant<Index, 1>()) : loop(stride);
    });
}

} // namespace

HoleSamples::HoleSamples(const HoleProblem& problem)
  : problem_(problem)
  , mask_(problem.mask ? problem.mask.slice(0, problem.extent.samples()) : ArrayView{})
{
  for (const ArrayView& component : problem.field)
  {
    field.emplace_back(component.slice(0, problem.extent.samples()));
  }
}

void HoleSamples::mark(int component, Index first, Index count, std::uint8_t* marks) const
{
  std::fill_n(marks, count, problem_.missingValue ? 1 : 0);
  for (std::size_t part = 0; part < field.size() && problem_.missingValue; ++part)
  {
    updateMarks(field[part], first, count, marks,
      [marker = Marker(problem_.missingValue, field[part].type)](std::uint8_t mark, double value)
      { return mark & marker.matches(value); });
  }
  if (field[component].type >= ScalarType::Float32)
  {
    updateMarks(field[component], first, count, marks,
      [](std::uint8_t mark, auto value) { return mark | !(value * 0 == 0); });
  }
  if (mask_)
  {
    // NaN in a mask marks nothing.
    updateMarks(mask_, first, count, marks,
      [](std::uint8_t mark, double value) { return mark | (std::abs(value) > 0); });
  }
  if (const Flags& flags = problem_.withoutData; flags.bytes)
  {
    std::transform(marks, marks + count, flags.bytes + first, marks,
      [mask = flags.mask](std::uint8_t mark, std::uint8_t own)
      { return mark | ((own & mask) != 0); });
  }
}

std::optional<double> HoleSamples::packedMarker() const
{
  const Index samples = problem_.extent.samples();
  if (field.size() != 1 || samples < 256 || field[0].type != ScalarType::Float64)
  {
    return std::nullopt;
  }
  const Index stride = samples > 16 * KiB ? samples / (8 * KiB) | 1 : 1;
  std::vector<double> values =
    tabulated(samples / stride, [&](Index at) { return field[0].at(at * stride); });
  values.erase(
    std::remove_if(values.begin(), values.end(), [](double value) { return std::isnan(value); }),
    values.end());
  std::sort(values.begin(), values.end());
  std::vector<double> distinct;
  std::unique_copy(values.begin(), values.end(), std::back_inserter(distinct));
  for (int side = 0; side < 2 && distinct.size() > 32; ++side)
  {
    const auto countOf = [&](std::size_t rank)
    {
      return std::count(
        values.begin(), values.end(), side == 0 ? distinct[rank] : distinct.rbegin()[rank]);
    };
    const double extreme = side == 0 ? distinct.front() : distinct.back();
    if (countOf(0) > std::max<Index>(20 * countOf(1), samples / stride / 100) &&
      std::stod(text(extreme)) != extreme && std::abs(extreme) < 1e19)
    {
      return extreme;
    }
  }
  return std::nullopt;
}

void HoleSamples::copy(int component, Index first, Index count, const Array& all) const
{
  withScalarType(all.type,
    [&, width = static_cast<Index>(field.size()), stride = field[component].stride](auto zero)
    {
      const auto* const from =
        static_cast<const decltype(zero)*>(field[component].data) + first * stride;
      auto* const to = all.as<decltype(zero)>() + first * width + component;
      if (width == 1 && stride == 1)
      {
        streamBytes(to, from, count * bytesOf<decltype(zero)>);
        return;
      }
      for (Index at = 0; at < count; ++at)
      {
        to[at * width] = from[at * stride];
      }
    });
}

} // namespace halvix::relaxation
