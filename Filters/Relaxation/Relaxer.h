// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "HoleFinder.h"

namespace halvix::filters
{

/// One update of the field relaxation: from the input's leaves to problems, and back.
class Relaxer
{
public:
  void run(vtkHalvixUpdate& update, RelaxationArrays arrays, RelaxationParameters parameters);

private:
  Relaxation kernels_;
  HoleFinder holes_;
};

} // namespace halvix::filters
