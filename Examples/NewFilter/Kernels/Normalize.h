// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <halvix/Runtime/Algorithm.h>

#include <vector>

namespace example
{

struct Normalized
{
  /// An array for each of the input's, of the same type, where Execution::output asks for it.
  std::vector<halvix::Array> blocks;
  halvix::Report report;
};

/// Maps values linearly, so that the least of all blocks and ranks becomes 0 and the greatest
/// becomes `upper`. Values that are not finite stay as they are. Equal values all become 0.
class HALVIX_EXPORT Normalize : public halvix::Algorithm
{
public:
  /// The blocks hold floats or doubles, on the host or on a GPU. All ranks call this together.
  Normalized run(const halvix::Execution& execution, const std::vector<halvix::ArrayView>& blocks,
    double upper = 1);
};

} // namespace example
