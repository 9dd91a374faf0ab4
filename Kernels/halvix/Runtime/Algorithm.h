// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Errors.h"
#include "halvix/Core/Execution.h"

#include <memory>

namespace halvix
{

class Executor;

/// The base class of the algorithms. Their input and output may lie on the host or on a GPU.
///
/// An instance keeps its input on the devices between runs, and serves one thread at a time. A run
/// throws the errors of Errors.h, after which the instance can run again.
class HALVIX_EXPORT Algorithm
{
public:
  Algorithm(const Algorithm&) = delete;
  Algorithm& operator=(const Algorithm&) = delete;

  /// Frees what is kept on devices.
  void release();

protected:
  Algorithm();
  ~Algorithm();

  [[nodiscard]] Executor& executor() const { return *executor_; }

private:
  std::unique_ptr<Executor> executor_;
};

} // namespace halvix
