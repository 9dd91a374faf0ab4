// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Labels/KernelList.h"

#include "halvix/Primitives/Host/Launch.h"
#include "halvix/Primitives/Host/MergeSort.h"

namespace halvix::labels
{
namespace
{

/// Compares 64 values with as many others, in a way that compilers turn into vector instructions.
template <class Bits>
Word differingValues(const Bits* own, const Bits* other)
{
  std::array<std::uint8_t, 64> flags{};
  for (int bit = 0; bit < 64; ++bit)
  {
    flags[bit] = own[bit] != other[bit];
  }
  Word differing = 0;
  for (int bit = 0; bit < 64; bit += 8)
  {
    // The product gathers the lowest bit of each byte in the highest byte.
    Word eight = 0;
    std::memcpy(&eight, &flags[bit], sizeof eight);
    differing |= (eight * 0x0102040810204080U >> 56) << bit;
  }
  return differing;
}

} // namespace

template <class Bits>
void hostLoop(const FindFaces<Bits>& find, Index begin, Index end)
{
  const Voxels& voxels = find.voxels;
  const auto* const values = static_cast<const Bits*>(voxels.values);
  const bool arePacked = voxels.stride == 1 && !voxels.hidden.bytes;
  for (Index word = begin; word < end; ++word)
  {
    const Place first = find.net.cellOf(64 * word);
    for (int axis = 0; axis < 3; ++axis)
    {
      const Pairs pairs = find.pairsOf(first, axis);
      Word differing = 0;
      if (arePacked && pairs.other >= 0 && pairs.own + 64 <= voxels.extent.samples())
      {
        differing = differingValues(values + pairs.own, values + pairs.other) & pairs.held;
      }
      else
      {
        for (int bit = 0; bit < 64; ++bit)
        {
          differing |= Word{ find.differ(pairs, bit) } << bit;
        }
      }
      find.store(word, first, axis, pairs, differing);
    }
  }
}

static constexpr Index hostGrain(const SmoothNodes& /*kernel*/)
{
  return 16 * KiB;
}

/// The arrays are aligned alike, so a core would take each store for one to the next node's values.
static void hostLoop(const SmoothNodes& kernel, Index begin, Index end)
{
  constexpr Index together = 128;
  std::array<Shift, together> terms{};
  for (Index first = begin; first < end; first += together)
  {
    const Index count = std::min(together, end - first);
    for (Index index = 0; index < count; ++index)
    {
      terms[index] = kernel.termOf(first + index);
    }
    std::copy_n(terms.begin(), count, kernel.older + first);
  }
}

static constexpr Index hostGrain(const EmitQuads& /*kernel*/)
{
  return 8 * KiB;
}

static void hostLoop(const EmitQuads& kernel, Index begin, Index end)
{
  std::array<Row, 512> recent{};
  for (Index index = begin; index < end; ++index)
  {
    for (const Row& row : kernel.emit(index))
    {
      Row& sum = recent[mixBits(row.key) % recent.size()];
      if (sum.key != row.key)
      {
        kernel.table.enter(sum);
        sum = { row.key };
      }
      sum.add(row);
    }
  }
  for (const Row& sum : recent)
  {
    kernel.table.enter(sum);
  }
}

} // namespace halvix::labels

namespace halvix
{

HALVIX_LABEL_KERNELS

} // namespace halvix
