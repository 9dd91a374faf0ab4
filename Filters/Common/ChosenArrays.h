// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "ArrayChoice.h"
#include "Update.h"

#include <vtkDataArray.h>

namespace halvix::filters
{

/// One of the input's datasets, with the array chosen in it.
struct Block
{
  vtkDataObject* dataset;
  vtkDataArray* array;
  bool onCells;

  /// The dataset's index in leavesOf(input).
  std::size_t leaf = 0;

  /// The no-data value exactly as the array stores it, or nothing if the array does not contain it.
  std::optional<double> marker{};
};

/// The leaves with cells and the array that `property` chooses. It is an error only if all, on all
/// ranks, lack that. All ranks must call this.
std::vector<Block> findBlocks(
  vtkHalvixUpdate& update, const ArrayChoice& choice, const char* property);

/// Moves the blocks for which `holds` is true out of the list.
template <class Holds>
std::vector<Block> takeBlocks(std::vector<Block>& blocks, const Holds& holds)
{
  const auto first = std::stable_partition(blocks.begin(), blocks.end(), std::not_fn(holds));
  std::vector<Block> taken(first, blocks.end());
  blocks.erase(first, blocks.end());
  return taken;
}

} // namespace halvix::filters
