// SPDX-License-Identifier: BSD-3-Clause
#include "Steps.h"

#include "../Common/NoData.h"

#include "halvix/Primitives/Lists.h"

#include <algorithm>

namespace halvix::filters
{
namespace
{

/// The chosen component, and the samples at which it is hidden.
struct Samples
{
  Samples(const Block& block, int component)
  {
    const Index count = requireTuples(*block.array, *block.dataset, block.onCells);
    values = hold(viewComponent(*block.array, component), held).slice(0, count);
    hidden = block.onCells ? hiddenCellsOf(*block.dataset, held)
                           : hiddenPointsOf(*block.dataset, block.array, held);
  }

  Held held;
  ArrayView values;
  Flags hidden;
};

/// Searches the block's other point arrays for the given marker, or without one for a likely one.
std::optional<double> markerInOtherArrays(
  const Block& block, std::optional<double> given, Index stride)
{
  std::optional<double> found;
  for (vtkDataArray* const array : arraysOf<vtkDataArray>(attributesOf(*block.dataset, false)))
  {
    if (!found && array != block.array)
    {
      const HeldView all = given ? viewValues(*array) : HeldView{};
      found = given ? Marker(given, all.view.type).findIn(all.view) : likelyMarkerIn(array, stride);
    }
  }
  return found;
}

} // namespace

void MarkerFinder::find(vtkHalvixUpdate& update, std::vector<Block>& blocks,
  const ContourSettings& settings, std::set<std::string>& warnings)
{
  const std::optional<double>& given = settings.missingValue;
  Fingerprint fingerprint = update.inputFingerprint;
  fingerprint.insert(fingerprint.end(),
    { std::hash<std::optional<double>>()(given), static_cast<std::uint64_t>(settings.component),
      settings.interpolateAttributes });
  Index total = 0;
  for (const Block& block : blocks)
  {
    fingerprint.push_back(block.array->GetMTime());
    total += block.array->GetNumberOfTuples();
  }
  if (searched_.update(fingerprint) || markers_.size() != blocks.size())
  {
    markers_.clear();
    matchesAny_ = false;
    likely_.reset();
    // Larger inputs are only sampled, since a full search would take as long as contouring them.
    const Index stride = strideForMarkers(total, 4 * MiB);
    for (const Block& block : blocks)
    {
      // Reading a non-AOS array needs a copy, which is too costly for merely guessing a marker.
      if (!given && !block.array->HasStandardMemoryLayout())
      {
        markers_.emplace_back();
        continue;
      }
      const Samples samples(block, settings.component);
      markers_.push_back(Marker(given, samples.values.type).findIn(samples.values));
      matchesAny_ = matchesAny_ || markers_.back() ||
        (given && settings.interpolateAttributes && markerInOtherArrays(block, given, stride));
      likely_ = likely_ || markers_.back() ? likely_
                                           : likelyMarkerIn(samples.values, samples.hidden, stride);
      if (!likely_ && settings.interpolateAttributes && !given && !samples.hidden.bytes)
      {
        likely_ = markerInOtherArrays(block, std::nullopt, stride);
      }
    }
  }
  for (std::size_t index = 0; index < blocks.size(); ++index)
  {
    blocks[index].marker = markers_[index];
  }
  // NaN and infinity always count as missing, so giving either as the marker needs no warning.
  const bool lacksMatch = update.ranks.allLack(!blocks.empty(), matchesAny_);
  if (given && std::isfinite(*given) && lacksMatch && update.ranks.rank() == 0)
  {
    warnings.insert(warningOfUnmatchedMarker(*given));
  }
  if (likely_)
  {
    warnings.insert(warningOfLikelyMarker(*likely_));
  }
}

std::optional<std::array<double, 2>> rangeWithoutNoData(vtkDataObject* input,
  const ArrayChoice& choice, const ContourSettings& settings, bool hasInfinity,
  const Collectives& ranks)
{
  std::vector<Samples> all;
  std::vector<Marker> markers;
  bool lacksData = false;
  for (vtkDataObject* const leaf : leavesOf(input))
  {
    // ParaView converts between point and cell arrays on demand, so try the other association too.
    ArrayChoice::Found found = choice.findIn(*leaf);
    found = found.array ? found : choice.on(!choice.mayBeOnCells()).findIn(*leaf);
    auto* const array = vtkDataArray::SafeDownCast(found.array);
    if (array && settings.component >= 0 && settings.component < array->GetNumberOfComponents())
    {
      const Samples& samples =
        all.emplace_back(Block{ leaf, array, found.onCells }, settings.component);
      const std::optional<double> marker = settings.missingValue
        ? settings.missingValue
        : likelyMarkerIn(samples.values, samples.hidden);
      markers.emplace_back(marker, samples.values.type);
      lacksData =
        lacksData || samples.hidden.bytes || markers.back().findIn(samples.values) || hasInfinity;
    }
  }
  if (!ranks.any(lacksData))
  {
    return std::nullopt;
  }
  const auto ranges = tabulated(all.size(),
    [&](std::size_t leaf)
    { return rangeOfData(all[leaf].values, all[leaf].hidden, markers[leaf]); });
  std::array range{ HUGE_VAL, -HUGE_VAL };
  for (const auto& [low, high] : ranks.concatenate(ranges))
  {
    range = { std::min(range[0], low), std::max(range[1], high) };
  }
  return range[0] <= range[1] ? std::optional(range) : std::nullopt;
}

} // namespace halvix::filters
