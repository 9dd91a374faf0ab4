#pragma once

#include "halvix/Runtime/HaloPlan.h"
#include "halvix/Runtime/Selection.h"

namespace halvix
{

/// Moves elements of several words between an array and a packed list.
template <class Word>
struct MoveElements
{
  Word* array;
  Word* packed;
  const Local* elements;
  int words;
  bool packs;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    Word* const inArray = array + Index{ elements[index] } * words;
    Word* const inList = packed + index * words;
    for (int word = 0; word < words; ++word)
    {
      (packs ? inList : inArray)[word] = (packs ? inArray : inList)[word];
    }
  }
};

/// Instantiates what belongs to no one algorithm.
#define HALVIX_SHARED_KERNELS                                                                      \
  HALVIX_EXCLUSIVE_SUM(std::int32_t)                                                               \
  HALVIX_EXCLUSIVE_SUM(std::uint32_t)                                                              \
  HALVIX_EXCLUSIVE_SUM(Index)                                                                      \
  HALVIX_LONE_KERNEL(ListMarked)                                                                   \
  HALVIX_LONE_KERNEL(MoveElements<std::uint8_t>)                                                   \
  HALVIX_LONE_KERNEL(MoveElements<std::uint32_t>)

} // namespace halvix
