// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/Job.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/CopySegment.h"

namespace halvix::relaxation
{
namespace
{

/// The coordinates along an axis of all ranks' pieces. Empty if no rank has any.
std::vector<double> wholeCoordinates(
  const Job& job, const Collectives& ranks, int axis, const ArrayView& given)
{
  const Extent& held = job.held[job.rank];
  const Index count = held.empty() ? 0 : given.size;
  if (count > 0 && (!given || count < held.size[axis] || count > held.size[axis] + 1))
  {
    throw BadInput(text("The grid has ", count, " coordinates for ", held.size[axis],
      " samples along ", job.nameOfAxis(axis), ". Give one for each, or one more for cells."));
  }
  const HostView own(count > 0 ? given : ArrayView{});
  const auto pieces = ranks.allGather(tabulated(count, [&](Index at) { return own.at(at); }));
  std::vector<double> whole;
  for (std::size_t rank = 0; rank < pieces.size(); ++rank)
  {
    const std::size_t first = pieces[rank].empty() ? 0 : job.held[rank].first[axis];
    whole.resize(std::max(whole.size(), first + pieces[rank].size()), NAN);
    std::copy(pieces[rank].begin(), pieces[rank].end(), whole.data() + first);
  }
  return whole;
}

AxisTable tableOf(const Job& job, int axis, const std::vector<double>& coordinates)
{
  const Index size = job.whole.size[axis];
  const Index planes = size + (job.repeats[axis] ? 1 : 0);
  const auto given = static_cast<Index>(coordinates.size());
  const double sign = coordinates.back() < coordinates.front() ? -1 : 1;
  const std::vector<double> lengths =
    tabulated(given - 1, [&](Index at) { return sign * (coordinates[at + 1] - coordinates[at]); });
  const auto bad = std::find_if(lengths.begin(), lengths.end(),
    [](double length) { return !std::isnormal(length) || length < 0; });
  if (bad != lengths.end() || given < planes)
  {
    throw BadInput(text("The coordinates along ", job.nameOfAxis(axis),
      " must rise or fall throughout, and do not after number ", bad - lengths.begin(),
      ". Correct them."));
  }
  AxisTable table;
  if (given > planes)
  {
    table.widths.assign(lengths.begin(), lengths.begin() + size);
    table.gaps =
      tabulated(size, [&](Index at) { return (lengths[at] + lengths[(at + 1) % size]) / 2; });
    return table;
  }
  table.gaps = lengths;
  table.gaps.resize(size, (lengths.front() + lengths.back()) / 2);
  // A sample on the border is as wide as its one gap, so that even coordinates give an image's
  // result.
  table.widths = tabulated(size,
    [&](Index at)
    {
      const bool wraps = job.periodic[axis];
      return (table.gaps[at > 0 ? at - 1
                  : wraps       ? size - 1
                                : 0] +
               table.gaps[at + 1 < size || wraps ? at : at - 1]) /
        2;
    });
  return table;
}

} // namespace

void Job::readCoordinates(const Collectives& ranks)
{
  for (int axis = 0; axis < 3 && whole.size[axis] > 1; ++axis)
  {
    const std::vector<double> given =
      wholeCoordinates(*this, ranks, axis, problem.coordinates[imageAxes_[axis]]);
    if (given.empty())
    {
      continue;
    }
    AxisTable& table = tables[axis] = tableOf(*this, axis, given);
    const double step = std::accumulate(table.widths.begin(), table.widths.end(), 0.0) /
      static_cast<double>(whole.size[axis]);
    const double narrowest = *std::min_element(table.gaps.begin(), table.gaps.end());
    if (narrowest < 1e-8 * step)
    {
      throw BadInput(text("Two coordinates along ", nameOfAxis(axis), " are ", narrowest,
        " apart, and the mean step is ", step,
        ". That is too uneven to solve. Remove one of the two planes."));
    }
    for (std::vector<double>* const lengths : { &table.widths, &table.gaps })
    {
      std::for_each(lengths->begin(), lengths->end(), [&](double& length) { length /= step; });
    }
    schema.spacing[imageAxes_[axis]] = step;
  }
}

} // namespace halvix::relaxation
