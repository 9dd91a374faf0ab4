// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Progress.h"
#include "halvix/Device/Cuda/Backend.h"

namespace halvix
{

/// Names and times one step of a run, for the Report and for NVTX. The step ends with this object.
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
