// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "HoleFinder.h"

namespace halvix::filters
{

/// Runs the filter's updates: turns the input's leaves into problems, and results into the output.
class Relaxer
{
public:
  void run(vtkHalvixUpdate& update, RelaxationArrays arrays, RelaxationParameters parameters);

private:
  Relaxation kernels_;
  HoleFinder holes_;
};

} // namespace halvix::filters
