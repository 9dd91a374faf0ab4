// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Slot.h"

namespace halvix
{

/// For each place: copies the table's entry that its index names. `to` may be `indices`.
template <class T, class Number>
struct Gather
{
  const T* table;
  const Number* indices;
  T* to;

  HALVIX_PORTABLE void operator()(Index place) const { to[place] = table[indices[place]]; }
};

} // namespace halvix
