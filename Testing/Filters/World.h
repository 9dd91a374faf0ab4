// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

#include <vtkMultiProcessController.h>

namespace halvix::test
{

/// The ranks of a test program, which may be alone.
struct World
{
  vtkMultiProcessController* controller = vtkMultiProcessController::GetGlobalController();
  int rank = controller ? controller->GetLocalProcessId() : 0;
  int ranks = controller ? controller->GetNumberOfProcesses() : 1;
  bool isLast = rank == ranks - 1;

  [[nodiscard]] bool any(bool own) const
  {
    const int sent = own;
    int most = sent;
    if (ranks > 1)
    {
      controller->AllReduce(&sent, &most, 1, vtkCommunicator::MAX_OP);
    }
    return most != 0;
  }
};

} // namespace halvix::test
