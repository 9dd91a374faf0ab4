#pragma once

#include "../Common/Update.h"
#include "ImageProblem.h"

namespace halvix::filters
{

/// One update of the field relaxation: from the input's leaves to problems, and back.
class Relaxer
{
public:
  void run(vtkHalvixUpdate& update, const RelaxationArrays& arrays,
    const RelaxationParameters& parameters);

private:
  Relaxation kernels_;
};

} // namespace halvix::filters
