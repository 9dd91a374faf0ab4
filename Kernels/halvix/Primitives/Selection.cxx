// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Primitives/Selection.h"

namespace halvix
{

Buffer<Slot> Selection::list() const
{
  Buffer<Slot> list = partition_->allocate<Slot>(partition_->readLast(firsts_));
  launch(*partition_, marks_.size(),
    ListMarked{
      partition_->address(marks_), partition_->address(firsts_), partition_->address(list) });
  return list;
}

} // namespace halvix
