// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/Holes/HoleSamples.h"

#include "halvix/Device/Host/Streaming.h"
#include "halvix/Primitives/NoData.h"

#include <numeric>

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
  const Index stride = samples / (64 * KiB) | 1;
  if (likelyMarkerIn(field[0], {}, stride))
  {
    return std::nullopt;
  }
  const auto medianOf = [](const std::vector<double>& values)
  { return values.size() < 4 ? 0 : halvix::medianOf(values); };
  std::optional<double> found;
  double steepest = 10;
  for (const double extreme : rangeOfData(field[0], {}, Marker(NAN), stride))
  {
    // The steps to the next sample in a row, by how many of the two have the extreme value.
    std::array<std::vector<double>, 3> steps;
    for (Index at = 0; at + 1 < samples; at += stride)
    {
      const double one = field[0].at(at);
      const double next = field[0].at(at + 1);
      if ((at + 1) % problem_.extent.size[0] > 0 && std::isfinite(next - one))
      {
        steps[(one == extreme) + (next == extreme)].push_back(std::abs(next - one));
      }
    }
    const double usual =
      std::accumulate(steps[0].begin(), steps[0].end(), 0.0) / static_cast<double>(steps[0].size());
    const bool varies =
      4 * std::count(steps[0].begin(), steps[0].end(), 0) < 3 * static_cast<Index>(steps[0].size());
    if (varies && steps[2].size() >= 4 && medianOf(steps[1]) > steepest * usual)
    {
      steepest = medianOf(steps[1]) / usual;
      found = extreme;
    }
  }
  return found;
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
