// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Progress.h"
#include "halvix/Device/Cuda/Backend.h"

namespace halvix
{

/// Names the steps of a driver during its lifetime, for the report and for NVTX profilers.
class Phase
{
public:
  Phase(Progress& progress, const char* name)
    : phases_(progress.phases())
    , index_(phases_.size())
  {
    progress.advance();
    phases_.push_back({ name, 0 });
    cuda::pushRange(name);
  }

  ~Phase()
  {
    cuda::popRange();
    phases_[index_].seconds = stopwatch_.seconds();
  }

  Phase(const Phase&) = delete;
  Phase& operator=(const Phase&) = delete;

private:
  std::vector<PhaseTime>& phases_;
  std::size_t index_;
  Stopwatch stopwatch_;
};

} // namespace halvix
