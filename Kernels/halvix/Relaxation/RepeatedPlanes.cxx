// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/Steps.h"

#include <cmath>
#include <cstring>

namespace halvix::relaxation
{
namespace
{

Extent planeOfImage(const Job& job, int axis, Index place)
{
  Extent image = job.whole;
  for (int other = 0; other < 3; ++other)
  {
    image.size[other] += job.repeats[other] ? 1 : 0;
  }
  return image.between(axis, place, place + 1);
}

/// Gathers a plane from all ranks. `read(sample, to)` writes the `width` values of a local sample.
template <class T, class Read>
std::vector<T> gatherPlane(
  const Job& job, const Collectives& ranks, const Extent& plane, Index width, const Read& read)
{
  const Extent own = overlap(plane, job.held[job.rank]);
  std::vector<T> values(own.samples() * width);
  for (Index index = 0; index < own.samples(); ++index)
  {
    read(job.held[job.rank].numberOf(own.placeOf(index)), &values[index * width]);
  }
  if (ranks.alone())
  {
    return values;
  }
  const std::vector<std::vector<T>> parts = ranks.allGather(values);
  values.assign(plane.samples() * width, T{});
  for (std::size_t rank = 0; rank < parts.size(); ++rank)
  {
    const Extent part = overlap(plane, job.held[rank]);
    for (Index index = 0; index < part.samples(); ++index)
    {
      std::copy_n(
        &parts[rank][index * width], width, &values[plane.numberOf(part.placeOf(index)) * width]);
    }
  }
  return values;
}

void copyFirstPlaneToLast(
  const Job& job, const Collectives& ranks, int axis, const HostArray& array, Index sampleBytes)
{
  const auto addressOf = [&](Index sample) { return array.as<std::byte>() + sample * sampleBytes; };
  const std::vector<std::byte> first =
    gatherPlane<std::byte>(job, ranks, planeOfImage(job, axis, 0), sampleBytes,
      [&](Index sample, std::byte* to) { std::memcpy(to, addressOf(sample), sampleBytes); });
  const Extent last = planeOfImage(job, axis, job.whole.size[axis]);
  const Extent own = overlap(last, job.held[job.rank]);
  for (Index index = 0; index < own.samples(); ++index)
  {
    const Place place = own.placeOf(index);
    std::memcpy(addressOf(job.held[job.rank].numberOf(place)),
      &first[last.numberOf(place) * sampleBytes], sampleBytes);
  }
}

double largestDifference(const std::vector<double>& one, const std::vector<double>& other)
{
  double largest = 0;
  for (std::size_t index = 0; index < one.size(); ++index)
  {
    const bool differsInKind = std::isnan(one[index]) != std::isnan(other[index]);
    largest = differsInKind ? HUGE_VAL : std::max(largest, std::abs(one[index] - other[index]));
  }
  return largest;
}

/// Whether the data contradict RepeatedLastPlane. If it is off: the end planes are equal, are not
/// constant, and differ from their inner neighbours. If it is on: the end planes differ.
bool contradictsSetting(const Job& job, const Collectives& ranks, int axis, const HostView& array)
{
  const auto planeAt = [&](Index place)
  {
    return gatherPlane<double>(job, ranks, planeOfImage(job, axis, place), 1,
      [&](Index sample, double* to)
      {
        const double value = array.at(sample);
        const double marker = markerAsStored(job.parameters.missingValue.value_or(NAN), array.type);
        *to = value == marker ? NAN : value;
      });
  };
  const Index planes = job.whole.size[axis] + (job.repeats[axis] ? 1 : 0);
  const std::vector<double> first = planeAt(0);
  const std::vector<double> last = planeAt(planes - 1);
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const double value : first)
  {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  // The factor allows for end planes that are meant to be equal, but were rounded differently.
  const double apart = 1000 * largestDifference(first, last);
  if (job.repeats[axis])
  {
    return apart > std::max({ high - low, 1e-3 * std::max(high, -low), 0.0 }) &&
      (std::isinf(apart) || apart > largestDifference(first, planeAt(1)));
  }
  if (!(high - low > apart))
  {
    return false;
  }
  const double step =
    std::min(largestDifference(first, planeAt(1)), largestDifference(last, planeAt(planes - 2)));
  const double rounding = 1e-6 * std::max({ high, -low, std::isfinite(step) ? step : 0 });
  return step > std::max(apart, rounding) && high - low > rounding;
}

} // namespace

void copyToRepeatedPlanes(const Job& job, const Collectives& ranks, RelaxedField& result)
{
  for (int axis = 0; axis < 3; ++axis)
  {
    if (job.repeats[axis])
    {
      copyFirstPlaneToLast(
        job, ranks, axis, result.values, job.schema.components * job.realBytes());
    }
    if (job.repeats[axis] && job.parameters.filledMask)
    {
      copyFirstPlaneToLast(job, ranks, axis, result.filled, 1);
    }
  }
}

void warnOfRepeatedPlanes(
  const Job& job, const Collectives& ranks, std::vector<std::string>& warnings)
{
  // A rank without samples has no arrays.
  const auto firstOf = [](const std::vector<ArrayView>& components)
  { return components.empty() ? ArrayView{} : components[0]; };
  for (int axis = 0; axis < 3; ++axis)
  {
    for (const auto& [name, isChosen, array] :
      { std::tuple("Field", true, firstOf(job.problem.field)),
        std::tuple("Source", job.schema.sourceComponents > 0, firstOf(job.problem.source)),
        std::tuple("Conductivity", job.schema.conductivity, job.problem.conductivity) })
    {
      if (isChosen && job.periodic[axis] && (job.repeats[axis] || job.whole.size[axis] > 2) &&
        contradictsSetting(job, ranks, axis, HostView(array)))
      {
        const char letter = job.nameOfAxis(axis);
        warnings.push_back(text("The last plane of ", name, " along ", letter,
          job.repeats[axis] ? " differs from the first, and its values were not used. If the two "
                              "are one step apart, "
                              "set RepeatedLastPlane to 0 for "
                            : " equals the first, and Periodic takes the two as neighbours, one "
                              "step apart. If they "
                              "are the same place, set RepeatedLastPlane to 1 for ",
          letter, "."));
        break;
      }
    }
  }
}

} // namespace halvix::relaxation
