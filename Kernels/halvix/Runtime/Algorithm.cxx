// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Runtime/Algorithm.h"

#include "halvix/Runtime/Executor.h"

namespace halvix
{

Algorithm::Algorithm()
  : executor_(std::make_unique<Executor>())
{
}

Algorithm::~Algorithm() = default;

void Algorithm::release()
{
  executor_->release();
}

} // namespace halvix
